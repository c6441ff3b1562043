"""The state of one attempt, which the driver carries from stage to stage."""

from sisheng.audio.clock import RATE_HZ, STEP_SAMPLES
from sisheng.events import Event, Ready
from sisheng.pipeline.alignment import Aligner, GivenBoundaries
from sisheng.pipeline.frontend import Frontend
from sisheng.pipeline.history import History, Window
from sisheng.pipeline.inputs import Inputs
from sisheng.pipeline.models import Models
from sisheng.pipeline.second import Gatherer, Passage
from sisheng.pipeline.settling import Settler
from sisheng.pipeline.telling import Task, Teller
from sisheng.pipeline.tones import Opinion
from sisheng.pitch.voice import new_range


class Stream:
    def __init__(self, models: Models, task: Task, rate_hz: int) -> None:
        voice_range = new_range(task.voice)
        given_s = task.given_s
        boundaries = Aligner(task.prompt) if given_s is None else GivenBoundaries(given_s)
        self.frontend = Frontend(models.pitch, rate_hz)
        self.inputs = Inputs(voice_range)
        self.encoder_state = models.encoder.new_state()
        self.history = History(voice_range)
        self.settler = Settler(boundaries, len(task.prompt))
        self.opinions: dict[Window, Opinion] = {}
        """Of the windows that unsettled syllables were heard in."""
        self.gatherer = Gatherer(self.history) if models.second else None
        self.teller = Teller(task, self.history.sounds)
        self.ready = Ready(attempt=task.attempt, syllables=task.prompt)
        self.events: list[Event | Passage] = [self.ready]
        """Those not yet handed over. A passage stands in for the events of its second hearing."""
        self.auto_end = task.auto_end
        self.end_steps: int | None = None
        """Where the speaker was found to be done."""
        self.fault: Exception | None = None
        """What went wrong in a stage. The stream takes no further part."""

    @property
    def stopped(self) -> bool:
        return self.end_steps is not None or self.fault is not None

    @property
    def steps(self) -> int:
        return self.end_steps or self.history.steps

    @property
    def seconds(self) -> float:
        if self.end_steps is not None:
            return self.end_steps * STEP_SAMPLES / RATE_HZ
        return self.frontend.sample_count / self.frontend.rate_hz
