"""From a file that was dropped on the page to text that can be shown, edited and analysed."""

import io

from songform.errors import InputError
from songform.formats import FORMATS, parse, render
from songform.formats.catalog import recognise
from songform.formats.source import decode, opened


def text_of(data: bytes, name: str) -> tuple[str, str]:
    """A file's text and the name of its format. `name` only tells the format, and is never opened."""
    with opened(io.BytesIO(data)) as (head, _):
        format = recognise(head, name) or FORMATS["text"]
    # The size of a request says nothing about what these unpack to.
    if format.name == "parquet" or not data.startswith(head):
        raise InputError("this is a compressed file or a Parquet table: give it to songform analyze")
    if format.name == "audio":
        return render(parse(data, "audio"), "json"), "json"
    return decode(data), format.name
