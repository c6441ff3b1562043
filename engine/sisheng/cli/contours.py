"""The pitch of a file that is either a recording or Praat's own."""

from pathlib import Path

from sisheng.praat import Contour, read_pitch_tier


def read_contour(path: Path) -> Contour:
    """The points of a PitchTier, or the voiced 10 ms frames of a recording."""
    if path.suffix.lower() in (".pitchtier", ".pitch", ".txt"):
        return read_pitch_tier(path)

    from sisheng.audio.files import read_audio
    from sisheng.pitch import track

    return Contour.from_frames(track(*read_audio(path)), 0.01)
