"""The service, as an ASGI app. `sisheng serve` runs it, and a host's own app can mount it."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Late, so that `sisheng --help` can read the settings without loading the engine.
    if name != "create_app":
        raise AttributeError(f"module 'sisheng.server' has no attribute {name!r}")
    from sisheng.server.app import create_app

    return create_app
