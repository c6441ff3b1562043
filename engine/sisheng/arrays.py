"""The array type in signatures; docstrings give each array's shape, type and unit."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
