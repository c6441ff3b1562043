"""`sisheng serve`: the practice app and the WebSocket service."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from sisheng.cli.options import ModelsOption, SecondHearing
from sisheng.server.settings import Limits, Settings


def serve(
    share: Annotated[
        bool, Option("--share", help="Let phones on this network in, by a QR code.")
    ] = False,
    host: Annotated[
        str, Option(metavar="H", help="Address to listen on. Any but loopback needs a token.")
    ] = Settings.host,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="0 picks a free port.")
    ] = Settings.port,
    workers: Annotated[
        int, Option(min=1, max=256, metavar="N", help="Processes, one for each core to use.")
    ] = Settings.workers,
    token: Annotated[
        str | None,
        Option(envvar="SISHENG_TOKEN", metavar="T", help="The secret that clients must show."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="URL", help="A site whose pages may connect, or our own public address."),
    ] = None,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    models: ModelsOption = None,
    second_hearing: SecondHearing = True,
    clips: Annotated[
        Path | None, Option(metavar="DIR", help="Native recordings to imitate, named by word.")
    ] = None,
    tls_cert: Annotated[
        Path | None, Option(metavar="PEM", help="Your own certificate for HTTPS.")
    ] = None,
    tls_key: Annotated[Path | None, Option(metavar="PEM", help="Its private key.")] = None,
    max_connections: Annotated[
        int, Option(min=1, metavar="N", help="Open connections, for each worker.")
    ] = Limits.connections_per_worker,
    max_message_bytes: Annotated[
        int, Option(min=1024, metavar="N", help="Size of one message.")
    ] = Limits.message_bytes,
    max_upload_bytes: Annotated[
        int, Option(min=1024, metavar="N", help="Size of one uploaded recording.")
    ] = Limits.upload_bytes,
    max_attempt_seconds: Annotated[
        float, Option(min=1, max=1e6, metavar="S", help="Audio in one attempt.")
    ] = Limits.attempt_s,
    idle_seconds: Annotated[
        float, Option(min=0.1, metavar="S", help="Close a connection that sends nothing this long.")
    ] = Limits.idle_s,
    grace_seconds: Annotated[
        float, Option(min=0, metavar="S", help="Time for attempts to finish after SIGTERM.")
    ] = Limits.grace_s,
) -> None:
    """Serve the practice app, and the WebSocket that it and other programs use."""
    # A worker is meant to use one core, and idle BLAS threads spin on the others.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Browsers send the cookies of every program that has used this address, on any port.
    os.environ.setdefault("WEBSOCKETS_MAX_LINE_LENGTH", str(2**16))

    from sisheng.cli.hosting.launch import launch

    limits = Limits(
        connections_per_worker=max_connections,
        message_bytes=max_message_bytes,
        upload_bytes=max_upload_bytes,
        attempt_s=max_attempt_seconds,
        idle_s=idle_seconds,
        grace_s=grace_seconds,
    )
    settings = Settings(
        host=host,
        port=port,
        workers=workers,
        token=token,
        allow_origins=tuple(allow_origin or ()),
        tls_cert=tls_cert,
        tls_key=tls_key,
        models=models,
        second_hearing=second_hearing,
        clips=clips,
        is_own_command=True,
        limits=limits,
    )
    launch(settings, open_browser=not no_open, share=share)
