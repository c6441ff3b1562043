"""`sisheng latency`: the time from microphone to verdict, stage by stage."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sisheng.cli.options import Json, ModelsOption, RegionOption
from sisheng.cli.terminal import print_json, quiet_drivers


def latency(
    file: Annotated[Path, typer.Argument(help="A recording of Mandarin speech.")],
    prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="What it says.")] = None,
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="How often to play it.")] = 3,
    json: Json = False,
    region: RegionOption = "mainland",
    models: ModelsOption = None,
) -> None:
    """Measure the delay from microphone to verdict.

    Plays FILE in real time into a virtual capture device (Linux, with PulseAudio installed), and
    listens to it as `sisheng listen` does. Nothing is heard from the speakers.
    """
    import asyncio

    from sisheng.audio.files import read_audio
    from sisheng.audio.resample import resample
    from sisheng.audio.virtual_microphone import RATE_HZ, VirtualMicrophone
    from sisheng.cli.stopwatch import STAGES, percentiles, time_runs
    from sisheng.engine import Engine
    from sisheng.errors import AudioError
    from sisheng.mandarin import parse_prompt

    syllables = None if prompt is None else parse_prompt(prompt, region)
    samples = resample(*read_audio(file), RATE_HZ)
    engine = Engine(models)
    timings = []
    if samples.any():
        with VirtualMicrophone() as device, quiet_drivers():
            os.environ.update(device.environment)
            timings = asyncio.run(time_runs(engine, device, samples, syllables, runs))
    if not timings:
        raise AudioError(f"No syllable was heard in {file}, so there is no delay to measure.")
    figures = percentiles(timings)
    if json:
        print_json({"verdicts": len(timings), "stages": figures})
        return
    typer.echo(f"From a syllable's end to its first verdict, in ms, over {len(timings)} verdicts")
    typer.echo(f"{'':12}{'median':>8}{'95%':>8}")
    for stage, meaning in STAGES.items():
        median_ms, p95_ms = figures[stage].values()
        typer.echo(f"{stage.replace('_', '-'):12}{median_ms:8.1f}{p95_ms:8.1f}  {meaning}")
