"""Recorded sentences as examples: our tracker's pitch, and commands derived from the labels."""

import json
from pathlib import Path

from rich.progress import track as progress

from sisheng import pitch
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.intonation.tonal import Spoken, tonal_commands
from tools.intonation.generate import Example
from tools.manifest import Clip, read_manifest, read_samples


def sentences(manifest: Path) -> list[Clip]:
    return [clip for clip in read_manifest(manifest) if clip.kind == "sentence"]


def spoken(clip: Clip) -> list[Spoken]:
    rows = zip(clip.tones, clip.start_ms, clip.final_ms, clip.end_ms, strict=True)
    return [Spoken(tone, start / 1000, rime / 1000, end / 1000) for tone, start, rime, end in rows]


def mandarin_examples(clips: list[Clip]) -> list[Example]:
    return [
        Example(_pitch_of(clip.audio), tonal_commands(spoken(clip)))
        for clip in progress(clips, "Tracking pitch", transient=True)
    ]


def unlabelled_tracks(manifest: Path) -> list[Array]:
    """The pitch of each recording in a manifest that need only name its `audio`."""
    rows = map(json.loads, manifest.read_bytes().splitlines())
    return [_pitch_of(manifest.parent / row["audio"]) for row in rows]


def _pitch_of(recording: str | Path) -> Array:
    return pitch.track(read_samples(recording), RATE_HZ)
