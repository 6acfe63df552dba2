import subprocess
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import phonetics
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songform.similarity import (
    SIMILARITIES,
    lexico_structural_similarity,
    phonetic_similarity,
    string_similarity,
)
from songform.text.phonetics import phonetic_keys
from songform.text.tags import tag_lines

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)
each_similarity = pytest.mark.parametrize("similarity", SIMILARITIES.values(), ids=list(SIMILARITIES))


def test_string_similarity_is_normalised_by_the_longer_line():
    assert string_similarity(["Kitten", "sitting"])[0, 1] == pytest.approx(1 - 3 / 7)


def test_the_papers_phonetic_pair_sounds_the_same():
    pair = ["i love you very much", "i'l off you vary match"]
    assert [primary for primary, _ in phonetic_keys(pair)] == ["ALFFRMX", "ALFFRMX"]
    assert phonetic_similarity(pair)[0, 1] == 1 > string_similarity(pair)[0, 1]


def test_an_alternate_key_can_match_a_primary_one():
    assert phonetic_similarity(["smith", "schmidt"])[0, 1] == 1


def test_accents_do_not_silence_a_letter():
    assert phonetic_similarity(["mañana", "manana"])[0, 1] == 1


@pytest.mark.parametrize(
    "pair",
    [("тихая река", "белый снег"), ("바람 baby", "노을 baby"), ("海", "山"), ("123", "456"), ("?", "!")],
)
def test_lines_that_metaphone_cannot_read_do_not_sound_alike(pair):
    assert phonetic_similarity(pair)[0, 1] < 0.5


def test_the_papers_lexico_structural_pair():
    # One word bigram of four is shared; of the three left in the longer line, two share their tags.
    matrix = lexico_structural_similarity(["Look into my eyes", "I look into your eyes"])
    assert matrix[0, 1] == pytest.approx((1 / 4) ** 2 + (1 - 1 / 4) * 2 / 3)


def test_a_lone_word_matches_itself_whatever_its_punctuation():
    assert lexico_structural_similarity(["Home!", "home", "..."])[0].tolist() == [1, 1, 0]


def by_the_formula(first, second):
    def overlap(a, b):
        return (a & b).total() / max(a.total(), b.total(), 1)

    def tags(bigrams):
        return Counter((a[1], b[1]) for a, b in bigrams.elements())

    x, y = (Counter(pairwise(line)) for line in tag_lines([first, second]))
    return overlap(x, y) ** 2 + (1 - overlap(x, y)) * overlap(tags(x - y), tags(y - x))


phrases = st.lists(st.sampled_from(["my", "your", "boat", "road", "on", "we"]), min_size=2, max_size=9)


@quick
@given(phrases.map(" ".join), phrases.map(" ".join))
def test_lexico_structural_similarity_follows_the_formula(first, second):
    assert lexico_structural_similarity([first, second])[0, 1] == pytest.approx(by_the_formula(first, second))


@each_similarity
@quick
@given(lines=st.lists(st.text(max_size=12) | st.text("aceghilnstwz' ", max_size=12), max_size=5))
def test_any_lines_give_a_similarity_matrix(similarity, lines):
    matrix = similarity(lines * 2)
    assert matrix.shape == (2 * len(lines),) * 2 and matrix.dtype == np.float32
    assert (matrix == matrix.T).all() and ((matrix >= 0) & (matrix <= 1)).all()
    assert (matrix.diagonal(len(lines)) == 1).all()


@each_similarity
def test_one_text_is_refused_rather_than_compared_letter_by_letter(similarity):
    with pytest.raises(TypeError, match="list of lines"):
        similarity("one line\nanother line")


def test_keys_are_made_once_a_distinct_line(monkeypatch):
    seen, real = [], phonetics.dmetaphone
    monkeypatch.setattr(phonetics, "dmetaphone", lambda line: seen.append(line) or real(line))
    phonetic_similarity(["row home", "Row Home", "slow tide"] * 10)
    assert seen == ["row home", "slow tide"]


def test_tags_follow_the_treebank_whatever_the_apostrophe():
    straight, curly = tag_lines(["I've told you, don't", "I’ve told you, don’t"])
    assert straight == curly
    assert [token for token, _ in straight] == ["I", "'ve", "told", "you", ",", "do", "n't"]
    assert [tag for _, tag in straight][:3] == ["PRP", "VBP", "VBD"]


def test_without_the_extra_strings_work_and_the_fell_model_names_it():
    code = """
import sys
sys.modules["phonetics"] = sys.modules["textblob"] = None
import songform, songform.similarity
print(songform.similarity.string_similarity(["ab", "ac"])[0, 1])
songform.load("fell-2018")
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "0.5\n"
    assert "needs the 'papers' extra" in result.stderr.splitlines()[-1]
