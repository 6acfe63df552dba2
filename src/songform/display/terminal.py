"""A song on a terminal: its lines under coloured headers, then its form and its genre."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from songform.display import captions
from songform.display.captions import printable
from songform.display.colours import colour_of, ink_on
from songform.song import Song


def show(song: Song) -> None:
    """Write `song` to standard output, in colour if that is a terminal."""
    Console(soft_wrap=True).print(Text("\n").join(_rows(song)))


def badge(text: str, label: str | None) -> Text:
    """`text` on the colour of `label`."""
    return Text.assemble((printable(text), f"{ink_on(label)} on {colour_of(label)}"))


def _rows(song: Song) -> Iterator[Text]:
    if title := captions.song_title(song):
        yield Text.assemble((title, "bold"), "\n")
    for section in song.sections:
        header = [badge(f"[{name}]", section.label)] if (name := captions.section_title(section)) else []
        if doubts := captions.doubts(section):
            header.append(Text(doubts, "dim"))
        if header:
            yield Text(" ").join(header)
        yield from (Text(printable(line.text)) for line in section.lines)
        yield Text()

    letters = zip(song.form.split(), song.sections, strict=True)
    yield _fact("Form", Text(" ").join([badge(f" {letter} ", each.label) for letter, each in letters]))
    if genres := captions.genres(song):
        yield _fact("Genre", genres)
    if reasons := Counter([piece.reason for piece in song.removed]):
        counts = ", ".join([f"{count} {printable(reason)}" for reason, count in reasons.items()])
        yield _fact("Removed", f"{counts} (--to json lists them)")


def _fact(name: str, value: str | Text) -> Text:
    return Text.assemble((f"{name:9}", "dim"), value)
