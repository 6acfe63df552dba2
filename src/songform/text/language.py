"""Which language a song is in."""

import re
import unicodedata
from collections.abc import Sequence
from math import ceil

import pycld2

from songform.text.tokens import Tokens

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 16, 3_000
_SHORT = 200
"""Characters below which the detector answers only if it is told to guess."""
_ISO_CODES = {
    "iw": "he",
    "jw": "jv",
    "zh-Hant": "zh",
    "sr-ME": "sr",
    "sco": "en",
    "tlh": None,
    "un": None,
    "xxx": None,
}
_NOT_WORDS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")


def is_language(code: str) -> bool:
    """Whether a song can be found to be in the language with this code."""
    return code in {_ISO_CODES.get(its, its) for _, its in pycld2.LANGUAGES}


def identify_languages(tokens: Tokens) -> list[str | None]:
    """Each song's main language as an ISO 639 code, or None where it is not recognised."""
    return [_language(lines) for lines in tokens.songs]


def language_name(code: str) -> str:
    """The English name of the language with this code, or else the code."""
    names = (name for name, its in pycld2.LANGUAGES if its == code or _ISO_CODES.get(its) == code)
    return next(names, code).replace("_", " ").title() if len(code) <= 3 else code


def _language(lines: Sequence[str]) -> str | None:
    distinct = list(dict.fromkeys(lines))
    sample = " ".join(distinct[:: ceil(len(distinct) / _SAMPLE_LINES) or 1])[:_SAMPLE_CHARACTERS]
    if not sample.isprintable():  # the detector refuses control characters
        sample = _NOT_WORDS.sub(" ", sample)
    sample = unicodedata.normalize("NFC", sample).lower()
    code: str = pycld2.detect(sample, isPlainText=True, bestEffort=len(sample) < _SHORT)[2][0][1]
    return None if code.startswith("xx-") else _ISO_CODES.get(code, code)
