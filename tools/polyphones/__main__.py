"""Train the polyphone model, or measure its recipe on each quarter of the sentences, unseen.

python -m tools.polyphones polyphones.tsv train.jsonl --out engine/sisheng/mandarin/polyphones.json
python -m tools.polyphones polyphones.tsv train.jsonl

Each line of the file is a numbered reading, a tab, and a sentence with its character between ▁s.
"""

import argparse
from pathlib import Path

import msgspec
import numpy as np

from sisheng.storage import write_whole
from tools.polyphones.examples import FOLDS, everyday, from_corpus, read_marked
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
    marked = [one for its in sources.values() for one in its]
    spoken = from_corpus(args.manifest, {one.text[one.at] for one in marked})
    if args.out:
        write_whole(args.out, msgspec.json.encode(fit(marked + spoken)))
        return
    models = [fit([one for one in marked if one.fold != n] + spoken) for n in range(FOLDS)]
    rows = []
    for name, its in sources.items():
        folds = [measure(w, [one for one in its if one.fold == n]) for n, w in enumerate(models)]
        _, *shares, tones = np.average(folds, 0, [fold.total for fold in folds])
        each = ", ".join(f"{fold.accepted:.1%}" for fold in folds)
        rows.append([name, str(len(its)), *(f"{s:.2%}" for s in shares), f"{tones:.2f}", each])
    headings = ["Count", "Accepted", "Or before sandhi", "First choice", "Tones", "By quarter"]
    show_table(["Held out", *headings], rows)


if __name__ == "__main__":
    main()
