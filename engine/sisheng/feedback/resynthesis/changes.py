"""Which stretches of a recording get which shapes."""

from collections.abc import Iterator
from typing import NamedTuple

from sisheng.audio.clock import FRAME_S
from sisheng.events import PromptSyllable, Syllable
from sisheng.feedback.resynthesis.overlap_add import PIECE_S
from sisheng.feedback.shapes import Shape, ends_phrase, shape_of

# How far outside its boundaries a syllable's voice is followed.
REACH_BACK_FRAMES, REACH_ON_FRAMES = 12, 35
# Syllables this far apart are not joined by voice.
GAP_FRAMES = 4
VOICELESS = tuple("bpfdtgkhjqxzcs")
# Without a prompt's punctuation, a silence this long ends a phrase.
PAUSE_S = 0.25


class Change(NamedTuple):
    """A syllable to be given a `shape`. The rest are frames.

    No other syllable lies between `earliest` and `latest`. If one that stays as it is follows,
    the contour must have joined it by `rejoin`. `carries_on` says that its voice may continue
    the syllable before.
    """

    shape: Shape
    earliest: int
    rime_start: int
    end: int
    latest: int
    rejoin: int | None
    pause_frames: int
    voiceless_initial: bool
    carries_on: bool

    def counted_from(self, origin: int) -> Change:
        return self._replace(
            earliest=self.earliest - origin,
            rime_start=self.rime_start - origin,
            end=self.end - origin,
            latest=self.latest - origin,
            rejoin=None if self.rejoin is None else self.rejoin - origin,
        )


def changes_for(
    syllables: list[Syllable], prompt: list[PromptSyllable], wanted: list[int | None], frames: int
) -> dict[int, Change]:
    """What is to be done to each syllable that has a new tone and some audio, by its index."""
    found = [
        (index, *(min(round(time_s / FRAME_S), frames) for time_s in (start, rime, heard.end)))
        for index, heard in enumerate(syllables)
        if (start := heard.start) is not None and heard.end is not None
        for rime in [start if heard.rime_start is None else heard.rime_start]
    ]
    found.sort(key=lambda times: times[1])  # a word may have been said again later
    changes = {}
    previous_tone, previous_end = None, 0
    for n, (index, start, rime, end) in enumerate(found):
        last = n == len(found) - 1
        following, next_start, next_rime, _ = (index, frames, frames, 0) if last else found[n + 1]
        final = ends_phrase(prompt, index) if prompt else (next_start - end) * FRAME_S >= PAUSE_S
        tone = wanted[index]
        if tone is not None and end > start:
            rime = rime if start <= rime < end else start
            earliest = min(max(previous_end, start - REACH_BACK_FRAMES), start)
            voiceless = bool(prompt) and prompt[index].pinyin.startswith(VOICELESS)
            changes[index] = Change(
                shape=shape_of(tone, previous_tone, final or last),
                earliest=earliest,
                rime_start=rime,
                end=end,
                latest=max(min(next_start, end + REACH_ON_FRAMES), end),
                rejoin=next_rime if wanted[following] is None else None,
                pause_frames=next_start - end,
                voiceless_initial=voiceless,
                carries_on=n > 0 and not voiceless and start - previous_end < GAP_FRAMES,
            )
        previous_tone = None if final else tone or syllables[index].tone
        previous_end = end
    return changes


def pieces(changes: list[Change]) -> Iterator[list[Change]]:
    """Runs of neighbouring changes, none much longer than PIECE_S."""
    group: list[Change] = []
    for change in changes:
        if group and not (
            0 <= change.earliest - group[-1].end <= REACH_ON_FRAMES
            and (change.end - group[0].earliest) * FRAME_S <= PIECE_S
        ):
            yield group
            group = []
        group.append(change)
    if group:
        yield group
