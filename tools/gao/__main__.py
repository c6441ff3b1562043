"""Print Gao et al.'s four tables for our corpus, in Markdown, with their figures beside ours.

Classifiers learn from TRAIN and are scored on DEV. They are also scored on a random part of TRAIN
that was kept aside, which shares its speakers with the rest, as the paper's test did.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from rich.console import Console
from rich.progress import track as progress

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.pitch import track
from tools.gao.classifiers import Classifier, confusions, train_blstm, train_svm
from tools.gao.features import Utterance, describe, mean_pitch_st
from tools.manifest import Clip, read_manifest, read_samples
from tools.tables import show_header, show_row

PAPER_TARGETS = {
    1: "1.40 / 91.90 / 19.64",
    2: "15.12 / 85.71 / 20.09",
    3: "-14.08 / 87.44 / 21.60",
    4: "-20.30 / 95.45 / 19.57",
}
WORD_SYSTEMS = [
    ("30 f0 points", ("points",), 97.42),
    ("qTA", ("qta",), 90.67),
    ("qTA and onset", ("qta", "onset"), 97.07),
]
SENTENCE_FEATURES = [
    ("DCT", ("dct", "duration")),
    ("qTA", ("qta", "duration")),
    ("f0 statistics", ("statistics", "duration")),
    ("f0 statistics and qTA", ("statistics", "qta", "duration")),
]
PAPER_ACCURACY = {"SVM": (54.53, 55.76, 64.08, None), "BLSTM": (78.58, 84.32, 85.27, 87.56)}
PAPER_RECALL = (85.3, 86.67, 87.03, 88.1, 82.9)
ACCURACY_COLUMNS = ("Paper", "Seen speakers", "Unseen speakers")
FEWEST_CLIPS = 20


def pitch_tracks(clips: list[Clip]) -> list[Array]:
    console = Console(stderr=True)
    shown = progress(
        clips, "Pitch", console=console, transient=True, disable=not console.is_terminal
    )
    return [track(read_samples(clip.audio), RATE_HZ) for clip in shown]


def sentences(clips: list[Clip]) -> list[Utterance]:
    tracks = zip(clips, pitch_tracks(clips), strict=True)
    return [describe(clip, f0_hz, mean_pitch_st(f0_hz)) for clip, f0_hz in tracks]


def words(clips: list[Clip]) -> list[Utterance]:
    """Four tones only. A word's own mean pitch would hide their height, so it is the speaker's."""
    tracks = list(zip(clips, pitch_tracks(clips), strict=True))
    by_speaker = defaultdict(list)
    for clip, f0_hz in tracks:
        by_speaker[clip.speaker].append(f0_hz)
    means_st = {name: mean_pitch_st(np.concatenate(parts)) for name, parts in by_speaker.items()}
    utterances = [describe(clip, f0_hz, means_st[clip.speaker]) for clip, f0_hz in tracks]
    for utterance in utterances:
        utterance.sure &= utterance.tones < 5
    return utterances


def table(title: str, columns: Iterable[str]) -> None:
    print(f"\n{title}\n")
    show_header(*columns)


def accuracy(classifier: Classifier, utterances: list[Utterance]) -> str:
    counts = confusions(classifier, utterances)
    return f"{100 * counts.trace() / counts.sum():.1f}"


def sizes(*sets: list[Utterance]) -> str:
    train, seen, unseen = (sum(int(u.sure.sum()) for u in utterances) for utterances in sets)
    return f"{train} syllables to train; {seen} of seen and {unseen} of unseen speakers to test"


def mean_targets(utterances: list[Utterance]) -> None:
    columns = ("Tone", "Syllables", "Slope (st/s)", "Offset (st)", "τ (ms)", "Paper's means")
    table("Table 1: mean targets (standard deviations) in two-syllable words", columns)
    targets = np.vstack([(u.features["qta"] + (0, u.mean_st, 0))[u.sure] for u in utterances])
    tones = np.concatenate([u.tones[u.sure] for u in utterances])
    for tone, paper in PAPER_TARGETS.items():
        found = targets[tones == tone] * (1, 1, 1000)
        cells = (f"{each.mean():.1f} ({each.std():.1f})" if len(found) else "" for each in found.T)
        show_row(tone, len(found), *cells, paper)


def compare_on_words(train: list[Utterance], dev: list[Utterance], svm_syllables: int) -> None:
    seen, train = train[: len(train) // 4], train[len(train) // 4 :]
    title = f"Table 2: SVM accuracy (%) in two-syllable words; {sizes(train, seen, dev)}"
    table(title, ("Features", *ACCURACY_COLUMNS))
    for label, names, paper in WORD_SYSTEMS:
        svm = train_svm(train, names, svm_syllables)
        show_row(label, paper, accuracy(svm, seen), accuracy(svm, dev))


def compare_on_sentences(
    train: list[Utterance], dev: list[Utterance], options: argparse.Namespace
) -> None:
    seen, train = train[: len(train) // 5], train[len(train) // 5 :]
    title = f"Table 3: accuracy (%) in sentences; {sizes(train, seen, dev)}"
    table(title, ("Classifier", "Features", "Count", *ACCURACY_COLUMNS))
    trainers = {
        "SVM": partial(train_svm, syllables=options.svm_syllables),
        "BLSTM": partial(train_blstm, units=options.units, epochs=options.epochs),
    }
    for kind, trainer in trainers.items():
        for (label, names), paper in zip(SENTENCE_FEATURES, PAPER_ACCURACY[kind], strict=True):
            classifier, count = trainer(train, names), dev[0].columns(names).shape[1]
            show_row(
                kind,
                label,
                count,
                paper or "",
                accuracy(classifier, seen),
                accuracy(classifier, dev),
            )

    columns = ("Said", *(f"Heard {tone}" for tone in range(1, 6)), "Paper's recall")
    table("Table 4: confusions (%) of the last system, on unseen speakers", columns)
    for tone, counts in enumerate(confusions(classifier, dev), 1):
        shares = 100 * counts / max(counts.sum(), 1)
        show_row(tone, *(f"{share:.1f}" for share in shares), PAPER_RECALL[tone - 1])


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m tools.gao",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("train", type=Path, metavar="TRAIN", help="manifest to learn from")
    parser.add_argument("dev", type=Path, metavar="DEV", help="manifest of other speakers")
    add = partial(parser.add_argument, type=positive, metavar="N")
    add("--sentences", default=5000, help="most sentences to take from a manifest")
    add("--words", default=2400, help="most two-syllable words to take from a manifest")
    add("--svm-syllables", default=10000, help="most syllables to train an SVM on")
    add("--units", default=64, help="BLSTM units in each layer and direction")
    add("--epochs", default=20, help="BLSTM passes over the sentences")
    options = parser.parse_args(arguments)
    torch.set_num_threads(1)

    try:
        manifests = [read_manifest(options.train), read_manifest(options.dev)]
    except (OSError, ValueError, msgspec.DecodeError) as error:
        parser.error(f"cannot read a manifest: {error}")
    for clips in manifests:
        random.Random(0).shuffle(clips)
    pairs = [[c for c in m if c.kind == "word" and len(c.pinyin) == 2] for m in manifests]
    spoken = [[c for c in m if c.kind == "sentence"] for m in manifests]

    if min(map(len, pairs)) < FEWEST_CLIPS:
        print(f"No Tables 1 and 2: each manifest needs {FEWEST_CLIPS} two-syllable words.")
    else:
        train, dev = (words(clips[: max(options.words, FEWEST_CLIPS)]) for clips in pairs)
        mean_targets(dev)
        compare_on_words(train, dev, options.svm_syllables)
    if min(map(len, spoken)) < FEWEST_CLIPS:
        print(f"No Tables 3 and 4: each manifest needs {FEWEST_CLIPS} sentences.")
    else:
        train, dev = (sentences(clips[: max(options.sentences, FEWEST_CLIPS)]) for clips in spoken)
        compare_on_sentences(train, dev, options)


if __name__ == "__main__":
    main()
