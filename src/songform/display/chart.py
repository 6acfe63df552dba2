"""What a picture of a song holds, whether Matplotlib or a browser draws it."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from songform.display import captions
from songform.errors import InputError
from songform.similarity import SIMILARITIES, Matrix
from songform.song import Section, Song


class Span(NamedTuple):
    """A section, and the rows from `start` up to `end` that it takes."""

    section: Section
    start: int
    end: int


@dataclass(frozen=True)
class Chart:
    """A row for each line that is sung, so that a repeat mark shows as the repeat that it is."""

    title: str
    summary: str
    lines: list[str]
    matrix: Matrix
    spans: list[Span]
    rival_spans: list[Span]
    """The sections to compare with, if any."""

    @property
    def missed(self) -> list[int]:
        """The rows at which a rival section starts, and none of the song's own."""
        return sorted({span.start for span in self.rival_spans} - {span.start for span in self.spans})

    @property
    def has_unsure_border(self) -> bool:
        return any(captions.is_unsure(span.section.border_confidence) for span in self.spans)

    @property
    def right_to_left(self) -> bool:
        """Whether most of the song's letters are of a script such as Arabic or Hebrew."""
        kinds = list(map(unicodedata.bidirectional, "".join(self.lines)))
        return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def chart_of(song: Song, *, similarity: str = "string", against: Song | None = None) -> Chart:
    """Lay out `song`, and the same lines as `against` divides them."""
    if similarity not in SIMILARITIES:
        raise InputError(f"there is no similarity {similarity!r}: choose one of {', '.join(SIMILARITIES)}")
    lines, spans = _written_out(song)
    if not lines:
        raise InputError("there are no sung lines: give the words of a song")
    summary = [song.form, captions.genres(song) if song.genres else ""]
    rival_spans: list[Span] = []
    if against is not None:
        rival_lines, rival_spans = _written_out(against)
        if rival_lines != lines:
            raise InputError("the two songs differ in their lines: compare two divisions of one song")
        summary.append(_agreement(spans, rival_spans))
    return Chart(
        title=captions.song_title(song),
        summary="  ·  ".join(filter(None, summary)),
        lines=list(map(captions.printable, lines)),
        matrix=SIMILARITIES[similarity](lines),
        spans=spans,
        rival_spans=rival_spans,
    )


def _written_out(song: Song) -> tuple[list[str], list[Span]]:
    sung = [section.lines for section in song.written_out().sections]
    bounds = [0, *accumulate(map(len, sung))]
    spans = [span for span in map(Span, song.sections, bounds, bounds[1:]) if span.end > span.start]
    return [line.text for lines in sung for line in lines], spans


def _agreement(spans: list[Span], rival_spans: list[Span]) -> str:
    found, given = ({span.start for span in each[1:]} for each in (spans, rival_spans))
    return f"finds {len(found & given)} of your {len(given)} breaks, and adds {len(found - given)}"
