"""`sisheng recordings get`: download the native speakers' words."""

from typing import Annotated

import typer

recordings = typer.Typer(help="Native speakers' recordings for the app.", no_args_is_help=True)


@recordings.command()
def get(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Download the recordings, or go on with a download that was cut off."""
    import sys

    from rich.progress import DownloadColumn, Progress

    from sisheng import recordings as natives
    from sisheng.downloading import download

    if natives.are_complete():
        typer.echo(f"The recordings are already in {natives.folder()}")
        return
    typer.echo(f"{natives.CREDIT}.\nSize: {natives.MEGABYTES} MB. Licence: {natives.LICENCE}.")
    # In a script, giving the command is the asking.
    if not yes and sys.stdin.isatty():
        typer.confirm("Download them?", default=True, abort=True)
    with Progress(*Progress.get_default_columns(), DownloadColumn()) as progress:
        task = progress.add_task("Downloading", total=None)
        for here, total in download():
            progress.update(task, completed=here, total=total)
    typer.echo(f"The app now plays them, from {natives.folder()}")
