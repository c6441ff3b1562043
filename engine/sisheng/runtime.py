"""Opening ONNX models."""

from pathlib import Path

import onnxruntime

from sisheng.errors import ModelError


def open_model(path: Path, large: bool = False) -> onnxruntime.InferenceSession:
    """Load a model to run on the calling thread: the default pool spins on a whole core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # An arena keeps the most that any call has needed, and a pattern is kept for every shape.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = not large
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        raise ModelError(f"{path} is missing or is not an ONNX model.") from error
