"""Recordings as phones, browsers and editors save them, decoded by FFmpeg through PyAV.

FFmpeg removes a codec's delay wherever the file declares it, so times match the plain WAV's.
"""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from sisheng.arrays import Array
from sisheng.audio.truncation import Mp3Frames, ends_early, falls_short
from sisheng.errors import AudioError

# FFmpeg also opens playlists, which would make it fetch other files and addresses.
CONTAINERS = "wav,w64,aiff,caf,flac,mp3,aac,mov,ogg,matroska,amr,asf,au"
_CLOSED = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
# It searches a 16-bit WAV for other codecs in disguise, which takes longer than hearing it.
_OPTIONS = {**_CLOSED, "max_probe_packets": "1"}
BLOCK_SAMPLES = 1 << 17
# Tags that editors append to an MP3 reach the decoder as a bad packet or two.
MOST_BAD_PACKETS = 3
CUT_SHORT = "is cut short or damaged; copy or export it again"
SILK = (
    "is a WeChat or QQ voice message (SILK), which cannot be read; record with the phone's voice"
    " recorder and send that as a file"
)

Source = str | PathLike[str] | bytes | BinaryIO


def read_audio(source: Source) -> tuple[Array, int]:
    """A whole recording as mono float32, and its sample rate."""
    blocks, sample_rate = stream_audio(source)
    return np.concatenate(list(blocks)), sample_rate


def stream_audio(source: Source) -> tuple[Iterator[Array], int]:
    """A recording as mono float32 blocks, and its sample rate. Memory does not grow with length.

    `AudioError` names a file that cannot be used. Damage may show only at the last block.
    """
    frames = _frames(source)
    first = next(frames, None)
    if first is None:
        raise AudioError(f"{name_of(source)} holds no sound.")
    return _loudest_channel(chain([first], frames)), first.sample_rate


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | PathLike) else getattr(source, "name", None)
    return str(name) if isinstance(name, str | PathLike) else "The recording"


def _opened(source: Source) -> AbstractContextManager[BinaryIO]:
    """At its start. A caller's own file stays open."""
    if isinstance(source, str | PathLike):
        return Path(source).open("rb")
    if isinstance(source, bytes | bytearray):
        return io.BytesIO(source)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise AudioError("must be a path, bytes or a file opened in binary mode")
    if source.seekable():
        source.seek(0)
    return nullcontext(source)


def _frames(source: Source) -> Iterator[av.AudioFrame]:
    name = name_of(source)
    try:
        with _opened(source) as opened:
            file = opened if opened.seekable() else io.BytesIO(opened.read())  # a pipe
            if not (head := file.read(7)):
                raise AudioError("is empty")
            if b"#!SILK" in head:
                raise AudioError(SILK)
            file.seek(0)
            yield from _decode(file)
    except AudioError as error:
        raise AudioError(f"{name} {error}.") from None
    except av.FFmpegError as error:
        raise AudioError(f"{name} is not a recording, or is cut short or damaged.") from error
    except OSError as error:
        raise AudioError(f"{name} cannot be read: {error.strerror}.") from error
    except ValueError as error:  # from the packer, which is set up by the first frame
        raise AudioError(f"{name} changes its format midway; export it again.") from error


def _decode(file: BinaryIO) -> Iterator[av.AudioFrame]:
    with av.open(file, "r", container_options=_OPTIONS) as container:
        if not container.streams.audio:
            return
        stream, kind = container.streams.audio[0], container.format.name.split(",")[0]
        packer, mp3 = av.AudioResampler("flt", frame_size=BLOCK_SAMPLES, threads=1), Mp3Frames()
        decoded_s, bad_packets = 0.0, 0
        for packet in container.demux(stream):
            if kind == "mp3" and packet.size:
                mp3.see(packet)
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                bad_packets += 1
                if kind != "mp3" or bad_packets > MOST_BAD_PACKETS:
                    raise AudioError(CUT_SHORT) from None
                continue
            for frame in frames:
                decoded_s += frame.samples / frame.sample_rate
                yield from packer.resample(frame)
        if mp3.last_is_partial or falls_short(stream, kind, decoded_s) or ends_early(file, kind):
            raise AudioError(CUT_SHORT)
        yield from packer.resample(None)


def _loudest_channel(frames: Iterator[av.AudioFrame]) -> Iterator[Array]:
    """One channel, since an average is halved by a silent one and cancelled by an inverted one."""
    energy, chosen = np.zeros(1), 0
    for frame in frames:
        channels: Array = np.ascontiguousarray(frame.to_ndarray().reshape(frame.samples, -1).T)
        if len(channels) > 1:
            energy = energy + channels.var(axis=1)
            # A change of channel may click, so near ties do not cause one.
            if energy.max() > 2 * energy[chosen]:
                chosen = int(energy.argmax())
        yield channels[chosen]
