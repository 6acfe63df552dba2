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


def open_session(weights: Path) -> Session:
    """Load a network, to run on one thread: songs, not operators, are what runs in parallel."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # planned once for each input shape, and every song has its own
    return Session(weights, options, providers=["CPUExecutionProvider"])
