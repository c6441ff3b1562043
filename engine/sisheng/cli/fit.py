"""`sisheng fit`: qTA targets, with TargetOptimizer's inputs, settings and outputs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sisheng.cli.exports.figures import check_plot_path
from sisheng.cli.options import Json, Plot, Tier, file_option
from sisheng.cli.outputs import Force, claim
from sisheng.cli.terminal import complain, print_json, printable
from sisheng.errors import InputError
from sisheng.storage import write_whole

MODEL_STEP_S = 0.005


def _number(purpose: str, *names: str) -> Any:
    return typer.Option(*names, metavar="X", help=purpose)


def fit(
    pitch: Annotated[Path, typer.Argument(help="A PitchTier or a recording.")],
    textgrid: Annotated[Path, typer.Argument(help="Syllables as labelled intervals.")],
    tier: Tier = None,
    csv: Annotated[Path | None, file_option("Write the targets instead of printing them.")] = None,
    pitchtier: Annotated[Path | None, file_option("Write the modelled contour.")] = None,
    plot: Plot = None,
    json: Json = False,
    order: Annotated[int, typer.Option(metavar="N", help="Filter order, 1 to 10.")] = 5,
    regularisation: Annotated[float, _number("Weight of all penalties.", "--lambda")] = 0.01,
    m_weight: Annotated[float, _number("Penalty on slope, per (st/s)².")] = 1.0,
    b_weight: Annotated[float, _number("Penalty on offset from the mean pitch, per st².")] = 0.5,
    t_weight: Annotated[float, _number("Penalty on τ away from --t-mean, per ms².")] = 0.1,
    m_range: Annotated[float, _number("Slopes lie within this of 0, in st/s.")] = 50.0,
    b_range: Annotated[float, _number("Offsets lie within this of the mean pitch, in st.")] = 20.0,
    t_range: Annotated[float, _number("τ lies within this of --t-mean, in ms.")] = 5.0,
    t_mean: Annotated[float, _number("The preferred time constant τ, in ms.")] = 20.0,
    optimise_boundaries: Annotated[
        bool,
        typer.Option(
            "--optimise-boundaries", "--optimize-boundaries", help="Move inner boundaries too."
        ),
    ] = False,
    boundary_range: Annotated[float, _number("How far a boundary may move, in ms.")] = 40.0,
    force: Force = False,
) -> None:
    """Fit qTA pitch targets to syllables.

    Prints TargetOptimizer's CSV, and the error of the fit on standard error.
    """
    if pitch.suffix.lower() == ".textgrid":  # TargetOptimizer takes them the other way round
        pitch, textgrid = textgrid, pitch
    check_plot_path(plot)
    claim([csv, pitchtier, plot], [pitch, textgrid], force)

    import numpy as np

    from sisheng import qta
    from sisheng.cli.contours import read_contour
    from sisheng.cli.exports.target_table import target_table
    from sisheng.praat import Contour, read_syllables, write_pitch_tier

    syllables, contour = read_syllables(textgrid, tier), read_contour(pitch)
    # As in TargetOptimizer, a pause belongs to the target after it.
    edges = [syllables[0].start, *(syllable.end for syllable in syllables)]
    first, last = syllables[0], syllables[-1]
    # A PitchTier may end with its last voiced frame, a little before the syllable does.
    if last.start >= contour.end or last.end > contour.end + 0.5 or first.end <= contour.start:
        raise InputError(
            f"The syllables of {textgrid} run from {first.start:g} to {last.end:g} s, but {pitch}"
            f" from {contour.start:g} to {contour.end:g} s; do the two belong together?"
        )
    counts = np.diff(np.searchsorted(contour.times, edges))
    if not counts.any():
        raise InputError(f"{pitch} has no pitch within the syllables of {textgrid}.")
    for number in np.flatnonzero(counts == 0):
        complain(f"Target {number + 1} ({syllables[number].label}) has no pitch to be fitted to.")
    found = qta.fit(
        contour.times,
        contour.f0_hz,
        edges,
        order=order,
        regularisation=regularisation,
        slope_weight=m_weight,
        offset_weight=b_weight,
        tau_weight=t_weight,
        slope_range=m_range,
        offset_range=b_range,
        tau_s=t_mean / 1000,
        tau_range_s=t_range / 1000,
        optimise_boundaries=optimise_boundaries,
        boundary_range_s=boundary_range / 1000,
    )
    edges, labels = found.boundaries.tolist(), [syllable.label for syllable in syllables]
    error = f"RMSE {found.rmse:.4f} st, cost {found.cost:.4f}"
    if csv:
        write_whole(csv, target_table(found).encode())
    if json:
        wire = {"labels": labels, "boundaries": edges, "targets": found.targets}
        print_json({**wire, "rmse": found.rmse, "cost": found.cost})
    else:
        if not csv:
            typer.echo(target_table(found), nl=False)
        typer.echo(error, err=True)
    if pitchtier or plot:
        times = np.arange(edges[0], edges[-1] + 1e-9, MODEL_STEP_S)
        domain = min(contour.start, edges[0]), max(contour.end, edges[-1])
        model = Contour(times, 2 ** (found.contour_st(times) / 12), *domain)
    if pitchtier:
        write_pitch_tier(pitchtier, model)
    if plot:
        from sisheng.cli.exports.pitch_plot import PlottedSyllable, plot_pitch

        spans = list(map(PlottedSyllable, edges, edges[1:], labels, found.targets, strict=False))
        plot_pitch(plot, f"{printable(pitch.name)}: {error}", contour, spans, model)
