"""What a server can be told. This module stays light: `sisheng --help` reads its defaults."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_PORT = 8765


@dataclass(frozen=True)
class Limits:
    """The limits that an operator may change; docs/deployment.md also lists the fixed ones."""

    connections_per_worker: int = 500
    message_bytes: int = 4 * 2**20
    upload_bytes: int = 25 * 2**20
    attempt_s: float = 7200
    idle_s: float = 300
    grace_s: float = 30


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    workers: int = 1
    token: str | None = field(default=None, repr=False)
    allow_origins: tuple[str, ...] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    models: Path | None = None
    second_hearing: bool = True
    clips: Path | None = None
    shared_url: str | None = None
    """Where other devices find this server, for the links that the app makes."""
    is_own_command: bool = False
    """Started by `sisheng serve`, whose user may download the recordings from the app."""
    limits: Limits = Limits()
