"""What a service gives, how it fails, and which services there are."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from songform.collect.names import is_generic, same_artist, same_title
from songform.errors import InputError, SongformError, needs_extra

CATALOGS = ("musicbrainz", "spotify")
LYRICS_SOURCES = ("lrclib", "genius")

_SAME_SECONDS = 3


class ServiceError(SongformError):
    """A service that cannot be used now, so that the run has to stop."""


class NotFoundError(ServiceError):
    """HTTP 404. Where a service's module does not expect one, the address is wrong."""


class Fault(Exception):
    """One question that a service failed to answer. Others may still succeed."""


class Track(NamedTuple):
    """A song to look for."""

    artist: str
    album: str
    title: str
    seconds: float | None = None
    artist_id: str | None = None
    """The lead artist's id in the catalog that listed the track."""

    def matches(self, artist: str | None, title: str | None) -> bool:
        return same_title(self.title, title or "") and same_artist(self.artist, artist or "")

    def may_be_on(self, album: str | None, seconds: float | None = None) -> bool:
        """False for the "Intro" of another album, which `matches` cannot tell from this one."""
        if not (self.album and is_generic(self.title)) or same_title(self.album, album or ""):
            return True
        return bool(self.seconds and seconds and abs(self.seconds - seconds) <= _SAME_SECONDS)


class Catalog(Protocol):
    """Knows albums and artists."""

    terms: str

    def tracks(self, artist: str, album: str) -> list[Track]:
        """The album's tracks, or raise `Lost`."""

    def artist_id(self, track: Track) -> str | None:
        """Who recorded `track`, among artists of one name."""

    def tags(self, artist_id: str) -> list[str]:
        """The artist's genres in the service's own words, best first, each once for every vote."""


class LyricsSource(Protocol):
    """Knows the words of songs."""

    terms: str

    def lyrics(self, track: Track) -> str:
        """The words as plain text or LRC, or raise `Lost`."""


def connect(name: str, choices: tuple[str, ...]) -> Any:
    """The `Client` of the service's module. It checks its settings, but sends nothing yet."""
    if name not in choices:
        raise InputError(f"there is no service {name!r} for this step: choose {' or '.join(choices)}")
    with needs_extra("collect"):
        return import_module(f"songform.collect.{name}").Client()


def paged(page_at: Callable[[int], tuple[list[Any], int]], *, most: int) -> Iterator[Any]:
    """The items of a list of which `page_at(offset)` gives a page and the whole length."""
    offset, total = 0, 1
    while offset < min(total, most):
        items, total = page_at(offset)
        if not items:
            return
        yield from filter(None, items)
        offset += len(items)  # a page may be shorter than was asked for, even in the middle
