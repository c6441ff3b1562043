"""How well the prompt parser's readings of a manifest's hanzi agree with its `sure` labels.

python -m tools.corpora.agreement MANIFEST [--show N]
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from sisheng.errors import PromptError
from sisheng.mandarin import parse_prompt
from tools.manifest import Clip, read_manifest


@dataclass
class Agreement:
    """Counts of `sure` syllables. Those of a clip that is refused or miscounted all disagree."""

    sure: int = 0
    accepted: int = 0  # the same syllable, and the label's tone is among the accepted
    modelled: int = 0  # the same syllable, and the label's tone is the one to model
    open: int = 0  # more than one tone is accepted
    misses: Counter[str] = field(default_factory=Counter)

    def add(self, clip: Clip) -> None:
        self.sure += sum(clip.sure)
        try:
            syllables = parse_prompt(clip.text)
        except PromptError:
            syllables = []
        if len(syllables) != len(clip.pinyin):
            self.misses[f"{clip.text}: {len(syllables)} syllables, not {len(clip.pinyin)}"] += 1
            return
        for ours, base, tone, sure in zip(
            syllables, clip.bases, clip.tones, clip.sure, strict=True
        ):
            if not sure:
                continue
            agrees = ours.pinyin == base and tone in ours.accepted
            self.accepted += agrees
            self.modelled += agrees and tone == ours.spoken
            self.open += len(ours.accepted) > 1
            if not agrees:
                word = "".join(other.text for other in syllables if other.word == ours.word)
                self.misses[
                    f"{ours.text} in {word}: {ours.pinyin}{ours.accepted}, not {base}{tone}"
                ] += 1


def measure(clips: list[Clip]) -> dict[str, Agreement]:
    """The agreement for each source, and for "all". Clips without text are left out."""
    by_source: dict[str, Agreement] = {}
    for clip in clips:
        for name in ("all", clip.source) if clip.text else ():
            by_source.setdefault(name, Agreement()).add(clip)
    return by_source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("manifest", type=Path)
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list the N commonest misses"
    )
    arguments = parser.parse_args()
    by_source = measure(read_manifest(arguments.manifest))
    print(f"{'source':14}{'sure':>8}{'accepted':>10}{'modelled':>10}{'2+ tones':>10}")
    for name, found in by_source.items():
        shares = (
            count / max(1, found.sure) for count in (found.accepted, found.modelled, found.open)
        )
        print(f"{name:14}{found.sure:8}" + "".join(f"{share:10.2%}" for share in shares))
    for miss, count in by_source.get("all", Agreement()).misses.most_common(arguments.show):
        print(f"{count:5}  {miss}")


if __name__ == "__main__":
    main()
