from dataclasses import replace

from evaluation import invented
from hypothesis import given, settings
from hypothesis import strategies as st

from songform.evaluation import Example
from songform.training import split_by_artist
from songform.training.sampling import clustered_sample, genre_counts


def corpus(rows):
    return [
        Example(str(n), (("la",),), (None,), tuple(it), artist=artist) for n, (artist, it) in enumerate(rows)
    ]


def test_a_tenth_of_each_genre_is_held_out_by_lead_artist():
    songs = invented.songs(60)
    songs[1::3] = [replace(song, artist=f"{song.artist.upper()} (feat. {song.id})") for song in songs[1::3]]
    train, dev = split_by_artist(songs, seed=1)
    assert set(genre_counts(dev).values()) == {6}
    train_artists, dev_artists = ({song.artist.lower().split(" (")[0] for song in it} for it in (train, dev))
    assert not train_artists & dev_artists
    assert dev == split_by_artist(songs, seed=1)[1] != split_by_artist(songs, seed=2)[1]


def test_one_artists_songs_are_split_singly():
    train, dev = split_by_artist(corpus([("Ana", "")] * 20), seed=0)
    assert (len(train), len(dev)) == (18, 2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["", *"ABC"]), st.sampled_from(["a", "b", "ab", "bc"])), min_size=10)
)
def test_a_split_loses_no_song_and_no_genre(rows):
    songs = corpus(rows)
    train, dev = split_by_artist(songs, seed=0)
    assert dev
    assert sorted(train + dev, key=songs.index) == songs
    assert genre_counts(train).keys() == genre_counts(songs).keys()


def test_sampling_balances_genres_but_for_those_that_come_along():
    songs = corpus([("", "a")] * 100 + [("", "b")] * 30 + [("", "ca")] * 10)
    sample = clustered_sample(songs, seed=0)
    assert genre_counts(sample) == {"a": 20, "b": 10, "c": 10}
    assert len(set(sample)) == 30
    assert genre_counts(clustered_sample(songs, seed=0, size=40)) == {"a": 50, "b": 30, "c": 10}


def test_sampling_takes_every_artist_before_a_second_song_of_one():
    songs = corpus([("Busy", "a")] * 50 + [(name, "a") for name in "XYZ"])
    assert {song.artist for song in clustered_sample(songs, seed=0, size=4)} == {"Busy", *"XYZ"}
