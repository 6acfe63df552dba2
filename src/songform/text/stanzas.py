"""From the lines that cleaning left to sections: borders, headers and repeated sections."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from songform.song import Line, Section, check_size
from songform.text.headers import Header, parse_header
from songform.text.repeats import count_of, mark_repeats, with_words
from songform.text.sheet import Sheet
from songform.text.spacing import is_rule

NO_HEADER = Header(None, None)
_LONGEST_STANZA = 16


@dataclass(slots=True)
class _Stanza:
    header: Header = NO_HEADER
    lines: list[Line] = field(default_factory=list)
    suspects: list[int] = field(default_factory=list)
    """The indices of the lines that may hold a repeat mark."""
    ruled: bool = False
    """Whether a rule stands above it, so that no header above is its own."""


def sections_of(sheet: Sheet, lines: Sequence[Line], suspects: list[int]) -> tuple[Section, ...]:
    """Group `lines`, one for each line of the sheet. Only the `suspects` can be more than sung lines."""
    stanzas = _split(sheet, lines, set(suspects))
    check_size(lines=len(stanzas) // 2)
    sections: list[Section] = []
    headers: list[tuple[Header, bool]] = []
    added = 0
    for stanza in _join_headers(stanzas):
        header = stanza.header
        added += mark_repeats(stanza.lines, stanza.suspects)
        check_size(lines=added)
        repeats = None if stanza.lines else original_of(header, headers)
        sections.append(
            Section(tuple(stanza.lines), header.label, header.name, header.number, repeats, header.times)
        )
        headers.append((header, bool(stanza.lines)))
    return tuple(sections)


def original_of(header: Header, earlier: Sequence[tuple[Header, bool]]) -> int | None:
    """The index of the section that a header with nothing under it repeats, if any.

    `earlier` holds each earlier section's header, and whether that section has lines.
    """
    vague = header.label == "interlude" or (header.label == "verse" and not header.number)
    if header.kind != "part" or (vague and not header.again) or not (header.label or header.name):
        return None
    kin = [
        (index, other)
        for index, (other, has_lines) in enumerate(earlier)
        if has_lines and other.label == header.label and other.kind != "wordless"
    ]
    name = (header.name or "").lower()
    found = [i for i, other in kin if (other.name or "").lower() == name and other.number == header.number]
    if not found and header.label:
        found = [index for index, other in kin if header.number and other.number == header.number]
        if not found and header.number and header.number <= len(kin) and not kin[0][1].number:
            found = [kin[header.number - 1][0]]
        if not found and not (header.label == "verse" and header.number):
            found = [index for index, _ in kin]
    return found[-1] if found else None


def _split(sheet: Sheet, lines: Sequence[Line], suspects: set[int]) -> list[_Stanza]:
    stanzas = [stanza := _Stanza()]
    for index, text in enumerate(sheet.texts):
        if text and index not in suspects:
            stanza.lines.append(lines[index])
        elif text is not None:
            _place(sheet, index, lines[index], stanzas)
            stanza = stanzas[-1]
    return stanzas if stanza.lines or stanza.header != NO_HEADER else stanzas[:-1]


def _place(sheet: Sheet, index: int, line: Line, stanzas: list[_Stanza]) -> None:
    """Add a line that may be a break, a count or a header."""
    text, stanza = sheet.texts[index] or "", stanzas[-1]
    fresh = not stanza.lines and stanza.header == NO_HEADER
    if not text or is_rule(text):
        if not fresh:
            stanzas.append(_Stanza())
        stanzas[-1].ruled |= bool(text)
        sheet.drop(index, "marker")
        return
    if (times := count_of(text)) and (not text.isalpha() or (fresh and not sheet.beside(index, 1))):
        _count(line, times, stanzas, heads=bool(sheet.beside(index, 1)))
        return
    header = parse_header(text)
    if header and header.kind == "doubtful":
        sure = fresh and bool(header.number) == bool(sheet.beside(index, 1))
        header = header._replace(kind="part" if header.number else "wordless") if sure else None
    if not header:
        stanza.suspects.append(len(stanza.lines))
        stanza.lines.append(line)
    elif header.kind == "unknown" and not fresh:
        sheet.drop(index, "performer or note")
    else:
        if not fresh:
            stanzas.append(stanza := _Stanza())
        stanza.header = header
        if header.words:
            stanza.suspects.append(0)
            stanza.lines.append(with_words(line, header.words))


def _count(line: Line, times: int, stanzas: list[_Stanza], *, heads: bool) -> None:
    """Apply a line such as "x2" to the stanza that it ends or heads, or else to the one above."""
    stanza = stanzas[-1]
    if len(stanza.lines) > _LONGEST_STANZA and stanza.header == NO_HEADER:
        # Nothing shows where the stanza starts, so the mark stays in place and takes the least it can.
        check_size(lines=times)
        last = (stanza.lines[-1].stands_for or stanza.lines)[-1]._replace(start=None, end=None)
        stanza.lines.append(line._replace(stands_for=(last,) * (times - 1)))
        return
    if not stanza.lines and stanza.header == NO_HEADER and not heads and len(stanzas) > 1:
        stanza = stanzas[-2]
    stanza.header = stanza.header._replace(times=times)
    if stanzas[-1].lines:
        stanzas.append(_Stanza(ruled=True))


def _join_headers(stanzas: list[_Stanza]) -> list[_Stanza]:
    """Settle whose lines stand under a header: a blank line may part them, or be missing after a repeat."""
    if len(stanzas) == 1:
        return stanzas
    spaced = not any([stanza.lines and stanza.header.label for stanza in stanzas])
    spaced = spaced and sum([bool(stanza.header.label) for stanza in stanzas]) > 1
    joined: list[_Stanza] = []
    for stanza in stanzas:
        header, above = stanza.header, joined[-1] if joined else None
        nameless = not (header.label or header.name)
        if above and not above.lines and stanza.lines and nameless and not stanza.ruled:
            if _heads(above.header, stanza, joined, spaced=spaced):
                stanza.header = above.header._replace(times=max(above.header.times, header.times))
                joined.pop()
        elif header.again and stanza.lines and not _heads(header, stanza, joined, spaced=spaced):
            joined.append(_Stanza(header))
            stanza.header = NO_HEADER
        if stanza.lines or not nameless:
            joined.append(stanza)
    return joined


def _heads(header: Header, stanza: _Stanza, earlier: list[_Stanza], *, spaced: bool) -> bool:
    """Whether `header` belongs to `stanza`, and is not a repeat or a part without words above it."""
    original = original_of(header, [(other.header, bool(other.lines)) for other in earlier])
    if original is not None:
        opening = earlier[original].lines[0].text.lower()[:12]
        new = header.number != earlier[original].header.number and spaced and not header.again
        return new or stanza.lines[0].text.lower()[:12] == opening
    if header.again or header.kind != "part":
        return False
    return spaced or header.label not in ("intro", "interlude")
