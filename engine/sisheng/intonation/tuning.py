"""The methods and their settings. `python -m tools.intonation.tune` makes tuned.json."""

from functools import cache
from pathlib import Path
from typing import Literal, get_args

import msgspec

Method = Literal["narusawa", "space", "fix", "init", "init_fix"]
METHODS: tuple[Method, ...] = get_args(Method)
TUNED_FILE = Path(__file__).with_name("tuned.json")


class Tuning(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Everything that tuning may change; the defaults are where it starts."""

    base_drop: float = 0.05

    # Narusawa's method
    piece_s: float = 0.15
    least_slope_per_s: float = 0.5
    least_tone: float = 0.03
    least_start_phrase: float = 0.15
    phrase_spacing_s: float = 0.8
    start_steps: int = 3

    # From the CE network to commands: the paper's T_p, T_a, A_p, A_a, L_a and D_a
    phrase_threshold: float = 0.3
    accent_threshold: float = 0.5
    start_magnitude: float = 0.4
    start_amplitude: float = 0.3
    average_s: float = 0.04
    least_accent_s: float = 0.016
    # Our additions to that rule; 1, 1 and 0 turn them off
    least_dip: float = 0.1
    voiced_phrase_threshold: float = 0.5
    peak_spacing_s: float = 0.3

    # SPACE
    noise_sd: float = 0.05
    phrase_sd: float = 0.005
    accent_sd: float = 0.15
    size_sd: float = 0.1
    duration_s: float = 0.2
    duration_log_sd: float = 0.5
    accent_cost: float = 2.0
    phrase_reward: float = 100.0
    least_phrase: float = 0.1
    reach_s: float = 1.2
    iterations: int = 5


def style_name(signed: bool) -> str:
    return "signed" if signed else "positive"


@cache
def tuned() -> dict[str, dict[Method, Tuning]]:
    """The settings in use, by style and method."""
    return msgspec.json.decode(TUNED_FILE.read_bytes(), type=dict[str, dict[Method, Tuning]])
