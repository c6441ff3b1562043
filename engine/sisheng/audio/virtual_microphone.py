"""A capture device without hardware, which delivers a recording in real time.

A private PulseAudio daemon reads samples from a pipe, and ALSA offers it as the default device.
We fill the pipe as a sound card would, so the moment of each sample is known exactly.
"""

import os
import select
import shutil
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

from sisheng.arrays import Array
from sisheng.errors import DeviceError

RATE_HZ = 44100  # what PortAudio chooses for an ALSA plugin
PERIOD_SAMPLES = 128
NEEDS = "A virtual microphone needs Linux with the pulseaudio and libasound2-plugins packages."


class VirtualMicrophone:
    """A context manager. It is the default device of a process that has `environment` set
    before PortAudio starts, and gives exact zeros while nothing plays."""

    def __init__(self) -> None:
        self.began_s: list[float] = []  # `time.perf_counter()` at each recording's first sample
        self._recordings: SimpleQueue[Array] = SimpleQueue()
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        if not shutil.which("pulseaudio"):
            raise DeviceError(NEEDS)
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="sisheng-")))
            self._daemon = stack.enter_context(_start_daemon(folder))
            stack.callback(self.unplug)
            deadline_s = time.monotonic() + 20
            while not (folder / "socket").exists():
                if self._daemon.poll() is not None or time.monotonic() > deadline_s:
                    raise DeviceError(NEEDS)
                time.sleep(0.01)
            (folder / "alsa.conf").write_text("pcm.!default { type pulse }\n")
            self.environment = {
                "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
                "PULSE_SERVER": f"unix:{folder / 'socket'}",
                "PULSE_COOKIE": str(folder / "cookie"),
            }
            pipe = os.open(folder / "pipe", os.O_WRONLY)
            stack.callback(os.close, pipe)
            clock = threading.Thread(target=self._deliver, args=[pipe], daemon=True)
            clock.start()
            stack.callback(clock.join)
            stack.callback(self.unplug)  # which frees the clock if it waits on a full pipe
            stack.callback(self._closing.set)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def play(self, samples: Array) -> None:
        """Queue mono float32 samples at `RATE_HZ`, and return at once."""
        self._recordings.put(np.pad(samples, (0, -len(samples) % PERIOD_SAMPLES)).astype("<f4"))

    def unplug(self) -> None:
        self._daemon.kill()

    def _deliver(self, pipe: int) -> None:
        now_s, silence = time.perf_counter(), np.zeros(PERIOD_SAMPLES, "<f4")
        with suppress(BrokenPipeError):
            while True:
                try:
                    samples = self._recordings.get_nowait()
                    self.began_s.append(now_s)
                except Empty:
                    samples = silence
                for period in samples.reshape(-1, PERIOD_SAMPLES):
                    now_s += PERIOD_SAMPLES / RATE_HZ
                    if self._closing.wait(now_s - time.perf_counter()):
                        return
                    # The daemon reads only while someone records. Until then silence is let go.
                    if samples is not silence or select.select([], [pipe], [], 0)[1]:
                        os.write(pipe, period.tobytes())


def _start_daemon(folder: Path) -> subprocess.Popen[bytes]:
    source = f"file={folder}/pipe format=float32le rate={RATE_HZ} channels=1"
    return subprocess.Popen(
        [
            "pulseaudio",
            "-n",
            "--daemonize=no",
            "--use-pid-file=no",
            "--exit-idle-time=30",  # so that it ends by itself if we are killed
            f"--load=module-pipe-source {source}",
            # Firefox records only while it can play. With rewinds, a sink takes 2 s to start.
            "--load=module-null-sink norewinds=1",
            f"--load=module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
        ],
        env={"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
