"""`sisheng intonation`: the Fujisaki commands of a recording or a PitchTier."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sisheng.cli.options import Json, ModelsOption
from sisheng.cli.outputs import Force, claim
from sisheng.errors import InputError


def intonation(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording or a PitchTier.")],
    signed: Annotated[
        bool,
        typer.Option(
            "--signed/--positive",
            help="Mandarin needs negative commands too; Japanese and English do not.",
        ),
    ] = True,
    method: Annotated[
        Literal["narusawa", "space", "fix", "init", "init_fix"],
        typer.Option(help="How the commands are found."),
    ] = "init_fix",
    as_json: Json = False,
    textgrid: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the commands as a TextGrid.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw contour, model and commands (.png, .svg, .pdf)."),
    ] = None,
    models: ModelsOption = None,
    force: Force = False,
) -> None:
    """Find the Fujisaki phrase and accent commands behind a pitch contour."""
    import msgspec

    from sisheng.cli.contours import read_contour
    from sisheng.cli.exports import fujisaki
    from sisheng.cli.exports.figures import check_plot_path
    from sisheng.intonation import estimate
    from sisheng.intonation.contour import STEP_S, track_from_points

    claim([textgrid, plot], [file], force)
    check_plot_path(plot)
    points = read_contour(file)
    track_hz = track_from_points(points.times, points.f0_hz)
    commands = estimate(track_hz, STEP_S, signed, method=method, models=models)
    if not commands.base_hz:
        raise InputError(
            f"{file} has under 0.1 s of voiced speech, too little to find commands in."
        )
    commands = commands.shifted(float(points.times[0]))
    print(msgspec.json.encode(commands).decode() if as_json else fujisaki.table(commands))
    if textgrid:
        fujisaki.write_commands(textgrid, commands, points)
    if plot:
        fujisaki.plot_commands(plot, commands, points)
