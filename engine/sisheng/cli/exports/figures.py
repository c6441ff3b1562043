"""Plot files. Only these need matplotlib, which is an extra."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sisheng.errors import InputError
from sisheng.storage import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Linux, macOS and Windows. Older matplotlib sees only the first face, JP, of Noto's collection.
HANZI_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "Microsoft YaHei",
)


def check_plot_path(path: Path | None) -> None:
    """Refuse, before any work is done, a plot that could not be made."""
    if path is None:
        return
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"The name of the plot {path} must end in .png, .svg or .pdf.")
    if not find_spec("matplotlib"):
        raise InputError("Plots need matplotlib: install it, or sisheng's `plot` extra.")


@contextmanager
def figure(path: Path, width_in: float, height_in: float) -> Iterator[Figure]:
    """A figure to draw on, saved to `path` afterwards. Text is never read as TeX."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager

    installed = fontManager.get_font_names()
    style: Any = {
        "font.family": ["DejaVu Sans", *[name for name in HANZI_FONTS if name in installed][:1]],
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # without such a font the pinyin still shows
        drawing = Figure((width_in, height_in), dpi=130, layout="constrained")
        yield drawing
        with replacing(path) as file:
            drawing.savefig(file, format=path.suffix[1:].lower())
