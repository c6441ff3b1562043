"""Many real-time speakers from one process, and the added delay of every chunk.

Added delay runs from sending a chunk to receiving the events that it caused. Which events those
are is known beforehand, from feeding the same chunks to a session here.
"""

import random
import selectors
import socket
import time
from collections import deque
from dataclasses import dataclass, field
from typing import cast

import msgspec
import numpy as np
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from sisheng.arrays import Array
from sisheng.audio.samples import as_pcm
from sisheng.engine import Engine
from sisheng.events import Event, Pitch, Result, Syllable
from sisheng.protocol import End, Refusal, ServerMessage, Start

CHUNK_S = 0.02
_decoder = msgspec.json.Decoder(ServerMessage)


def framed(message: object) -> bytes:
    """Audio bytes or a command, as a client puts it on the wire."""
    if isinstance(message, bytes):
        return Frame(Opcode.BINARY, message).serialize(mask=True)
    return Frame(Opcode.TEXT, msgspec.json.encode(message)).serialize(mask=True)


def open_stream(url: str) -> tuple[socket.socket, ClientProtocol]:
    uri = parse_uri(url)
    sock = socket.create_connection((uri.host, uri.port))
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    protocol = ClientProtocol(uri, max_size=None)
    protocol.send_request(protocol.connect())
    sock.sendall(b"".join(protocol.data_to_send()))
    while not protocol.events_received():
        protocol.receive_data(sock.recv(4096))
    if protocol.handshake_exc:
        raise protocol.handshake_exc
    return sock, protocol


@dataclass
class Progress:
    """How much of an attempt's events has been seen."""

    frames: int = 0
    verdicts: int = 0

    def note(self, event: Event) -> None:
        self.frames += len(event.hz) if isinstance(event, Pitch) else 0
        self.verdicts += isinstance(event, Syllable) and not event.final  # which may come later


class Script:
    """One attempt's messages, each with the progress that it must cause, if any."""

    def __init__(
        self, engine: Engine, samples: Array, rate_hz: int, prompt: str, blocks: int = 1
    ) -> None:
        """The microphone gives CHUNK_S blocks. With `blocks` 2 they go as the JavaScript client
        sends them: in pairs, after 3 ms of silence, so that each pair completes an encoder step."""
        # With no voice carried over, each run of the script has the same events.
        self.start = framed(
            Start(sample_rate=rate_hz, prompt=prompt, voice=None, keep_audio=True, auto_end=True)
        )
        self.chunks: list[tuple[bytes, Progress | None]] = []
        session = engine.session(sample_rate=rate_hz, prompt=prompt, auto_end=True)
        lead = bytes(2 * round(0.003 * rate_hz) * (blocks - 1))
        pcm, size = lead + as_pcm(samples), 2 * round(CHUNK_S * rate_hz)
        progress, sent = Progress(), 0
        for n, end in enumerate(range(len(lead) + size, len(pcm) + size, size), 1):
            if session.ended:
                break
            if n % blocks and end < len(pcm):
                self.chunks.append((b"", None))
                continue
            before, progress = progress, Progress(progress.frames, progress.verdicts)
            for event in session.feed(np.frombuffer(pcm[sent:end], "<i2")):
                progress.note(event)
            self.chunks.append((framed(pcm[sent:end]), None if progress == before else progress))
            sent = end

    def await_pitch_alone(self) -> None:
        """For another release, whose verdicts come with other chunks."""
        for _, progress in self.chunks:
            if progress:
                progress.verdicts = 0


@dataclass
class Delays:
    """Seconds, for chunks and for `end`."""

    chunks: list[float] = field(default_factory=list)
    results: list[float] = field(default_factory=list)


class Speaker:
    def __init__(self, url: str) -> None:
        self.sock, self._protocol = open_stream(url)
        self._left: deque[tuple[bytes, Progress | None]] = deque()
        self._awaited: deque[tuple[float, Progress | None]] = deque()  # None awaits the result
        self._progress = Progress()

    @property
    def speaking(self) -> bool:
        return bool(self._left)

    @property
    def waiting(self) -> bool:
        return bool(self._awaited)

    def begin(self, script: Script) -> None:
        self.sock.sendall(script.start)
        self._left.extend(script.chunks)

    def speak(self) -> None:
        data, progress = self._left.popleft()
        now = time.perf_counter()
        if data:
            self.sock.sendall(data if self._left else data + framed(End()))
        if progress:
            self._awaited.append((now, progress))
        if not self._left:
            self._awaited.append((now, None))

    def listen(self, delays: Delays) -> None:
        data = self.sock.recv(2**16)
        now = time.perf_counter()
        if not data:
            raise ConnectionError("The server closed a stream.")
        self._protocol.receive_data(data)
        for frame in cast("list[Frame]", self._protocol.events_received()):
            if frame.opcode is Opcode.TEXT:
                self._note(_decoder.decode(frame.data), now, delays)
        self._protocol.data_to_send()  # pongs, which the server does not wait for

    def _note(self, event: Event, now: float, delays: Delays) -> None:
        if isinstance(event, Refusal):
            raise RuntimeError(event.message)
        # Another release may end an attempt sooner than the script does.
        if isinstance(event, Result) and all(due for _, due in self._awaited):
            self._left.clear()
            self._awaited.clear()
            self._progress = Progress()
            return
        seen = self._progress
        seen.note(event)
        while self._awaited:
            sent_at, due = self._awaited[0]
            if not isinstance(event, Result) and (
                due is None or due.frames > seen.frames or due.verdicts > seen.verdicts
            ):
                return
            self._awaited.popleft()
            (delays.chunks if due else delays.results).append(now - sent_at)
            if due is None:
                self._progress = Progress()
                return


class Crowd:
    """Speakers who go from one script to the next without a pause, each on a clock of its own."""

    def __init__(self, url: str, scripts: list[Script], size: int) -> None:
        self.chunks = 0
        self._scripts = scripts
        self._random = random.Random(0)
        self._speakers = [Speaker(url) for _ in range(size)]
        self._selector = selectors.DefaultSelector()
        for speaker in self._speakers:
            self._selector.register(speaker.sock, selectors.EVENT_READ, speaker)

    def speak(self, seconds: float, ramp_s: float = 2) -> Delays:
        """All join within `ramp_s`, and begin attempts until `seconds` after that."""
        delays = Delays()
        began_at = time.perf_counter()
        joins_s = [self._random.uniform(0, ramp_s) for _ in self._speakers]
        turns = deque(
            (began_at + CHUNK_S * n / len(joins_s), began_at + join_s, self._speakers[n])
            for n, join_s in enumerate(joins_s)
        )
        while turns or any(speaker.waiting for speaker in self._speakers):
            wait_s = turns[0][0] - time.perf_counter() if turns else 1
            for key, _ in self._selector.select(max(wait_s, 0)):
                key.data.listen(delays)
            now = time.perf_counter()
            while turns and turns[0][0] <= now:
                due_at, joins_at, speaker = turns.popleft()
                if due_at >= joins_at:
                    if not speaker.speaking:
                        speaker.begin(self._random.choice(self._scripts))
                    speaker.speak()
                    self.chunks += 1
                if speaker.speaking or due_at < began_at + ramp_s + seconds:
                    turns.append((due_at + CHUNK_S, joins_at, speaker))
        return delays

    def close(self) -> None:
        for speaker in self._speakers:
            speaker.sock.close()
        self._selector.close()
