"""The parts of `python -m tools.evaluate`."""
