"""MusicBrainz: track lists and artists' genres, without a key.

An album is a release group there, and each of its editions is a release with its own track list.
"""

import os
import re
from typing import Any

from songform.collect.losses import Loss, Lost
from songform.collect.names import key, plain_title, same_artist, same_title
from songform.collect.services import NotFoundError, Track, paged
from songform.collect.session import polite_session
from songform.collect.settings import CONTACT, address

_SPOKEN = {"spokenword", "interview", "audiobook", "audio drama"}
_MOST_RELEASES = 1_000
_LEAST_VOTES = 0.2
"""A share of the first genre's votes. A well-known artist has a long tail of one person's opinions."""


class Client:
    terms = "MusicBrainz's genres are under CC BY-NC-SA: give credit, and ask before commercial use."

    def __init__(self) -> None:
        if not os.environ.get(CONTACT):
            self.terms += f" It asks for a way to reach you: set {CONTACT} to your e-mail address."
        self._root = address("SONGFORM_MUSICBRAINZ_URL", "https://musicbrainz.org", "/ws/2")
        self._session = polite_session(
            "MusicBrainz", interval=1.0, if_refused=f"set {CONTACT} to your e-mail address"
        )

    def tracks(self, artist: str, album: str) -> list[Track]:
        group = self._release_group(artist, album)
        if _SPOKEN.intersection(map(str.lower, group.get("secondary-types") or [])):
            raise Lost(Loss.SPOKEN_ALBUM)
        try:
            release = self._get(f"release/{self._release_id(group, album)}", inc="recordings artist-credits")
        except NotFoundError:  # the search index lags behind deletions
            raise Lost(Loss.NO_TRACKS) from None
        tracks = []
        for medium in release.get("media") or []:
            for track in medium.get("tracks") or []:
                recording = track.get("recording") or {}
                if (title := track.get("title") or recording.get("title")) and not recording.get("video"):
                    lead = (track.get("artist-credit") or group["artist-credit"])[0]
                    length = track.get("length") or recording.get("length")
                    seconds = length / 1000 if length else None
                    tracks.append(Track(_name(lead), group["title"], title, seconds, _id(lead)))
        return tracks

    def artist_id(self, track: Track) -> str | None:
        query = _query(recording=plain_title(track.title), artist=track.artist)
        for recording in self._get("recording", query=query, limit=25)["recordings"] or []:
            if any(track.matches(name, recording.get("title")) for name in _credits(recording)):
                return _id(recording["artist-credit"][0])
        return None

    def tags(self, artist_id: str) -> list[str]:
        try:
            genres = self._get(f"artist/{artist_id}", inc="genres").get("genres") or []
        except NotFoundError:
            return []
        votes = {genre["name"]: genre.get("count") or 1 for genre in genres if genre.get("name")}
        least = _LEAST_VOTES * max(votes.values(), default=0)
        names = sorted([name for name in votes if votes[name] >= least], key=lambda name: -votes[name])
        return [name for name in names for _ in range(votes[name])]

    def _release_group(self, artist: str, album: str) -> dict[str, Any]:
        query = _query(releasegroup=plain_title(album), artist=artist)
        groups: list[dict[str, Any]] = [
            group
            for group in self._get("release-group", query=query, limit=100)["release-groups"] or []
            if same_title(album, group.get("title") or "")
            and any(same_artist(artist, name) for name in _credits(group))
        ]
        if not groups:
            raise Lost(Loss.NO_ALBUM)
        # A single, a live album and a collection of remixes often share the album's title.
        return min(
            groups,
            key=lambda group: (
                key(artist) not in map(key, _credits(group)),
                key(group["title"]) != key(album),
                group.get("primary-type") != "Album",
                bool(group.get("secondary-types")),
            ),
        )

    def _release_id(self, group: dict[str, Any], album: str) -> str:
        """The edition that `album` names, as in "(Deluxe)", or else the first official one."""

        def page_at(offset: int) -> tuple[list[Any], int]:
            page = self._get("release", **{"release-group": group["id"]}, limit=100, offset=offset)
            return page["releases"] or [], page["release-count"]

        def rank(release: dict[str, Any]) -> tuple[bool, bool, str]:
            edition = key(f"{release.get('title')} {release.get('disambiguation') or ''}")
            official = release.get("status") == "Official"
            return not official, not edition.startswith(key(album)), release.get("date") or "9999"

        release = min(paged(page_at, most=_MOST_RELEASES), key=rank, default=None)
        if release is None:
            raise Lost(Loss.NO_TRACKS)
        return str(release["id"])

    def _get(self, path: str, **parameters: Any) -> Any:
        return self._session.get(f"{self._root}/{path}", params={**parameters, "fmt": "json"}).json()


def _query(**fields: str) -> str:
    """A Lucene query in which every name is only words. In lower case, AND, OR and NOT are words too."""
    escaped = {field: re.sub(r'[-+&|!(){}\[\]^"~*?:\\/]', r"\\\g<0>", name) for field, name in fields.items()}
    return " AND ".join([f"{field}:({name.lower()})" for field, name in escaped.items()])


def _credits(entity: dict[str, Any]) -> list[str]:
    """The artists as the cover names them, and by their usual names."""
    parts = entity.get("artist-credit") or []
    printed = [_name(part) + (part.get("joinphrase") or "") for part in parts]
    return ["".join(printed), ", ".join([(part.get("artist") or {}).get("name") or "" for part in parts])]


def _name(credit: dict[str, Any]) -> str:
    return str(credit.get("name") or credit["artist"]["name"])


def _id(credit: dict[str, Any]) -> str | None:
    return (credit.get("artist") or {}).get("id")
