"""Whether a syllable's initial or final was one that learners confuse with the prompt's."""

from functools import cache

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.events import PromptSyllable, Region, SoundNote
from sisheng.feedback.articulation import note_on
from sisheng.mandarin.contrasts import Rival, rivals_of
from sisheng.pipeline.alignment import Span
from sisheng.units import FIRST_CLOSING, FIRST_INITIAL, FIRST_OPENING, units_of

# The nats by which a rival must fit better. The fainter a contrast, the less the encoder ever
# makes of it. A hurried syllable is seldom said in full, so one of few slots needs more.
_SURE = {
    "sibilants": 3.5,
    "u_umlaut": 3.5,
    "vowels": 3.5,
    "aspiration": 3.0,
    "nasals": 2.4,
    "r_l_n": 1.8,
}
# Many natives in the corpus say z for zh, so the encoder never rules zh out by much.
_SURE_OF_FLATTENING = 0.3
_SLOTS, _HURRIED_DOUBT = [8, 14, 20], [3.0, 1.5, 0.0]
_SHORTEST_SLOTS = 7
_CLEAR_DB, _NOISY_DB, _NOISY_DOUBT = 30.0, 12.0, 1.5
_LATENESS = 3.0  # the encoder is causal, so its later word on a sound counts for more


@kernel(fastmath=True, error_model="numpy")
def _fit(heard: Array, first: int, last: int, unit: int, kind: tuple[int, int]) -> float:
    """The mean log share of a unit among those of its kind, over these slots of the ring."""
    total = weights = 1e-9
    for slot in range(first, last):
        sounds, of_kind = heard[slot % len(heard)], np.float32(1e-9)
        for other in range(*kind):
            of_kind += sounds[other]
        weight = of_kind * ((slot - first + 1) / (last - first)) ** _LATENESS
        total += weight * np.log(sounds[unit] / of_kind + 1e-4)
        weights += weight
    return total / weights


@kernel(nogil=True)
def _leads(heard: Array, start: int, rime: int, end: int, syllables: Array) -> Array:
    """How much better each later row of (initial, final) fits than the first."""
    fits = np.empty(len(syllables))
    for n, (initial, final) in enumerate(syllables):
        fits[n] = _fit(heard, start, min(rime + 2, end), initial, (FIRST_INITIAL, FIRST_OPENING))
        fits[n] += _fit(heard, rime, end, final, (FIRST_OPENING, FIRST_CLOSING))
    return fits[1:] - fits[0]


@cache
def _candidates(pinyin: str, region: Region) -> tuple[list[Rival], Array]:
    rivals = [one for one in rivals_of(pinyin) if not (region == "taiwan" and one.is_taiwanese)]
    return rivals, np.array([units_of(pinyin)[:2], *(one.units for one in rivals)])


def sound_note(
    heard: Array, span: Span, expected: PromptSyllable, region: Region, above_noise_db: float
) -> SoundNote | None:
    """`heard` is the history's ring of sounds. None unless it is sure."""
    length = span.end - span.start
    rivals, syllables = _candidates(expected.pinyin, region)
    if not rivals or expected.choices or length < _SHORTEST_SLOTS:
        return None
    leads = _leads(heard, span.start, span.rime, span.end, syllables).tolist()
    if (lead := max(leads)) < _SURE_OF_FLATTENING:
        return None
    rival = rivals[leads.index(lead)]
    doubt = np.interp(above_noise_db, [_NOISY_DB, _CLEAR_DB], [_NOISY_DOUBT, 0])
    sure, hurried = _SURE[rival.group], np.interp(length, _SLOTS, _HURRIED_DOUBT)
    if rival.is_flattened:
        sure, hurried = _SURE_OF_FLATTENING, 2 * hurried
    return note_on(rival) if lead > sure + hurried + doubt else None
