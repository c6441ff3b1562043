"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def file_option(purpose: str) -> Any:
    return typer.Option(metavar="FILE", help=purpose, show_default=False)


ModelsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Use the models in this folder instead of the shipped ones."),
]
Strictness = Annotated[
    float,
    typer.Option(min=0, max=1, metavar="X", help="How readily a doubtful tone is called wrong."),
]
RegionOption = Annotated[
    Literal["mainland", "taiwan"], typer.Option(help="Whose readings of characters to expect.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one line for each result.")]
Plot = Annotated[
    Path | None, file_option("Draw contour, boundaries and targets (.png, .svg or .pdf).")
]
Tier = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The TextGrid's tier of syllables, by name or number."),
]
SecondHearing = Annotated[
    bool, typer.Option(help="Settle verdicts with a larger model, for four times the work.")
]
