"""`sisheng say`: a prompt in the synthetic voice."""

import math
from pathlib import Path
from typing import Annotated

import typer

from sisheng.cli.options import RegionOption, file_option
from sisheng.cli.outputs import Force, claim
from sisheng.cli.terminal import printable
from sisheng.errors import InputError
from sisheng.storage import write_whole


def say(
    prompt: Annotated[list[str], typer.Argument(help="Hanzi, pinyin or zhuyin.")],
    out: Annotated[Path, file_option("The WAV file to write.")],
    speed: Annotated[float, typer.Option(metavar="X", help="From 0.35 to 2; less is slower.")] = 1,
    pitch: Annotated[
        float | None, typer.Option(min=70, max=500, metavar="HZ", help="The middle of the voice.")
    ] = None,
    region: RegionOption = "mainland",
    force: Force = False,
) -> None:
    """Say a prompt in a synthetic voice, with a teacher's tones."""
    from sisheng.mandarin import parse_prompt

    syllables = parse_prompt(" ".join(prompt), region)
    if out.suffix.lower() != ".wav" and (out.is_file() or not out.exists()):
        raise InputError(f"The name of {out} must end in .wav.")
    claim([out], [], force)

    from sisheng.audio.samples import wav_bytes
    from sisheng.events import Voice
    from sisheng.feedback import wording
    from sisheng.feedback.synthesis.speech import speak

    speech = speak(syllables, Voice(12 * math.log2(pitch), 0, 0) if pitch else None, speed)
    write_whole(out, wav_bytes(speech.samples, speech.sample_rate))
    said = " ".join(map(wording.pinyin, syllables))
    typer.echo(f"{printable(out)}: {said} (synthetic voice)", err=True)
