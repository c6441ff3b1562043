"""An endless supply of varied, labelled speech from a prepared corpus."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sisheng.audio.clock import RATE_HZ
from tools.training import melodies, reshape, retone
from tools.training.prepare import Prepared, Speech
from tools.training.rooms import Rooms


@dataclass
class Take:
    """One augmented recording, and the middle of its speaker's range after any shift."""

    speech: Speech
    middle_st: float
    retoned: bool = False


def _seconds(speech: Speech) -> float:
    return len(speech.samples) / RATE_HZ


class Augmenter:
    """Draws takes of at most `longest_s` from the clips that are not held out."""

    def __init__(
        self,
        prepared: Prepared,
        longest_s: float,
        retoned_share: float = 0.35,
        stray_share: float = 0.0,
    ) -> None:
        """`stray_share` of the made shapes are a learner's contour that is no tone."""
        self._stray_share = stray_share
        kept = [n for n, clip in enumerate(prepared.clips) if not clip.held_out]
        self._clips = [prepared.clips[n] for n in kept]
        self._speech = [prepared.speech[n] for n in kept]
        self._longest_s = longest_s
        self._retoned_share = retoned_share
        self._rooms = Rooms(prepared.noises, [speech.samples for speech in self._speech])
        self._groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for n, clip in enumerate(self._clips):
            self._groups[clip.speaker, clip.kind].append(n)
        weights = np.zeros(len(kept))
        self._middles_st = np.zeros(len(kept))
        for (_, kind), members in self._groups.items():
            # A speaker with four times the clips is heard about twice as often, not four times.
            weights[members] = len(members) ** -0.4 * {"word": 1.9, "syllable": 1.3}.get(kind, 1.0)
            self._middles_st[members] = np.median(
                [self._speech[n].median_st for n in members[:300]]
            )
        self._odds = np.cumsum(weights / weights.sum())
        lengths = np.array([len(speech.spans) for speech in self._speech])
        self._longest_first = np.argsort(-lengths)
        self._lengths = lengths[self._longest_first]

    def _draw(self, rng: Generator) -> int:
        return min(int(np.searchsorted(self._odds, rng.random())), len(self._odds) - 1)

    def _whole(self, n: int) -> Speech:
        return reshape.cut(self._speech[n], 0, _seconds(self._speech[n]))

    def _excerpt(self, n: int, retoned: bool, rng: Generator) -> Speech:
        """A clip, a few syllables of a sentence, or several words in a row by one speaker."""
        speech, clip = self._speech[n], self._clips[n]
        spans = speech.spans
        if clip.kind != "sentence":
            parts = [self._whole(n)]
            for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
                other = self._speech[rng.choice(self._groups[clip.speaker, clip.kind])]
                start_s = other.spans[0, 0] - rng.uniform(0, 0.2)
                parts[-1] = reshape.cut(parts[-1], 0, parts[-1].spans[-1, 2] + rng.uniform(0, 0.2))
                parts += [reshape.silence(0.3 * rng.random() ** 2)]
                parts += [reshape.cut(other, start_s, _seconds(other))]
            return reshape.joined(parts)
        first, last = 0, len(spans) - 1
        pauses = np.flatnonzero(spans[1:, 0] - spans[:-1, 2] >= 0.12) + 1
        short = [(a, b - 1) for a, b in pairwise([0, *pauses, len(spans)]) if b - a <= 4]
        if short and rng.random() < 0.35:  # as near as sentences come to words said alone
            first, last = short[rng.integers(len(short))]
            return reshape.cut(speech, spans[first, 0] - 0.06, spans[last, 2] + 0.06)
        if rng.random() < (0.45 if retoned else 0.08):
            # Cut out of its sentence, one syllable no longer sounds like its tone unless retoned.
            count = min(int(rng.integers(1 if retoned else 3, 5)), len(spans))
            firsts = 0, int(rng.integers(len(spans) - count + 1)), len(spans) - count
            first = int(rng.choice(firsts))
            last = first + count - 1
        elif spans[-1, 2] - spans[0, 0] > self._longest_s - 1 and rng.random() < 0.6:
            latest = np.searchsorted(spans[:, 0], spans[-1, 2] - self._longest_s + 1.5)
            first = min(rng.integers(latest + 1), last)
        start_s = spans[first, 0] - (0 if first else rng.uniform(0, 0.9))
        end_s = spans[last, 2] + (0 if last < len(spans) - 1 else rng.uniform(0, 0.7))
        return reshape.cut(speech, start_s, end_s)

    def _plan(self, speech: Speech, n: int, rng: Generator) -> retone.Plan:
        """New tones: another sentence's, or taught shapes."""
        donors = int(np.sum(self._lengths >= max(len(speech.spans), 3)))
        if len(speech.spans) > 4 and donors and rng.random() < 0.45:
            donor = self._speech[self._longest_first[rng.integers(donors)]]
            return retone.transplanted(speech, donor, rng)
        if len(speech.spans) > 4:
            share, middle_st = float(rng.choice([0.05, 0.2, 1.0])), speech.median_st
        else:
            share = self._clips[n].kind == "sentence" or rng.random() < 0.5
            middle_st = self._middles_st[n]
        return retone.taught(speech, share, middle_st, rng, self._stray_share)

    def _revoiced(self, speech: Speech, n: int, retoned: bool, rng: Generator) -> Take:
        """The words in another voice, from a low man's to a child's, and at another pace."""
        middle_st = self._middles_st[n]
        modelled = retoned and rng.random() < (0.6 if len(speech.spans) <= 4 else 0.2)
        if modelled:
            plan = melodies.modelled(speech, middle_st, self._stray_share, rng)
        else:
            plan = self._plan(speech, n, rng) if retoned else retone.unchanged(speech)
        if rng.random() < (0.15 if len(speech.spans) > 4 else 0.25):
            retone.add_creak(plan, speech, rng)
        shift_st = rng.normal(0, 1)
        if rng.random() < (0.55 if retoned else 0.85):
            shift_st = 12 * np.log2(rng.choice([100, 140, 200, 230, 260, 320])) - middle_st
            shift_st = np.clip(shift_st + rng.normal(0, 1.5), -13, 17)
        formants = 2 ** ((0.28 * shift_st + rng.normal(0, 0.8)) / 12)
        pitch_st = middle_st + (plan.pitch_st - middle_st) * np.exp(rng.normal(0.03, 0.2))
        # Speakers differ in how their pitch is timed against their vowels.
        frames = np.arange(len(pitch_st))
        pitch_st = np.interp(frames + rng.normal(0, 2.2), frames, pitch_st)
        drift_st = rng.normal(0, 0.6, len(pitch_st) // 70 + 2)
        pitch_st += np.interp(frames / 70, range(len(drift_st)), drift_st)
        pitch_st += shift_st - 12 * np.log2(formants)
        lengths = plan.lengths * formants * np.exp(rng.normal(0, 0.1))
        if modelled:
            pass  # it has set its own pace
        elif self._clips[n].kind != "sentence":
            lengths *= np.exp(rng.uniform(-0.6, 0.55))
        elif len(lengths) <= 4 and retoned:  # as words are said alone
            lengths *= rng.uniform(1.3, 3.2) ** np.array([rng.uniform(0.2, 0.7), 1])
        elif rng.random() < 0.35:
            lengths *= rng.uniform(1.1, 2.1) ** np.array([rng.uniform(0.4, 1.1), 1])
        spans = reshape.restretched(speech.spans, lengths)
        speech = reshape.resynthesise(speech, pitch_st, plan.rough, spans, rng)
        return Take(
            reshape.faster(replace(speech, tones=plan.tones, taught=plan.taught), formants),
            middle_st + shift_st,
        )

    def take(self, rng: Generator) -> Take:
        n, kind = self._draw(rng), rng.random()
        speech = self._excerpt(n, kind < self._retoned_share, rng)
        if kind > 0.985 or not len(speech.spans):
            speech, middle_st = reshape.silence(self._longest_s), self._middles_st[n]
        else:
            if kind < self._retoned_share + 0.3:
                take = self._revoiced(speech, n, kind < self._retoned_share, rng)
                speech, middle_st = take.speech, take.middle_st
            else:
                factor = np.exp(rng.normal(0.03, 0.1))
                speech = reshape.faster(speech, factor)
                middle_st = self._middles_st[n] + 12 * np.log2(factor)
            speech = retone.with_dynamics(speech, rng)
            if rng.random() < 0.2:
                speech = reshape.with_pauses(speech, float(rng.choice([0.15, 0.4, 1.0])), rng)
        lead = reshape.silence(rng.choice([0, 0.04, 0.4, 1.2]) * rng.random())
        tail = reshape.silence(rng.choice([0, 0.8]) * rng.random())
        speech = reshape.joined([lead, reshape.cut(speech, 0, _seconds(speech)), tail])
        samples = speech.samples[: round(self._longest_s * RATE_HZ)]
        times = np.arange(0, len(samples) / RATE_HZ, 0.05)[:, None]
        busy = (times > speech.spans[:, 0] - 0.35) & (times < speech.spans[:, 2] + 0.05)
        quiet = (times[~busy.any(axis=1), 0] * RATE_HZ).astype(int)
        heard = replace(speech, samples=self._rooms.record(samples, quiet, rng))
        return Take(heard, middle_st, kind < self._retoned_share)


def held_out_takes(prepared: Prepared, most: int = 1000) -> list[Take]:
    """Held-out clips as they are, and again with a few tones replaced and only those labelled."""
    rng, takes = np.random.default_rng(0), []
    held = [n for n, clip in enumerate(prepared.clips) if clip.held_out]
    for stored in (prepared.speech[n] for n in rng.permutation(held)[:most]):
        speech = reshape.cut(stored, stored.spans[0, 0] - 0.4, _seconds(stored))
        speech.samples /= 65536
        plan = retone.taught(speech, 0.1, speech.median_st, rng)
        changed = reshape.resynthesise(speech, plan.pitch_st, plan.rough, speech.spans, rng)
        changed.tones, changed.taught = plan.tones * (plan.tones != speech.tones), plan.taught
        takes += [Take(speech, speech.median_st), Take(changed, speech.median_st, True)]
    return takes
