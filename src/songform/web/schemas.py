"""The bodies of the API's requests and answers, from which the OpenAPI schema is made."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from songform.formats import FORMATS
from songform.similarity import SIMILARITIES
from songform.song import LABELS, MAX_LINES

CORPUS_ROW = "corpus"
OUTPUTS = [*[format.name for format in FORMATS.values() if format.writes], CORPUS_ROW]

Label = Literal[LABELS]  # type: ignore[valid-type]
Confidence = Annotated[float | None, Field(description="From 0 to 1; null where the user gave the answer.")]
_Name = Annotated[str, Field(max_length=1_000)]
# `formats.json` is what reads a song, here as in a file.
AnalysedSong = Annotated[
    dict[str, Any], WithJsonSchema({"type": "object", "description": "A song as /api/analyze gives it."})
]


class _Request(BaseModel):
    # A misspelt option must not pass in silence.
    model_config = ConfigDict(extra="forbid")


class Lyrics(BaseModel):
    """A song to analyse. Other fields are ignored, so that a row of a collection can be sent as it is."""

    lyrics: str = Field(description="Plain text, or the text of a file such as LRC, ChordPro or SRT.")
    id: _Name | Annotated[int, Field(gt=-(2**63), lt=2**63)] | None = None
    title: _Name | None = None
    artist: _Name | None = None
    format: _Name | None = Field(
        default=None, description="The format of `lyrics`, if its content is not to tell."
    )
    resegment: bool = Field(default=False, description="Ignore the song's own breaks and headers.")
    verbatim: bool = Field(default=False, description="Take every non-empty line as sung, and clean nothing.")


class Split(_Request):
    """Start a new section at a line. Both count from 0."""

    action: Literal["split"]
    section: int
    line: int


class Join(_Request):
    """Join a section to the one above it."""

    action: Literal["join"]
    section: int


class SetLabel(_Request):
    """Give a section a label; null leaves it to the model."""

    action: Literal["label"]
    section: int
    label: Label | None


class Restore(_Request):
    """Make an entry of the song's `removed` a sung line."""

    action: Literal["restore"]
    removed: int
    lyrics: str = Field(
        default="", description="The text that was analysed, which shows where the line belongs."
    )


class Correction(_Request):
    song: AnalysedSong
    change: Split | Join | SetLabel | Restore = Field(discriminator="action")


class Conversion(_Request):
    """Give either `song`, which is written as it is, or `lyrics`, which are analysed first."""

    song: AnalysedSong | None = None
    lyrics: str | None = None
    to: Literal[tuple(OUTPUTS)]  # type: ignore[valid-type]
    expand_repeats: bool = False
    lines_per_slide: int | None = Field(default=None, ge=1)


class Lines(_Request):
    lines: list[str] = Field(min_length=1, max_length=MAX_LINES)
    similarity: Literal[tuple(SIMILARITIES)] = "string"  # type: ignore[valid-type]


class Section(BaseModel):
    label: Label | None
    name: str | None = Field(description="The user's own header, such as 'Tag'.")
    number: int | None
    lines: list[str] = Field(description="Empty in a repeat mark, and in a part without words.")
    repeats: int | None = Field(description="The index of an earlier section with about the same words.")
    label_confidence: Confidence
    border_confidence: Confidence
    start: float | None = Field(description="Seconds, in timed lyrics.")
    end: float | None
    times: int = Field(default=1, description="How often it is sung in a row.")
    line_details: list[dict[str, Any]] = Field(
        default=[], description="Each line's times, chords and translations."
    )


class Removed(BaseModel):
    line: int
    text: str
    reason: str


class Song(BaseModel):
    """What `songform analyze --to json` writes."""

    id: str | int | None
    sections: list[Section]
    form: str
    language: str | None
    genres: list[str]
    genre_scores: dict[str, float]
    genre_note: str | None = Field(description="Why there is no genre.")
    metadata: dict[str, Any]
    removed: list[Removed]
    format_version: int


class FileText(BaseModel):
    """A file as the body for /api/analyze."""

    lyrics: str
    format: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    search: bool = Field(description="Whether the server has an index.")


class Problem(BaseModel):
    detail: str = Field(description="One line with the cause and the remedy.")
