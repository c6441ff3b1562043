"""Incremental f0 and the speaker's range."""
