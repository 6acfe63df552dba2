"""The JSON result: a song as an object of `shape.Song`, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import orjson

from songform.errors import InputError
from songform.formats.tables.json.reader import load
from songform.song import FIGURES, Aside, Line, Removed, Section, Song, Word, check_size, copied

if TYPE_CHECKING:
    from songform.formats.tables.json import shape

FORMAT_VERSION = 1

_BARE = Line("")[1:]
_DERIVED = ("form", *FIGURES)


def dumps(value: Any, option: int = 0) -> str:
    """One JSON value and a line feed."""
    option |= orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(value, default=str, option=option).decode()


def to_dict(song: Song) -> shape.Song:
    """A song as the object that `--to json` writes."""
    fields: shape.Song = {
        "id": song.id,
        "sections": [_section_to_dict(section) for section in song.sections],
        "form": song.form,
        "language": song.language,
        "genres": list(song.genres),
        "genre_scores": dict(song.genre_scores),
        "genre_note": song.genre_note,
        "metadata": copied(song.metadata),
        "removed": [_removed_to_dict(piece) for piece in song.removed],
        "format_version": FORMAT_VERSION,
        "short_form": song.short_form,
        "chorus": song.chorus,
        "chorus_share": song.chorus_share,
        "repetition": song.repetition,
        "unsure": song.unsure,
        "line_breaks": song.line_breaks,
    }
    if song.genres_given:
        fields["genres_given"] = True
    return fields


def _section_to_dict(section: Section) -> shape.Section:
    fields: shape.Section = {
        "label": section.label,
        "name": section.name,
        "number": section.number,
        "lines": [line.text for line in section.lines],
        "repeats": section.repeats,
        "label_confidence": section.label_confidence,
        "border_confidence": section.border_confidence,
        "start": section.start,
        "end": section.end,
    }
    if section.times != 1:
        fields["times"] = section.times
    if any(line[1:] != _BARE for line in section.lines):
        fields["line_details"] = [_details(line) for line in section.lines]
    if section.asides:
        fields["asides"] = [_aside_to_dict(aside) for aside in section.asides]
    return fields


def _details(line: Line) -> shape.LineDetails:
    details: shape.LineDetails = {}
    if line.start is not None:
        details["start"] = line.start
    if line.end is not None:
        details["end"] = line.end
    if line.chords:
        details["chords"] = [{"offset": offset, "chord": chord} for offset, chord in line.chords]
    if line.translations:
        details["translations"] = [{"language": code, "text": text} for code, text in line.translations]
    if line.stands_for:
        sung = [{"text": each.text, **_details(each)} for each in line.stands_for]
        details["stands_for"] = cast("list[shape.SungLine]", sung)
    if line.words:
        details["words"] = [
            {"offset": offset, "start": start, "end": end} for offset, start, end in line.words
        ]
    if line.asides:
        details["asides"] = [_aside_to_dict(aside) for aside in line.asides]
    return details


def _aside_to_dict(aside: Aside) -> shape.Aside:
    return {"kind": aside.kind, "text": aside.text, "start": aside.start}


def _removed_to_dict(piece: Removed) -> shape.Removed:
    usual = Removed._field_defaults
    fields = {name: it for name, it in piece._asdict().items() if name not in usual or it != usual[name]}
    return cast("shape.Removed", fields)


RESULT_FIELDS = frozenset(to_dict(Song((), genres_given=True)))


def parse(text: str, *, verbatim: bool = False) -> Song:
    """Read a result. Its lines are taken as they are, whatever `verbatim` says."""
    if not isinstance(document := load(text), dict):
        raise InputError('this is not a song as songform writes it: give an object with "sections"')
    return from_dict(document)


def from_dict(document: dict[str, Any]) -> Song:
    """The song that `to_dict` gave."""
    from songform.text.cleaning import checked

    fields = _validated(document)
    check_size(lines=len(fields["sections"]))
    song = Song(
        tuple([_section_from_dict(section, index) for index, section in enumerate(fields["sections"])]),
        id=fields.get("id"),
        language=fields.get("language"),
        genres=tuple(fields.get("genres", ())),
        genre_scores={genre: it for genre, it in fields.get("genre_scores", {}).items() if it is not None},
        genre_note=fields.get("genre_note"),
        metadata=fields.get("metadata", {}),
        removed=tuple(map(_removed_from_dict, fields.get("removed", ()))),
        line_breaks=fields.get("line_breaks", "given"),
        genres_given=bool(fields.get("genres_given")),
    )
    return checked(song)


def _validated(document: dict[str, Any]) -> shape.Song:
    import msgspec

    from songform.formats.tables.json import shape

    if isinstance(version := document.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError("this result was written by a newer songform: upgrade to read it")
    stored = {name: value for name, value in document.items() if value is not None and name not in _DERIVED}
    try:
        return msgspec.convert(stored, shape.Song, strict=False)  # a data frame writes 1 as 1.0
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"this song has a wrong field ({str(error)[:200]}): mend it") from error


def _section_from_dict(fields: shape.Section, index: int) -> Section:
    texts, details = fields.get("lines", []), fields.get("line_details") or []
    if not details and texts:
        details = [{} for _ in texts]
        details[0]["start"], details[-1]["end"] = fields.get("start"), fields.get("end")
    repeats, times = fields.get("repeats"), fields.get("times")
    for wrong, rule in (
        (len(details) != len(texts), "'line_details' must have one entry for each of 'lines'"),
        (
            any(not text.strip() or text.splitlines() != [text] for text in texts),
            "each of 'lines' must be one line of words",
        ),
        (repeats is not None and not 0 <= repeats < index, "'repeats' must be an earlier section's index"),
        (times is not None and times < 1, "'times' must be 1 or more"),
    ):
        if wrong:
            raise InputError(f"section {index + 1}: {rule}")
    check_size(lines=times or 1)
    return Section(
        tuple(map(_line_from_dict, texts, details)),
        label=fields.get("label"),
        name=fields.get("name"),
        number=fields.get("number"),
        repeats=repeats,
        times=times or 1,
        label_confidence=fields.get("label_confidence"),
        border_confidence=fields.get("border_confidence"),
        asides=tuple([Aside(**aside) for aside in fields.get("asides") or ()]),
    )


def _line_from_dict(text: str, details: shape.LineDetails) -> Line:
    if not details:
        return Line(text)
    sung = details.get("stands_for") or ()
    return Line(
        text,
        details.get("start"),
        details.get("end"),
        tuple([(it["offset"], it["chord"]) for it in details.get("chords") or ()]),
        tuple([(it.get("language"), it["text"]) for it in details.get("translations") or ()]),
        tuple([_line_from_dict(it["text"], cast("shape.LineDetails", it)) for it in sung]),
        tuple([Word(**word) for word in details.get("words") or ()]),
        tuple([Aside(**aside) for aside in details.get("asides") or ()]),
    )


def _removed_from_dict(fields: shape.Removed) -> Removed:
    given: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    return Removed(0, "", "")._replace(**given)
