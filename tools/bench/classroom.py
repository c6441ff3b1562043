"""Grading a class, and opening its report: `python -m tools.bench.classroom MANIFEST`.

The recordings are the manifest's sentences, as 44.1 kHz stereo WAV files.
"""

import argparse
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from sisheng.audio.clock import RATE_HZ
from tools.bench.commands import PRAAT_PITCH, SISHENG, cost, show, write_recording
from tools.manifest import read_manifest, read_samples

ITEMS = 20


def opening_s(report: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began_s = time.perf_counter()
        page.goto(report.as_uri())
        page.get_by_role("button", name="Recording").first.wait_for()
        return time.perf_counter() - began_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300])
    options = parser.parse_args()
    sentences = [one for one in read_manifest(options.manifest) if one.kind == "sentence"]
    clips = sentences[:: len(sentences) // ITEMS][:ITEMS]
    lengths_s = [len(read_samples(clip.audio)) / RATE_HZ for clip in clips]
    for students in options.students:
        with TemporaryDirectory() as name:
            folder, rows = Path(name), ["student,file,prompt"]
            (folder / "in").mkdir()
            for item, (clip, seconds) in enumerate(zip(clips, lengths_s, strict=True)):
                first = write_recording(folder / f"{item}.wav", [clip], seconds)
                for student in range(students):
                    (folder / f"in/{student}-{item}.wav").hardlink_to(first)
                    rows.append(f'{student},{student}-{item}.wav,"{clip.text}"')
            (folder / "list.csv").write_text("\n".join(rows), "utf-8")
            outputs = "--csv", folder / "a.csv", "--html", folder / "a.html"
            command = *SISHENG, "grade", folder / "in", folder / "list.csv", *outputs
            graded = cost(*command, runs=1, worst_status=1)  # where a recording gets no score
            show(f"{students} students, {students * sum(lengths_s) / 60:.0f} minutes", graded)
            show("  opening the report", f"{opening_s(folder / 'a.html'):6.2f} s")
            whole = write_recording(folder / "all.wav", clips, sum(lengths_s))
            show("  Praat's pitch alone, one student", cost(*PRAAT_PITCH, whole, runs=1))


if __name__ == "__main__":
    main()
