"""An asyncio client for `sisheng serve`; start with `connect`. It loads no models."""

import asyncio
import itertools
import logging
import re
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, get_args
from urllib.parse import unquote, urlsplit

import msgspec
import numpy as np
from websockets.asyncio import client as websockets_client
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from sisheng.addresses import is_loopback
from sisheng.arrays import Array
from sisheng.audio.samples import as_pcm
from sisheng.errors import SishengError
from sisheng.events import Event, Region, Result, Voice
from sisheng.mandarin import Reading
from sisheng.protocol import (
    STREAM_PATH,
    Answer,
    Command,
    CorrectionAnswer,
    CorrectRequest,
    End,
    MelodyAnswer,
    MelodyRequest,
    ReadRequest,
    Refusal,
    Request,
    SayRequest,
    ServerMessage,
    SpeechAnswer,
    Start,
)

MESSAGE_BYTES = 2**15

Chunk = Array | bytes | bytearray | memoryview
Audio = Chunk | Iterable[Chunk] | AsyncIterable[Chunk]
Mailbox = asyncio.Queue[Any]

_decoder = msgspec.json.Decoder(ServerMessage)
_KNOWN_TYPES = [kind.__struct_config__.tag for kind in get_args(ServerMessage)]
# At lower levels websockets logs headers, and so the token.
_logger = logging.getLogger("sisheng.client.wire")
_logger.setLevel(logging.WARNING)


class ServerError(SishengError):
    """The server refused, or is out of reach (`disconnected`). `code` is the protocol's."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@asynccontextmanager
async def connect(
    url: str = "ws://127.0.0.1:8765", *, token: str | None = None, tls: ssl.SSLContext | None = None
) -> AsyncIterator[Client]:
    """Connect to the server at `url` (ws, wss, http or https), for one speaker.

    The link that a server prints, ending in `#token=...`, needs no `token`.
    """
    address, _, linked_token = url.partition("#token=")
    token = token or unquote(linked_token)
    base = re.sub("^http", "ws", address).rstrip("/").removesuffix(STREAM_PATH)
    options: dict[str, Any] = {"ssl": tls} if tls else {}
    try:
        socket = await websockets_client.connect(
            base + STREAM_PATH,
            additional_headers={"Authorization": f"Bearer {token}"} if token else None,
            proxy=None if is_loopback(urlsplit(base).hostname or "") else True,
            compression=None,
            max_size=None,
            logger=_logger,
            **options,
        )
    except InvalidStatus as error:
        raise _refusal_of(error) from None
    except (OSError, ValueError, WebSocketException) as error:
        raise ServerError("disconnected", f"Cannot connect to {base}: {error}.") from error
    client = Client(socket)
    reading = asyncio.create_task(client.dispatch())
    try:
        yield client
    finally:
        # asyncio raises on closing a second time if the server hung up in mid-upload.
        if socket.close_code is None:
            await socket.close()
        await reading


def _refusal_of(error: InvalidStatus) -> ServerError:
    try:
        fields = msgspec.json.decode(error.response.body, type=dict[str, str])
        return ServerError(fields["code"], fields["message"])
    except ValueError, KeyError:  # a proxy's own page
        return ServerError("disconnected", f"The server answered {error.response.status_code}.")


def _decode(text: str | bytes) -> Event | None:
    """None for a type of event that a later server has added."""
    try:
        event: Event = _decoder.decode(text)
    except msgspec.ValidationError:
        if msgspec.json.decode(text, type=dict).get("type") in _KNOWN_TYPES:
            raise
        return None
    return event


class Client:
    """An open connection. Attempts run one after another; requests may come at any time."""

    def __init__(self, socket: websockets_client.ClientConnection) -> None:
        self._socket = socket
        self._starts = 0
        self._ids = itertools.count(1)
        self._attempts: dict[int, Mailbox] = {}
        self._requests: dict[Any, Mailbox] = {}
        self._loss: ServerError | None = None

    async def stream(
        self, audio: Audio, *, sample_rate: int, **options: Any
    ) -> AsyncIterator[Event]:
        """Run one attempt, and yield its events while the audio is still being sent.

        `audio` is mono: a float32 or int16 array, 16-bit little-endian bytes, or an iterable or
        async iterable of those. `options` are the fields of `start`, such as `prompt`. The last
        event is the `Result`; if `audio` raises an error, that is raised instead.
        """
        start = self._encode(Start(sample_rate=int(sample_rate), **options))
        self._starts = number = self._starts + 1
        mailbox = self._attempts[number] = Mailbox()
        sending = asyncio.create_task(self._send_attempt(start, audio, number, mailbox))
        try:
            event = None
            while not isinstance(event, Result):
                yield (event := await _next(mailbox))
        finally:
            sending.cancel()
            del self._attempts[number]

    async def check(self, audio: Audio, *, sample_rate: int, **options: Any) -> Result:
        """Like `stream`, for when only the result matters."""
        stream = self.stream(audio, sample_rate=sample_rate, **options)
        (result,) = [event async for event in stream if isinstance(event, Result)]
        return result

    async def read(self, prompt: str, region: Region = "mainland") -> list[Reading]:
        """How a prompt is read, without starting an attempt."""
        return (await self._ask(ReadRequest(prompt=prompt, region=region))).syllables

    async def melody(
        self, prompt: str, region: Region = "mainland", voice: Voice | None = None, speed: float = 1
    ) -> MelodyAnswer:
        """The prompt's tones, hummed in the speaker's range."""
        return await self._ask(
            MelodyRequest(prompt=prompt, region=region, voice=voice, speed=speed)
        )

    async def say(
        self, prompt: str, region: Region = "mainland", voice: Voice | None = None, speed: float = 1
    ) -> SpeechAnswer:
        """The prompt in the synthetic voice."""
        return await self._ask(SayRequest(prompt=prompt, region=region, voice=voice, speed=speed))

    async def correct(
        self, tones: list[int | None] | None = None, speed: float = 1
    ) -> CorrectionAnswer:
        """The last attempt, which needs `keep_audio`, with the prompt's tones or with `tones`."""
        return await self._ask(CorrectRequest(tones=tones, speed=speed))

    async def dispatch(self) -> None:
        """Pass each message to whoever waits for it, until the connection closes."""
        last = None
        loss = ServerError("disconnected", "The connection to the server was lost.")
        try:
            async for text in self._socket:
                if (event := _decode(text)) is None:
                    continue
                last = event
                if isinstance(last, Answer | Refusal) and last.id is not None:
                    mailbox = self._requests.get(last.id)
                else:
                    mailbox = self._attempts.get(last.attempt)
                if mailbox:
                    mailbox.put_nowait(last)
        except ConnectionClosed:
            pass
        except msgspec.DecodeError as error:
            loss = ServerError("bad_message", f"The server's message cannot be read: {error}.")
        # The server's own close gives the code of the error that explains it.
        if isinstance(last, Refusal) and last.code == self._socket.close_reason:
            loss = ServerError(last.code, last.message)
        self._loss = loss
        for mailbox in [*self._attempts.values(), *self._requests.values()]:
            mailbox.put_nowait(self._loss)
        if loss.code == "bad_message":
            await self._socket.close(1007)

    async def _ask(self, request: Request) -> Any:
        request.id = next(self._ids)
        text = self._encode(request)
        mailbox = self._requests[request.id] = Mailbox()
        try:
            with suppress(ConnectionClosed):  # `dispatch` tells the cause
                await self._socket.send(text, text=True)
            return await _next(mailbox)
        finally:
            del self._requests[request.id]

    def _encode(self, command: Command) -> bytes:
        if self._loss:
            raise self._loss
        return msgspec.json.encode(command)

    async def _send_attempt(
        self, start: bytes, audio: Audio, number: int, mailbox: Mailbox
    ) -> None:
        try:
            await self._socket.send(start, text=True)
            async for chunk in _chunks(audio):
                pcm = memoryview(as_pcm(chunk) if isinstance(chunk, np.ndarray) else chunk)
                for at in range(0, len(pcm), MESSAGE_BYTES):
                    if number != self._starts:
                        return
                    await self._socket.send(pcm[at : at + MESSAGE_BYTES])
                    await asyncio.sleep(0)  # `send` seldom yields, and events must be read
            if number == self._starts:
                await self._socket.send(msgspec.json.encode(End()), text=True)
        except ConnectionClosed:
            pass  # `dispatch` tells the cause, after the events that came before it
        except Exception as error:
            mailbox.put_nowait(error)


async def _chunks(audio: Audio) -> AsyncIterator[Chunk]:
    if isinstance(audio, np.ndarray | bytes | bytearray | memoryview):
        yield audio
    elif isinstance(audio, AsyncIterable):
        async for chunk in audio:
            yield chunk
    else:
        for chunk in audio:
            yield chunk


async def _next(mailbox: Mailbox) -> Any:
    item = await mailbox.get()
    if isinstance(item, Refusal):
        raise ServerError(item.code, item.message)
    if isinstance(item, Exception):
        raise item
    return item
