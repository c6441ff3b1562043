"""`sisheng grade`: a class's hand-ins or recordings."""

import os
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeGuard

import typer

from sisheng.cli.options import ModelsOption, SecondHearing, Strictness
from sisheng.cli.outputs import Force, claim, claim_folders
from sisheng.cli.terminal import complain, printable
from sisheng.cli.word_list import usable_items
from sisheng.errors import InputError
from sisheng.events import Region

if TYPE_CHECKING:
    from sisheng.classroom.assignment import Assignment
    from sisheng.classroom.grading import Grade


def grade(
    source: Annotated[Path, typer.Argument(help="A folder or zip of hand-ins or recordings.")],
    class_list: Annotated[
        Path | None,
        typer.Argument(metavar="[LIST]", help="CSV or .xlsx: file, prompt and perhaps student."),
    ] = None,
    prompt: Annotated[str | None, typer.Option(help="What every student read.")] = None,
    assignment: Annotated[
        str | None,
        typer.Option(metavar="LINK", help="The assignment's link, a file of it, or a word list."),
    ] = None,
    csv: Annotated[Path, typer.Option(metavar="FILE", help="The table.")] = Path("grades.csv"),
    html: Annotated[
        Path, typer.Option(metavar="FILE", help="The report. Other results are named after it.")
    ] = Path("grades.html"),
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use N cores instead of all.")
    ] = None,
    strictness: Strictness = 0.5,
    region: Annotated[
        Region | None, typer.Option(help="Whose readings; the assignment's, or else mainland.")
    ] = None,
    models: ModelsOption = None,
    second_hearing: SecondHearing = True,
    force: Force = False,
) -> None:
    """Grade a class's hand-ins or recordings.

    Writes a report, a page for each student, their totals and a table of all recordings. What
    cannot be graded is named, and the exit status is then 1.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from sisheng.classroom.class_list import read_class_list
    from sisheng.classroom.class_report import write_pages
    from sisheng.classroom.gathering import gather
    from sisheng.classroom.grade_table import write_grade_table, write_table
    from sisheng.classroom.grading import grade_all
    from sisheng.classroom.recordings import open_recordings
    from sisheng.classroom.submissions import common_items, missing_work
    from sisheng.classroom.totals import totals
    from sisheng.engine import Engine

    if sum(given is not None for given in (class_list, prompt, assignment)) > 1:
        raise InputError("Give one of a list, --prompt and --assignment.")
    signal.signal(signal.SIGINT, _interrupt_once)
    named = next((one for one in (html, csv) if one.is_file() or not one.exists()), Path("grades"))
    sums, pages, media = (
        named.with_name(f"{named.stem}-{end}") for end in ("totals.csv", "students", "files")
    )
    title, delimiter, order = source.resolve().stem, ",", []
    with open_recordings(source, but=[html, csv, sums, pages, media]) as recordings:
        if class_list:
            listed = read_class_list(class_list, recordings)
            entries, used = listed.entries, {one.recording for one in listed.entries}
            unused = [one for one in recordings.audio if one not in used]
            absent = missing_work(entries, [one.student for one in entries], common_items(entries))
            # A list with semicolons comes from a spreadsheet that expects them back.
            delimiter = ";" if listed.delimiter == ";" else ","
        else:
            asked, entries, absent, unused = gather(recordings, _asked(prompt, assignment, region))
            title, region, order = asked.title or title, region or asked.region, asked.prompts
        inputs = [source, class_list, Path(assignment) if _is_file(assignment) else None]
        claim([csv, html, sums], [*inputs, *(one.path for one in recordings.files)], force)
        claim_folders([pages, media], force)
        work = grade_all(
            entries + absent,
            workers=workers,
            engine=Engine(models, second_hearing=second_hearing),
            strictness=strictness,
            region=region or "mainland",
        )
        columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        with Progress(*columns, console=Console(stderr=True)) as progress:
            grades = list(progress.track(work, len(entries + absent)))

    names = [str(one.name) for one in unused]
    write_grade_table(csv, grades[: len(entries)], delimiter)
    items = list(dict.fromkeys([*order, *(item for one in entries for item in one.items)]))
    write_table(sums, totals(grades, items), delimiter)
    write_pages(html, media, pages, title, grades, items=items, unused=names, delimiter=delimiter)

    failed = [each for each in grades if each.problem]
    for each in failed:
        complain(f"{_place(each, class_list)}: {each.problem}")
    if names:
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        kind = "In the folder but not in the list" if class_list else "Not recordings"
        complain(f"{kind}: {', '.join(names[:5])}{more}.")
    done = f"Graded {len(entries) - len(failed)} of {len(entries)} recordings"
    missing = f", with {len(absent)} more missing" if absent else ""
    typer.echo(printable(f"{done}{missing}; wrote {csv} and {html}."))
    typer.echo(printable(f"The totals are in {sums}, and each student's page is in {pages}."))
    if failed:
        raise typer.Exit(1)


def _asked(prompt: str | None, given: str | None, region: Region | None) -> Assignment | None:
    from sisheng.classroom.assignment import Asked, Assignment, assignment_in
    from sisheng.mandarin import parse_prompt

    region = region or "mainland"
    if prompt is not None:
        parse_prompt(prompt, region)
        return Assignment("", region, (Asked(prompt),))
    if given is None:
        return None
    if not _is_file(given):
        if linked := assignment_in(given):
            return linked
        raise InputError(f"{given[:80]} is neither an assignment's link nor a file.")
    if linked := assignment_in(Path(given).read_text("latin-1")):
        return linked
    items, is_whole = usable_items(Path(given), region)
    if not is_whole:  # the later items' numbers would shift
        raise InputError(f"Mend or remove those lines of {given} first.")
    return Assignment("", region, tuple(Asked(item.prompt) for item in items))


def _is_file(name: str | None) -> TypeGuard[str]:
    return os.path.isfile(name or "")  # noqa: PTH113 (Path's raises on a name as long as a link)


def _place(grade: Grade, class_list: Path | None) -> str:
    entry = grade.entry
    if class_list:
        return f"{class_list}, row {entry.row}"
    return f"{entry.file}, {entry.prompt[:20]}" if len(entry.items) == 1 else entry.file


def _interrupt_once(*_: object) -> None:
    """After one Ctrl-C the recordings under way are finished. A second ends the program at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt
