"""Verdicts as lines on the terminal."""

import unicodedata
from collections.abc import Sequence

import typer

from sisheng.cli.terminal import printable
from sisheng.events import PromptSyllable, Result, Syllable
from sisheng.feedback import wording

COLOURS = {"correct": "green", "wrong": "red", "unsure": "yellow", "missed": "yellow", None: None}


def print_syllable(heard: Syllable, expected: PromptSyllable | None) -> None:
    name = printable(wording.label(expected)) if expected else ""
    padding = 10 - sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in name)
    time = "" if heard.start is None else f"{heard.start:.2f} s"
    line = f"{name}{' ' * padding} " if expected else ""
    line += wording.outcome(heard, expected)
    sign = typer.style(wording.SIGNS[wording.shown(heard)], fg=COLOURS[heard.verdict], bold=True)
    typer.echo(f"{time:>9}  {sign} {line}")
    if heard.hint:
        typer.echo(f"{'':13}{printable(heard.hint.text)}")
    if heard.sound:
        typer.echo(f"{'':13}Sound: {heard.sound.text}")


def print_summary(result: Result, prompt: Sequence[PromptSyllable]) -> None:
    if result.asides:
        typer.echo(f"Left out: {wording.left_out(result)}.")
    if result.problem:
        typer.echo(result.problem.text)
    for advice in result.phrasing.advice if result.phrasing else []:
        typer.echo(f"Phrasing: {printable(advice.text)}")
    typer.secho(f"{wording.summary(result, prompt).capitalize()}.", bold=True)
