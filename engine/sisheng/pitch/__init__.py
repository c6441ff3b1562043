"""Incremental f0 and the speaker's range."""

from sisheng.pitch.tracker import track

__all__ = ["track"]
