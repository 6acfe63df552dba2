"""All four services on one loopback server, answering from a made-up discography.

Each route keeps to its service's documented shapes and limits, and refuses what that service refuses.
"""

import base64
import html
import json
import random
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

KEYS = {
    "GENIUS_ACCESS_TOKEN": "made-up-genius-token",
    "SPOTIPY_CLIENT_ID": "made-up-client-id",
    "SPOTIPY_CLIENT_SECRET": "made-up-client-secret",
}
BASIC = base64.b64encode(b"made-up-client-id:made-up-client-secret").decode()
BEARER = "made-up-spotify-token"

WORDS = {
    "country": "truck river porch whiskey field church boots highway barn creek mama fence dust saddle",
    "rap": "street money hustle block rhyme chain city beat corner mic paper crew flow game",
}
_LINES = (
    "I left my {} down by the {}",
    "You never saw the {} or the {}",
    "There is a {} behind every {}",
    "We were talking about that {} and your {}",
    "Give me one more {} for the {}",
    "She knows the {} is not a {}",
)


def lyrics_for(title, genre="country"):
    """Two verses, each with the chorus after it, that no other title shares."""
    rng = random.Random(title)

    def noun():
        return " ".join(rng.sample(WORDS[genre].split(), 3))

    first, second, chorus = (
        "\n".join(rng.choice(_LINES).format(noun(), noun()) for _ in range(4)) for _ in "abc"
    )
    return "\n\n".join([first, chorus, second, chorus])


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    time: float


class Reply(NamedTuple):
    status: int = 200
    body: object = ""
    headers: tuple = ()
    cut: str = ""
    """Hang up "before" the answer, or "during" its body."""


@dataclass
class Album:
    artist: str
    title: str
    tracks: list
    """Titles, or pairs of an artist and a title."""
    kind: str = "Album"
    secondary: tuple = ()
    reissues: int = 0


@dataclass
class World:
    clock: object
    albums: list = field(default_factory=list)
    genres: dict = field(default_factory=dict)
    entries: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    troubles: list = field(default_factory=list)

    def album(self, artist, title, tracks, *, genre="country", lyrics=True, **details):
        self.albums.append(Album(artist, title, tracks, **details))
        for who, name in self._tracks(self.albums[-1]):
            self.genres.setdefault(who, {genre: 3})
            if lyrics:
                self.song(who, name, lyrics_for(name, genre), albumName=title)

    def song(self, artist, title, text, **fields):
        entry = {"id": len(self.entries), "artistName": artist, "trackName": title, "plainLyrics": text}
        nulls = {"albumName": None, "duration": 200.0, "instrumental": False, "syncedLyrics": None}
        self.entries.append(entry | nulls | fields)

    def trouble(self, pattern, *replies):
        """Give these replies, one each, to the next requests whose address matches."""
        self.troubles.extend((pattern, reply) for reply in replies)

    def asked(self, start):
        return [request for request in self.requests if request.path.startswith(start)]

    def answer(self, target, headers):
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        self.requests.append(Request(url.path, query, headers, self.clock.now))
        for index, (pattern, reply) in enumerate(self.troubles):
            if re.search(pattern, target):
                del self.troubles[index]
                return reply
        _, service, path = url.path.split("/", 2)
        route = getattr(self, f"_{service}", None)
        body = route(path.rstrip("/"), query, headers.get("authorization")) if route else None
        return (
            Reply(404, {"error": "Not Found"})
            if body is None
            else body
            if isinstance(body, Reply)
            else Reply(200, body)
        )

    def _musicbrainz(self, path, query, authorization):
        times = [request.time for request in self.asked("/musicbrainz")]
        if len(times) > 1 and times[-1] - times[-2] < 1:
            return Reply(503, {"error": "too fast"})
        if query.get("fmt") != "json" or int(query.get("limit", 25)) > 100:
            return Reply(400)
        match path.removeprefix("ws/2/").split("/"):
            case ["release-group"]:
                groups = [
                    {"id": str(index), "title": album.title, "artist-credit": self._credit(album.artist)}
                    | {"primary-type": album.kind}
                    | ({"secondary-types": album.secondary} if album.secondary else {})
                    for index, album in enumerate(self.albums)
                ]
                return {"count": len(groups), "offset": 0, "release-groups": groups}
            case ["release"]:
                group, offset = query["release-group"], int(query["offset"])
                reissue = {"id": f"{group}-deluxe", "date": "2015", "disambiguation": "deluxe edition"}
                editions = [
                    {"id": "bootleg", "status": "Bootleg", "date": "1990"},
                    {"id": "x", "status": None},
                ]
                editions += [reissue] * self.albums[int(group)].reissues + [
                    {"id": group, "date": "1999-03-01"}
                ]
                page = [
                    {"title": self.albums[int(group)].title, "status": "Official"} | each for each in editions
                ]
                return {"release-count": len(editions), "releases": page[offset : offset + 40]}
            case ["release", id_] if query["inc"] == "recordings artist-credits":
                album = self.albums[int(id_.removesuffix("-deluxe"))]
                names = self._tracks(album) + [(album.artist, "Bonus Song")] * id_.endswith("deluxe")
                tracks = [
                    {
                        "title": title,
                        "length": 200_000,
                        "artist-credit": self._credit(artist),
                        "recording": {},
                    }
                    for artist, title in names
                ]
                video = {"title": "The Making Of", "length": None, "recording": {"video": True}}
                return {"media": [{"tracks": tracks[:2]}, {"tracks": tracks[2:]}, {"tracks": [video]}, {}]}
            case ["recording"]:
                names = [name for album in self.albums for name in self._tracks(album)]
                return {
                    "recordings": [
                        {"title": title, "artist-credit": self._credit(who)} for who, title in names
                    ]
                }
            case ["artist", id_] if query["inc"] == "genres":
                votes = list(self.genres.values())[int(id_)]
                return {"genres": votes and [{"name": name, "count": votes[name]} for name in sorted(votes)]}
        return None

    def _lrclib(self, path, query, authorization):
        title, artist = query["track_name"].lower(), query["artist_name"].lower()
        if path == "api/search":
            return [entry for entry in self.entries if title in (entry["trackName"] or title).lower()][:20]
        seconds = float(query.get("duration", 200))
        if not 1 <= seconds <= 3600:
            return Reply(400)
        for entry in self.entries if path == "api/get" else ():
            named = (str(entry["trackName"]).lower(), str(entry["artistName"]).lower()) == (title, artist)
            if named and ("duration" not in query or abs((entry["duration"] or 0) - seconds) <= 2):
                return entry
        return None

    def _genius(self, path, query, authorization):
        if authorization != f"Bearer {KEYS['GENIUS_ACCESS_TOKEN']}":
            return Reply(401, {"error": "invalid_token", "sent": authorization})
        if path.startswith("songs/"):
            album = self.entries[int(path.removeprefix("songs/"))]["albumName"]
            return {"response": {"song": {"album": album and {"name": album}}}}
        songs = [
            {"id": entry["id"], "title": entry["trackName"], "path": f"/{entry['id']}-lyrics"}
            | {"primary_artist": entry["artistName"] and {"name": entry["artistName"]}}
            | {"lyrics_state": "complete" if entry["plainLyrics"] or entry["instrumental"] else "unreleased"}
            for entry in self.entries
        ]
        return {"response": {"hits": [{"type": "song", "result": song} for song in songs]}}

    def _pages(self, path, query, authorization):
        entry = self.entries[int(path.removesuffix("-lyrics"))]
        if entry["instrumental"]:
            return "<html><div>This song is an instrumental</div></html>"
        header = '<div class="LyricsHeader__Container">3 Contributors</div>'
        words = html.escape(entry["plainLyrics"]).replace("\n", "<br/>")
        return f'<html><div data-lyrics-container="true">{header}{words}</div></html>'

    def _accounts(self, path, query, authorization):
        if authorization != f"Basic {BASIC}":
            return Reply(400, {"error": "invalid_client", "error_description": authorization})
        return {"access_token": BEARER, "token_type": "Bearer", "expires_in": 3600}

    def _spotify(self, path, query, authorization):
        def page(items, most):
            offset, limit = int(query["offset"]), int(query["limit"])
            assert limit <= most
            return {"items": items[offset : offset + limit], "total": len(items)}

        def tracks(album):
            return [
                {"name": title, "duration_ms": 200_000, "artists": [self._artist(artist)]}
                for artist, title in self._tracks(album)
            ]

        if authorization != f"Bearer {BEARER}":
            return Reply(401)
        match path.split("/"):
            case ["v1", "search"] if query["type"] == "album":
                albums = [
                    {"id": str(index), "name": album.title, "album_type": album.kind.lower()}
                    | {"artists": [self._artist(album.artist)]}
                    for index, album in enumerate(self.albums)
                ]
                return {"albums": page([None, *albums], 10)}
            case ["v1", "search"]:
                return {"tracks": page([track for album in self.albums for track in tracks(album)], 10)}
            case ["v1", "albums", id_, "tracks"]:
                return page(tracks(self.albums[int(id_)]), 50)
            case ["v1", "artists", id_]:
                votes = list(self.genres.values())[int(id_)]
                return {"id": id_} if votes == {} else {"id": id_, "genres": votes and list(votes)}
        return None

    def _artist(self, name):
        self.genres.setdefault(name, {})
        return {"id": str(list(self.genres).index(name)), "name": name}

    def _credit(self, name):
        return [{"name": name, "artist": self._artist(name)}]

    @staticmethod
    def _tracks(album):
        return [(album.artist, track) if isinstance(track, str) else track for track in album.tracks]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.world.answer(
            self.path, {name.lower(): value for name, value in self.headers.items()}
        )
        if reply.cut == "before":
            return
        is_page = isinstance(reply.body, str)
        body = (reply.body if is_page else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html; charset=utf-8" if is_page else "application/json")
        self.send_header("Content-Length", str(len(body) + 100 * (reply.cut == "during")))
        for header in reply.headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def make_server():
    return ThreadingHTTPServer(("127.0.0.1", 0), _Handler)


def addresses(server):
    """The settings that send every client to `server`."""
    root = f"http://127.0.0.1:{server.server_port}"
    names = {name.upper(): name for name in ("musicbrainz", "lrclib", "genius", "spotify")}
    names |= {"GENIUS_WEB": "pages", "SPOTIFY_TOKEN": "accounts"}
    return {f"SONGFORM_{name}_URL": f"{root}/{path}" for name, path in names.items()} | {
        "no_proxy": "127.0.0.1"
    }
