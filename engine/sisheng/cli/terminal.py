"""Putting users' text and our refusals on the terminal."""

import re
import sys

from sisheng.errors import SishengError

# Control characters would act as terminal commands. Surrogates stand for the bytes of a file name
# that is not valid text, and cannot be encoded.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: object) -> str:
    """`text` on one line, safe to print or to store."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(text))


def complain(error: SishengError | OSError | str) -> None:
    """One sentence on standard error."""
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}."
    print(f"sisheng: {printable(error)}", file=sys.stderr)
