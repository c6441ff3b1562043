"""An attempt as a TextGrid."""

from pathlib import Path

from sisheng.feedback import wording
from sisheng.praat import Interval, IntervalTier, write_text_grid
from sisheng.transcript import Transcript


def write_annotation(path: Path, attempt: Transcript) -> None:
    """One interval a heard syllable on each tier. `sisheng fit` and `--boundaries` read it back."""
    names = ["syllable", "tone", *(["verdict"] if attempt.prompt else []), "target"]
    tiers: dict[str, list[Interval]] = {name: [] for name in names}
    for start, end, heard, expected in attempt.in_time():
        aim = heard.target
        labels = {
            "syllable": wording.label(expected) if expected else str(heard.index + 1),
            "tone": str(heard.tone or ""),
            "verdict": heard.verdict or "",
            "target": f"m={aim.slope:.1f} b={aim.offset:.1f} τ={aim.tau * 1e3:.0f}" if aim else "",
        }
        for name in names:
            tiers[name].append(Interval(start, end, labels[name]))
    grid = {name: IntervalTier(intervals) for name, intervals in tiers.items()}
    write_text_grid(path, grid, 0.0, attempt.result.seconds)
