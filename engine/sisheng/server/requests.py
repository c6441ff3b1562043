"""One connection's questions beside its attempts: readings, melodies and corrections."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from sisheng.errors import SishengError
from sisheng.events import PromptSyllable, Region, Voice
from sisheng.mandarin import parse_prompt
from sisheng.protocol import CorrectRequest, Id, MelodyRequest, ReadRequest
from sisheng.server import jobs
from sisheng.server.refusals import RefusalError, internal_error
from sisheng.server.sidecar import Sidecar

MAX_PENDING = 4
# A longer prompt would hold up the other streams for more than a few milliseconds. Hanzi take
# longer to read than pinyin, as they take more bytes.
INLINE_BYTES = 200

Outcome = TypeVar("Outcome")
AnyRequest = ReadRequest | MelodyRequest | CorrectRequest


def inline_bytes(prompt: str) -> int | None:
    """The size of a prompt that is read on the event loop; None for one that is too long."""
    size = len(prompt.encode())
    return size if size <= INLINE_BYTES else None


class Requests:
    """Answers come while audio flows on. `on_answered` is called after each."""

    def __init__(
        self,
        sidecar: Sidecar,
        send: Callable[[bytes], None],
        refuse: Callable[[SishengError, Id | None], None],
        on_answered: Callable[[], None],
    ) -> None:
        self.pending: set[asyncio.Task[None]] = set()
        self._sidecar = sidecar
        self._send = send
        self._refuse = refuse
        self._on_answered = on_answered
        # With one job at a time from each connection, the sidecar serves them in rotation.
        self._turn = asyncio.Lock()
        self.forget_audio()

    def forget_audio(self) -> None:
        self.recording: jobs.Recording | str = "There is no finished attempt to correct."

    def expect(self) -> None:
        self._sidecar.prepare(jobs.warm_up)

    async def parse(self, prompt: str, region: Region) -> list[PromptSyllable]:
        if inline_bytes(prompt) is not None:
            return parse_prompt(prompt, region)
        return await self._in_sidecar(parse_prompt, prompt, region)

    async def take(self, request: AnyRequest, attempt: int, voice: Voice | None) -> None:
        """Begin to answer. This waits only for a client that has asked too much at once."""
        if len(self.pending) >= MAX_PENDING:
            await asyncio.wait(self.pending, return_when=asyncio.FIRST_COMPLETED)
        task = asyncio.create_task(self._answer(request, attempt, voice, self.recording))
        self.pending.add(task)
        task.add_done_callback(self._answered)

    def cancel(self) -> None:
        for task in self.pending:
            task.cancel()
        self.forget_audio()

    async def _answer(
        self, request: AnyRequest, attempt: int, voice: Voice | None, said: jobs.Recording | str
    ) -> None:
        try:
            if isinstance(request, MelodyRequest):
                answer = await self._in_sidecar(jobs.melody, request, attempt, voice)
            elif isinstance(request, CorrectRequest):
                if isinstance(said, str):
                    raise RefusalError("no_audio", said)
                answer = await self._in_sidecar(jobs.correction, request, attempt, said)
            elif inline_bytes(request.prompt) is not None:
                answer = jobs.reading(request, attempt)
            else:
                answer = await self._in_sidecar(jobs.reading, request, attempt)
        except SishengError as error:
            self._refuse(error, request.id)
        except Exception as error:
            self._refuse(internal_error(error), request.id)
        else:
            self._send(answer)

    def _answered(self, task: asyncio.Task[None]) -> None:
        self.pending.discard(task)
        self._on_answered()

    async def _in_sidecar(self, job: Callable[..., Outcome], *arguments: Any) -> Outcome:
        async with self._turn:
            return await self._sidecar.run(job, *arguments)
