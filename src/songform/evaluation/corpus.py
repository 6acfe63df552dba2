"""Corpora: songs whose sections and genres are known.

A row has `lyrics` and may have `id`, `artist`, `title`, `language` and `genres` (main one first).
In `lyrics` a blank line ends a stanza, and a first line such as "[Chorus]" gives its label.
"""

import lzma
import os
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import orjson

from songform.song import LABELS, Line, Section, Song


@dataclass(frozen=True, slots=True)
class Example:
    """A song with its right answers."""

    id: str
    stanzas: tuple[tuple[str, ...], ...]
    labels: tuple[str | None, ...]
    """One for each stanza; None where it is unknown."""
    genres: tuple[str, ...] = ()
    language: str | None = None
    artist: str = ""

    @property
    def lines(self) -> list[str]:
        return [line for stanza in self.stanzas for line in stanza]

    @property
    def borders(self) -> list[int]:
        """The 0-based lines at which a stanza starts, the first stanza aside."""
        return list(accumulate(map(len, self.stanzas[:-1])))

    def flat(self) -> Song:
        """The song without its answers, ready to be analysed."""
        return Song((Section(tuple(map(Line, self.lines))),), id=self.id)


def read_corpus(path: str | os.PathLike[str]) -> list[Example]:
    """Read every song of a corpus file."""
    examples = []
    with (lzma.open if str(path).endswith(".xz") else open)(Path(path), "rb") as file:
        for number, text in enumerate(file):
            row = orjson.loads(text)
            stanzas, labels = [], []
            for stanza in row["lyrics"].split("\n\n"):
                lines = stanza.split("\n")
                label = lines[0][1:-1].lower() if lines[0][:1] == "[" else None
                labels.append(label if label in LABELS else None)
                stanzas.append(tuple(lines[label in LABELS :]))
            examples.append(
                Example(
                    str(row.get("id", number)),
                    tuple(stanzas),
                    tuple(labels),
                    tuple(row.get("genres") or ()),
                    row.get("language"),
                    row.get("artist") or "",
                )
            )
    return examples
