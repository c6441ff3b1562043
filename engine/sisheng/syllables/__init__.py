"""The encoder, and syllable boundaries with or without a prompt."""
