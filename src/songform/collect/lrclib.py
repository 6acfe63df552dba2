"""LRCLIB: plain and timed lyrics, without a key."""

import math
from contextlib import suppress
from typing import Any

from songform.collect.losses import Loss, Lost
from songform.collect.names import as_typed, plain_title
from songform.collect.services import NotFoundError, Track
from songform.collect.session import polite_session
from songform.collect.settings import address

_LONGEST_TRACK = 3_600
"""Seconds. The service refuses a request that names a longer one."""


class Client:
    terms = "LRCLIB's lyrics stay under their owners' copyright: do not publish the corpus."

    def __init__(self) -> None:
        self._root = address("SONGFORM_LRCLIB_URL", "https://lrclib.net", "/api")
        self._session = polite_session(
            "LRCLIB", interval=0.5, if_refused="try later, or from another network"
        )

    def lyrics(self, track: Track) -> str:
        names = {"track_name": as_typed(plain_title(track.title)), "artist_name": as_typed(track.artist)}
        seconds = round(track.seconds) if track.seconds and 1 <= track.seconds <= _LONGEST_TRACK else None
        found = []
        with suppress(NotFoundError):
            found.append(self._get("get", **names, duration=seconds))
        if not any(_is_track(entry, track) and _has_answer(entry) for entry in found):
            found += self._get("search", **names)

        entries = [entry for entry in found if _is_track(entry, track)]
        if not entries:
            raise Lost(Loss.WRONG_MATCH if found else Loss.NOT_FOUND)
        entry = min(entries, key=lambda entry: (not _has_answer(entry), _seconds_apart(entry, track)))
        if entry.get("instrumental"):
            raise Lost(Loss.INSTRUMENTAL)
        return _words(entry)

    def _get(self, path: str, **parameters: Any) -> Any:
        return self._session.get(f"{self._root}/{path}", params=parameters).json()


def _is_track(entry: dict[str, Any], track: Track) -> bool:
    named = track.matches(entry["artistName"], entry["trackName"])
    return named and track.may_be_on(entry.get("albumName"), entry.get("duration"))


def _has_answer(entry: dict[str, Any]) -> bool:
    return bool(entry.get("instrumental") or _words(entry))


def _words(entry: dict[str, Any]) -> str:
    return (entry.get("plainLyrics") or "").strip() or (entry.get("syncedLyrics") or "").strip()


def _seconds_apart(entry: dict[str, Any], track: Track) -> float:
    return abs(entry["duration"] - track.seconds) if entry.get("duration") and track.seconds else math.inf
