"""One attempt as the server holds it: bytes in, a session, and perhaps the audio kept."""

import asyncio

import numpy as np

from sisheng.audio.pcm import PcmCheck
from sisheng.events import Result
from sisheng.pipeline.session import Session
from sisheng.server.hearings import Hearings
from sisheng.server.jobs import Said
from sisheng.server.refusals import RefusalError

MAX_KEPT_BYTES = 6 * 2**20


class Attempt:
    def __init__(self, session: Session, rate_hz: int, keep: bool, hearings: Hearings) -> None:
        self.session, self.hearings = session, hearings
        self.rate_hz, self.bytes_per_s = rate_hz, 2 * rate_hz
        self.received_bytes = 0
        self.kept: list[bytes] | None = [] if keep else None
        self.result: asyncio.Future[Result] | None = None
        self._pcm, self._check = b"", PcmCheck()

    def hear(self, pcm: bytes) -> None:
        if not self._check.passed:
            self._check.feed(pcm)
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

    async def recording(self) -> Said:
        if self.kept is None or self.result is None:
            raise RefusalError("no_audio", "Only an attempt with keep_audio can be corrected.")
        if self.received_bytes > MAX_KEPT_BYTES:
            limit = f"over {MAX_KEPT_BYTES // self.bytes_per_s} seconds"
            raise RefusalError("no_audio", f"An attempt of {limit} is too long to correct.")
        samples = np.frombuffer(b"".join(self.kept), "<i2")
        return samples, self.rate_hz, await asyncio.shield(self.result), self.session.prompt
