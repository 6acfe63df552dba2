"""What the timed formats share."""

from collections.abc import Iterable

from songform.song import Line


def untimed(lines: Iterable[Line]) -> tuple[Line, ...]:
    """The lines as they are sung again, at a time that is not known."""
    return tuple([line._replace(start=None, end=None) for line in lines])
