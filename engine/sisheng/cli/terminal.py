"""Putting users' text and our refusals on the terminal."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

import msgspec
import typer

from sisheng.errors import SishengError

# Control characters would act as terminal commands. Surrogates stand for the bytes of a file name
# that is not valid text, and cannot be encoded.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: object) -> str:
    """`text` on one line, safe to print or to store."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(text))


def print_json(value: object) -> None:
    """One line of JSON, in UTF-8 whatever the terminal's encoding."""
    typer.echo(msgspec.json.encode(value))


def complain(error: SishengError | OSError | str) -> None:
    """One sentence on standard error."""
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}."
    print(f"sisheng: {printable(error)}", file=sys.stderr)


@contextmanager
def quiet_drivers() -> Iterator[None]:
    """Hide what ALSA and PortAudio print from C, which would bury our one sentence."""
    encoding = sys.stderr.encoding
    with os.fdopen(os.dup(2), "w", 1, encoding, "replace") as ours, redirect_stderr(ours):
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 2)
        os.close(null)
        try:
            yield
        finally:
            os.dup2(ours.fileno(), 2)
