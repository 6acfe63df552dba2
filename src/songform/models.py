"""Model folders: a JSON manifest, ONNX weights and a card. Nothing in one is ever executed as Python."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
from numpy.typing import NDArray

from songform.errors import ModelError
from songform.text.tokens import Tokens

if TYPE_CHECKING:
    from songform.runtime import Session

Inputs = dict[str, NDArray[Any]]

FORMAT_VERSION = 1
MANIFEST, WEIGHTS, CARD = "manifest.json", "weights.onnx", "README.md"
KINDS = ("structure", "genre")

_PACKAGE = Path(__file__).parent
SHIPPED = {
    "default-structure": _PACKAGE / "structure" / "weights" / "default",
    "default-genre": _PACKAGE / "genre" / "weights" / "default",
    "fell-2018": _PACKAGE / "structure" / "weights" / "fell-2018",
}


@dataclass(frozen=True)
class Manifest:
    """All that a model folder says about its weights."""

    kind: str
    recipe: str
    features: Mapping[str, Any]
    """The `name` of the features that the network takes, and their settings."""
    labels: list[str]
    """Section labels or genres, in the order of the network's output; none for borders alone."""
    thresholds: Mapping[str, float]
    languages: list[str] = field(default_factory=list)
    """The languages that a genre model answers on; none for all."""
    training: Mapping[str, Any] = field(default_factory=dict)
    scores: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0

    def to_json(self) -> bytes:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        return orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY) + b"\n"


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk."""

    path: Path
    manifest: Manifest

    def damaged(self, cause: object) -> ModelError:
        return _damaged(self.path, cause)

    def threshold(self, name: str) -> float:
        try:
            return float(self.manifest.thresholds[name])
        except (KeyError, TypeError, ValueError) as error:
            raise self.damaged(f"it has no threshold for {name}") from error

    def session(self) -> Session:
        """Load the weights."""
        from songform.runtime import open_session

        try:
            return open_session(self.path / WEIGHTS)
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise self.damaged(f"{WEIGHTS} does not load") from error


class Network:
    """A model's weights together with the features that feed them.

    `homes` gives the module of each kind of features. Its class `Features` is made from the
    manifest's settings, and turns `Tokens` into a dictionary of input arrays for each song.
    Songs are run one at a time, so that a song's result cannot depend on its neighbours.
    """

    def __init__(self, folder: ModelFolder, homes: Mapping[str, str], *, outputs: list[str]) -> None:
        settings = folder.manifest.features
        try:
            self.features: Callable[[Tokens], Iterator[Inputs]]
            self.features = import_module(homes[settings["name"]]).Features(settings)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise folder.damaged("its feature settings cannot be read") from error
        self._folder, self._session, self._outputs = folder, folder.session(), outputs
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, inputs: Inputs, *shapes: tuple[int, ...]) -> list[NDArray[np.float32]]:
        """One song's outputs, in these shapes."""
        try:
            outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
            return [output.reshape(shape) for output, shape in zip(outputs, shapes, strict=False)]
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise self._folder.damaged("its weights do not fit its manifest") from error


def open_model(model: str | os.PathLike[str]) -> ModelFolder:
    """Find a shipped model by its name, or a model folder by its path, and read its manifest."""
    path = SHIPPED[model] if isinstance(model, str) and model in SHIPPED else Path(model)
    if not (path / MANIFEST).is_file():
        raise ModelError(
            f"{model} is no model: give a folder made by songform train, or one of {', '.join(SHIPPED)}"
        )
    try:
        fields = orjson.loads((path / MANIFEST).read_bytes())
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise ModelError(f"the model in {path} has the newer format {version}: upgrade songform")
        manifest = Manifest(**fields)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise _damaged(path, f"{MANIFEST} cannot be read") from error
    if manifest.kind not in KINDS:
        raise _damaged(path, f"its kind is not {' or '.join(KINDS)}")
    for names in manifest.labels, manifest.languages:
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise _damaged(path, "its labels and languages are not lists of names")
    return ModelFolder(path, manifest)


def _damaged(path: Path, cause: object) -> ModelError:
    return ModelError(f"the model in {path} is damaged ({cause}): copy or train it again")
