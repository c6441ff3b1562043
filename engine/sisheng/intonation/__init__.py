"""Fujisaki commands from a pitch contour, after Shirahata, Saito and Minematsu (2020)."""

from sisheng.intonation.estimation import estimate
from sisheng.intonation.model import Accent, Commands, Phrase
from sisheng.intonation.tuning import METHODS, Method

__all__ = ["METHODS", "Accent", "Commands", "Method", "Phrase", "estimate"]
