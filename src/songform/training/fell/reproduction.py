"""Training and scoring every model of the paper on one corpus.

The output folder keeps each finished model and each finished score, so a rerun does only what is
missing, and scores a model again only if it, the songs or the release of songform have changed.
"""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
import orjson

from songform.analyzer import load
from songform.errors import InputError, OutputError, needs_extra
from songform.evaluation.corpus import Example
from songform.evaluation.measures import Counts
from songform.evaluation.scores import evaluate
from songform.evaluation.tables import Table
from songform.files import refuse_existing, whole_file
from songform.models import MANIFEST, WEIGHTS, ModelFolder, open_model
from songform.structure.fell_features import remembering
from songform.training.fell import tables
from songform.training.recipe import Progress, quiet
from songform.training.run import MIN_SONGS, MIN_STANZAS, train

with needs_extra("train"):
    from songform.training.fell.recipes import EPOCHS, RECIPES

RESULTS = "results.md"
_RUN = "run.json"
_PAPER_STANZAS = 5


def reproduce(
    songs: Sequence[Example],
    dev: Sequence[Example],
    test: Sequence[Example],
    output: Path,
    *,
    others: Mapping[str, Sequence[Example]] | None = None,
    limit: int | None = None,
    epochs: int | None = None,
    seed: int = 0,
    force: bool = False,
    progress: Progress = quiet,
) -> list[Table]:
    """Train the models of Table 1 into `output`, and give the paper's tables, which also go to RESULTS there.

    As in the paper, only English songs with five stanzas or more are trained on and make the tables.

    Args:
        others: Further corpora by name, for the portability test. The test songs in other languages are one.
        limit: Train every model on one random sample of so many songs.
        force: Start again if `output` holds a run with other songs or settings.
    """
    foreign = [song for song in test if song.language != "en" and len(song.stanzas) >= MIN_STANZAS]
    corpora: dict[str, Sequence[Example]] = {"Test songs in other languages": foreign} if foreign else {}
    corpora |= {name: _divided(name, corpus) for name, corpus in (others or {}).items()}
    songs = _sample(_as_in_paper(songs, "training", MIN_SONGS), limit, seed)
    dev, test = _as_in_paper(dev, "dev", 1), _as_in_paper(test, "test", 1)
    epochs = epochs or EPOCHS
    _claim(output, {"train": _digest(songs), "dev": _digest(dev), "epochs": epochs, "seed": seed}, force)

    models = {name: open_model(name) for name in tables.SHIPPED}
    with remembering():
        for recipe in RECIPES:
            folder = output / "models" / recipe
            if not (folder / MANIFEST).exists():
                steps = _named(recipe, progress)
                train(
                    "structure",
                    songs,
                    folder,
                    dev=dev,
                    recipe=recipe,
                    epochs=epochs,
                    seed=seed,
                    progress=steps,
                )
            models[recipe] = open_model(folder)

        def score(name: str, corpus: Sequence[Example]) -> Counts:
            return _counts(models[name], corpus, output / "scores", _named(name, progress))

        counts = {name: score(name, test) for name in models}
        ported = {
            title: {name: score(name, each) for name in tables.PORTED} for title, each in corpora.items()
        }

    results = [
        tables.comparison(models, counts, seed=seed),
        tables.by_genre(test, counts),
        tables.portability({"English test songs": counts, **ported}),
        tables.indicative_ngrams(models["fell-cnn-all-ngrams"]),
    ]
    parts = [
        "# Fell et al. (2018), reproduced",
        f"Songs: {len(songs):,} training, {len(dev):,} dev, {len(test):,} test. "
        f"Epochs: {epochs}. Seed: {seed}.",
        *[f"## {table.title}\n\n{table.markdown()}" for table in results],
    ]
    _write(output / RESULTS, ("\n\n".join(parts) + "\n").encode())
    return results


def _as_in_paper(songs: Sequence[Example], role: str, least: int) -> list[Example]:
    kept = [song for song in songs if song.language == "en" and len(song.stanzas) >= _PAPER_STANZAS]
    if len(kept) < least:
        raise InputError(
            f"too few songs: {len(kept)} of the {role} songs are in English and have {_PAPER_STANZAS} "
            f"stanzas or more, and it takes {least}"
        )
    return kept


def _divided(name: str, songs: Sequence[Example]) -> Sequence[Example]:
    if not any(song.borders for song in songs):
        raise InputError(f"{name}: there is nothing to score, as no song has blank lines between its stanzas")
    return songs


def _sample(songs: list[Example], limit: int | None, seed: int) -> list[Example]:
    """Drawn by a hash of the words, so that the order of a corpus's rows does not matter."""
    return sorted(songs, key=lambda song: hashlib.sha256(orjson.dumps([seed, song.stanzas])).digest())[:limit]


def _claim(output: Path, run: Mapping[str, object], force: bool) -> None:
    """Make sure that every model in `output` belongs to this run."""
    record = orjson.dumps(run, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    with suppress(OSError):
        if (output / _RUN).read_bytes() == record:
            return
    if (output / _RUN).exists() and not force:
        raise OutputError(
            f"{output} holds a run with other songs or settings: "
            "choose another folder, or replace it with --force"
        )
    folders = [output / "models" / recipe for recipe in RECIPES]
    for path in (output / RESULTS, *folders):
        refuse_existing(path, force=force)
    try:
        for folder in filter(Path.exists, folders):
            shutil.rmtree(folder)
    except OSError as error:
        raise OutputError(f"cannot clear {output}: {error.strerror or error}") from error
    _write(output / _RUN, record)


def _counts(model: ModelFolder, songs: Sequence[Example], store: Path, progress: Progress) -> Counts:
    """The border counts of `model` in each song, filed in `store` under all that decides them."""
    digest = hashlib.sha256(f"{version('songform')} {_digest(songs)}".encode())
    for name in MANIFEST, WEIGHTS:
        digest.update((model.path / name).read_bytes())
    path = store / f"{digest.hexdigest()[:24]}.json"
    if not path.exists():
        report = evaluate(load(model.path), songs, progress=lambda *steps: progress("testing", *steps))
        _write(path, orjson.dumps(report.border_counts.tolist()))
    return np.array(orjson.loads(path.read_bytes()), np.int64)


def _digest(songs: Sequence[Example]) -> str:
    return hashlib.sha256(orjson.dumps([(song.language, song.stanzas) for song in songs])).hexdigest()


def _named(name: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)


def _write(path: Path, content: bytes) -> None:
    with whole_file(path, force=True) as draft:
        draft.write_bytes(content)
