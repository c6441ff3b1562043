"""Syllable features and the BLSTM that names their tones."""
