"""The microphone as an asynchronous stream of blocks, through PortAudio."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple, Self

from sisheng.arrays import Array
from sisheng.errors import DeviceError

BLOCK_S = 0.01


class Block(NamedTuple):
    samples: Array  # mono float32
    arrived_s: float  # `time.perf_counter()` when the driver handed it over
    after_gap: bool  # samples were lost just before this block


def input_devices() -> list[tuple[int, str]]:
    """The number and name of each device that can record."""
    devices = _sounddevice().query_devices()
    return [(each["index"], each["name"]) for each in devices if each["max_input_channels"]]


class Microphone:
    """`async with Microphone() as microphone`, then `async for block in microphone`.

    `device` is a number or part of a name. Blocks wait for a slow reader for `backlog_s`, and
    then there is a gap. A device that stops, or gives nothing for `patience_s`, raises
    `DeviceError` after its last block.
    """

    def __init__(
        self, device: str | None = None, *, backlog_s: float = 30.0, patience_s: float = 3.0
    ) -> None:
        self._device = int(device) if device and device.isdecimal() else device
        self._most_blocks = round(backlog_s / BLOCK_S)
        self._patience_s = patience_s
        self._blocks: deque[Block] = deque()
        self._news = asyncio.Event()
        self._lost = self._dropping = self._stopped = False

    async def __aenter__(self) -> Self:
        sounddevice = _sounddevice()
        self._loop = asyncio.get_running_loop()
        found = _find(sounddevice, self._device)
        self.name: str = found["name"]
        self.sample_rate = round(found["default_samplerate"])
        try:
            self._stream = sounddevice.InputStream(
                self.sample_rate,
                blocksize=round(self.sample_rate * BLOCK_S),
                device=found["index"],
                channels=1,
                dtype="float32",
                latency="low",
                callback=self._receive,
                finished_callback=self._finish,
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise DeviceError(
                f'The microphone "{self.name}" cannot be opened; is another program using it?'
            ) from error
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stream.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Block:
        if self._blocks:
            await asyncio.sleep(0)  # a backlog must not starve other tasks, or Ctrl-C
        # Counted in short waits, so that a suspended process does not blame the microphone.
        for _ in range(10):
            self._news.clear()
            if self._blocks or self._stopped:
                break
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience_s / 10):
                    await self._news.wait()
        if not self._blocks:
            raise DeviceError(f'The microphone "{self.name}" has stopped; was it unplugged?')
        return self._blocks.popleft()

    def _receive(self, samples: Array, _frames: int, _times: Any, status: Any) -> None:
        """Runs on PortAudio's thread, which reuses `samples`."""
        # Once full, drop until the reader has caught up: one gap rather than one at every block.
        self._dropping = len(self._blocks) >= (1 if self._dropping else self._most_blocks)
        self._lost |= self._dropping or status.input_overflow or status.input_underflow
        if not self._dropping:
            self._blocks.append(Block(samples[:, 0].copy(), time.perf_counter(), self._lost))
            self._lost = False
            self._loop.call_soon_threadsafe(self._news.set)

    def _finish(self) -> None:
        self._stopped = True
        self._loop.call_soon_threadsafe(self._news.set)


def _find(sounddevice: ModuleType, wanted: int | str | None) -> dict[str, Any]:
    # Windows lists a microphone once for each host API, whose name then tells them apart.
    apis = sounddevice.query_hostapis() if isinstance(wanted, str) else []
    for query in wanted, *(f"{wanted} {api['name']}" for api in apis):
        with suppress(sounddevice.PortAudioError, ValueError):
            return dict(sounddevice.query_devices(query, "input"))
    if wanted is None:
        raise DeviceError("No microphone was found; plug one in and try again.")
    raise DeviceError(f'"{wanted}" does not name one microphone; see `sisheng listen --devices`.')


def _sounddevice() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(
            "The microphone needs PortAudio: install it (on Debian or Ubuntu, libportaudio2)."
        ) from error
    except Exception as error:  # its PortAudioError, which a failed import leaves us no name for
        raise DeviceError(f"The sound system cannot be started: {error}.") from error
    return sounddevice
