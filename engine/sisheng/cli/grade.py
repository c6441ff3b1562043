"""`sisheng grade`: a class's recordings against the teacher's list."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from sisheng.cli.options import ModelsOption, RegionOption, SecondHearing, Strictness
from sisheng.cli.outputs import Force, claim
from sisheng.cli.terminal import complain, printable


def grade(
    folder: Annotated[Path, typer.Argument(help="The recordings; subfolders count too.")],
    class_list: Annotated[
        Path,
        typer.Argument(metavar="LIST", help="CSV with columns file, prompt and perhaps student."),
    ],
    csv: Annotated[Path, typer.Option(metavar="FILE", help="The table.")] = Path("grades.csv"),
    html: Annotated[Path, typer.Option(metavar="FILE", help="The report.")] = Path("grades.html"),
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use N cores instead of all.")
    ] = None,
    strictness: Strictness = 0.5,
    region: RegionOption = "mainland",
    models: ModelsOption = None,
    second_hearing: SecondHearing = False,
    force: Force = False,
) -> None:
    """Grade a class's folder of recordings.

    Writes a table for a spreadsheet and a report for a browser. A row that cannot be graded is
    named in both, and the exit status is then 1.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from sisheng.classroom.class_list import read_class_list
    from sisheng.classroom.class_report import write_class_report
    from sisheng.classroom.grade_table import write_grade_table
    from sisheng.classroom.grading import grade_all
    from sisheng.classroom.recordings import Recordings
    from sisheng.engine import Engine

    signal.signal(signal.SIGINT, _interrupt_once)
    recordings = Recordings(folder)
    listed = read_class_list(class_list, recordings)
    claim([csv, html], [class_list, *recordings.paths], force)
    work = grade_all(
        listed.entries,
        recordings,
        workers=workers,
        engine=Engine(models, second_hearing=second_hearing),
        strictness=strictness,
        region=region,
    )
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        grades = list(progress.track(work, len(listed.entries)))

    used = {each.path for each in grades}
    unlisted = [str(path.relative_to(folder)) for path in recordings.paths if path not in used]
    # A list with semicolons comes from a spreadsheet that expects them back.
    write_grade_table(csv, grades, ";" if listed.delimiter == ";" else ",")
    write_class_report(html, folder.resolve().name, grades, unlisted)

    failed = [each for each in grades if each.problem]
    for each in failed:
        complain(f"{class_list}, row {each.entry.row}: {each.problem}")
    if unlisted:
        more = f" and {len(unlisted) - 5} more" if len(unlisted) > 5 else ""
        complain(f"In the folder but not in the list: {', '.join(unlisted[:5])}{more}.")
    done = f"Graded {len(grades) - len(failed)} of {len(grades)} recordings"
    typer.echo(printable(f"{done}; wrote {csv} and {html}."))
    if failed:
        raise typer.Exit(1)


def _interrupt_once(*_: object) -> None:
    """After one Ctrl-C the recordings under way are finished. A second ends the program at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt
