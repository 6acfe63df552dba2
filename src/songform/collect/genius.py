"""Genius, through lyricsgenius: lyrics with section headers, read from each song's page."""

from typing import Any

import lyricsgenius
import requests

from songform.collect.losses import Loss, Lost
from songform.collect.names import as_typed, is_generic, key, plain_title
from songform.collect.services import Fault, NotFoundError, Track
from songform.collect.session import polite_session
from songform.collect.settings import address, secret

_TOKEN = "GENIUS_ACCESS_TOKEN"


class Client:
    terms = (
        "Reading Genius's pages breaks Genius's terms, which are also reported to bar machine learning. "
        "Go on only if you have permission."
    )

    def __init__(self) -> None:
        self._genius = lyricsgenius.Genius(secret(_TOKEN, "https://genius.com/api-clients"), sleep_time=0)
        self._genius.API_ROOT = address("SONGFORM_GENIUS_URL", "https://api.genius.com") + "/"
        self._genius.WEB_ROOT = address("SONGFORM_GENIUS_WEB_URL", "https://genius.com") + "/"
        session = polite_session(
            "Genius", interval=1.0, if_refused=f"check {_TOKEN}; Genius also blocks many cloud addresses"
        )
        session.hooks["response"].append(self._note_instrumental)
        self._genius._session = session  # the client takes no session, and its own never retries
        self._said_instrumental = False

    def lyrics(self, track: Track) -> str:
        song = self._find(track)
        if song.get("instrumental"):
            raise Lost(Loss.INSTRUMENTAL)
        if song.get("lyrics_state") not in (None, "complete"):
            raise Lost(Loss.NO_WORDS)
        try:
            lyrics: str | None = self._genius.lyrics(song_url=song["path"].lstrip("/"))
        except NotFoundError:
            raise Fault("Genius lists the song, but its page is missing") from None
        if lyrics is not None:
            return lyrics
        if self._said_instrumental:
            raise Lost(Loss.INSTRUMENTAL)
        raise Fault("Genius sent a page without lyrics, as it does when it blocks an address")

    def _find(self, track: Track) -> dict[str, Any]:
        # The client's own `search_song` settles for any song by the artist.
        query = as_typed(f"{plain_title(track.title)} {track.artist}")
        hits = self._genius.search_songs(query, per_page=20)["hits"] or []
        songs: list[dict[str, Any]] = [hit.get("result") or {} for hit in hits]
        for song in sorted(songs, key=lambda song: key(song.get("title") or "") != key(track.title)):
            artist = (song.get("primary_artist") or {}).get("name")
            if track.matches(artist, song.get("title")) and track.may_be_on(self._album(song)):
                return song
        raise Lost(Loss.WRONG_MATCH if songs else Loss.NOT_FOUND)

    def _album(self, song: dict[str, Any]) -> str | None:
        """It takes one more request, so it is only fetched where the title is not enough."""
        if not is_generic(song["title"]):
            return None
        try:
            return (self._genius.song(song["id"])["song"].get("album") or {}).get("name")
        except NotFoundError:
            return None

    def _note_instrumental(self, response: requests.Response, **_: Any) -> None:
        """The client gives None both for an instrumental and for a blocked page. Only the page tells."""
        self._said_instrumental = b">This song is an instrumental" in response.content
