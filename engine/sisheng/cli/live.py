"""The loop behind `sisheng listen`: blocks into a session, and its events onto the terminal."""

import math
import sys
from collections import deque
from typing import Any

import typer

from sisheng.arrays import Array
from sisheng.audio.microphone import Microphone
from sisheng.cli.display import print_summary, print_syllable
from sisheng.cli.terminal import complain, print_json, printable
from sisheng.engine import Engine
from sisheng.events import Error, Event, Pitch, PromptSyllable, Result, Syllable, Voice
from sisheng.feedback import wording
from sisheng.pipeline.session import Session

OVERFLOW = "The microphone overflowed and sound was lost, so that attempt is dropped; start again."
MUTED = "The microphone gives only silence so far; is it muted, or not allowed for this terminal?"
MUTED_AFTER_S = 5.0


class LiveLoop:
    """Runs attempts one after another, and carries the voice range from each to the next."""

    def __init__(
        self, engine: Engine, prompt: list[PromptSyllable], json: bool, **settings: Any
    ) -> None:
        self._engine, self._prompt, self._json = engine, prompt, json
        self._settings = {"prompt": prompt or None, "auto_end": bool(prompt), **settings}
        self._session: Session | None = None
        self._voice: Voice | None = None
        self._attempt = 0
        self._spoke = False
        self._shown: dict[int, Syllable] = {}
        self._status = StatusLine(enabled=sys.stderr.isatty() and not json)

    async def run(self, microphone: Microphone, repeat: bool) -> None:
        async with microphone:
            rate, silent_samples = microphone.sample_rate, 0.0
            session = self._begin(rate)
            try:
                async for block in microphone:
                    # A driver may flag its very first block, before anything could be lost.
                    if block.after_gap and session.seconds:
                        self._report_overflow()
                        session = self._begin(rate)
                    silent_samples += -math.inf if block.samples.any() else len(block.samples)
                    if silent_samples > MUTED_AFTER_S * rate:
                        self._status.clear()
                        complain(MUTED)
                        silent_samples = -math.inf
                    self._show(session.feed(block.samples))
                    if self._session is None:
                        if not repeat:
                            return
                        session = self._begin(rate)
                    self._status.draw(block.samples, session.seconds, session.voice)
            finally:
                self._status.clear()

    def finish(self) -> None:
        """End the attempt now, unless it is a repeat in which nothing has been said yet."""
        if self._session and (self._spoke or self._attempt == 1):
            self._show(self._session.finish())

    def _begin(self, sample_rate: int) -> Session:
        self._attempt += 1
        self._spoke, self._shown, self._status.note = False, {}, ""
        self._session = self._engine.session(
            sample_rate=sample_rate, voice=self._voice, attempt=self._attempt, **self._settings
        )
        hanzi = "".join(wording.characters(each) for each in self._prompt)
        words = " ".join([hanzi, *map(wording.pinyin, self._prompt)]).strip()
        ask = f"Say: {printable(words)}" if words else "Listening; Ctrl-C stops."
        typer.secho(ask, err=True, bold=True)
        return self._session

    def _report_overflow(self) -> None:
        self._status.clear()
        complain(OVERFLOW)
        if self._json:
            print_json(Error(attempt=self._attempt, code="overflow", message=OVERFLOW))

    def _show(self, events: list[Event]) -> None:
        for event in events:
            self._spoke |= isinstance(event, Syllable)
            if isinstance(event, Result):
                self._session, self._voice = None, event.voice
            if self._json:
                print_json(event)
            elif isinstance(event, Pitch):
                self._status.f0_hz.extend(event.hz)
            elif isinstance(event, Syllable):
                self._show_syllable(event)
            elif isinstance(event, Result):
                self._status.clear()
                print_summary(event, self._prompt)

    def _show_syllable(self, heard: Syllable) -> None:
        """A first verdict passes through the status line; only final ones stay, a retake too."""
        expected = self._prompt[heard.index] if self._prompt else None
        if heard.withdrawn:
            self._status.note = ""
        elif not heard.final:
            name = f"{wording.pinyin(expected)} " if expected else ""
            sign = wording.SIGNS[wording.shown(heard)]
            self._status.note = f"{sign} {name}{wording.tone_said(heard)}"
        elif heard != self._shown.get(heard.index):
            self._shown[heard.index] = heard
            self._status.clear()
            print_syllable(heard, expected)


class StatusLine:
    """The terminal's last line, redrawn in place: level, recent pitch and the latest verdict."""

    BARS = "▁▂▃▄▅▆▇█"
    COLUMNS, FRAMES_A_COLUMN, REDRAW_S = 36, 4, 0.04

    def __init__(self, enabled: bool) -> None:
        self.f0_hz: deque[float | None] = deque(maxlen=self.COLUMNS * self.FRAMES_A_COLUMN)
        self.note = ""
        self._enabled, self._drawn_s = enabled, -math.inf

    def draw(self, samples: Array, now_s: float, voice: Voice | None) -> None:
        if not self._enabled or abs(now_s - self._drawn_s) < self.REDRAW_S:
            return
        self._drawn_s = now_s
        level_db = 20 * math.log10(min(1.0, max(1e-3, float(abs(samples).max()))))
        meter = ("■" * round(8 + level_db / 7.5)).ljust(8, "·")
        frames = list(self.f0_hz)[:: self.FRAMES_A_COLUMN]
        contour = "".join(self._bar(hz, voice) for hz in frames).rjust(self.COLUMNS)
        typer.echo(f"\r{meter} {contour}  {self.note}\x1b[K", err=True, nl=False)

    def clear(self) -> None:
        if self._enabled:
            typer.echo("\r\x1b[K", err=True, nl=False)

    def _bar(self, hz: float | None, voice: Voice | None) -> str:
        """The eight heights span an octave around the voice's mean."""
        if not hz:
            return " "
        above_st = 12 * math.log2(hz) - voice.mean_st if voice else 0.0
        return self.BARS[min(7, max(0, math.floor(4 + above_st / 1.5)))]
