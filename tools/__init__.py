"""Corpus import, training, export, evaluation and benchmarks. Run each with `python -m`."""
