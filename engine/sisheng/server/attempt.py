"""One attempt as the server holds it: bytes in, a session, and perhaps the audio kept."""

import asyncio

import numpy as np

from sisheng.events import Result
from sisheng.pipeline.session import Session
from sisheng.server.hearings import Hearings

MAX_KEPT_BYTES = 6 * 2**20


class Attempt:
    def __init__(
        self, session: Session, rate_hz: int, keep_audio: bool, hearings: Hearings
    ) -> None:
        self.hearings = hearings
        self.session, self.rate_hz, self.bytes_per_s = session, rate_hz, 2 * rate_hz
        self.received_bytes = 0
        self.kept: list[bytes] | None = [] if keep_audio else None
        self.result: asyncio.Future[Result] | None = None
        self._pcm = b""

    def hear(self, pcm: bytes) -> None:
        self.received_bytes += len(pcm)
        self._pcm += pcm

    def queue(self) -> float:
        """Hand what was heard to the session, less an odd byte. Returns its seconds."""
        size = len(self._pcm) & ~1
        pcm, self._pcm = self._pcm[:size], self._pcm[size:]
        if size:
            self.session.queue(np.frombuffer(pcm, "<i2"))
            if self.kept is not None and self.received_bytes <= MAX_KEPT_BYTES:
                self.kept.append(pcm)
        return size / self.bytes_per_s
