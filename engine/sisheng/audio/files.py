"""Recordings as phones, browsers and editors save them, decoded by FFmpeg through PyAV."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from sisheng.arrays import Array
from sisheng.errors import AudioError

# FFmpeg also opens playlists, which would make it fetch other files and addresses.
CONTAINERS = "wav,w64,aiff,caf,flac,mp3,aac,mov,ogg,matroska,amr,asf,au"
BLOCK_S = 4


def read_audio(path: Path) -> tuple[Array, int]:
    """A whole recording as mono float32, and its sample rate."""
    blocks, sample_rate = stream_audio(path)
    return np.concatenate(list(blocks)), sample_rate


def stream_audio(path: Path) -> tuple[Iterator[Array], int]:
    """A recording as mono float32 blocks of a few seconds, and its sample rate."""
    frames = _decode(path)
    first = next(frames, None)
    if first is None:
        raise AudioError(f"{path} holds no sound.")
    return _loudest_channel(chain([first], frames)), first.sample_rate


def _decode(path: Path) -> Iterator[av.AudioFrame]:
    try:
        with av.open(f"file:{path}", options={"format_whitelist": CONTAINERS}) as container:
            if not container.streams.audio:
                return
            stream = container.streams.audio[0]
            packer = av.AudioResampler("flt", frame_size=BLOCK_S * stream.sample_rate)
            for frame in chain(container.decode(stream), [None]):
                yield from packer.resample(frame)
    except av.FFmpegError as error:
        raise AudioError(f"{path} is not a recording that can be read.") from error


def _loudest_channel(frames: Iterator[av.AudioFrame]) -> Iterator[Array]:
    for frame in frames:
        block = frame.to_ndarray().reshape(frame.samples, -1)
        yield np.ascontiguousarray(block[:, block.var(axis=0).argmax()])
