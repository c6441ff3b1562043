"""Align an importer's listing with the engine, into a manifest for training.

python -m tools.corpora.align aishell3.listing.jsonl aishell3.jsonl

Run it again to go on after a stop. MANIFEST.dropped lists each recording left out, and why.
"""

import argparse
import os
import signal
import sys
from collections import Counter
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import msgspec
from rich.console import Console
from rich.progress import track

from sisheng.engine import Engine
from sisheng.errors import InputError
from tools.corpora.labels import label
from tools.corpora.listing import Recording, one_sentence_errors, read_listing, relative
from tools.manifest import Clip


class Dropped(msgspec.Struct):
    id: str
    reason: str


_engine = cache(Engine)


def align(
    listing: Path, manifest: Path, models: Path | None = None, workers: int = 1
) -> Counter[str]:
    """Add the recordings not seen yet. Returns a count of "aligned" and of each reason to drop."""
    recordings = read_listing(listing)
    _engine(models)  # Refuse bad models here, not once in each worker.
    dropped_path = manifest.with_name(manifest.name + ".dropped")
    ids = {recording.id for recording in recordings}
    outcomes = {clip.id: "aligned" for clip in _rows_so_far(manifest, Clip, ids)}
    outcomes |= {row.id: row.reason for row in _rows_so_far(dropped_path, Dropped, ids)}
    waiting = [recording for recording in recordings if recording.id not in outcomes]
    manifest.parent.mkdir(parents=True, exist_ok=True)
    # Forking would copy onnxruntime's and numba's state. Ctrl-C is for this process to handle.
    pool = get_context("spawn").Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool, manifest.open("ab", 0) as kept, dropped_path.open("ab", 0) as dropped:
        rows = pool.imap(partial(_row, models, manifest), waiting)
        progress = Console(stderr=True)
        for row in track(rows, "Aligning", len(waiting), console=progress):
            (kept if isinstance(row, Clip) else dropped).write(msgspec.json.encode(row) + b"\n")
            outcomes[row.id] = "aligned" if isinstance(row, Clip) else row.reason
    return Counter(outcomes.values())


def _row(models: Path | None, manifest: Path, recording: Recording) -> Clip | Dropped:
    clip = label(_engine(models), recording)
    if isinstance(clip, str):
        return Dropped(recording.id, clip)
    clip.audio = relative(clip.audio, manifest)
    return clip


def _rows_so_far[Row: (Clip, Dropped)](path: Path, kind: type[Row], ids: set[str]) -> list[Row]:
    """An earlier run's rows. A last line that its stop cut short is removed."""
    data = path.read_bytes() if path.exists() else b""
    whole = data[: data.rfind(b"\n") + 1]
    refusal = InputError(f"{path} exists and was not made from this listing: choose another name.")
    try:
        rows: list[Row] = msgspec.json.Decoder(kind).decode_lines(whole)
    except msgspec.DecodeError:
        raise refusal from None
    cut = data[len(whole) :]
    if not b'{"id":'.startswith(cut[:6]) or any(row.id not in ids for row in rows):
        raise refusal
    if cut:
        os.truncate(path, len(whole))
    return rows


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("listing", type=Path)
    parser.add_argument("manifest", type=Path, help="the file to write, or to go on with")
    parser.add_argument("--models", type=Path, help="align with these, not the shipped models")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="default: all cores")
    arguments = parser.parse_args(argv)
    if arguments.workers < 1:
        parser.error("--workers must be at least 1")
    try:
        with one_sentence_errors():
            counts = align(
                arguments.listing, arguments.manifest, arguments.models, arguments.workers
            )
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")
    total = counts.total()
    aligned = counts.pop("aligned", 0)
    print(f"{arguments.manifest}: {aligned} of {total} recordings aligned.")
    for reason, count in counts.most_common():
        print(f"  {count} dropped: {reason}")
    if not aligned:
        sys.exit("No recording could be aligned.")


if __name__ == "__main__":
    main()
