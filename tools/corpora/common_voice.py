"""List the recordings of a Mandarin Common Voice release (zh-CN or zh-TW).

python -m tools.corpora.common_voice cv-corpus-23.0-2025-09-05/zh-CN common-voice.listing.jsonl

The folder holds clips/*.mp3 and a table for each split, such as train.tsv.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from sisheng.errors import InputError
from sisheng.events import Region
from tools.corpora.listing import (
    Recording,
    corpus_lines,
    one_sentence_errors,
    sex_of,
    write_listing,
)

_REGIONS: dict[str, Region] = {"zh-CN": "mainland", "zh-TW": "taiwan"}
_COLUMNS = ("client_id", "path", "sentence")
# Enough of the 128 hex digits to tell speakers apart.
_SPEAKER_DIGITS = 16


def recordings(folder: Path, split: str = "train") -> Iterator[Recording]:
    table = f"{split}.tsv"
    # Quotation marks in the tables belong to the sentences.
    rows = csv.DictReader(
        corpus_lines(folder, table), delimiter="\t", quoting=csv.QUOTE_NONE, restval=""
    )
    if not set(_COLUMNS) <= set(rows.fieldnames or ()):
        raise InputError(
            f"{folder / table} must begin with tab-separated column names, "
            f"among them {', '.join(_COLUMNS)}."
        )
    for row in rows:
        # Early releases have no locale column, and name only the folder.
        locale = row.get("locale") or folder.resolve().name
        if locale not in _REGIONS:
            raise InputError(f"Only zh-CN and zh-TW are Mandarin, and {table} is for {locale}.")
        yield Recording(
            id=Path(row["path"]).stem,
            audio=str(folder / "clips" / row["path"]),
            speaker="cv-" + row["client_id"][:_SPEAKER_DIGITS],
            source="common-voice",
            sex=sex_of(row.get("gender", "")),
            text=row["sentence"].strip(),
            region=_REGIONS[locale],
        )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the language's folder, which holds clips/")
    parser.add_argument("listing", type=Path, help="the file to write")
    parser.add_argument("--split", choices=("train", "dev", "test", "validated"), default="train")
    arguments = parser.parse_args(argv)
    with one_sentence_errors():
        write_listing(arguments.listing, recordings(arguments.folder, arguments.split))


if __name__ == "__main__":
    main()
