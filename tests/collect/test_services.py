"""Each real client against its mock: what is asked, and what comes out."""

import pytest
from collect.mock_services import lyrics_for

CATALOGS = pytest.mark.parametrize("catalog", ["musicbrainz", "spotify"])
SOURCES = pytest.mark.parametrize("source", ["lrclib", "genius"])
SONGS = ("artist", "title")
ALBUM = [("The Tin Larks", "Low Water")]


@CATALOGS
@SOURCES
def test_an_album_becomes_rows_of_a_corpus(world, run, catalog, source):
    world.album("The Tin Larks", "Low Water", ["Ferry", "Salt", "Gate"], genre="country")
    world.genres["The Tin Larks"] = {"bluegrass": 4, "folk": 3, "blues rock": 2}
    result = run([("tin larks", "LOW WATER")], "--catalog", catalog, "--lyrics", source)
    assert (result.exit_code, result.titles) == (0, ["Ferry", "Salt", "Gate"])
    assert result.rows[0] == {
        "id": result.rows[0]["id"],
        "artist": "The Tin Larks",
        "title": "Ferry",
        "album": "Low Water",
        "language": "en",
        "genres": ["country", "rock"],
        "tags": ["bluegrass", "folk", "blues rock"],
        "source": source,
        "lyrics": lyrics_for("Ferry"),
    }
    assert len([request for request in world.requests if "/artist" in request.path]) == 1
    assert ("Go on only if you have permission" in result.stderr) == (
        catalog == "spotify" or source == "genius"
    )


def test_keys_alone_do_not_bring_in_genius_or_spotify(world, run):
    world.album(*ALBUM[0], ["Ferry"])
    result = run(ALBUM)
    assert {request.path.split("/")[1] for request in world.requests} == {"musicbrainz", "lrclib"}
    assert "CC BY-NC-SA" in result.stderr and "copyright" in result.stderr


@CATALOGS
def test_a_list_of_songs_gets_the_genres_of_whoever_recorded_them(world, run, catalog):
    world.album("Other Band", "Covers", ["Ferry"], genre="rap", lyrics=False)
    world.album(*ALBUM[0], ["Ferry"])
    world.song("Nobody Known", "Attic", lyrics_for("Attic"))
    result = run([("The Tin Larks", "Ferry"), ("Nobody Known", "Attic")], "--catalog", catalog, columns=SONGS)
    assert [(row["title"], row["genres"]) for row in result.rows] == [("Ferry", ["country"]), ("Attic", [])]
    assert "without a genre 1" in result.table


@CATALOGS
def test_the_album_wins_over_a_single_a_namesake_and_a_sequel(world, run, catalog):
    world.album("The Tin Larks", "Low Water", ["B Side"], kind="Single")
    world.album("Tin Larks Tribute", "Low Water", ["Copy"])
    world.album("The Tin Larks", "Low Water II", ["Sequel"])
    world.album(*ALBUM[0], ["Ferry"])
    result = run([*ALBUM, ("The Tin Larks", "High Water")], "--catalog", catalog)
    assert (result.exit_code, result.titles) == (0, ["Ferry"])
    assert 'Left out "High Water" by The Tin Larks: album: not found' in result.stderr


@CATALOGS
def test_a_compilation_credits_each_track_to_its_own_artist(world, run, catalog):
    world.album("Various Artists", "Night Bus", [("Ada Pike", "Stop"), ("MC Gravel", "Fare")])
    world.genres["MC Gravel"] = {"boom bap": 1}
    rows = run([("Various Artists", "Night Bus")], "--catalog", catalog).rows
    assert [(row["artist"], row["genres"]) for row in rows] == [
        ("Ada Pike", ["country"]),
        ("MC Gravel", ["rap"]),
    ]


@CATALOGS
@pytest.mark.parametrize("genres", [None, {}, {"polka": 2}])
def test_a_song_without_a_parent_genre_is_kept(world, run, catalog, genres):
    world.album(*ALBUM[0], ["Ferry"])
    world.genres["The Tin Larks"] = genres
    result = run(ALBUM, "--catalog", catalog)
    assert (result.exit_code, [row["genres"] for row in result.rows]) == (0, [[]])


def test_votes_rank_the_genres_and_stray_ones_are_dropped(world, run):
    world.album(*ALBUM[0], ["Ferry"])
    world.genres["The Tin Larks"] = {"jazz": 20, "art pop": 5, "dance-pop": 5, "dub": 1}
    assert run(ALBUM).rows[0]["genres"] == ["jazz", "pop"]


def test_musicbrainz_pages_through_short_pages_to_the_first_official_edition(world, run):
    world.album(*ALBUM[0], ["Ferry"], reissues=90)
    world.song("The Tin Larks", "Bonus Song", lyrics_for("Bonus Song"))
    assert run(ALBUM).titles == ["Ferry"]
    assert [each.query["offset"] for each in world.requests if "offset" in each.query] == ["0", "40", "80"]
    assert run([("The Tin Larks", "Low Water (Deluxe)")]).titles == ["Ferry", "Bonus Song"]


def test_spotify_pages_through_results_and_tracks(world, run):
    for number in range(12):
        world.album("The Tin Larks", f"Live {number}", [], lyrics=False)
    world.album(*ALBUM[0], [f"Tune {number} (Instrumental)" for number in range(60)], lyrics=False)
    world.albums[-1].tracks.append("Ferry")
    world.song("The Tin Larks", "Ferry", lyrics_for("Ferry"))
    result = run(ALBUM, "--catalog", "spotify")
    assert result.titles == ["Ferry"]
    assert "title: marked as instrumental 60 1" in result.table


def test_names_are_only_words_in_a_musicbrainz_query(world, run):
    run([("AC/DZ", 'Rock OR "Roll" (Side: A)?')])
    expected = r"releasegroup:(rock or \"roll\" \(side\: a\)\?) AND artist:(ac\/dz)"
    assert world.requests[0].query["query"] == expected


def test_a_spoken_album_is_left_out(world, run):
    world.album("The Tin Larks", "Memoirs", ["Chapter 1"], secondary=["Audiobook"])
    result = run([("The Tin Larks", "Memoirs")])
    assert (result.exit_code, result.rows) == (1, [])
    assert "album: spoken word 1 0" in result.table


def test_lrclib_searches_when_the_exact_entry_is_missing_or_empty(world, run):
    world.album(*ALBUM[0], ["Don’t Row", "Salt"], lyrics=False)
    world.song(None, None, lyrics_for("nameless"), duration=None)
    world.song("The Tin Larks", "Don't Row (Live)", lyrics_for("live"), duration=300.0)
    world.song("Tin Larks feat. Ada Pike", "Don't Row - 2011 Remaster", lyrics_for("studio"), duration=204.0)
    world.song("The Tin Larks", "Salt", None)
    world.song("The Tin Larks", "Salt", lyrics_for("Salt"), duration=None)
    assert [row["lyrics"] for row in run(ALBUM).rows] == [lyrics_for("studio"), lyrics_for("Salt")]


def test_timed_lyrics_stand_in_for_plain_ones(world, run):
    timed = "[00:01.00] The ferry leaves at nine\n[00:04.00] And I am not on board"
    world.song("The Tin Larks", "Ferry", None, syncedLyrics=timed)
    [row] = run([("The Tin Larks", "Ferry")], columns=SONGS).rows
    assert row["lyrics"] == "The ferry leaves at nine\nAnd I am not on board"


def test_genius_headers_become_labels(world, run):
    page = "[Verse 1: Ada]\nThe café is shut\nSalt & rain\n\n[Hook]\nRow me home\nRow me slow\n\n[Hook]"
    world.song("Ada Pike", "Café", page)
    [row] = run([("Ada Pike", "Cafe")], "--lyrics", "genius", columns=SONGS).rows
    chorus = "\n\n[Chorus]\nRow me home\nRow me slow"
    assert row["lyrics"] == "[Verse]\nThe café is shut\nSalt & rain" + chorus * 2
    assert "authorization" not in world.asked("/pages")[0].headers


@SOURCES
def test_each_album_gets_its_own_intro(world, run, source):
    for album in "One", "Two", "Three":
        world.album("MC Gravel", album, ["Intro"], lyrics=False)
    world.song("MC Gravel", "Intro", lyrics_for("two"), albumName="Two", duration=70.0)
    world.song("MC Gravel", "Intro", lyrics_for("one"), albumName="One", duration=50.0)
    rows = run([("MC Gravel", album) for album in ("One", "Two", "Three")], "--lyrics", source).rows
    assert {row["album"]: row["lyrics"] for row in rows} == {
        "One": lyrics_for("one"),
        "Two": lyrics_for("two"),
    }
