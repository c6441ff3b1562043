"""The main figures: accuracy, false alarms, catch rate, free tone error, delay and calibration."""

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize_scalar

from sisheng.arrays import Array
from sisheng.edits import edit_distance
from sisheng.events import Voice
from tools.evaluation.alterations import short_stretches
from tools.evaluation.tally import Tally
from tools.evaluation.trial import CHUNK_S, Examiner, Trial, prompt_of, true_prompt
from tools.manifest import Clip
from tools.tables import show_table

HIGH_VOICE_HZ = 185


def group(clip: Clip) -> str:
    return {"sentence": "Sentences", "stretch": "Short stretches"}.get(
        clip.kind, "Words and syllables"
    )


def sure_tones(clip: Clip) -> list[tuple[int, int]]:
    return [(n, tone) for n, tone in enumerate(clip.tones) if clip.sure[n]]


def _changed_tones(clip: Clip, rng: Generator) -> list[int]:
    return [
        int(rng.choice([other for other in (1, 2, 3, 4) if other != tone]))
        if rng.random() < 1 / 3
        else tone
        for tone in clip.tones
    ]


def counts_for_catching(clip: Clip, changed: list[int], n: int) -> bool:
    """Sandhi could excuse a change to yi or bu, or one that makes or breaks a 3-3 pair."""
    if changed[n] == clip.tones[n] or clip.bases[n] in ("yi", "bu"):
        return False
    beside = [m for m in (n - 1, n + 1) if 0 <= m < len(changed)]
    third_beside = any(3 in (changed[m], clip.tones[m]) for m in beside)
    return not (third_beside and 3 in (changed[n], clip.tones[n]))


def _edit_distance(heard: list[int | None], clip: Clip) -> int:
    labels = zip(clip.tones, clip.sure, strict=True)
    return edit_distance(labels, heard, lambda label, tone: label[1] and tone != label[0])


def _show_calibration(answers: dict[str, list[tuple[list[float], int]]]) -> None:
    rows = []
    for name, pairs in answers.items():
        probabilities, tones = np.array([p for p, _ in pairs]), np.array([t - 1 for _, t in pairs])
        confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == tones
        bins = np.minimum(confidence * 15, 14).astype(int)
        error = np.abs(np.bincount(bins, confidence - right)).sum() / len(bins)

        def surprise(temperature: float, p: Array = probabilities, t: Array = tones) -> float:
            cooled = (p + 1e-5) ** (1 / temperature)
            return float(-np.log(cooled[np.arange(len(t)), t] / cooled.sum(axis=1)).mean())

        best = minimize_scalar(surprise, bounds=(0.3, 4)).x
        rows.append([name, f"{error:.3f}", f"{best:.2f}"])
    show_table(["Calibration", "Expected error, 15 bins", "Best further temperature"], rows)


def _show_delays(clips: list[Clip], trials: list[Trial]) -> None:
    rows = []
    for name in ["All", *dict.fromkeys(map(group, clips))]:
        delays_ms = [
            1000 * trial.first_at_s[n] - clip.end_ms[n]
            for clip, trial in zip(clips, trials, strict=True)
            for n, _ in sure_tones(clip)
            if name in ("All", group(clip))
        ]
        rows.append([name, *(f"{ms:.0f} ms" for ms in np.percentile(delays_ms, [50, 95]))])
    show_table(["Verdict delay", "Median", "95th percentile"], rows)
    print(
        f"Pitch trails the audio by at most {1000 * max(t.pitch_lag_s for t in trials):.0f} ms.\n"
    )


def evaluate(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    rng = np.random.default_rng(0)
    figures, recall, voices, trials = Tally(), Tally(), Tally(), []
    answers: dict[str, list[tuple[list[float], int]]] = {}
    for clip, samples in zip(clips, audio, strict=True):
        changed, columns = _changed_tones(clip, rng), [group(clip)]
        trial = examiner.stream(samples, prompt_of(clip.bases, changed), chunk_s=CHUNK_S)
        trials.append(trial)
        honest = examiner.stream(samples, true_prompt(clip)).final
        height = "High voices" if clip.f0 > HIGH_VOICE_HZ else "Low voices"
        for n, tone in sure_tones(clip):
            first, final = trial.first[n], trial.final[n]
            figures.add("Tone accuracy, final", columns, final.tone == tone)
            figures.add("Tone accuracy, first verdict", columns, first.tone == tone)
            figures.add("False alarms", columns, honest[n].verdict in ("wrong", "missed"))
            figures.add("`unsure` on right tones", columns, honest[n].verdict == "unsure")
            turned = {first.verdict, final.verdict} == {"correct", "wrong"}
            figures.add("First and final verdict are opposites", columns, turned)
            if counts_for_catching(clip, changed, n):
                figures.add("Catch rate", columns, final.verdict == "wrong")
            recall.add(f"Tone {tone}", [f"{columns[0]}, final"], final.tone == tone)
            recall.add(f"Tone {tone}", [f"{columns[0]}, first"], first.tone == tone)
            voices.add(f"{clip.source}, {clip.kind}", ["All", height], final.tone == tone)
            if final.tone:
                answers.setdefault(columns[0], []).append((final.probabilities, tone))
        errors = _edit_distance([one.tone for one in examiner.stream(samples, None).final], clip)
        for _ in clip.tones:
            figures.add("Free tone error", columns, errors / len(clip.tones))
    figures.show("Figure")
    recall.cells = dict(sorted(recall.cells.items()))
    recall.show("Recall")
    voices.show("Final accuracy", intervals=True)
    _show_calibration(answers)
    _show_delays(clips, trials)


def evaluate_short_stretches(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    if short := [one for pair in zip(clips, audio, strict=True) for one in short_stretches(*pair)]:
        evaluate(examiner, [clip for clip, _ in short], [samples for _, samples in short])


def evaluate_carried_voice(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """Each speaker's clips in a row, as the app sends them, with the voice carried along."""
    tally, mixed = Tally(), list(np.random.default_rng(0).permutation(len(clips)))
    drilled = sorted(mixed, key=lambda n: clips[n].tones)
    for row, order in (
        ("Clips in random order", mixed),
        ("Sorted by tones, as in a drill", drilled),
    ):
        voices: dict[str, Voice | None] = {}
        for m in order:
            clip = clips[m]
            trial = examiner.stream(audio[m], true_prompt(clip), voice=voices.get(clip.speaker))
            voices[clip.speaker] = trial.voice
            for n, tone in sure_tones(clip):
                tally.add(row, [group(clip)], trial.final[n].tone == tone)
    tally.show("Final accuracy, voice carried")


def evaluate_strictness(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    tally = Tally()
    for strictness in (0.0, 0.25, 0.5, 0.75, 1.0):
        rng, row = np.random.default_rng(0), str(strictness)
        for clip, samples in zip(clips, audio, strict=True):
            changed = _changed_tones(clip, rng)
            trial = Examiner(examiner.engine, strictness).stream(
                samples, prompt_of(clip.bases, changed)
            )
            for n, tone in sure_tones(clip):
                verdict = trial.final[n].verdict
                if changed[n] == tone:
                    tally.add(row, ["False alarms"], verdict in ("wrong", "missed"))
                    tally.add(row, ["`unsure` on right tones"], verdict == "unsure")
                elif counts_for_catching(clip, changed, n):
                    tally.add(row, ["Catch rate"], verdict == "wrong")
    tally.show("Strictness")


def evaluate_learners(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """Verdicts against the `correct` marks that the corpus's raters gave."""
    tally = Tally()
    for clip, samples in zip(clips, audio, strict=True):
        final = examiner.stream(samples, " ".join(clip.pinyin)).final
        for one, correct in zip(final, clip.correct or [], strict=True):
            if correct is None:
                continue
            row = "Marked right (false alarms)" if correct else "Marked wrong (caught)"
            tally.add(row, ["`wrong`"], one.verdict == "wrong")
            tally.add(row, ["`unsure` or `missed`"], one.verdict in ("unsure", "missed"))
    tally.show("Learner clips", intervals=True)
