"""The commands that Mandarin syllables call for, from their tones and times alone."""

from collections.abc import Sequence
from typing import NamedTuple

from sisheng.intonation.model import Accent, Commands, Phrase

PAUSE_S = 0.15
PHRASE_LEAD_S = 0.25
TYPICAL_MAGNITUDE = 0.2
# Pitch trails its command, so a tone's commands start and end ahead of the rime.
_ONSET_LEAD_S = 0.08
_OFFSET_LEAD_S = 0.05
_REST_S = 0.01
# For each tone: from and to, as shares of the rime, and a typical amplitude.
_TONE_COMMANDS = {
    1: [(0.0, 1.0, 0.25)],
    2: [(0.0, 0.45, -0.2), (0.55, 1.0, 0.2)],
    3: [(0.0, 1.0, -0.3)],
    4: [(0.0, 0.45, 0.3), (0.55, 1.0, -0.2)],
    5: [],
}


class Spoken(NamedTuple):
    """A syllable's tone, and the seconds at which it starts, reaches its rime and ends."""

    tone: int
    start: float
    rime_start: float
    end: float


def tonal_commands(syllables: Sequence[Spoken]) -> Commands:
    """A phrase command at the start and in every pause, and tone commands by the tones:
    high for 1, low then high for 2, low for 3, high then low for 4, none for the neutral tone."""
    phrases, accents = [], []
    last_end = free_from = -float("inf")
    for syllable in syllables:
        if syllable.start - last_end >= PAUSE_S:
            phrases.append(
                Phrase(max(syllable.start - PHRASE_LEAD_S, free_from), TYPICAL_MAGNITUDE)
            )
            free_from = phrases[-1].time + 2 * _REST_S
        onset = max(syllable.rime_start - _ONSET_LEAD_S, free_from)
        length = max(syllable.end - _OFFSET_LEAD_S - onset, 4 * _REST_S)
        accents += [
            Accent(onset + begin * length, onset + finish * length, amplitude)
            for begin, finish, amplitude in _TONE_COMMANDS[syllable.tone]
        ]
        last_end, free_from = syllable.end, onset + length + 2 * _REST_S
    return Commands(phrases, accents, base_hz=1.0)
