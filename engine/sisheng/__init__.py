"""Live Mandarin tone feedback. Start with `Engine`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sisheng.errors import SishengError

if TYPE_CHECKING:
    from sisheng import intonation, qta
    from sisheng.engine import Engine
    from sisheng.events import Voice
    from sisheng.pipeline.session import Session

__version__ = "0.1.0"
__all__ = ["Engine", "Session", "SishengError", "Voice", "intonation", "qta"]

_HOMES = {"Engine": "engine", "Session": "pipeline.session", "Voice": "events"}


def __getattr__(name: str) -> Any:
    # Late imports keep `sisheng --help` from loading numba and onnxruntime.
    if name in _HOMES:
        return getattr(import_module(f"sisheng.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"sisheng.{name}")
    raise AttributeError(f"module 'sisheng' has no attribute {name!r}")
