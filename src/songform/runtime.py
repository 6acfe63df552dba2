"""The one way into ONNX Runtime: on the CPU, on one thread, and with its telemetry off."""

import os
from pathlib import Path
from typing import TypeAlias

# Its builds since 1.29 keep a device identifier and report each session to Microsoft, unless this is
# set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()  # for Windows' own tracing, and a program that imported it first

Session: TypeAlias = onnxruntime.InferenceSession


def fold_constants(source: Path, target: Path) -> None:
    """Save a network with all that does not depend on its inputs worked out, in operators of any CPU."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(target), 4
    Session(source, options, providers=["CPUExecutionProvider"])


def quantise(source: Path, target: Path) -> None:
    """Save a folded network with 8-bit weights for its products and LSTMs. It needs the `onnx` package."""
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(
        source,
        target,
        op_types_to_quantize=["MatMul", "LSTM"],
        per_channel=True,
        reduce_range=True,  # with the eighth bit, sums overflow on x86 processors without VNNI
        extra_options={"DefaultTensorType": 1},  # float
    )


def open_session(weights: Path) -> Session:
    """Load a network, to run on one thread: songs, not operators, are what runs in parallel."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # planned once for each input shape, and every song has its own
    # On a CPU, that fused operator takes several times as long as the two that it replaces.
    unfused = ["SkipLayerNormFusion"]
    return Session(weights, options, providers=["CPUExecutionProvider"], disabled_optimizers=unfused)
