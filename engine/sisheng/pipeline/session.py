"""One attempt by one speaker: samples in, events out. A session has no I/O and no clock."""

from collections.abc import Callable, Sequence
from typing import cast

from numpy.typing import ArrayLike

from sisheng.audio.samples import as_float32
from sisheng.errors import InputError
from sisheng.events import Event, Result, Voice
from sisheng.pipeline import driver
from sisheng.pipeline.models import Models
from sisheng.pipeline.second import Passage
from sisheng.pipeline.stream import Stream
from sisheng.pipeline.telling import Task

BATCH = 64
"""A larger batch would save the models little, and no longer fit the processor's cache."""


class Session:
    """Made by `Engine.session`. How the audio is cut into chunks never changes what it says."""

    def __init__(self, models: Models, task: Task, rate_hz: int) -> None:
        self._models = models
        self._stream = Stream(models, task, rate_hz)
        self._flushed = False
        self.defer: Callable[[Session, Passage], list[Event] | None] | None = None
        """If set, it is handed each passage, and must see that `hear_again` gets them in order."""
        self.prompt = task.prompt
        self.ready = self._stream.ready

    @property
    def ended(self) -> bool:
        """True once no more audio is wanted: after `auto_end` has fired, a fault, or `flush`."""
        return self._flushed or self._stream.stopped

    @property
    def seconds(self) -> float:
        """The length of the attempt so far."""
        return self._stream.seconds

    @property
    def voice(self) -> Voice | None:
        """The speaker's range so far. Pass it to their next session."""
        return self._stream.teller.voice

    def feed(self, samples: ArrayLike) -> list[Event]:
        """Take mono float32 or int16 samples, of any length, and return the events they cause."""
        self.queue(samples)
        driver.advance(self._models, [self._stream])
        events = self._take_events()
        return events + self.finish() if self.ended else events

    def finish(self) -> list[Event]:
        """End the attempt: the last events and the result, or nothing if it has ended before."""
        return [] if self._flushed else [*self.flush(), self.result()]

    def queue(self, samples: ArrayLike) -> None:
        """Take samples without working on them, for `Engine.step`."""
        if not self.ended:
            self._stream.frontend.queue(as_float32(samples))

    @staticmethod
    def step(sessions: Sequence[Session]) -> list[list[Event]]:
        """Work through what the sessions of one engine have queued; each one's events."""
        for first in range(0, len(sessions), BATCH):
            batch = sessions[first : first + BATCH]
            driver.advance(batch[0]._models, [session._stream for session in batch])
        return [session._take_events() for session in sessions]

    def flush(self) -> list[Event]:
        """End the attempt, and return its last events. Raises any fault that has stopped it."""
        if not self._flushed:
            self._flushed = True
            driver.close(self._models, self._stream)
        events = self._take_events()
        if self._stream.fault:
            raise self._stream.fault
        return events

    def result(self) -> Result:
        """The attempt's summary, after `flush`. It may be asked for on another thread."""
        if not self._flushed or self._stream.fault:
            raise InputError("The attempt has no result until it is finished or flushed.")
        return self._stream.teller.result(self.seconds)

    def hear_again(self, passage: Passage, in_haste: bool = False) -> list[Event]:
        """A passage's final events, on any thread. In haste, the live hearing's verdicts stand."""
        model = None if in_haste else self._models.second
        return driver.hear_again(model, self._stream.teller, passage)

    def _take_events(self) -> list[Event]:
        stream = self._stream
        waiting, stream.events = stream.events, []
        if not stream.gatherer:
            return cast("list[Event]", waiting)
        events: list[Event] = []
        try:
            for item in waiting:
                if isinstance(item, Passage):
                    events += (self.defer or Session.hear_again)(self, item) or []
                else:
                    events.append(item)
        except Exception as error:
            stream.fault = error
        return events
