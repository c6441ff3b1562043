"""Keeping out of a worker the parts of numba that only compiling needs.

Loading a cached kernel would import all of numba's lowering rules and, through them, scipy.linalg.
A kernel that is missing from the cache still compiles, since the compiler asks for those itself.
"""

import sys
from importlib import import_module
from typing import Any

from numba.core.caching import Cache
from numba.core.runtime import rtsys


def load_kernels_lightly() -> None:
    """Call before the first kernel runs."""
    Cache.load_overload = _load_overload  # type: ignore[method-assign]
    if "scipy.linalg" not in sys.modules:
        # This module probes for BLAS, to speed up np.correlate and np.convolve in kernels.
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]


def _load_overload(cache: Any, signature: Any, context: Any) -> Any:
    """numba's own method, but that it starts the runtime in place of `context.refresh()`."""
    rtsys.initialize(context)
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)
