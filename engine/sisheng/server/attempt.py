"""One attempt as the server holds it: bytes in, a session, and perhaps the audio kept."""

import numpy as np

from sisheng.events import Result
from sisheng.pipeline.session import Session
from sisheng.protocol import Start
from sisheng.server.jobs import Recording

MAX_KEPT_BYTES = 6 * 2**20


class Attempt:
    def __init__(self, session: Session, start: Start) -> None:
        self.session = session
        self.rate_hz = round(start.sample_rate)
        self.bytes_per_s = 2 * self.rate_hz
        self.received_bytes = 0
        self._pcm = bytearray()
        self._kept = bytearray() if start.keep_audio else None

    def hear(self, pcm: memoryview) -> None:
        self._pcm += pcm
        self.received_bytes += len(pcm)

    def queue(self) -> float:
        """Hand what was heard to the session, less an odd byte. Returns its seconds."""
        size = len(self._pcm) & ~1
        if size:
            pcm = self._pcm[:size]
            del self._pcm[:size]
            self.session.queue(np.frombuffer(pcm, "<i2"))
            if self._kept is not None and self.received_bytes <= MAX_KEPT_BYTES:
                self._kept += pcm
        return size / self.bytes_per_s

    def recording(self, result: Result) -> Recording | str:
        """What a correction needs, or why there can be none."""
        if self._kept is None:
            return "Only an attempt with keep_audio can be corrected."
        if self.received_bytes > MAX_KEPT_BYTES:
            limit_s = MAX_KEPT_BYTES // self.bytes_per_s
            return f"An attempt of over {limit_s} seconds is too long to correct."
        return Recording(self._kept, self.rate_hz, result, self.session.prompt)
