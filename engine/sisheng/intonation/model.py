"""The Fujisaki model: log f0 is a base value plus the responses to phrase and accent commands."""

import numpy as np
from msgspec import Struct

from sisheng.arrays import Array

ALPHA_PER_S = 3.0
BETA_PER_S = 20.0
# After this many time constants a response is under 1e-5 of its command. Cutting it off there
# keeps the work linear in the recording's length.
_TIME_CONSTANTS = 16.0


class Phrase(Struct, frozen=True):
    """An impulse at `time` seconds. Its response peaks 1/α later, at 1.1 × `magnitude`."""

    time: float
    magnitude: float


class Accent(Struct, frozen=True):
    """A step from `onset` to `offset` seconds. `amplitude` is in natural-log f0, and is negative
    for a low tone command."""

    onset: float
    offset: float
    amplitude: float


class Commands(Struct, frozen=True):
    """Commands in order of time. `rmse` is their error in natural-log f0 over all voiced frames.

    Without enough voice to analyse, the lists are empty and the numbers 0.
    """

    phrases: list[Phrase]
    accents: list[Accent]
    base_hz: float
    rmse: float = 0.0

    def shifted(self, seconds: float) -> Commands:
        """The same commands so much later, to the microsecond."""

        def later(time: float) -> float:
            return round(time + seconds, 6)

        return Commands(
            [Phrase(later(p.time), p.magnitude) for p in self.phrases],
            [Accent(later(a.onset), later(a.offset), a.amplitude) for a in self.accents],
            self.base_hz,
            self.rmse,
        )

    def phrase_curve_hz(self, times: Array, alpha_per_s: float = ALPHA_PER_S) -> Array:
        """The base value and the phrase component at `times`, ascending seconds."""
        times = np.asarray(times, float)
        component = np.zeros(len(times))
        for phrase in self.phrases:
            reach = _between(times, phrase.time, phrase.time + _TIME_CONSTANTS / alpha_per_s)
            component[reach] += phrase.magnitude * impulse_response(
                times[reach] - phrase.time, alpha_per_s
            )
        return self.base_hz * np.exp(component)

    def contour_hz(
        self, times: Array, alpha_per_s: float = ALPHA_PER_S, beta_per_s: float = BETA_PER_S
    ) -> Array:
        """The model's f0 at `times`, ascending seconds."""
        times = np.asarray(times, float)
        component = np.zeros(len(times))
        for accent in self.accents:
            reach = _between(times, accent.onset, accent.offset + _TIME_CONSTANTS / beta_per_s)
            component[reach] += accent.amplitude * (
                _step_response(times[reach] - accent.onset, beta_per_s)
                - _step_response(times[reach] - accent.offset, beta_per_s)
            )
        return self.phrase_curve_hz(times, alpha_per_s) * np.exp(component)


def impulse_response(seconds: Array, rate_per_s: float = ALPHA_PER_S) -> Array:
    """α²t·exp(−αt), and 0 before the impulse."""
    scaled = rate_per_s * np.maximum(seconds, 0)
    return rate_per_s * scaled * np.exp(-scaled)


def _step_response(seconds: Array, rate_per_s: float) -> Array:
    scaled = rate_per_s * np.maximum(seconds, 0)
    return 1 - (1 + scaled) * np.exp(-scaled)


def _between(times: Array, start: float, end: float) -> slice:
    return slice(times.searchsorted(start), times.searchsorted(end))
