"""Sample-rate conversion, by FFmpeg: it holds back 2 ms of a stream, and soxr up to 120."""

from functools import partial

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ


class Resampler:
    """Converts a mono float32 stream. The output does not depend on how the input is cut."""

    def __init__(self, from_hz: int, to_hz: int = RATE_HZ) -> None:
        self._from_hz = from_hz
        self._resampler = None
        if from_hz != to_hz:
            import av  # late, since 16 kHz streams never need it

            self._frame = partial(av.AudioFrame, av.AudioFormat("flt"), av.AudioLayout("mono"))
            # By default FFmpeg starts threads, which stay until the resampler is collected.
            self._resampler = av.AudioResampler("flt", "mono", to_hz, threads=1)

    def feed(self, samples: Array) -> Array:
        if self._resampler is None or not len(samples):
            return samples
        frame = self._frame(len(samples))
        frame.planes[0].update(np.ascontiguousarray(samples).data)
        frame.sample_rate = self._from_hz
        return _joined(self._resampler.resample(frame))

    def flush(self) -> Array:
        """The samples still held back. The stream ends here."""
        return _joined(self._resampler.resample(None) if self._resampler else [])


def _joined(frames: list) -> Array:
    parts = [np.frombuffer(frame.planes[0], np.float32, frame.samples) for frame in frames]
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if parts else np.empty(0, np.float32)


def resample(samples: Array, from_hz: int, to_hz: int = RATE_HZ) -> Array:
    """A whole mono recording at another rate, as float32."""
    resampler = Resampler(from_hz, to_hz)
    return np.concatenate([resampler.feed(samples.astype(np.float32)), resampler.flush()])
