"""How well the prompt parser's readings of a manifest's hanzi agree with its `sure` labels.

python -m tools.corpora.agreement MANIFEST [--show N]

tone      the label's tone is accepted
syllable  and the syllable is the label's too (a transcribed accent, si for shi, counts against it)
modelled  and the label's tone is the one that a teacher would model
2+ tones  more than one tone is accepted, so that fewer errors can be caught
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from sisheng.errors import PromptError
from sisheng.mandarin import parse_prompt
from sisheng.mandarin.spelling import without_erhua
from tools.manifest import Clip, read_manifest

FIGURES = ("tone", "syllable", "modelled", "2+ tones")


@dataclass
class Agreement:
    """Counts of `sure` syllables. Those of a clip that is refused or miscounted all disagree."""

    sure: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    misses: Counter[str] = field(default_factory=Counter)

    def share(self, figure: str) -> float:
        return self.counts[figure] / max(1, self.sure)

    def add(self, clip: Clip) -> None:
        self.sure += sum(clip.sure)
        try:
            read = parse_prompt(clip.text)
        except PromptError:
            read = []
        if len(read) != len(clip.pinyin):
            self.misses[f"{clip.text}: {len(read)} syllables, not {len(clip.pinyin)}"] += 1
            return
        for ours, base, tone, sure in zip(read, clip.bases, clip.tones, clip.sure, strict=True):
            if not sure:
                continue
            is_accepted = tone in ours.accepted
            is_same = is_accepted and without_erhua(ours.pinyin) == base
            facts = is_accepted, is_same, is_same and tone == ours.spoken, len(ours.accepted) > 1
            self.counts.update(
                figure for figure, holds in zip(FIGURES, facts, strict=True) if holds
            )
            if not is_accepted:
                self.misses[f"{ours.text}: {ours.pinyin} {ours.accepted}, not {base}{tone}"] += 1


def measure(clips: list[Clip]) -> dict[str, Agreement]:
    """The agreement for "all" and for each source. Clips without text are left out."""
    by_source = {"all": Agreement()}
    for clip in clips:
        for name in ("all", clip.source) if clip.text else ():
            by_source.setdefault(name, Agreement()).add(clip)
    return by_source


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N wrong tones")
    arguments = parser.parse_args()
    by_source = measure(read_manifest(arguments.manifest))
    print(f"{'source':14}{'sure':>8}" + "".join(f"{figure:>10}" for figure in FIGURES))
    for name, found in by_source.items():
        print(f"{name:14}{found.sure:8}" + "".join(f"{found.share(f):10.2%}" for f in FIGURES))
    for miss, count in by_source["all"].misses.most_common(arguments.show):
        print(f"{count:5}  {miss}")


if __name__ == "__main__":
    main()
