"""Praat's pitch analysis and overlap-add, on short pieces of a recording.

Praat holds the GIL for a whole call, so a server's live streams wait for each. Callers keep their
pieces to about PIECE_S, and the analysis, whose cost grows with the rate, always runs at 16 kHz.
Contours are in semitones, frame i at `i * FRAME_S`, NaN where unvoiced.
"""

import numpy as np
from parselmouth import Sound
from parselmouth.praat import call

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.audio.resample import resample
from sisheng.feedback.contours import to_hz

PIECE_S = 1.0
FLOOR_HZ, CEILING_HZ = 60.0, 600.0
# Praat's window is three periods of the floor, and it analyses no frame that lacks a whole window.
PAD_FRAMES = 3
PAD_S = PAD_FRAMES * FRAME_S


class Piece:
    """A stretch of audio with its pitch, `pitch_st`, ready for resynthesis."""

    def __init__(self, samples: Array, rate_hz: int) -> None:
        self.samples, self.rate_hz = samples, rate_hz
        self.narrow = resample(samples, rate_hz)
        frames = len(self.narrow) // FRAME_SAMPLES + 1
        # Praat centres its frames in the sound. With a whole number of frames and a little more
        # on both sides, they fall on ours.
        pad = PAD_FRAMES * FRAME_SAMPLES
        after = (frames - 1) * FRAME_SAMPLES + pad - len(self.narrow) + FRAME_SAMPLES
        padded = np.pad(self.narrow, (pad + FRAME_SAMPLES, after))
        self._narrow = Sound(padded, RATE_HZ, -PAD_S - FRAME_S)
        self._pitch = self._narrow.to_pitch_ac(FRAME_S, FLOOR_HZ, pitch_ceiling=CEILING_HZ)
        first = round(-self._pitch.x1 / FRAME_S)
        hz = self._pitch.selected_array["frequency"][first : first + frames]
        self.pitch_st: Array = 12 * np.log2(np.where(hz > 0, hz, np.nan))

    def repitched(self, pitch_st: Array) -> tuple[Array, Array]:
        """The samples with a new contour where they are voiced, and that contour's pulses (s)."""
        tier = call("Create PitchTier", "pitch", self._narrow.xmin, self._narrow.xmax)
        frames = np.flatnonzero(~np.isnan(pitch_st))
        for frame, hz in zip(frames.tolist(), to_hz(pitch_st[frames]).tolist(), strict=True):
            call(tier, "Add point", frame * FRAME_S, hz)
        manipulation = self._manipulation()
        call([manipulation, tier], "Replace pitch tier")
        pulses_s = call(call(tier, "To PointProcess"), "To Matrix").values[0]
        return self._resynthesis(manipulation, 1.0), pulses_s

    def stretched(self, factor: float) -> Array:
        """The samples, lasting `factor` times as long at the same pitch."""
        manipulation = self._manipulation()
        if np.isnan(self.pitch_st).all():
            # Praat refuses to resynthesise without a pitch point, even where it needs none.
            tier = call(manipulation, "Extract pitch tier")
            call(tier, "Add point", 0.0, FLOOR_HZ)
            call([manipulation, tier], "Replace pitch tier")
        tier = call(manipulation, "Extract duration tier")
        call(tier, "Add point", 0.0, factor)
        call([manipulation, tier], "Replace duration tier")
        return self._resynthesis(manipulation, factor)

    def _manipulation(self) -> object:
        manipulation = call([self._narrow, self._pitch], "To Manipulation")
        pad = round(-self._narrow.xmin * self.rate_hz)
        full = Sound(np.pad(self.samples, pad), self.rate_hz, -pad / self.rate_hz)
        call([manipulation, full], "Replace original sound")
        return manipulation

    def _resynthesis(self, manipulation: object, factor: float) -> Array:
        values = call(manipulation, "Get resynthesis (overlap-add)").values[0]
        first = round(-self._narrow.xmin * self.rate_hz * factor)
        samples: Array = values[first : first + round(len(self.samples) * factor)]
        return samples.astype(np.float32)
