"""Time and memory against a prompt's length: `python -m tools.bench.long_prompt MANIFEST`.

The last reading is of the longest prompt, again and again for an hour.
"""

import argparse
import time
from pathlib import Path

import psutil

from sisheng import Engine
from sisheng.audio.clock import RATE_HZ
from sisheng.events import PromptSyllable
from sisheng.mandarin import MAX_SYLLABLES
from tools.evaluation.trial import true_prompt
from tools.manifest import read_manifest, read_samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    clips = [one for one in read_manifest(parser.parse_args().manifest) if one.kind == "sentence"]
    engine, process = Engine(), psutil.Process()
    for most, least_s in (MAX_SYLLABLES // 10, 1), (MAX_SYLLABLES, 1), (MAX_SYLLABLES, 3600):
        prompt: list[PromptSyllable] = []
        audio = []
        for clip in clips:
            if len(prompt) + len(clip.tones) <= most:
                prompt += true_prompt(clip)
                prompt[-1].punctuation = "。"
                audio.append(read_samples(clip.audio))
        for number, syllable in enumerate(prompt):
            syllable.word = number
        before, began_s = process.memory_info().rss, time.process_time()
        session = engine.session(RATE_HZ, prompt)
        while session.seconds < least_s:
            for samples in audio:
                session.feed(samples)
        session.flush()
        score, spent_s = session.result().score, time.process_time() - began_s
        print(
            f"{len(prompt)} syllables in {session.seconds / 60:.0f} minutes: score {score}, "
            f"{spent_s / session.seconds * 1e3:.2f} ms a second of audio, "
            f"{(process.memory_info().rss - before) / 1e6:+.0f} MB"
        )


if __name__ == "__main__":
    main()
