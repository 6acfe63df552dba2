"""Advanced SubStation Alpha subtitles, as karaoke editors save them."""

import re

import pysubs2

from songform.formats.cues import Cue, song_of
from songform.formats.draft import Draft
from songform.formats.source import malformed
from songform.song import Song, check_size

_OVERRIDE = re.compile(r"\{[^{}]*+\}")
_DRAWING = re.compile(r"\\p[1-9]")


def parse(text: str, *, verbatim: bool = False) -> Song:
    draft = Draft(verbatim=verbatim)
    cues: dict[tuple[int, int, str], Cue] = {}
    for number, row in enumerate(map(str.strip, text.split("\n")), 1):
        if row.startswith("Title:") and "Default Aegisub" not in row and "<untitled>" not in row:
            draft.note("title", row.removeprefix("Title:"))
        elif row.startswith(("Dialogue:", "Comment:")):
            event = _event(row, number)
            # A karaoke template turns each line into a comment, and draws it with many "fx" events.
            if event.effect == "fx" or _DRAWING.search(event.text):
                continue
            if not event.is_comment or event.effect == "karaoke":
                words = _OVERRIDE.sub("", event.text).replace("\\h", " ")
                lines = [(number, line.strip()) for line in re.split(r"\\[Nn]", words)]
                # The same words at the same time are layers of one line, such as its glow.
                cues.setdefault(
                    (event.start, event.end, words), Cue(event.start / 1000, event.end / 1000, lines)
                )
                check_size(lines=len(cues) // 4)
    return song_of(_joined(list(cues.values())), draft)


def _event(row: str, number: int) -> pysubs2.SSAEvent:
    """One event at a time, since pysubs2 does not say at which line a file went wrong."""
    try:
        if row.count(",") >= 9:
            return pysubs2.SSAFile.from_string(f"[Events]\n{row}", format_="ass")[0]
    except (ValueError, IndexError):
        pass
    raise malformed(
        number, "an event needs ten fields, with times such as 0:01:02.50 as its second and third"
    )


def _joined(cues: list[Cue]) -> list[Cue]:
    """One cue for all the events of each span: a translation is an event of its own."""
    spans: dict[tuple[float, float], Cue] = {}
    for start, end, lines, *_ in cues:
        spans.setdefault((start, end), Cue(start, end, [])).lines.extend(lines)
    return list(spans.values())
