"""Telling 16-bit samples from what clients send in their place by mistake."""

import re

import numpy as np

from sisheng.arrays import Array
from sisheng.errors import AudioError

TELLING_BYTES = 2048
_FILES = {
    "WebM": rb"\x1a\x45\xdf\xa3",
    "MP4": rb"....ftyp",
    "Ogg": rb"OggS",
    "FLAC": rb"fLaC",
    "MP3": rb"ID3[\x02-\x04]\x00|\xff[\xe2-\xfb].{11,36}(Xing|Info)",
}
_FRAME = re.compile(rb"\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]")  # MP3 or AAC with no header


class PcmCheck:
    """Looks at a stream's first bytes after any silence, and raises if they are something else."""

    def __init__(self) -> None:
        self.passed = False
        self._head = b""

    def feed(self, data: bytes) -> None:
        head = self._head + data
        silent = (len(head) - len(head.lstrip(b"\0"))) // 4 * 4
        self._head = head[silent : silent + TELLING_BYTES]
        _check(self._head)
        self.passed = len(self._head) == TELLING_BYTES


def _check(head: bytes) -> None:
    found = next((name for name, mark in _FILES.items() if re.match(mark, head, re.DOTALL)), None)
    if not found and len(head) >= TELLING_BYTES:
        samples = np.frombuffer(head, "<i2", TELLING_BYTES // 2).astype(float)
        # As float32, the bits of sound lie within a narrow range of exponents. Samples' do not.
        exponents = np.frombuffer(head, "<u4", TELLING_BYTES // 4) >> 23 & 0xFF
        if np.mean((exponents >= 100) & (exponents <= 127)) > 0.9 and _is_rough(samples):
            found = "32-bit float"
        elif _FRAME.match(head) and _is_rough(samples):
            found = "MP3 or AAC"
    if found:
        raise AudioError(f"The audio is {found}; send mono 16-bit little-endian PCM.")


def _is_rough(samples: Array) -> bool:
    return bool(np.abs(np.diff(samples)).mean() > 4000)
