"""A student's hand-in file (client_demo/app/homework/hand-in.js). Only its sound is trusted."""

from functools import lru_cache, partial
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from sisheng.audio.samples import wav_bytes
from sisheng.classroom.assignment import MAX_ITEMS, Assignment, Versioned
from sisheng.classroom.recordings import Handed
from sisheng.errors import InputError

SUFFIX = ".sisheng"
VERSION = 1


class _Take(Struct):
    item: Annotated[int, Meta(ge=0)]
    sample_rate: Annotated[int, Meta(ge=1, le=10**6)]
    pcm: bytes


class _Saved(Struct):
    format: Literal["sisheng-hand-in"]
    student: Annotated[str, Meta(max_length=200)]
    assignment: Assignment
    takes: Annotated[list[_Take], Meta(max_length=MAX_ITEMS)]


class HandIn(Struct):
    student: str
    assignment: Assignment
    takes: dict[str, Handed]  # by prompt; the sound stays in the file until it is read


def is_hand_in(file: Handed) -> bool:
    """Mail programs and platforms may add to the name."""
    return SUFFIX in file.name.name.lower()


def read_hand_in(file: Handed) -> HandIn:
    saved = _saved(file)
    items = saved.assignment.items
    takes = {
        items[take.item].prompt: Handed(file.name, partial(_wav, file, index))
        for index, take in enumerate(saved.takes)
        if take.item < len(items)
    }
    return HandIn(" ".join(saved.student.split()), saved.assignment, takes)


@lru_cache(maxsize=2)
def _saved(file: Handed) -> _Saved:
    data = file.open().read()
    try:
        if msgspec.json.decode(data, type=Versioned).version <= VERSION:
            return msgspec.json.decode(data, type=_Saved)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"{file.name.name} is cut short or damaged; ask for it again.") from error
    raise InputError(f"{file.name.name} comes from a newer sisheng, so update this one first.")


def _wav(file: Handed, index: int) -> bytes:
    take = _saved(file).takes[index]
    return wav_bytes(np.frombuffer(take.pcm, "<i2", len(take.pcm) // 2), take.sample_rate)
