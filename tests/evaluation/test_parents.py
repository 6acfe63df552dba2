import pytest

from songform import GENRES
from songform.genre.parents import parent_genres

TAGS = {
    "blues": ["Delta Blues", "country blues"],
    "country": ["bluegrass", "western swing", "country road"],
    "electronic": ["deep house", "Drum & Bass", "trip-hop", "dubstep", "dub techno", "dance", "uk garage"],
    "jazz": ["hard bop", "soul jazz"],
    "pop": ["k-pop", "dance pop", "synthpop"],
    "r&b": ["rhythm and blues", "R'n'B", "neo soul", "new jack swing", "R&B/Soul"],
    "rap": ["trap", "pop rap", "Hip-Hop", "hardcore hip hop", "rap français", "g-funk"],
    "reggae": ["roots reggae", "lovers rock", "ska"],
    "rock": [
        "blues rock",
        "Rock 'n' Roll",
        "rock & roll",
        "rock en español",
        "nu metal",
        "folk rock",
        "indie",
    ],
    None: ["reggaeton", "reggaetón", "indie folk", "popular", "grape", "baile funk", "seen live", ""],
}


@pytest.mark.parametrize(("tag", "parent"), [(tag, parent) for parent, tags in TAGS.items() for tag in tags])
def test_a_tag_has_its_parent(tag, parent):
    assert parent_genres([tag]) == ([parent] if parent else [])


def test_the_nine_genres_are_their_own_parents():
    assert parent_genres(GENRES) == list(GENRES)


def test_the_parent_of_most_tags_comes_first():
    assert parent_genres(["Pop/Rock", "grunge", "jazz"]) == ["rock", "pop", "jazz"]
