"""Maximum likelihood over each example's candidate readings, with a Gaussian prior."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from scipy import optimize, sparse

from sisheng.arrays import Array
from sisheng.errors import PromptError
from sisheng.mandarin import hanzi, lexicon, polyphones
from sisheng.mandarin.lexicon import Sound
from sisheng.mandarin.polyphones import CueWeights
from sisheng.mandarin.scan import scan
from sisheng.mandarin.unit import ERHUA, Gap, stretches
from tools.polyphones.examples import Marked

# Cues that hold for a whole character may grow larger than those of one neighbour.
_VARIANCES = {"shared": 30.0, "alone": 4.0, "word": 1.0, "near": 0.4, "rarity": 2.0}
_VARIANCE = 1.5
_LEAST_WEIGHT = 0.03
_LEFT_TO_RULES = "一不儿"

Cues = tuple[str, list[tuple[Sound, str]], list[str]]
Column = tuple[str, str, str]  # a character, its reading and a cue; a shared cue has no character


@cache
def _word_counts() -> dict[str, Counter[Sound]]:
    counts: dict[str, Counter[Sound]] = defaultdict(Counter)
    for word, read in lexicon.all_words():
        if len(word) == len(read) > 1:
            for character, sound in zip(word, read, strict=True):
                counts[character][sound] += 1
    return counts


def _rarity(character: str, sound: Sound, standing: str) -> Column:
    """How few of the dictionaries' words have this reading, which says much where examples are few.

    It never varies with the context, so its weight is stored within that of the `standing`.
    """
    counts = _word_counts()[character]
    halvings = -np.log2((counts[sound] + 0.3) / (counts.total() + 1))
    return "", standing, f"rarity {min(int(halvings), 7)}"


@cache
def _cues(example: Marked) -> Cues | None:
    """The character in simplified form and its cues, unless the model is not asked about it."""
    try:
        phrases = stretches(scan(example.text, "mainland"), Gap.PAUSE)
        phrase = next(one for one in phrases if one[-1].end > example.at)
        for word, context in hanzi.words_in(phrase):
            for place, unit in enumerate(word.units):
                if unit.start == example.at and unit.simplified not in _LEFT_TO_RULES:
                    listed = hanzi.listed_readings(word, context)
                    if polyphones.is_open(word, place, listed[0][place], context):
                        return unit.simplified, *polyphones.cues(word, place, listed, context)
    except PromptError:
        pass
    return None


def fit(examples: Sequence[Marked]) -> CueWeights:
    cued = [(one, cues) for one in examples if (cues := _cues(one))]
    readings: dict[str, set[Sound]] = defaultdict(set)
    for one, (character, _, _) in cued:
        known = {entry.sounds[0] for entry in lexicon.entries(character)}
        readings[character] |= {one.sound} | {sound for sound in known if sound[0] != ERHUA}

    columns: dict[Column, int] = defaultdict(lambda: len(columns))
    rows: list[list[int]] = []
    firsts, right = [], []
    for one, (character, votes, own) in cued:
        firsts.append(len(rows))
        for sound in sorted(readings[character] | {sound for sound, _ in votes}):
            name = f"{sound[0]}{sound[1]}"
            right += [len(rows)] if sound == one.sound else []
            rows.append([columns["", "", cue] for voted, cue in votes if voted == sound])
            if sound in readings[character]:
                rows[-1] += [columns[character, name, cue] for cue in own]
                rows[-1].append(columns[_rarity(character, sound, own[0])])
    ends = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(ends[-1]), [n for row in rows for n in row], ends))
    kinds = [cue.split()[0] if name else "shared" for _, name, cue in columns]
    spreads = np.sqrt([_VARIANCES.get(kind, _VARIANCE) for kind in kinds])
    counts, weights = np.diff([*firsts, len(rows)]), np.array([one.weight for one, _ in cued])

    def loss(scaled: Array) -> tuple[float, Array]:
        scores = matrix @ (scaled * spreads)
        totals = np.logaddexp.reduceat(scores, firsts)
        pulls = np.exp(scores - totals.repeat(counts)) * weights.repeat(counts)
        pulls[right] -= weights
        value = weights @ (totals - scores[right]) + scaled @ scaled / 2
        return value, (matrix.T @ pulls) * spreads + scaled

    found = optimize.minimize(loss, 0 * spreads, method="L-BFGS-B", jac=True, tol=1e-6).x * spreads
    beginners = {c for word, level in lexicon.hsk_levels().items() if level <= 3 for c in word}
    own_weights: dict[str, dict[str, dict[str, float]]] = {
        character: {f"{base}{tone}": {} for base, tone in sorted(its)}
        for character, its in readings.items()
    }
    fitted = CueWeights({}, own_weights, "".join(sorted(beginners & set(readings))))
    learned = defaultdict(float, zip(columns, found.tolist(), strict=True))
    for character, its in readings.items():
        for sound, standing in product(sorted(its), ("alone", "word")):
            rarity = learned[_rarity(character, sound, standing)]
            learned[character, f"{sound[0]}{sound[1]}", standing] += rarity
    for (character, name, cue), weight in learned.items():
        if abs(weight) >= _LEAST_WEIGHT and (character or not name):
            (fitted.own[character][name] if character else fitted.shared)[cue] = round(weight, 2)
    return fitted
