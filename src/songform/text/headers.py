"""Reading and writing the header of a section, such as "[Verse 2: Ana]" or "Repeat chorus x2"."""

import re
import unicodedata
from typing import Literal, NamedTuple

from songform.song import Section
from songform.text.chords import chords_of
from songform.text.credits import is_name
from songform.text.part_names import (
    ABBREVIATIONS,
    AGAIN,
    EVERYDAY,
    LABEL_OF_WORD,
    ORDINALS,
    QUALIFIERS,
    WORDLESS,
)
from songform.text.repeats import COUNT, count_of, times_in

_OPENERS = frozenset(
    [*LABEL_OF_WORD, *QUALIFIERS, *ORDINALS, *ABBREVIATIONS, "pre", "pré", "post", "pos", "pós"]
)
FIRST_WORDS = _OPENERS - {"i", "the", "to", "and", "out", "till", "until", "again", "one", "two"}
"""The letters that a header can start with, in lower case, if it has no digit or sign."""

_LONGEST = 200
_TIMES = re.compile(rf"(?:[(\[] ?)?(?:repeat )?(?:(?<!\w)|(?<=[^\W\d])(?=\d+x\b)){COUNT}(?!\w)", re.I)
_BRACKETED = re.compile(r"[\[{【<]([^\[\]{}【】<>]*)[\]}】>]|[(（]((?:[^()（）]|\([^()]*\))*)[)）]")
_DETAIL = re.compile(r"[:：(\[/,]|\s[-–—]|[-–—]\s")
_PREFIX = re.compile(r"\b(pr[eé]|post|p[oó]s|пред|пост)[- ]")
_WORD = re.compile(r"\d+|[^\W\d_]+")


class Header(NamedTuple):
    """What a header says about the section under it."""

    label: str | None
    name: str | None
    """As typed, without brackets or repeat count; None if the label and number say it all."""
    number: int | None = None
    times: int = 1
    again: bool = False
    """Whether it asks for a repeat in so many words, as "Repeat chorus" does."""
    kind: Literal["part", "wordless", "unknown", "doubtful"] = "part"
    """"[Ana]" is unknown: a performer or a note. A bare "Break" is doubtful: it may be sung."""
    words: str = ""
    """What is sung on the header's own line, as in "Chorus: Row me home"."""


class _Meaning(NamedTuple):
    part: str | None
    """The word that names the part; "" where a number alone does."""
    label: str | None
    number: int | None
    words: list[str]
    complete: bool
    """Whether every word was understood."""


def parse_header(line: str) -> Header | None:
    """The header that `line` is, or None if it is sung."""
    text = line.strip().lstrip("#*_=~-– ").rstrip("#*_=~ ")
    if not text or len(text) > _LONGEST or count_of(text):
        return None
    if bracketed := _BRACKETED.match(text):
        return _bracketed_header(bracketed)
    return _bare_header(text)


def label_of(name: str) -> str | None:
    """The label that a section's name means: "chorus" for "Refrão", None for "Tag"."""
    return _meaning(_without_times(name[:_LONGEST])[0]).label


def header_of(section: Section) -> str:
    """A section's header without brackets or repeat count; "" if it has neither name nor label."""
    return section.name or _canonical(section.label, section.number)


def _canonical(label: str | None, number: int | None) -> str:
    return f"Verse {number}" if label == "verse" and number else (label or "").title()


def _bracketed_header(match: re.Match[str]) -> Header | None:
    square = match[1] is not None
    inside, outside = (match[1] if square else match[2]).strip(), match.string[match.end() :]
    if not square and not _starts_like_header(inside):
        return None
    name, times = _without_times(inside)
    words, times_outside = _without_times(outside)
    times = max(times, times_outside)
    if not words or words == "." or (_BRACKETED.fullmatch(words) and is_name(words[1:-1])):
        name, words = f"{name} {words.strip('.')}".strip(), ""
    else:
        words, times = outside.lstrip(":-– "), _without_times(inside)[1]
    meaning = _meaning(name)
    if meaning.part is None:
        # Square brackets also hold guesses at what is sung, and braces hold samples.
        unknown = match.string[0] in "[【" and not words and name[-1:] not in "?!"
        return Header(None, name, times=times, kind="unknown") if unknown else None
    plain = meaning.part not in EVERYDAY and meaning.part in LABEL_OF_WORD
    if (words and not (plain and square and meaning.complete)) or not (square or meaning.complete):
        return None
    detail = _DETAIL.search(name)
    if not square and detail and not (plain and is_name(name[detail.end() :].strip("() "))):
        return None
    sure = square or plain or _is_qualified(meaning) or ":" in match.string
    return _header(name, meaning, times, sure=sure, words=words)


def _bare_header(text: str) -> Header | None:
    if not _starts_like_header(text):
        return None
    name, times = _without_times(text)
    meaning, words = _meaning(name), ""
    if meaning.part is None or not meaning.complete or name.endswith(("!", "?", ",", "...", "…")):
        return None
    plain = meaning.part not in EVERYDAY and meaning.part in LABEL_OF_WORD
    if detail := _DETAIL.search(name):
        head, rest = name[: detail.start()].strip(), name[detail.end() :].strip("() ")
        colon = detail[0] in ":："
        if colon and chords_of(rest) and len(rest) > 2:
            name = head
        elif not (plain or (colon and meaning.part == "ref")):
            return None
        elif not (is_name(rest) and (meaning.number or detail[0] == "(" or _meaning(rest).complete)):
            if not colon:
                return None
            name, words, times = head, re.split("[:：]", text, maxsplit=1)[1].strip(), 1
    marked = ":" in text or "：" in text
    if not meaning.part and not (text[-1] in ".:" or AGAIN.intersection(meaning.words)):
        return None
    sure = plain or _is_qualified(meaning) or (marked and bool(meaning.part))
    return _header(name.rstrip("."), meaning, times, sure=sure, words=words)


def _starts_like_header(text: str) -> bool:
    first = _WORD.match(unicodedata.normalize("NFKC", text[:24]).lower())
    return first is not None and (first[0] in _OPENERS or first[0].isdecimal())


def _is_qualified(meaning: _Meaning) -> bool:
    """Whether other words settle that an everyday word names a part, as in "Guitar solo"."""
    return len(meaning.words) > 1 and (
        meaning.words[0] in AGAIN or (meaning.part in WORDLESS and meaning.words[0] in QUALIFIERS)
    )


def _header(name: str, meaning: _Meaning, times: int, *, sure: bool, words: str) -> Header:
    again = bool(AGAIN.intersection(meaning.words))
    if meaning.words[0] in AGAIN:
        name = name[len(meaning.words[0]) :].lstrip(" -:")
    canonical = _canonical(meaning.label, meaning.number)
    same = re.sub("[- ]", "", name).lower() == re.sub("[- ]", "", canonical).lower()
    wordless = not WORDLESS.isdisjoint(meaning.words)
    kind: Literal["part", "wordless", "doubtful"] = (
        "doubtful" if not sure else "wordless" if wordless else "part"
    )
    return Header(meaning.label, None if same else name, meaning.number, times, again, kind, words)


def _without_times(text: str) -> tuple[str, int]:
    """A header's text without its repeat count, stray brackets and closing colon; and that count."""
    times = 1
    if count := _TIMES.search(text):
        before, after = text[: count.start()].rstrip(" -–,"), text[count.end() :]
        if count[0][0] in "([":
            after = after.lstrip(" :").removeprefix(")").removeprefix("]")
        text, times = before + after, times_in(count[0])
    text = " ".join(text.split()).strip(":：-– ")
    if text.endswith((")", "]")) and "(" not in text and "[" not in text:
        text = text[:-1].rstrip(": ")
    return text, times


def _meaning(name: str) -> _Meaning:
    """Understand a name up to its details: the "Final Chorus" of "Final Chorus: Ana"."""
    head = _DETAIL.split(unicodedata.normalize("NFKC", name).lower(), maxsplit=1)[0]
    head = _PREFIX.sub(lambda prefix: prefix[1].replace("é", "e").replace("ó", "o"), head)
    words = _WORD.findall(head)
    parts: list[str] = []
    number, understood = None, 0
    for word in words:
        if word in LABEL_OF_WORD:
            parts.append(word)
        elif word in ORDINALS or (word.isdecimal() and len(word) < 3):
            number = number or ORDINALS.get(word) or int(word) or None
        elif not (word in QUALIFIERS or (parts and word in ("a", "b", "c", "d"))):
            break
        understood += 1
    complete = understood == len(words)
    if parts:
        part = next((word for word in parts if word not in QUALIFIERS), parts[0])
        return _Meaning(part, LABEL_OF_WORD[part], number, words, complete)
    if short := re.fullmatch(r"(?:repeat )?(?:([a-z]{1,2}) ?([1-9])?[a-d]?|[1-9]\d?|i{1,3}|iv)\.? ?", head):
        if short[1] in ABBREVIATIONS:
            return _Meaning(short[1], ABBREVIATIONS[short[1]], int(short[2] or 0) or None, words, True)
        if number and complete:
            return _Meaning("", "verse", number, words, True)
    # A performer can come first, as in "[Ana Verse 2]".
    if len(words) > 2 and LABEL_OF_WORD.get(words[-2]) == "verse" and words[-1] in tuple("123456789"):
        return _Meaning(words[-2], "verse", int(words[-1]), words, False)
    return _Meaning(None, None, None, words, False)
