"""Telling a recording that was cut short, as by a broken upload, from a whole one.

FFmpeg decodes whatever is there and raises nothing. The lost syllables would then count against
the speaker.
"""

import os
from typing import BinaryIO

import av

# A lossy codec's declared length may include padding that the decoder drops.
PADDING_SAMPLES = 4608
# Writers that cannot seek back declare a WAV size of about 2 or 4 GB.
UNKNOWN_WAV_BYTES = 0x7FFF0000
LONGEST_OGG_PAGE_BYTES = 65307
SEGMENT_ID, CLUSTER_ID = 0x18538067, 0x1F43B675


def ends_early(file: BinaryIO, container: str) -> bool:
    """Whether a file stops inside one of its container's own parts."""
    check = {
        "wav": _wav_ends_early,
        "ogg": _ogg_ends_early,
        "matroska": _matroska_ends_early,
        "w64": _w64_ends_early,
        "au": _au_ends_early,
        "caf": _caf_ends_early,
    }
    if container not in check or not file.seekable():
        return False
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return check[container](file, size)


def falls_short(stream: av.AudioStream, container: str, decoded_s: float) -> bool:
    """Whether less was decoded than the header declares. Mere estimates are not believed."""
    # An MP3 has a start time only if it has the encoder's header, which also counts the frames.
    declared = container in ("flac", "mov", "aiff") or (container == "mp3" and stream.start_time)
    if not (declared and stream.duration and stream.time_base):
        return False
    padding = 1 if container in ("flac", "aiff") else PADDING_SAMPLES
    return decoded_s < stream.duration * stream.time_base - padding / stream.cctx.sample_rate


class Mp3Frames:
    """Notices a partial last frame, the only sign of a cut in an MP3 without a frame count."""

    def __init__(self) -> None:
        self._sizes: dict[bytes, int] = {}
        self.last_is_partial = False

    def see(self, packet: av.Packet) -> None:
        # A frame's first three bytes settle its length.
        whole = self._sizes.setdefault(bytes(packet)[:3], packet.size)
        self.last_is_partial = packet.size < whole


def _wav_ends_early(file: BinaryIO, size: int) -> bool:
    header = file.read(28)
    if header.startswith(b"RF64"):
        return int.from_bytes(header[20:28], "little") > size
    # Some writers count the header in twice, so its length is forgiven.
    return header.startswith(b"RIFF") and (
        size + 44 < int.from_bytes(header[4:8], "little") < UNKNOWN_WAV_BYTES
    )


def _w64_ends_early(file: BinaryIO, size: int) -> bool:
    return size < int.from_bytes(file.read(24)[16:], "little") < 2**62  # or else it is unknown


def _au_ends_early(file: BinaryIO, size: int) -> bool:
    header = file.read(12)
    offset, length = int.from_bytes(header[4:8]), int.from_bytes(header[8:])
    return size < offset + length and length != 0xFFFFFFFF


def _caf_ends_early(file: BinaryIO, size: int) -> bool:
    file.seek(8)
    while len(chunk := file.read(12)) == 12:
        length = int.from_bytes(chunk[4:], signed=True)
        if length < 0 or file.tell() + length > size:
            return length > 0  # a recorder may leave the last chunk's length open
        file.seek(length, os.SEEK_CUR)
    return False


def _ogg_ends_early(file: BinaryIO, size: int) -> bool:
    # Not every recorder sets the end-of-stream flag, so only a partial page counts.
    file.seek(max(0, size - LONGEST_OGG_PAGE_BYTES))
    tail = file.read()
    page = tail[tail.rfind(b"OggS") :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def _matroska_ends_early(file: BinaryIO, size: int) -> bool:
    while file.tell() < size:
        element, _ = _read_number(file)
        marked_length, width = _read_number(file)
        if not width:
            return file.tell() >= size
        length = marked_length - (1 << 7 * width)
        # A browser leaves these two lengths open (all ones); their contents follow directly.
        if not (element in (SEGMENT_ID, CLUSTER_ID) and length == (1 << 7 * width) - 1):
            if file.tell() + length > size:
                return True
            file.seek(length, os.SEEK_CUR)
            if element == SEGMENT_ID:
                break
    return False


def _read_number(file: BinaryIO) -> tuple[int, int]:
    """An EBML number with its length marker, and its width in bytes; width 0 if there is none."""
    first = file.read(1)
    width = 9 - int.from_bytes(first).bit_length()
    number = first + file.read(width - 1)
    return int.from_bytes(number), width if len(number) == width <= 8 else 0
