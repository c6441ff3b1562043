"""Training, tuning and evaluation of the intonation models."""
