"""Keeping out of a worker the parts of numba that only compiling needs.

Loading a cached kernel would import all of numba's lowering rules and, through them, scipy.linalg.
Compiling one would leave far more behind, so another process fills an empty cache. A kernel that is
still missing after that compiles here as usual, since the compiler imports what it needs.
"""

import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.core.caching import Cache
from numba.core.runtime import rtsys

from sisheng.engine import Engine


def light_engine(models: Path | None) -> Engine:
    if "scipy.linalg" not in sys.modules:
        # This module probes for BLAS, only to speed up np.correlate and np.convolve in kernels.
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]
    usual = Cache.load_overload
    Cache.load_overload = _load_overload  # type: ignore[method-assign]
    try:
        return Engine(models)
    finally:
        Cache.load_overload = usual  # type: ignore[method-assign]


def _load_overload(kernels: Any, signature: Any, context: Any) -> Any:
    """numba's own method, but that it starts the runtime in place of `context.refresh()`."""
    rtsys.initialize(context)
    with kernels._guard_against_spurious_io_errors():
        if kernel := kernels._load_overload(signature, context):
            return kernel
        _fill_cache()
        return kernels._load_overload(signature, context)


@cache
def _fill_cache() -> None:
    if sys.stderr.isatty():
        print("Compiling for this computer, which happens only once...", file=sys.stderr)
    command = [sys.executable, "-P", "-c", "import sisheng; sisheng.Engine()"]
    subprocess.run(command, capture_output=True, check=False)
