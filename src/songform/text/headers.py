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
    FILLERS,
    LABEL_OF_WORD,
    ORDINALS,
    QUALIFIERS,
    WORDLESS,
)
from songform.text.repeats import COUNT, count_of, times_in

FIRST_WORDS = frozenset(
    [
        *LABEL_OF_WORD,
        *QUALIFIERS,
        *ORDINALS,
        *ABBREVIATIONS,
        "pre",
        "pré",
        "post",
        "pos",
        "pós",
        "пред",
        "пост",
    ]
) - {"i", "one", "two", "three"}
CUES = ("[", ":", "：")

_LONGEST = 200
_TIMES = re.compile(rf"(?:[(\[] ?)?(?:repeat )?(?:(?<!\w)|(?<=[^\W\d])(?=\d+x\b)){COUNT}(?!\w)", re.I)
_BRACKETED = re.compile(r"[\[{【<]([^\[\]{}【】<>]*)[\]}】>]|[(（]((?:[^()（）]|\([^()]*\))*)[)）]")
_DETAIL = re.compile(r"[:：(（\[/,]|\s[-–—]|[-–—]\s")
_PREFIX = re.compile(r"\b(pr[eé]|post|p[oó]s|пред|пост)[- ]")
_TO_THE_END = re.compile(r" (?:to|till?|until) (?:the )?end\b")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_UNHEARD = ("incomprehensible", "unintelligible", "inaudible")

Kind = Literal["part", "wordless", "unknown", "doubtful"]


class Header(NamedTuple):
    """What a header says about the section under it."""

    label: str | None
    name: str | None
    """As typed, without brackets or repeat count; None if the label and number say it all."""
    number: int | None = None
    times: int = 1
    again: bool = False
    """Whether it asks for a repeat in so many words, as "Repeat chorus" does."""
    kind: Kind = "part"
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

    @property
    def plain(self) -> bool:
        """Whether the part's name, like "chorus" and unlike "break", is seldom sung alone."""
        return self.part in LABEL_OF_WORD and self.part not in EVERYDAY


def parse_header(line: str) -> Header | None:
    """The header that `line` is, or None if it is sung."""
    text = line.strip().lstrip("#*_=~-– ").rstrip("#*_=~ ")
    if len(text) > _LONGEST:
        return None
    bracketed = _BRACKETED.match(text)
    header = _bracketed_header(bracketed) if bracketed else _bare_header(text)
    return None if header is None or count_of(text) else header


def closing_header(line: str) -> tuple[str, Header] | None:
    """The words and the header of a line that runs into the next header, as "row me home[Chorus]" does."""
    words, bracket, rest = line.rpartition("[")
    if words and rest.endswith("]") and (header := parse_header(bracket + rest)):
        meaning = _meaning(_without_times(rest)[0])
        if meaning.plain and meaning.complete and header.kind == "part":
            return words.rstrip(), header
    return None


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
    # Square brackets also hold guesses at what is sung, and round ones mostly hold backing vocals.
    guess = inside.lower() in _UNHEARD or (inside.endswith("?") and ":" not in inside)
    if guess or not (square or _starts_like_header(inside)):
        return None
    name, times = _without_times(inside)
    rest, times_outside = _without_times(outside.lstrip("+ "))
    words = ""
    if _BRACKETED.fullmatch(rest) and is_name(rest[1:-1]):
        name, times = f"{name} ({rest[1:-1]})", max(times, times_outside)
    elif rest.strip("."):
        words = outside.lstrip(":-– ")
    else:
        times = max(times, times_outside)

    meaning = _meaning(name)
    if meaning.part is None:
        unknown = match.string[0] in "[【" and name and not words and not name.endswith("!")
        return Header(None, name, times=times, kind="unknown") if unknown else None
    if words and not (square and meaning.plain and meaning.complete):
        return None
    if square:
        return _header(name, meaning, times, sure=True, words=words)
    detail = _DETAIL.search(name)
    if detail and not (meaning.plain and is_name(name[detail.end() :].strip("() "))):
        return None
    return _unless_sung(name, meaning, times, colon=":" in match.string)


def _bare_header(text: str) -> Header | None:
    if not _starts_like_header(text):
        return None
    name, times = _without_times(re.sub(r"\((\d)\)$", r"\1", text) if text.endswith(")") else text)
    meaning, words = _meaning(name), ""
    if detail := _DETAIL.search(name):
        head, rest = name[: detail.start()].strip(), name[detail.end() :].strip("() ")
        colon = detail[0] in ":："
        if colon and len(rest) > 2 and chords_of(rest):
            name, words = head, rest
        elif not (meaning.plain or (colon and meaning.part == "ref")):
            return None
        elif not (is_name(rest) and (meaning.number or detail[0] == "(" or _meaning(rest).complete)):
            if not colon:
                return None
            name, words, times = head, re.split("[:：]", text, maxsplit=1)[1].strip(), 1
    # A number alone, with no full stop or colon, may be a count-in.
    if meaning.part == "" and text[-1] not in ".:" and AGAIN.isdisjoint(meaning.words):
        return None
    return _unless_sung(name, meaning, times, colon=":" in text or "：" in text, words=words)


def _starts_like_header(text: str) -> bool:
    first = _WORD.match(unicodedata.normalize("NFC", text[:24]).lower())
    return text == "I:" or (first is not None and (first[0] in FIRST_WORDS or first[0].isdecimal()))


def _unless_sung(name: str, meaning: _Meaning, times: int, *, colon: bool, words: str = "") -> Header | None:
    """A header that no square brackets vouch for: every word of it must be one that headers have."""
    said = meaning.words
    if meaning.part is None or not meaning.complete or len(set(said)) < len(said):
        return None
    if name.endswith(("!", "?", ",", "..", "…")) and "fade" not in said:
        return None
    again = said[0] in AGAIN and len(said) > 1
    if not (again or meaning.label in ("verse", "chorus") or " the " not in name.lower()):
        return None
    played = meaning.part in WORDLESS and said[0] in QUALIFIERS
    if meaning.plain or again or played or (colon and len(said) < 3):
        return _header(name.rstrip("."), meaning, times, sure=True, words=words)
    if len(said) == 1 or (len(said) == 2 and (meaning.number or said[0] in QUALIFIERS)):
        return _header(name.rstrip("."), meaning, times, sure=False, words=words)
    return None


def _header(name: str, meaning: _Meaning, times: int, *, sure: bool, words: str) -> Header:
    if meaning.words[0] in AGAIN:
        name = re.sub(r"(?i)^\W*[a-z]+\W*(?:the )?", "", name)
    canonical = _canonical(meaning.label, meaning.number)
    same = re.sub("[- ]", "", name).lower() == re.sub("[- ]", "", canonical).lower()
    kind: Kind = "doubtful" if not sure else "part" if WORDLESS.isdisjoint(meaning.words) else "wordless"
    again = not AGAIN.isdisjoint(meaning.words)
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
    head = _DETAIL.split(unicodedata.normalize("NFC", name).lower(), maxsplit=1)[0]
    head = _PREFIX.sub(lambda prefix: prefix[1].replace("é", "e").replace("ó", "o"), head)
    head = _TO_THE_END.sub("", head)
    words = _WORD.findall(head)
    parts: list[str] = []
    number, understood = None, 0
    for word in words:
        if word in LABEL_OF_WORD:
            parts.append(word)
        elif word in ORDINALS or (word.isdecimal() and len(word) < 3):
            number = number or ORDINALS.get(word) or int(word) or None
        elif not (word in QUALIFIERS or word in FILLERS or (parts and word in ("a", "b", "c", "d"))):
            break
        understood += 1
    complete = understood == len(words)
    if parts:
        part = next((word for word in parts if word not in QUALIFIERS), parts[0])
        return _Meaning(part, LABEL_OF_WORD[part], number, words, complete)
    if short := re.fullmatch(r"(?:repeat )?(?:([a-z]{1,2}) ?([1-9])?[a-d]?|[1-9]\d?|i{1,3}|iv)\.? ?", head):
        if short[1] in ABBREVIATIONS:
            return _Meaning(short[1], ABBREVIATIONS[short[1]], int(short[2] or 0) or None, words, True)
        if number and complete and not _DETAIL.search(name):
            return _Meaning("", "verse", number, words, True)
    # A performer can come first, as in "[Ana Verse 2]".
    if len(words) > 2 and LABEL_OF_WORD.get(words[-2]) == "verse" and words[-1] in tuple("123456789"):
        return _Meaning(words[-2], "verse", int(words[-1]), words, False)
    return _Meaning(None, None, None, words, False)
