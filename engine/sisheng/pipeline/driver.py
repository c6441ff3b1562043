"""Drives streams through the stages, with one call of each model for all of them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sisheng.audio.clock import STEP_FRAMES
from sisheng.pipeline.encoder import Sounds
from sisheng.pipeline.frontend import Slice
from sisheng.pipeline.history import Window, WindowFeatures
from sisheng.pipeline.models import Models
from sisheng.pipeline.settling import Report
from sisheng.pipeline.stream import Stream
from sisheng.pipeline.tones import Opinion
from sisheng.pitch.tracker import ROW_LAG

Input = TypeVar("Input")
Output = TypeVar("Output")


def advance(models: Models, streams: Sequence[Stream]) -> None:
    """The way of a sample. Works through all that is queued, and leaves each stream its events."""
    while streams := [one for one in streams if one.frontend.has_work and not one.stopped]:
        slices = _each(lambda stream: stream.frontend.next_slice(), streams)
        inputs = {
            one: (cut.steps.inputs, one.encoder_state) for one, cut in slices.items() if cut.steps
        }
        sounds = _together(models.encoder.hear, inputs)
        reports = _each(_follow, list(sounds), slices, sounds)
        _each(_tell_pitch, list(slices), slices)
        _name_and_tell(models, reports)


def close(models: Models, stream: Stream) -> None:
    """Hear the stream to its end, and settle every syllable."""
    if not stream.stopped:
        stream.auto_end = False
        stream.frontend.close()
        advance(models, [stream])
    _name_and_tell(models, _each(lambda one: one.settler.close(one.steps), [stream]))


def _name_and_tell(models: Models, reports: dict[Stream, list[Report]]) -> None:
    if telling := [stream for stream, its in reports.items() if its]:
        windows = _each(_new_windows, telling, reports)
        asked = {stream: list(described.values()) for stream, described in windows.items()}
        _each(_tell_syllables, telling, reports, windows, _together(models.tones.name, asked))


def _follow(stream: Stream, cut: Slice, sounds: Sounds) -> list[Report]:
    assert cut.steps
    stream.encoder_state = sounds.state
    stream.history.remember(cut.steps, sounds.summaries)
    reports, stream.end_steps = stream.settler.follow(
        sounds.units, cut.steps.first, stream.auto_end
    )
    return reports


def _tell_pitch(stream: Stream, cut: Slice) -> None:
    f0_hz = cut.f0_hz
    if stream.end_steps is not None:
        f0_hz = f0_hz[: stream.end_steps * STEP_FRAMES - ROW_LAG - cut.first_frame]
    if len(f0_hz):
        stream.events.append(stream.teller.pitch(cut.first_frame, f0_hz))


def _new_windows(stream: Stream, reports: list[Report]) -> dict[Window, WindowFeatures]:
    windows = dict.fromkeys(report.found.window for report in reports if report.found)
    return {one: stream.history.features_of(one) for one in windows if one not in stream.opinions}


def _tell_syllables(
    stream: Stream, reports: list[Report], windows: dict[Window, WindowFeatures], new: list[Opinion]
) -> None:
    opinions = stream.opinions | dict(zip(windows, new, strict=True))
    for report in reports:
        opinion = opinions[report.found.window] if report.found else None
        if event := stream.teller.syllable(report, opinion, stream.seconds):
            stream.events.append(event)
    stream.opinions = {
        one.window: opinions[one.window] for one in stream.settler.unsettled.values()
    }


def _each(
    stage: Callable[..., Output], streams: Sequence[Stream], *values: dict[Stream, Any]
) -> dict[Stream, Output]:
    """Run a stage for each stream, on its own `values`. A fault stops only that stream."""
    outputs = {}
    for stream in streams:
        if stream.fault is None:
            try:
                outputs[stream] = stage(stream, *[each[stream] for each in values])
            except Exception as error:
                stream.fault = error
    return outputs


def _together(
    model: Callable[[list[Input]], list[Output]], inputs: dict[Stream, Input]
) -> dict[Stream, Output]:
    """Run a model on a batch. Models keep no state, so after a fault each is tried alone."""
    try:
        return dict(zip(inputs, model(list(inputs.values())), strict=True)) if inputs else {}
    except Exception:
        return _each(lambda _, alone: model([alone])[0], list(inputs), inputs)
