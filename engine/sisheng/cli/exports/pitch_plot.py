"""The plot of a contour with its syllable boundaries and qTA targets."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.cli.exports.figures import figure
from sisheng.errors import InputError
from sisheng.events import Target
from sisheng.feedback import wording
from sisheng.praat import Contour
from sisheng.transcript import Transcript

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROW_SYLLABLES = 12
MOST_SYLLABLES = 20 * ROW_SYLLABLES
MARGIN_S = 0.1
COLOURS = {"correct": "#15703f", "wrong": "#b3261e", "unsure": "#8a5a00", "missed": "#666666"}


class PlottedSyllable(NamedTuple):
    """One syllable of a plot."""

    start: float
    end: float
    label: str
    target: Target | None
    colour: str = "#222222"


def plot_attempt(path: Path, title: str, attempt: Transcript) -> None:
    spans = []
    for start, end, heard, expected in attempt.in_time():
        label = f"T{heard.tone}"
        if expected:
            label = f"{wording.label(expected)}\n{wording.SIGNS[wording.shown(heard)]} {label}"
        colour = COLOURS.get(heard.verdict or "", "#222222")
        spans.append(PlottedSyllable(start, end, label, heard.target, colour))
    title = f"{title}: {wording.summary(attempt.result, attempt.prompt)}"
    plot_pitch(path, title, Contour.from_frames(attempt.f0_hz, FRAME_S), spans)


def plot_pitch(
    path: Path,
    title: str,
    contour: Contour,
    spans: Sequence[PlottedSyllable],
    model: Contour | None = None,
) -> None:
    """Long phrases run on over several rows, on one pitch scale."""
    if len(spans) > MOST_SYLLABLES:
        raise InputError(
            f"{path} is not drawn: a plot holds {MOST_SYLLABLES} syllables, not {len(spans)}."
        )
    row_count = max(1, math.ceil(len(spans) / ROW_SYLLABLES))
    cuts = [round(row * len(spans) / row_count) for row in range(row_count + 1)]
    width_in = min(11.0, max(7.0, 2 + 0.9 * len(spans)))
    with figure(path, width_in, 0.9 + 2.9 * row_count) as drawing:
        rows = drawing.subplots(row_count, squeeze=False, sharey=True)[:, 0]
        for axes, first, stop in zip(rows, cuts, cuts[1:], strict=False):
            _draw_row(axes, contour, spans[first:stop], model)
        low, high = rows[0].get_ylim()
        if len(contour.f0_hz):  # a short syllable's target may lie far from all pitch
            low = max(low, 12 * math.log2(contour.f0_hz.min()) - 5)
            high = min(high, 12 * math.log2(contour.f0_hz.max()) + 5)
        room = max(0.0, 12 - (high - low)) / 2  # so that a level tone looks level
        rows[0].set_ylim(low - room, high + room)
        rows[-1].set_xlabel("Time (s)")
        drawing.suptitle(title)
        handles, names = rows[0].get_legend_handles_labels()
        legend = dict(zip(names, handles, strict=True))
        drawing.legend(legend.values(), legend, loc="outside lower center", ncols=3, frameon=False)


def _draw_row(
    axes: Axes, contour: Contour, spans: Sequence[PlottedSyllable], model: Contour | None
) -> None:
    left, right = contour.start, contour.end
    if spans:
        left, right = spans[0].start - MARGIN_S, spans[-1].end + MARGIN_S

    def points(line: Contour) -> tuple[Array, Array]:
        shown = (line.times >= left) & (line.times <= right)
        return line.times[shown], 12 * np.log2(line.f0_hz[shown])

    axes.plot(*points(contour), ".", ms=4, color="#1f5fa8", label="Pitch")
    if model:
        axes.plot(*points(model), lw=1.3, color="#222222", label="Model")
    for start, end, label, target, colour in spans:
        for edge in start, end:
            axes.axvline(edge, color="#c4c4c4", lw=0.8, zorder=0)
        if target:
            ends_st = [target.offset, target.offset + target.slope * (end - start)]
            axes.plot([start, end], ends_st, "--", color="#d9730d", lw=1.6, label="Target")
        above = axes.get_xaxis_transform()
        axes.text((start + end) / 2, 1.02, label, ha="center", color=colour, transform=above)
    axes.set(xlim=(left, right), ylabel="Semitones re 1 Hz")
    hertz = (lambda st: 2 ** (st / 12), lambda hz: 12 * np.log2(np.maximum(hz, 1e-9)))
    axes.secondary_yaxis("right", hertz).set_ylabel("Hz")
