"""The sections' vectors: making them, and ranking songs by them."""

import math
import re
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from songform.errors import InputError, ModelError
from songform.search.encoder import Encoder
from songform.search.filters import Filters
from songform.search.ranking import Ranking, best_songs

_EMBED_BATCH, _SCAN_BATCH = 256, 2_048
_FEW_WORDS = 3
"""A section of this many different words counts half: a word or two lie near to any short query."""
_PROBE = "We sang all night beside the river, and walked home in the rain"
_SAME_MODEL = 0.95
"""How alike two models' vectors of the probe must be. A model and its quantised copy pass."""


def count_unembedded(db: sqlite3.Connection, filters: Filters) -> int:
    condition, values = filters.sql("vectors.id")
    query = f"SELECT count(*) FROM vectors WHERE vector IS NULL AND {condition}"
    return int(db.execute(query, values).fetchone()[0])


def embed_sections(
    db: sqlite3.Connection,
    encoder: Encoder,
    filters: Filters,
    *,
    threads: int,
    progress: Callable[[int, int], None] | None,
) -> int:
    """Give a vector to each section that passes `filters` and has none, committing as it goes."""
    with db:
        db.execute("INSERT OR IGNORE INTO settings VALUES ('probe', ?)", (_packed(encoder(_PROBE)),))
    _check_model(db, encoder)
    condition, values = filters.sql("vectors.id")
    query = (
        "SELECT id, text FROM vectors JOIN sections USING (id)"
        f" WHERE vector IS NULL AND id > :last AND {condition} ORDER BY vectors.id LIMIT {_EMBED_BATCH}"
    )
    done, total, last = 0, count_unembedded(db, filters), 0
    with ThreadPoolExecutor(threads) as pool:
        while texts := dict(db.execute(query, {**values, "last": last})):
            vectors = list(pool.map(partial(_section_vector, encoder), texts.values()))
            with db:
                db.executemany("UPDATE vectors SET vector = ? WHERE id = ?", zip(vectors, texts, strict=True))
            done, last = done + len(texts), max(texts)
            if progress:
                progress(done, total)
    return done


def by_meaning(db: sqlite3.Connection, encoder: Encoder, query: str, filters: Filters, limit: int) -> Ranking:
    """The songs whose best section is nearest to `query`."""
    if missing := count_unembedded(db, filters):
        raise InputError(
            f"{missing:,} sections are not yet embedded for a search by meaning: "
            "run songform index --meaning on this index, or call Index.embed"
        )
    _check_model(db, encoder)
    wanted = encoder(query)
    condition, values = filters.sql("vectors.id")
    rows = db.execute(f"SELECT id, vector FROM vectors WHERE {condition} ORDER BY id", values)
    id_batches, score_batches = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
    while batch := rows.fetchmany(_SCAN_BATCH):
        batch_ids, vectors = zip(*batch, strict=True)
        id_batches.append(np.array(batch_ids))
        score_batches.append(_nearness(b"".join(vectors), wanted))
    ids, scores = np.concatenate(id_batches), np.concatenate(score_batches)
    return best_songs(((int(ids[at]), float(scores[at])) for at in np.argsort(-scores, kind="stable")), limit)


def _check_model(db: sqlite3.Connection, encoder: Encoder) -> None:
    if row := db.execute("SELECT value FROM settings WHERE name = 'probe'").fetchone():
        probe = encoder(_PROBE)
        if len(row[0]) != len(probe) or _nearness(row[0], probe)[0] < _SAME_MODEL:
            raise ModelError("the index was embedded by another model: give that one with --meaning-model")


def _section_vector(encoder: Encoder, text: str) -> bytes:
    words = len(set(re.findall(r"[\w']+", text.lower())))
    return _packed(encoder(text) * (words / (words + _FEW_WORDS)))


def _packed(vector: NDArray[np.float32]) -> bytes:
    return bytes(np.round(vector * _scale(len(vector))).clip(-127, 127).astype(np.int8))


def _nearness(packed: bytes, wanted: NDArray[np.float32]) -> NDArray[np.float32]:
    """(vectors,) the dot product of each packed vector with `wanted`."""
    vectors = np.frombuffer(packed, np.int8).reshape(-1, len(wanted)).astype(np.float32)
    return vectors @ wanted / _scale(len(wanted))


def _scale(dimensions: int) -> float:
    """Fits into a byte six times the usual size of a unit vector's components."""
    return 127 * max(1, math.sqrt(dimensions) / 6)
