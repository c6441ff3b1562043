"""`sisheng list`: what is understood of a word list."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sisheng.cli.options import Json, RegionOption
from sisheng.cli.terminal import complain, print_json, printable
from sisheng.errors import InputError

if TYPE_CHECKING:
    from sisheng.events import Region
    from sisheng.mandarin import Item


def show_list(
    file: Annotated[Path, typer.Argument(help="Text, CSV, .xlsx, or an export of Pleco or Anki.")],
    json: Json = False,
    region: RegionOption = "mainland",
) -> None:
    """Show the items of a word list, and how each is read.

    A line that cannot be used is named, and the exit status is then 1.
    """
    from sisheng.feedback import wording
    from sisheng.mandarin import parse_prompt

    items, is_whole = usable_items(file, region)
    for item in items:
        pinyin = " ".join(map(wording.pinyin, parse_prompt(item.prompt, region)))
        if json:
            print_json({"prompt": item.prompt, "pinyin": pinyin, "meaning": item.meaning})
        else:
            typer.echo("\t".join(map(printable, (item.prompt, pinyin, item.meaning))))
    if not is_whole:
        raise typer.Exit(1)


def usable_items(file: Path, region: Region) -> tuple[list[Item], bool]:
    """The items that can be said, and whether that is all of them. The rest are complained of."""
    from sisheng.mandarin import read_list

    try:
        items = read_list(file.read_bytes(), region)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    for item in items:
        if item.problem:
            complain(f"{file}, line {item.line}: {item.problem}")
    if not (usable := [item for item in items if not item.problem]):
        raise InputError(f"{file} holds no Mandarin to say.")
    return usable, len(usable) == len(items)
