"""The `sisheng` command.

Each command is a plain function in its own module. It imports what is slow to load inside its
body, so that `--help` answers at once.
"""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

import sisheng
from sisheng.cli.check import check
from sisheng.cli.compile import compile_ahead
from sisheng.cli.fit import fit
from sisheng.cli.grade import grade
from sisheng.cli.intonation import intonation
from sisheng.cli.latency import latency
from sisheng.cli.listen import listen
from sisheng.cli.recordings import recordings
from sisheng.cli.say import say
from sisheng.cli.serve import serve
from sisheng.cli.terminal import complain
from sisheng.cli.word_list import show_list
from sisheng.errors import SishengError

app = typer.Typer(
    help="Live Mandarin tone feedback: see which tone you said, and how to fix it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich takes longer to import than all the rest of `--help`
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in serve, listen, check, say, grade, fit, intonation, latency:
    app.command()(command)
app.command("list")(show_list)
app.add_typer(recordings, name="recordings")
app.command("compile")(compile_ahead)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"sisheng {sisheng.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line; a refusal is one sentence and exit status 1."""
    atexit.register(gc.freeze)  # collecting numba's objects at exit would take 0.2 s
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows may have no hanzi
    notices = logging.getLogger("sisheng.compiling")
    notices.setLevel(logging.INFO)
    notices.addHandler(logging.StreamHandler())
    try:
        app(prog_name="sisheng")
    except (SishengError, OSError) as error:
        complain(error)
        sys.exit(1)
