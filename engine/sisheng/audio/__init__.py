"""Microphone, files and resampling."""
