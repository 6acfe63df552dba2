"""A folder of models and their scores, in which a rerun does only what is missing or has changed."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from songform.analyzer import load
from songform.errors import OutputError
from songform.evaluation.corpus import Example
from songform.evaluation.scores import Report, evaluate
from songform.files import whole_file
from songform.models import MANIFEST, WEIGHTS, ModelFolder, open_model
from songform.training.recipe import Progress, quiet
from songform.training.run import train


@dataclass(frozen=True)
class Experiment:
    """Keeps models in `folder`/models and scores in `folder`/scores."""

    folder: Path
    force: bool = False
    """Train a model again, rather than refuse, if it was trained on other songs or settings."""
    progress: Progress = quiet

    def model(
        self, name: str, kind: str, songs: Sequence[Example], dev: Sequence[Example], **settings: Any
    ) -> ModelFolder:
        """The model that `train` makes of these arguments."""
        path = self.folder / "models" / name
        record, run = path.with_name(f"{name}.run"), _digest(kind, songs, dev, settings).encode()
        if not record.is_file() or record.read_bytes() != run:
            if (path / MANIFEST).exists():
                if not self.force:
                    raise OutputError(
                        f"{path} was trained on other songs or settings: "
                        "choose another folder, or replace it with --force"
                    )
                shutil.rmtree(path)
            self.write(record, run)
        if (path / MANIFEST).exists():
            return open_model(path)
        return train(kind, songs, path, dev=dev, progress=self._progress_of(name), **settings)

    def scores(self, model: ModelFolder, songs: Sequence[Example], measure: Callable[[Report], Any]) -> Any:
        """What `measure` makes of the model's report on `songs`. It must be fit for JSON."""
        files = [hashlib.sha256((model.path / name).read_bytes()).hexdigest() for name in (MANIFEST, WEIGHTS)]
        path = self.folder / "scores" / f"{_digest(files, songs, measure.__name__)}.json"
        if not path.exists():
            progress = self._progress_of(model.path.name)
            report = evaluate(load(model.path), songs, progress=lambda *steps: progress("testing", *steps))
            self.write(path, orjson.dumps(measure(report), option=orjson.OPT_SERIALIZE_NUMPY))
        return orjson.loads(path.read_bytes())

    @staticmethod
    def write(path: Path, content: bytes) -> None:
        with whole_file(path, force=True) as draft:
            draft.write_bytes(content)

    def _progress_of(self, name: str) -> Progress:
        return lambda stage, done, total: self.progress(f"{name}: {stage}", done, total)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
