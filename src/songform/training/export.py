"""From a PyTorch network to ONNX weights, and back again for fine-tuning."""

import io
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from songform.models import WEIGHTS, ModelFolder


def to_onnx(
    network: nn.Module,
    example: Mapping[str, NDArray[np.generic]],
    *,
    outputs: Sequence[str],
    varying: Mapping[str, Sequence[int]],
) -> bytes:
    """Export `network`, whose `forward` takes the arrays of `example` in order.

    `varying` lists, for each input, the axes whose size changes from call to call.
    """
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(torch.tensor(array) for array in example.values()),
            file,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes={name: list(axes) for name, axes in varying.items()},
            opset_version=17,
            # The tracing exporter keeps an LSTM as one operator of any length.
            dynamo=False,
            # Unfolded, each parameter keeps its name and shape for `restore`. The runtime folds on load.
            do_constant_folding=False,
        )
    return file.getvalue()


def stored_arrays(folder: ModelFolder) -> dict[str, NDArray[np.generic]]:
    """The named arrays in a model's weights, which `train` has already checked to load."""
    graph = onnx.load_from_string((folder.path / WEIGHTS).read_bytes()).graph
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:  # the exporter stores equal arrays once
        if node.op_type == "Identity" and node.input[0] in arrays:
            arrays[node.output[0]] = arrays[node.input[0]]
    return arrays


def restore(network: nn.Module, folder: ModelFolder) -> None:
    """Set the parameters of `network` to those that it had when it was exported to `folder`."""
    arrays = stored_arrays(folder)
    try:
        network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise folder.damaged("its weights do not fit its recipe") from error
