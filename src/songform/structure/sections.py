"""Builds a song's sections from what was given and what the model believes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from songform.song import Aside, Label, Line, Section, next_number
from songform.structure.decoding import (
    cautious,
    choose_starts,
    find_repeats,
    label_scores,
    tie_gaps,
    with_hunches,
)
from songform.structure.given import Outline, typed_starts
from songform.structure.model import Probabilities, StructureModel

_BLANK = Section(())


class _Piece(NamedTuple):
    """A given section, or a part of one that the model split."""

    lines: tuple[Line, ...]
    asides: tuple[Aside, ...]
    source: int | None
    """The given section that starts here; None at a predicted border."""
    start: int | None
    """Its first line in the outline; None if nothing is sung in it."""


def build_sections(
    outline: Outline, spellings: Sequence[str], belief: Probabilities, model: StructureModel
) -> tuple[Section, ...]:
    """Every given border, label, name and number stays; the model's answers fill in the rest."""
    borders, threshold = belief.borders.tolist(), model.threshold
    if not model.decoding.lines_alone:
        if outline.hunches:
            borders, threshold = with_hunches(borders, outline.hunches, threshold)
        borders, threshold = tie_gaps(borders, spellings, threshold), cautious(threshold, len(borders))
    starts = choose_starts(borders, outline.given, threshold)
    repeats = find_repeats(spellings, starts)
    guesses: list[tuple[Label | None, float | None]] = [(None, None)] * len(starts)
    if belief.labels is not None:
        scores = label_scores(belief.labels, starts, repeats, model.decoding)
        chosen = (scores * model.label_weights).argmax(1).tolist()
        guesses = [
            (model.labels[index], round(row[index], 3))
            for index, row in zip(chosen, scores.tolist(), strict=True)
        ]

    pieces = list(_pieces(outline, starts))
    sung = [index for index, piece in enumerate(pieces) if piece.start is not None]
    moved = {piece.source: index for index, piece in enumerate(pieces)}
    answers = zip(guesses, repeats, strict=True)
    sections: list[Section] = []
    for (lines, asides, source, start), following in zip(pieces, [*pieces[1:], None], strict=True):
        given = _BLANK if source is None else outline.song.sections[source]
        (label, confidence), repeat = (
            (("interlude" if model.labels else None, None), None) if start is None else next(answers)
        )
        repeat = None if repeat is None else sung[repeat]
        if not lines and given.repeats is not None:
            repeat = moved[given.repeats]
            label, confidence = sections[repeat].label, sections[repeat].label_confidence
        if given.label:
            label, confidence = given.label, given.label_confidence

        if lines and lines[-1].end is None and lines[-1].start is not None:
            lines = _ended(lines, following)

        number = given.number
        if number is None and label:
            number = next_number(sections, label, lines, repeat, outline.song.sections)
        certainty = round(borders[start], 3) if source is None and start else given.border_confidence
        sections.append(
            Section(lines, label, given.name, number, repeat, given.times, confidence, certainty, asides)
        )
    return tuple(sections)


def _ended(lines: tuple[Line, ...], following: _Piece | None) -> tuple[Line, ...]:
    """A timed line without an end lasts until the next one starts."""
    end = following.lines[0].start if following and following.lines else None
    return (*lines[:-1], lines[-1]._replace(end=end)) if end and end > (lines[-1].start or 0) else lines


def _pieces(outline: Outline, starts: Sequence[int]) -> Iterator[_Piece]:
    waiting = list(reversed(starts))
    for index, section in enumerate(outline.song.sections):
        first, end = outline.bounds[index : index + 2]
        own = []
        while waiting and waiting[-1] < end:
            own.append(waiting.pop())
        if len(own) < 2:
            yield _Piece(section.lines, section.asides, index, first if own else None)
            continue
        cuts = list(map(typed_starts(section, first).index, own))
        for start, cut, next_cut in zip(own, cuts, [*cuts[1:], None], strict=True):
            asides = section.asides if next_cut is None else ()
            yield _Piece(section.lines[cut:next_cut], asides, None if cut else index, start)
