"""Lyrics and queries as the text index sees them."""

import re
import unicodedata

from songform.errors import InputError

MAX_QUERY_CHARACTERS = 1_000

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and Hangul, whose particles join their words.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
_RUN = re.compile(f"[{_UNSPACED}]+")
_GAP = re.compile(f"(?<=[{_UNSPACED}])(?=[^\\w{_UNSPACED}]++[{_UNSPACED}])")
_BARRIER = "\ue000"
"""A token of its own between two runs, so that a word is not found across a gap."""
# Controls, the barrier, variation selectors and emoji, which SQLite's old tables would take for letters.
_NO_TEXT = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff\ue000\ufe00-\ufe0f\U0001f000-\U0001faff]")
_TERM = re.compile(r'["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]|([^\s"“”„«»「」]+)')


def searchable(text: str) -> str:
    """`text` with each character of a script without spaces as a word, to be matched as a phrase."""
    if text.isascii():
        return text if text.replace("\n", "").isprintable() else _NO_TEXT.sub(" ", text)
    text = _NO_TEXT.sub(" ", unicodedata.normalize("NFKC", text))
    if not _RUN.search(text):
        return text
    return _RUN.sub(lambda run: f" {' '.join(run[0])} ", _GAP.sub(_BARRIER, text))


def phrases(query: str) -> list[str]:
    """The words and quoted phrases of a query as FTS5 strings, in which nothing is an operator."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"a query can have {MAX_QUERY_CHARACTERS:,} characters at most: shorten it")
    terms = [searchable(quoted or word).replace('"', " ") for quoted, word in _TERM.findall(query)]
    # Each term once, however it is spelled: ranking takes the square of the terms that match a section.
    return list({name_words(term): f'"{term}"' for term in terms if any(map(str.isalnum, term))}.values())


def name_words(name: str) -> str:
    """A name's words without case and accents, each between spaces."""
    letters = unicodedata.normalize("NFKD", searchable(name).casefold())
    plain = "".join([letter for letter in letters if not unicodedata.combining(letter)])
    words = re.findall(r"\w+", re.sub("['’.]", "", plain)) or plain.split()
    return f" {' '.join(words)} "
