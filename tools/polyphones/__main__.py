"""Train the polyphone model, or measure its recipe on sentences that it has not seen.

python -m tools.polyphones polyphones.tsv train.jsonl --out engine/sisheng/mandarin/polyphones.json
python -m tools.polyphones polyphones.tsv train.jsonl

Each line of the file is a numbered reading, a tab, and a sentence with its character between ▁s.
"""

import argparse
from pathlib import Path

import msgspec

from sisheng.storage import write_whole
from tools.polyphones.examples import everyday, from_corpus, read_marked
from tools.polyphones.fitting import fit
from tools.polyphones.measuring import measure
from tools.tables import show_table


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--out", type=Path, help="train on everything, and write the weights here")
    args = parser.parse_args(argv)
    sources = {"Marked sentences": read_marked(args.sentences), "Everyday phrases": everyday()}
    marked = [one for its in sources.values() for one in its if args.out or not one.held_out]
    weights = fit(marked + from_corpus(args.manifest, {one.text[one.at] for one in marked}))
    if args.out:
        write_whole(args.out, msgspec.json.encode(weights))
        return
    rows = []
    for name, its in sources.items():
        found = measure(weights, [one for one in its if one.held_out])
        shares = (f"{share:.1%}" for share in found[1:4])
        rows.append([name, str(found.total), *shares, f"{found.tones:.2f}"])
    show_table(["Held out", "Count", "Accepted", "Or before sandhi", "First choice", "Tones"], rows)


if __name__ == "__main__":
    main()
