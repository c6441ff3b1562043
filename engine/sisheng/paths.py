"""Where the folders that ship beside the code lie."""

from pathlib import Path
from typing import Literal


def data_folder(name: Literal["exported_models", "client_demo"]) -> Path:
    """Inside the package when installed from a wheel, at the repository root in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name
