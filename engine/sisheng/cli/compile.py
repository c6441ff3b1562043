"""`sisheng compile`: do the first start's work ahead of it."""

import typer


def compile_ahead() -> None:
    """Compile now, so that no first start has to. For containers and shared installs."""
    import numpy as np

    from sisheng import intonation, qta
    from sisheng.compiling import cache_folder
    from sisheng.engine import Engine

    Engine().say("ma1")
    times = np.arange(200) / 100
    f0_hz = 120 + 20 * np.sin(6 * times)
    qta.fit(times, f0_hz, [0.0, 1.0, 2.0], optimise_boundaries=True)
    intonation.estimate(f0_hz, signed=True)
    typer.echo(f"Compiled into {cache_folder()}")
