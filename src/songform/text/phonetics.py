"""Double Metaphone keys of whole lines. They need the `papers` extra."""

import unicodedata

from songform.errors import needs_extra


def phonetic_keys(lines: list[str]) -> list[tuple[str, str]]:
    """The primary and the alternate key of each line, untruncated; a line with one key has it twice.

    Double Metaphone reads only A to Z. So that lines in other scripts do not all sound alike, their
    letters follow the key as they are, and a line that still has no key is its own.

    >>> phonetic_keys(["I love you very much"])
    [('ALFFRMX', 'ALFFRMK')]
    """
    with needs_extra("papers"):
        from phonetics import dmetaphone

    keys = []
    for line in lines:
        plain = unicodedata.normalize("NFKD", line.lower())  # parts accents from their letters
        foreign = "".join([letter for letter in plain if not letter.isascii() and letter.isalpha()])
        primary, alternate = dmetaphone("".join([each for each in plain if not unicodedata.combining(each)]))
        keys.append((primary + foreign or plain, (alternate or primary) + foreign or plain))
    return keys
