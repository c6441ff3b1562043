"""The quantitative target approximation (qTA) model of pitch, and its fit."""
