"""The pitch of a file that is either a recording or Praat's own."""

from pathlib import Path

from sisheng.audio.clock import FRAME_S
from sisheng.praat import Contour, read_pitch_tier


def read_contour(path: Path) -> Contour:
    """The points of a PitchTier, or the voiced 10 ms frames of a recording."""
    with path.open("rb") as file:
        head = file.read(100).replace(b"\0", b"")  # which makes UTF-16 look like ASCII
    # A headerless spreadsheet has no mark of Praat's.
    if path.suffix.lower() in (".pitchtier", ".txt", ".tsv") or any(
        mark in head for mark in (b"ooTextFile", b"ooBinaryFile")
    ):
        return read_pitch_tier(path)

    from sisheng.audio.files import read_audio
    from sisheng.pitch import track

    return Contour.from_frames(track(*read_audio(path)), FRAME_S)
