"""Badly behaved clients, to run beside the live streams of a benchmark's own server."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from websockets.frames import Frame, Opcode

from sisheng.protocol import CorrectRequest, End, ReadRequest, Start
from tools.bench.live_load import framed, open_stream


def run(url: str, pcm: bytes, prompt: str, seconds: float) -> None:
    """Misbehave in each way at once for `seconds`, with 16 kHz `pcm` that says `prompt`."""
    audio = framed(pcm)
    start = framed(Start(sample_rate=16000))
    kept = framed(Start(sample_rate=16000, prompt=prompt, keep_audio=True)) + audio + framed(End())

    def flood(opening: bytes, repeated: bytes, reads: bool = True) -> Callable[[], None]:
        def send() -> None:
            sock, _ = open_stream(url)

            def drain() -> None:
                with suppress(OSError):
                    while sock.recv(2**20):
                        pass

            if reads:
                threading.Thread(target=drain, daemon=True).start()
            with suppress(OSError):
                sock.sendall(opening)
                while True:
                    sock.sendall(repeated)

        return send

    def vanish() -> None:
        while True:
            sock, _ = open_stream(url)
            sock.sendall(start + audio)
            time.sleep(0.05)
            sock.close()

    for nuisance in [
        flood(start, audio),
        flood(start, audio, reads=False),
        flood(start, framed(b"\0") * 10000),
        flood(b"", Frame(Opcode.PING, b"").serialize(mask=True) * 10000, reads=False),
        flood(b"", Frame(Opcode.TEXT, b"{").serialize(mask=True) * 10000),
        flood(b"", (framed(End()) + start + start) * 1000),
        flood(b"", framed(ReadRequest(prompt=prompt * 50))),
        flood(kept, framed(CorrectRequest(speed=0.7)) * 1000),
        vanish,
    ]:
        threading.Thread(target=nuisance, daemon=True).start()
    time.sleep(seconds)
