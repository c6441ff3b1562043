"""Plot files. Only these need matplotlib, which is an extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from sisheng.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_plot_path(path: Path | None) -> None:
    """Refuse, before any work is done, a plot that could not be made."""
    if path is None:
        return
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"The name of the plot {path} must end in .png, .svg or .pdf.")
    if not find_spec("matplotlib"):
        raise InputError("Plots need matplotlib: install it, or sisheng's `plot` extra.")


@contextmanager
def figure(path: Path, width_in: float, height_in: float) -> Iterator["Figure"]:
    """A figure to draw on, saved to `path` afterwards. Text is never read as TeX."""
    import matplotlib
    from matplotlib.figure import Figure

    style = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style):
        drawing = Figure((width_in, height_in), dpi=130, layout="constrained")
        yield drawing
        drawing.savefig(path)
