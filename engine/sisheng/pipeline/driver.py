"""Drives streams through the stages, with one call of each model for all of them."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from sisheng.arrays import Array
from sisheng.audio.clock import STEP_FRAMES
from sisheng.events import Event, Syllable
from sisheng.pipeline.encoder import Sounds
from sisheng.pipeline.frontend import Slice
from sisheng.pipeline.history import Window, WindowFeatures
from sisheng.pipeline.inputs import spectra
from sisheng.pipeline.models import Models
from sisheng.pipeline.second import Passage, SecondModel, Settled
from sisheng.pipeline.settling import Report
from sisheng.pipeline.stream import Stream
from sisheng.pipeline.telling import Teller
from sisheng.pipeline.tones import Opinion
from sisheng.pitch.tracker import F0_HZ, ROW_LAG


def advance(models: Models, streams: Sequence[Stream]) -> None:
    """The way of a sample. Works through all that is queued, and leaves each stream its events."""
    while streams := [one for one in streams if one.frontend.has_work and not one.stopped]:
        samples = _each(_resample, dict.fromkeys(streams))
        slices = _each(_track_pitch, samples)
        reports = {}
        if windows := {one: cut.windows for one, cut in slices.items() if len(cut.windows)}:
            heard = _together(spectra, windows)
            inputs = _each(_make_inputs, {one: (heard[one], slices[one]) for one in heard})
            steps = {one: (its[0], one.encoder_state) for one, its in inputs.items()}
            sounds = _together(models.encoder.hear, steps)
            reports = _each(
                _find_syllables, {one: (sounds[one], slices[one], inputs[one][1]) for one in sounds}
            )
        _each(_tell_pitch, slices)
        if any(reports.values()):
            _name_tones_and_tell(models, reports)


def close(models: Models, stream: Stream) -> None:
    """Hear the stream to its end, and settle every syllable."""
    if not stream.stopped:
        stream.auto_end = False
        stream.frontend.close()
        advance(models, [stream])
    reports = _each(lambda one, steps: one.settler.close(steps), {stream: stream.steps})
    _name_tones_and_tell(models, reports)
    _each(_tell_the_last, {stream: stream.steps})


def hear_again(model: SecondModel | None, teller: Teller, passage: Passage) -> list[Event]:
    """A passage's final events. Without a model, or without its sound, the live ones stand."""
    if model and len(passage.slots):
        found = [one for one in passage.settled if one.found]
        for one, hearing in zip(found, model.hear(passage), strict=True):
            teller.heard_again(one, hearing)
    return [one.take.event for one in passage.settled]


def _name_tones_and_tell(models: Models, reports: dict[Stream, list[Report]]) -> None:
    windows = _each(_new_windows, {stream: its for stream, its in reports.items() if its})
    asked = {stream: list(features.values()) for stream, features in windows.items()}
    opinions = _together(models.tones.name, asked)
    _each(
        _tell_syllables,
        {
            one: (reports[one], dict(zip(windows[one], new, strict=True)))
            for one, new in opinions.items()
        },
    )


def _resample(stream: Stream, _: None) -> Array:
    return stream.frontend.resample()


def _track_pitch(stream: Stream, samples: Array) -> Slice:
    cut = stream.frontend.next_slice(samples)
    if stream.gatherer:
        stream.gatherer.remember(cut.samples)
    return cut


def _make_inputs(stream: Stream, heard: tuple[Array, Slice]) -> tuple[Array, Array]:
    return stream.inputs.feed(heard[0], heard[1].rows)


def _find_syllables(stream: Stream, heard: tuple[Sounds, Slice, Array]) -> list[Report]:
    sounds, cut, ranges = heard
    first, stream.encoder_state = stream.history.steps, sounds.state
    stream.history.remember(cut.rows, ranges, sounds)
    reports, stream.end_steps = stream.settler.follow(sounds.units, first, stream.auto_end)
    return reports


def _tell_pitch(stream: Stream, cut: Slice) -> None:
    """Of the new frames that lie within the attempt."""
    end = (
        stream.end_steps * STEP_FRAMES - ROW_LAG
        if stream.end_steps
        else stream.frontend.frame_count
    )
    first = max(cut.first_frame + cut.fresh, 0)
    if end > first and (
        f0_hz := cut.rows[first - cut.first_frame : end - cut.first_frame, F0_HZ].tolist()
    ):
        stream.events.append(stream.teller.pitch(first, f0_hz))


def _new_windows(stream: Stream, reports: list[Report]) -> dict[Window, WindowFeatures]:
    windows = dict.fromkeys(report.found.window for report in reports if report.found)
    return {one: stream.history.features_of(one) for one in windows if one not in stream.opinions}


def _tell_syllables(stream: Stream, news: tuple[list[Report], dict[Window, Opinion]]) -> None:
    reports, opinions = news[0], stream.opinions | news[1]
    for report in reports:
        opinion = opinions[report.found.window] if report.found else None
        _hand_over(stream, stream.teller.syllable(report, opinion, stream.seconds), report.steps)
    stream.opinions = {one.window: opinions[one.window] for one in stream.settler.open.values()}


def _tell_the_last(stream: Stream, steps: int) -> None:
    stream.teller.leave_out(stream.settler.asides, stream.settler.aside_count, stream.seconds)
    _hand_over(stream, stream.teller.close(), steps)
    if stream.gatherer:
        stream.events += stream.gatherer.close(steps)


def _hand_over(stream: Stream, told: list[Syllable | Settled], steps: int) -> None:
    """With a second hearing, a final event waits for it, and the live one stands in till then."""
    for one in told:
        if isinstance(one, Syllable):
            stream.events.append(one)
        elif not stream.gatherer:
            stream.events.append(one.take.event)
        else:
            stream.events += [replace(one.take.event, final=False)] if one.found else []
            stream.events += stream.gatherer.add(one, steps)


def _each[Input, Output](
    stage: Callable[[Stream, Input], Output], inputs: dict[Stream, Input]
) -> dict[Stream, Output]:
    """Run a stage for each stream. A fault stops only that stream."""
    outputs = {}
    for stream, value in inputs.items():
        if stream.fault is None:
            try:
                outputs[stream] = stage(stream, value)
            except Exception as error:
                stream.fault = error
    return outputs


def _together[Input, Output](
    model: Callable[[list[Input]], list[Output]], inputs: dict[Stream, Input]
) -> dict[Stream, Output]:
    """Run a stage on a batch. Such stages keep no state, so after a fault each is tried alone."""
    try:
        return dict(zip(inputs, model(list(inputs.values())), strict=True)) if inputs else {}
    except Exception:
        return _each(lambda _, alone: model([alone])[0], inputs)
