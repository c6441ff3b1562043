"""Verdicts, hints and own-voice correction."""
