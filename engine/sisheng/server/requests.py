"""One connection's questions beside its attempts: readings, speech, melodies and corrections."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from sisheng.errors import SishengError
from sisheng.events import PromptSyllable, Region, Voice
from sisheng.mandarin import parse_prompt
from sisheng.protocol import CorrectRequest, Id, MelodyRequest, ReadRequest, SayRequest
from sisheng.server import jobs
from sisheng.server.attempt import Attempt
from sisheng.server.commands import INLINE_BYTES
from sisheng.server.helpers import Helpers
from sisheng.server.refusals import RefusalError, as_refusal

MAX_PENDING = 4
SHORT_SOUND_S = 10

AnyRequest = ReadRequest | MelodyRequest | SayRequest | CorrectRequest


@dataclass
class Requests:
    """Answers come while audio flows on. `on_answered` is called after each."""

    helpers: Helpers
    send: Callable[[bytes], None]
    refuse: Callable[[SishengError, Id | None], None]
    on_answered: Callable[[], None]
    pending: set[asyncio.Task[None]] = field(default_factory=set)
    # With one job at a time from each connection, a helper serves them in rotation.
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def parse(self, prompt: str | None, region: Region) -> list[PromptSyllable]:
        if prompt and len(prompt.encode()) > INLINE_BYTES:
            return await self.helpers.text.run(parse_prompt, prompt, region)
        return [] if prompt is None else parse_prompt(prompt, region)

    async def take(
        self, request: AnyRequest, number: int, voice: Voice | None, said: Attempt | None
    ) -> None:
        """Begin to answer. This waits only for a client that has asked too much at once."""

        async def answer() -> None:
            try:
                self.send(await self._answer(request, number, voice, finished))
            except Exception as error:
                self.refuse(as_refusal(error), request.id)

        finished = said if said and said.result else None
        if len(self.pending) >= MAX_PENDING:
            await asyncio.wait(self.pending, return_when=asyncio.FIRST_COMPLETED)
        self.pending.add(task := asyncio.create_task(answer()))
        task.add_done_callback(self.pending.discard)
        task.add_done_callback(lambda _: self.on_answered())

    async def _answer(
        self, request: AnyRequest, number: int, voice: Voice | None, said: Attempt | None
    ) -> bytes:
        if isinstance(request, ReadRequest) and len(request.prompt.encode()) <= INLINE_BYTES:
            return jobs.reading(request, number)
        async with self._turn:
            if isinstance(request, ReadRequest):
                return await self.helpers.text.run(jobs.reading, request, number)
            if isinstance(request, MelodyRequest):
                return await self.helpers.sound.run(jobs.hum, request, number, voice)
            if isinstance(request, SayRequest):
                return await self.helpers.speaking(request.prompt).run(jobs.speech, request, number)
            if not said:
                raise RefusalError("no_audio", "There is no finished attempt to correct.")
            recording = await said.recording()
            short = said.session.seconds <= SHORT_SOUND_S
            helper = self.helpers.sound if short else self.helpers.long
            return await helper.run(jobs.correction, request, number, recording)
