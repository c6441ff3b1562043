"""From a pitch track to commands: the paper's methods, put together from their parts."""

from pathlib import Path

import msgspec
from numpy.typing import ArrayLike

from sisheng.errors import InputError
from sisheng.intonation.contour import LogPitch, checked_track, prepare
from sisheng.intonation.fitting import refine
from sisheng.intonation.measures import log_f0_rmse
from sisheng.intonation.model import Commands
from sisheng.intonation.narusawa import narusawa
from sisheng.intonation.networks import ce_commands, ctc_pattern, probabilities
from sisheng.intonation.path import StatePath
from sisheng.intonation.smoother import Spreads
from sisheng.intonation.space import space
from sisheng.intonation.tuning import METHODS, Method, Tuning, style_name, tuned

# SPACE explains part of the contour by noise on the command signals. These last least-squares steps
# make the commands alone account for it.
_FINAL_STEPS = 8
_FINAL_SPREADS = Spreads(noise=0.04, timing_frames=3.5)


def estimate(
    f0_hz: ArrayLike,
    step: float = 0.01,
    signed: bool = False,
    *,
    method: Method = "init_fix",
    settings: Tuning | None = None,
    models: Path | None = None,
) -> Commands:
    """The Fujisaki commands behind a pitch track.

    Frame i of `f0_hz` lies at i * `step` seconds; 0 or NaN is unvoiced. `signed` allows negative
    accent commands, which Mandarin's tones need. `models` is a folder of retrained networks.
    Under 0.1 s of voice gives no commands. The first command may lie before time 0.
    """
    if method not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    track_hz = checked_track(f0_hz, step)
    contour = prepare(track_hz, step)
    if contour is None:
        return Commands([], [], base_hz=0.0)
    settings = settings or tuned()[style_name(signed)][method]
    path = _search(contour, signed, method, settings, models)
    commands = refine(contour, path, _FINAL_STEPS, _FINAL_SPREADS).commands(contour)
    return msgspec.structs.replace(commands, rmse=log_f0_rmse(commands, track_hz, step))


def _search(
    contour: LogPitch, signed: bool, method: Method, settings: Tuning, models: Path | None
) -> StatePath:
    if method in ("init", "init_fix"):
        start = ce_commands(contour, probabilities(contour, "ce", signed, models), settings)
    else:
        start = narusawa(contour, signed, settings)
    if method == "narusawa":
        return start
    pattern = None
    if method == "fix":
        pattern = ctc_pattern(probabilities(contour, "ctc", signed, models))
    elif method == "init_fix":
        pattern = start.kind, start.offset
    return space(contour, start, signed, settings, pattern)
