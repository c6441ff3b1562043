"""Commands as a table, a TextGrid and a plot."""

from pathlib import Path

import numpy as np

from sisheng import praat
from sisheng.cli.exports.figures import figure
from sisheng.intonation.contour import STEP_S
from sisheng.intonation.model import Commands


def table(commands: Commands) -> str:
    """One line a command in order of time, then the base value and the fit's error."""
    rows = [(p.time, "phrase", "", p.magnitude) for p in commands.phrases]
    rows += [(a.onset, "accent", f"{a.offset:.2f}", a.amplitude) for a in commands.accents]
    return "\n".join(
        [
            "command  onset_s  offset_s    size",
            *(f"{kind:7}{at:9.2f}{end:>10}{size:8.3f}" for at, kind, end, size in sorted(rows)),
            f"Base {commands.base_hz:.1f} Hz; RMSE {commands.rmse:.3f} in natural-log f0.",
        ]
    )


def write_commands(path: Path, commands: Commands, points: praat.Contour) -> None:
    """A point tier of phrase commands and an interval tier of accents, labelled with sizes."""
    phrases = [praat.Point(p.time, f"{p.magnitude:.3f}") for p in commands.phrases]
    accents = [praat.Interval(a.onset, a.offset, f"{a.amplitude:.3f}") for a in commands.accents]
    praat.write_text_grid(
        path,
        {"phrases": praat.PointTier(phrases), "accents": praat.IntervalTier(accents)},
        points.start,
        points.end,
    )


def plot_commands(path: Path, commands: Commands, points: praat.Contour) -> None:
    """The measured pitch, the model and its phrase curve, above the commands."""
    first = min([points.times[0], *(phrase.time for phrase in commands.phrases)])
    times = np.arange(first - 0.1, points.times[-1] + 0.1, STEP_S)
    with figure(path, min(max(8, 2 * (times[-1] - times[0])), 60), 5) as drawing:
        above, below = drawing.subplots(2, sharex=True, height_ratios=[2, 1])
        above.plot(points.times, points.f0_hz, ".", color="0.45", markersize=4, label="measured")
        above.plot(times, commands.contour_hz(times), color="C0", label="model")
        above.plot(times, commands.phrase_curve_hz(times), "--", color="C1", label="phrase curve")
        above.set(ylabel="f0 (Hz)")
        below.axhline(0, color="0.45", linewidth=0.8)
        below.bar(
            [a.onset for a in commands.accents],
            [a.amplitude for a in commands.accents],
            [a.offset - a.onset for a in commands.accents],
            align="edge",
            color="C0",
            alpha=0.6,
        )
        impulses = [p.time for p in commands.phrases], [p.magnitude for p in commands.phrases]
        below.vlines(impulses[0], 0, impulses[1], color="C1")
        below.plot(*impulses, "^", color="C1")
        below.set(xlabel="time (s)", ylabel="commands")
        drawing.legend(loc="outside upper right", ncols=3, frameon=False)
