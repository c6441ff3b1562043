"""List the recordings of AISHELL-3 (openslr.org/93), with its own pinyin transcription.

python -m tools.corpora.aishell3 data_aishell3 aishell3.listing.jsonl

The folder holds spk-info.txt, and train/ and test/, each with content.txt and wav/SPEAKER/*.wav.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from sisheng.errors import InputError
from tools.corpora.listing import (
    Recording,
    corpus_lines,
    one_sentence_errors,
    sex_of,
    write_listing,
)

_SPEAKER_CHARACTERS = len("SSB0005")


def recordings(folder: Path, split: str = "train") -> Iterator[Recording]:
    # The columns are the speaker, an age group, the gender and an accent.
    rows = (line.split() for line in corpus_lines(folder, "spk-info.txt"))
    sexes = {row[0]: sex_of(row[2]) for row in rows if len(row) > 2}
    for line in corpus_lines(folder, f"{split}/content.txt"):
        # Hanzi and pinyin alternate, and erhua is one pair: "SSB00050001.wav 去 qu4 哪儿 nar3".
        name, *pairs = line.split()
        if not name.endswith(".wav") or not pairs or len(pairs) % 2:
            raise InputError(
                f"In {split}/content.txt, the line of {name} is not a WAV file's name "
                "followed by pairs of hanzi and pinyin."
            )
        speaker = name[:_SPEAKER_CHARACTERS]
        yield Recording(
            id=name.removesuffix(".wav"),
            audio=str(folder / split / "wav" / speaker / name),
            speaker=speaker,
            source="aishell-3",
            sex=sexes.get(speaker, "?"),
            text="".join(pairs[::2]),
            transcription=" ".join(pairs[1::2]),
        )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder that holds spk-info.txt")
    parser.add_argument("listing", type=Path, help="the file to write")
    parser.add_argument("--split", choices=("train", "test"), default="train")
    arguments = parser.parse_args(argv)
    with one_sentence_errors():
        write_listing(arguments.listing, recordings(arguments.folder, arguments.split))


if __name__ == "__main__":
    main()
