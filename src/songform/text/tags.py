"""Part-of-speech tags, for the papers' models. They need the `papers` extra.

The tagger is TextBlob's, which looks English words up in Brill's lexicon and guesses the rest from
their endings. Its tags are the Penn Treebank's. Words of other languages mostly come out as nouns.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from songform.errors import needs_extra

Tagged = tuple[tuple[str, str], ...]

# The Penn Treebank's tokens, which the lexicon lists: "won't" is "wo" and "n't", "I've" is "I" and "'ve".
_TOKEN = re.compile(
    r"\w+?(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|ll|re|ve)\b|\w+(?:'(?!(?:s|m|d|ll|re|ve)\b)\w*)?|\.{2,}|\S",
    re.IGNORECASE,
)
_PLAIN = str.maketrans({**dict.fromkeys("’‘`´ʼ′", "'"), **dict.fromkeys("“”„", '"'), "…": "..."})
_CACHED_LINES, _CACHED_LENGTH = 1 << 14, 200


def tag_lines(lines: Sequence[str]) -> list[Tagged]:
    """The (token, tag) pairs of each line. Tokens keep their case, and punctuation marks are tokens too.

    >>> tag_lines(["We're home!"])
    [(('We', 'PRP'), ("'re", 'VBP'), ('home', 'NN'), ('!', '.'))]
    """
    tagged = {line: _cached_tag(line) if len(line) <= _CACHED_LENGTH else _tag(line) for line in set(lines)}
    return [tagged[line] for line in lines]


def _tag(line: str) -> Tagged:
    tokens = _TOKEN.findall(unicodedata.normalize("NFC", line).translate(_PLAIN))
    return tuple([(token, tag) for token, tag in _tagger()(tokens)])


_cached_tag = lru_cache(_CACHED_LINES)(_tag)


@cache
def _tagger() -> Callable[[list[str]], list[list[str]]]:
    with needs_extra("papers"):
        from textblob.en import parser

    len(parser.lexicon)  # loads it, so that no other thread is given a tagger that knows half its words
    return lambda tokens: parser.find_tags(tokens, map=None)
