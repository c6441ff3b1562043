"""`sisheng listen`: feedback from the microphone, in the terminal."""

from typing import Annotated

import typer

from sisheng.cli.options import ModelsOption, RegionOption, SecondHearing, Strictness
from sisheng.cli.terminal import printable, quiet_drivers
from sisheng.errors import DeviceError


def listen(
    prompt: Annotated[
        str | None, typer.Argument(help="What you will say: hanzi, pinyin or zhuyin.")
    ] = None,
    repeat: Annotated[
        bool, typer.Option("--repeat", help="Start again after each attempt, until Ctrl-C.")
    ] = False,
    device: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The microphone, by number or part of its name."),
    ] = None,
    devices: Annotated[bool, typer.Option("--devices", help="List the microphones.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print each event as JSON.")] = False,
    strictness: Strictness = 0.5,
    region: RegionOption = "mainland",
    models: ModelsOption = None,
    second_hearing: SecondHearing = True,
) -> None:
    """Speak, and see each syllable's tone as you go.

    With a PROMPT it ends by itself when you have said it. Without one, Ctrl-C ends it.
    """
    import asyncio

    from sisheng.audio.microphone import Microphone, input_devices
    from sisheng.mandarin import parse_prompt

    syllables = [] if prompt is None else parse_prompt(prompt, region)
    with quiet_drivers():
        found = input_devices()
        if not found:
            raise DeviceError("No microphone was found; plug one in and try again.")
        if devices:
            for number, name in found:
                typer.echo(f"{number:3}  {printable(name)}")
            return

        from sisheng.cli.live import LiveLoop
        from sisheng.engine import Engine

        engine = Engine(models, second_hearing=second_hearing)
        listener = LiveLoop(engine, syllables, json, strictness=strictness, region=region)
        try:
            asyncio.run(listener.run(Microphone(device), repeat))
        except KeyboardInterrupt:
            listener.finish()
