"""How the whole parser reads marked characters, with given weights."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from sisheng.errors import PromptError
from sisheng.mandarin import describe, polyphones
from tools.polyphones.examples import Marked


class Measured(NamedTuple):
    """Shares of `total` examples. A refused sentence counts against each."""

    total: int
    accepted: float
    accepted_or_cited: float  # labels are dictionary tones, which sandhi rightly changes
    first_choice: float
    tones: float  # accepted, on average


def measure(weights: polyphones.CueWeights, examples: Sequence[Marked]) -> Measured:
    outcomes = []
    with patch.object(polyphones, "shipped_weights", lambda: weights):
        for text, at, (base, tone), _ in examples:
            with suppress(PromptError):
                # A figure's words can span the character after it, as in 5万.
                its = [one for one in describe(text) if one.span[0] <= at < one.span[1]]
                one = next((one for one in its if one.text == text[at]), its[0])
                cited = one.citation == tone
                is_first = cited and one.pinyin in (base, base + "r")
                is_right = tone in one.accepted
                outcomes.append((is_right, is_right or cited, is_first, len(one.accepted)))
    *shares, tones = np.sum(outcomes, axis=0).tolist()
    accepted, or_cited, first = (share / len(examples) for share in shares)
    return Measured(len(examples), accepted, or_cited, first, tones / len(outcomes))
