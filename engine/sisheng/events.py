"""What a session says. Each event is one typed class with a wire name.

Times are seconds of audio since the attempt's start. Tones are 1 to 4, and 5 for neutral.
Pitch in semitones (st) is relative to 1 Hz.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

Verdict = Literal["correct", "wrong", "unsure", "missed"]
Reason = Literal[
    "near_tie", "no_tone", "no_pitch", "noise", "clipping", "other_syllable", "not_heard"
]
Region = Literal["mainland", "taiwan"]
AsideKind = Literal["other", "retaken"]
Part = Literal["initial", "final"]
Group = Literal["aspiration", "sibilants", "r_l_n", "nasals", "u_umlaut", "vowels"]


class Voice(Struct, frozen=True):
    """A speaker's pitch range, learned while listening."""

    # Learning cannot leave these bounds, so every voice that a result gives is taken back.
    mean_st: Annotated[float, Meta(ge=60, le=115)]
    spread_st: Annotated[float, Meta(ge=0, le=60, description="Standard deviation")]
    seconds: Annotated[float, Meta(ge=0, le=1e6, description="Voiced audio behind the figures")]


class Choice(Struct):
    """One of two syllables that a character may be read as here, and the right tones for it."""

    pinyin: str
    accepted: list[int]


class PromptSyllable(Struct, kw_only=True):
    """One syllable of a prompt, and the tones that are right for it."""

    text: str
    pinyin: Annotated[str, Meta(description="Toneless, with ü as v")]
    citation: Annotated[int, Meta(description="Dictionary tone")]
    accepted: Annotated[list[int], Meta(description="Right spoken tones")]
    spoken: Annotated[int, Meta(description="The accepted tone that a teacher would model")]
    sandhi: Literal["third_tone", "yi", "bu", "neutral"] | None = None
    word: Annotated[int, Meta(description="Number of the word that holds the syllable")] = 0
    punctuation: Annotated[str, Meta(description="Marks that follow the syllable")] = ""
    choices: Annotated[list[Choice], Meta(description="Empty unless the reading is in doubt")] = []
    foreign_before: Annotated[str, Meta(description="Ungraded words that open the prompt")] = ""
    foreign_after: Annotated[str, Meta(description="Ungraded words after the punctuation")] = ""


class Target(Struct):
    """A qTA pitch target: the line `offset + slope * t`, approached with time constant `tau`."""

    slope: Annotated[float, Meta(description="Semitones a second")]
    offset: Annotated[float, Meta(description="Semitones re 1 Hz at the syllable's start")]
    tau: Annotated[float, Meta(description="Seconds")]


class Hint(Struct):
    """What to change. `code` is stable; `text` is for the learner."""

    code: str
    text: str


class SoundNote(Struct, frozen=True):
    """A consonant or vowel that was said as one that learners confuse with it."""

    part: Part
    expected: Annotated[str, Meta(description="Such as zh or ang, with ü as v")]
    heard: str
    text: Annotated[str, Meta(description="What to do with tongue, lips or breath")]
    group: Group
    pinyin: Annotated[str | None, Meta(description="The syllable heard; null if there is none")]


class Advice(Struct):
    """A remark on phrasing, about the prompt syllables from `first` to `last`."""

    code: str
    text: str
    first: int
    last: int


class Phrasing(Struct):
    """The phrase curve under a sentence's contour, sampled every `step` from `start`."""

    start: float
    step: float
    hz: list[float]
    advice: list[Advice]


class Problem(Struct):
    """Why an attempt cannot be scored, or not in full. `text` is for the learner."""

    code: Literal["no_speech", "other_speech", "incomplete", "poor_audio"]
    text: str


class Aside(Struct):
    """Speech that was left out: not the prompt's, or said again later."""

    start: float
    end: float
    kind: AsideKind


class SaidWord(Struct):
    """A word of the prompt, with the worst verdict among its syllables. Null times if missed."""

    text: str
    start: float | None
    end: float | None
    verdict: Verdict


class Event(Struct, tag_field="type", kw_only=True):
    """Base of everything that the engine or the server sends."""

    attempt: int = 1

    def to_dict(self) -> dict[str, Any]:
        """The wire form."""
        wire: dict[str, Any] = msgspec.to_builtins(self)
        return wire


class Ready(Event, tag="ready", kw_only=True):
    """The attempt has begun. `syllables` is empty without a prompt."""

    syllables: list[PromptSyllable]


class Pitch(Event, tag="pitch", kw_only=True):
    """Pitch frames centred at `start`, `start + step` and so on; null where unvoiced."""

    start: float
    step: float
    hz: list[float | None]


class Syllable(Event, tag="syllable", kw_only=True):
    """What was heard in one syllable. It replaces earlier events for `index`."""

    index: int
    start: float | None
    end: float | None
    tone: int | None
    probabilities: Annotated[list[float], Meta(description="Tones 1 to 5; all 0 if missed")]
    target: Target | None
    final: Annotated[bool, Meta(description="Only saying it again can replace this event")]
    rime_start: Annotated[float | None, Meta(description="Where the initial gives way")] = None
    verdict: Verdict | None = None
    reason: Reason | None = None
    hint: Hint | None = None
    withdrawn: Annotated[bool, Meta(description="The earlier event was mistaken: clear it")] = False
    text: Annotated[str | None, Meta(description="As in ready; null without a prompt")] = None
    pinyin: str | None = None
    accepted: list[int] | None = None
    choice: Annotated[str | None, Meta(description="Which of the choices was heard")] = None
    sound: Annotated[SoundNote | None, Meta(description="In final events only")] = None


class Result(Event, tag="result", kw_only=True):
    """The attempt is over. `voice` is null until some voiced audio has been heard."""

    syllables: list[Syllable]
    voice: Voice | None
    seconds: float = 0.0
    phrasing: Phrasing | None = None
    score: Annotated[float | None, Meta(description="0 to 100; null if not fair to give")] = None
    passed: bool = False
    completeness: Annotated[float | None, Meta(description="Null without a prompt")] = None
    problem: Problem | None = None
    asides: list[Aside] = []
    words: list[SaidWord] = []


class Error(Event, tag="error", kw_only=True):
    """A refusal. `code` is stable; `message` is one sentence for the user."""

    code: str
    message: str
