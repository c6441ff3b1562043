"""The quantitative target approximation (qTA) model of pitch, and its fit."""

from sisheng.qta.fitting import Fit, fit

__all__ = ["Fit", "fit"]
