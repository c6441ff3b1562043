"""`sisheng check`: verdicts on recordings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sisheng.cli.exports.figures import check_plot_path
from sisheng.cli.options import (
    Json,
    ModelsOption,
    Plot,
    RegionOption,
    SecondHearing,
    Strictness,
    Tier,
    file_option,
)
from sisheng.cli.outputs import Force, claim
from sisheng.cli.terminal import complain, print_json, printable
from sisheng.errors import AudioError, InputError
from sisheng.storage import write_whole

if TYPE_CHECKING:
    from sisheng.engine import Engine
    from sisheng.events import PromptSyllable
    from sisheng.transcript import Transcript


class Job(NamedTuple):
    """The files that belong to one recording."""

    recording: Path
    boundaries: Path | None
    corrected: Path | None
    textgrid: Path | None
    pitchtier: Path | None
    plot: Path | None


def check(
    files: Annotated[list[Path], typer.Argument(help="WAV, FLAC, MP3, M4A, Ogg or WebM.")],
    prompt: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What was meant: hanzi, pinyin or zhuyin.")
    ] = None,
    json: Json = False,
    corrected: Annotated[
        Path | None, file_option("Write the same voice with the prompt's tones, as WAV.")
    ] = None,
    textgrid: Annotated[
        Path | None, file_option("Write syllables, tones, verdicts and targets for Praat.")
    ] = None,
    pitchtier: Annotated[Path | None, file_option("Write the pitch for Praat.")] = None,
    plot: Plot = None,
    boundaries: Annotated[
        Path | None, file_option("Take the syllable boundaries from this TextGrid.")
    ] = None,
    tier: Tier = None,
    strictness: Strictness = 0.5,
    region: RegionOption = "mainland",
    models: ModelsOption = None,
    second_hearing: SecondHearing = True,
    force: Force = False,
) -> None:
    """Check the tones in recordings.

    In any FILE option, {name} stands for the recording's name without its extension. A recording
    that cannot be used is named and skipped, and the exit status is then 1.
    """
    from sisheng.cli.display import print_summary, print_syllable
    from sisheng.feedback.score import was_read
    from sisheng.mandarin import parse_prompt

    syllables = [] if prompt is None else parse_prompt(prompt, region)
    if corrected and not syllables:
        raise InputError("--corrected needs --prompt, which says what the right tones are.")
    if corrected and corrected.suffix.lower() != ".wav":
        raise InputError(f"The name of the corrected recording {corrected} must end in .wav.")
    if tier and not boundaries:
        raise InputError("--tier needs --boundaries, the TextGrid that has the tier.")
    check_plot_path(plot)
    jobs = _jobs(files, [boundaries, corrected, textgrid, pitchtier, plot])
    claim((path for job in jobs for path in job[2:]), (p for job in jobs for p in job[:2]), force)

    from sisheng.engine import Engine

    engine, failed = Engine(models, second_hearing=second_hearing), False
    for job in jobs:
        try:
            attempt = _hear(engine, job, syllables, tier, strictness=strictness, region=region)
            if json:
                print_json({**attempt.result.to_dict(), "file": printable(job.recording)})
            else:
                typer.secho(printable(job.recording), bold=True)
                for heard, expected in attempt.pairs() if was_read(attempt.result) else []:
                    print_syllable(heard, expected)
                print_summary(attempt.result, syllables)
            _write(job, attempt)
        except (AudioError, InputError) as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def _jobs(files: list[Path], patterns: list[Path | None]) -> list[Job]:
    for pattern in filter(None, patterns):
        if len(files) > 1 and "{name}" not in str(pattern):
            raise InputError(
                f"{pattern} cannot serve {len(files)} recordings; put {{name}} in it, as in"
                f" {{name}}{pattern.suffix}."
            )
    return [
        Job(file, *(p and Path(str(p).replace("{name}", file.stem)) for p in patterns))
        for file in files
    ]


def _hear(
    engine: Engine,
    job: Job,
    prompt: list[PromptSyllable],
    tier: str | None,
    **settings: Any,
) -> Transcript:
    from sisheng.transcript import hear_file

    if job.boundaries is None:
        return hear_file(engine, job.recording, prompt, **settings)

    from sisheng.praat import read_syllables

    spans = [(start, end) for start, end, _ in read_syllables(job.boundaries, tier)]
    try:
        return hear_file(engine, job.recording, prompt, spans, **settings)
    except InputError as error:
        raise InputError(f"{job.boundaries} does not fit {job.recording}. {error}") from error


def _write(job: Job, attempt: Transcript) -> None:
    if job.corrected:
        from sisheng.audio.files import read_audio
        from sisheng.audio.samples import wav_bytes
        from sisheng.feedback.correction import correct

        fixed = correct(*read_audio(job.recording), attempt.result, attempt.prompt)
        write_whole(job.corrected, wav_bytes(fixed.samples, fixed.sample_rate))
    if job.textgrid:
        from sisheng.cli.exports.annotation import write_annotation

        write_annotation(job.textgrid, attempt)
    if job.pitchtier:
        from sisheng.audio.clock import FRAME_S
        from sisheng.praat import Contour, write_pitch_tier

        contour = Contour.from_frames(attempt.f0_hz, FRAME_S)
        write_pitch_tier(job.pitchtier, contour._replace(end=attempt.result.seconds))
    if job.plot:
        from sisheng.cli.exports.pitch_plot import plot_attempt

        plot_attempt(job.plot, printable(job.recording.name), attempt)
