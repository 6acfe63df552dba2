"""Batches keep the songs' order, the errors' places and their bounds."""

from hypothesis import given, settings
from hypothesis import strategies as st

from songform.errors import InputError
from songform.stages import BATCH_SONGS, in_batches


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 9) | st.builds(InputError, st.just("bad")), max_size=30), st.integers(1, 20))
def test_each_song_keeps_its_place_and_a_full_batch_ends(songs, full):
    def negated(batch):
        assert batch and sum(batch[:-1]) < full
        return [-size for size in batch]

    made = in_batches(negated, songs, size=int, full=full)
    assert list(made) == [song if isinstance(song, InputError) else -song for song in songs]


def test_a_bad_song_does_not_cut_a_batch_short():
    songs = [0, InputError("bad")] * BATCH_SONGS
    sizes = in_batches(lambda batch: [len(batch)] * len(batch), songs, size=int, full=1)
    assert list(sizes)[::2] == [BATCH_SONGS // 2] * BATCH_SONGS
