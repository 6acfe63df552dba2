"""Writing a song as plain text that `parse_lyrics` reads back."""

from songform.song import Song
from songform.text.credits import format_credits
from songform.text.headers import Header, header_of, parse_header
from songform.text.spacing import RULE
from songform.text.stanzas import NO_HEADER, original_of

_ROUND_BRACKETS = str.maketrans("[]{}<>【】", "()()()()")


def format_lyrics(song: Song) -> str:
    """The song's title and credits, then its lines under headers such as "[Verse 1]".

    A section with a name of the user's own is headed by that name alone, whatever its label.
    Repeat marks stay, but one that a reader would take for another section is written out.
    """
    blocks = ["\n".join(credits)] if (credits := format_credits(song.metadata)) else []
    written: list[tuple[Header, bool]] = []
    lines_above = None
    for index, section in enumerate(song.sections):
        name = " ".join(header_of(section).translate(_ROUND_BRACKETS).split())
        header = parse_header(f"[{name}]") or NO_HEADER
        lines, times = section.lines, section.times
        if (
            not lines
            and section.repeats is not None
            and not _means(song, index, original_of(header, written))
        ):
            lines, times = song.sung(index), 1
        title = f"{name} x{times}".lstrip() if times > 1 else name
        # A blank line alone could be double spacing, or the gap under a title or a header.
        head = [RULE] if not name and lines_above is not None and lines_above < 2 else []
        if name or lines:
            blocks.append("\n".join(head + [f"[{title}]"] * bool(title) + [line.text for line in lines]))
            lines_above = len(lines)
        written.append((header, bool(lines)))
    return "\n\n".join(blocks) + "\n"


def _means(song: Song, index: int, original: int | None) -> bool:
    """Whether the repeat mark at `index` has the words of section `original`."""
    source = song.sections[index]
    while not source.lines and source.repeats is not None:
        source = song.sections[source.repeats]
    return original is not None and song.sections[original].text == source.text
