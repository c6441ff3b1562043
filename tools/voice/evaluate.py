"""How the synthetic voice is heard: its tones by the engine and by Praat, its words by Whisper.

python -m tools.voice.evaluate --whisper --real dev.jsonl
"""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import parselmouth
from pypinyin import lazy_pinyin

from sisheng import Engine, Voice
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.edits import edit_distance
from sisheng.errors import PromptError
from sisheng.mandarin import parse_prompt
from sisheng.mandarin.words import hsk_words
from sisheng.paths import data_folder
from tools.evaluation.tally import Tally
from tools.manifest import read_manifest, read_samples
from tools.tables import show_table

JUDGE = "openai/whisper-small"
SENTENCES = 100
VOICES = {"Its own range": None, "A man's range": Voice(83.0, 3.9, 10)}


def everyday_sentences() -> list[str]:
    deck = (data_folder("client_demo") / "app/decks/sentences.js").read_text("utf-8")
    return re.findall(r"^(\S+) \d+ ", deck, re.MULTILINE)


def show_tones(engine: Engine) -> None:
    """A fresh session hears each prompt, and is not told the voice's range."""
    words = [word.prompt for level in range(1, 7) for word in hsk_words(level)][::5]
    tally = Tally()
    for name, voice in VOICES.items():
        for kind, prompts in {"HSK words": words, "Sentences": everyday_sentences()}.items():
            for prompt in map(parse_prompt, prompts):
                samples = engine.say(prompt, voice=voice).samples
                result = engine.check(samples, prompt, sample_rate=RATE_HZ)
                for asked, heard in zip(prompt, result.syllables, strict=True):
                    row = name if asked.spoken < 5 else f"{name}, neutral tones"
                    tally.add(row, [kind], heard.tone == asked.spoken)
                    tally.add(f"{name}, a sound note", [kind], bool(heard.sound))
    tally.show("Heard right")


def show_shapes(engine: Engine) -> None:
    rows = []
    for tone in range(1, 5):
        speech = engine.say(f"da{tone}")
        pitch = parselmouth.Sound(speech.samples.astype(float), RATE_HZ).to_pitch(0.01)
        hz = pitch.selected_array["frequency"]
        points = np.interp(np.linspace(0, 1, 5), np.linspace(0, 1, np.sum(hz > 0)), hz[hz > 0])
        rows.append([f"da{tone}", *(f"{value:.0f}" for value in points)])
    show_table(["Praat's pitch, Hz", "Start", "¼", "½", "¾", "End"], rows)


def whisper() -> Callable[[Array], list[str]]:
    """A judge that gives the toneless syllables of its transcript, with no prompt."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    processor = WhisperProcessor.from_pretrained(JUDGE)
    model = WhisperForConditionalGeneration.from_pretrained(JUDGE)

    def hear(samples: Array) -> list[str]:
        mel = processor(samples, sampling_rate=RATE_HZ, return_tensors="pt").input_features
        tokens = model.generate(mel, language="zh", task="transcribe", max_length=84)
        text = processor.batch_decode(tokens, skip_special_tokens=True)[0]
        try:
            return [one.pinyin for one in parse_prompt(text)]
        except PromptError:
            return list(lazy_pinyin(text, errors="ignore"))

    return hear


def show_errors(sets: dict[str, list[tuple[Array, list[str]]]]) -> None:
    hear, rows = whisper(), []
    for name, pairs in sets.items():
        errors = sum(edit_distance(said, hear(samples), str.__ne__) for samples, said in pairs)
        count = sum(len(said) for _, said in pairs)
        rows.append([name, f"{errors / count:.1%}", str(count)])
    show_table([JUDGE, "Toneless syllables wrong", "Of"], rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whisper", action="store_true", help="needs the judge extra")
    parser.add_argument("--real", type=Path, help="a manifest of real sentences, for Whisper too")
    args = parser.parse_args(argv)
    engine = Engine()
    show_shapes(engine)
    show_tones(engine)
    if not args.whisper:
        return
    prompts = list(map(parse_prompt, everyday_sentences()[::3][:SENTENCES]))
    sets = {
        name: [(engine.say(p, voice=voice).samples, [one.pinyin for one in p]) for p in prompts]
        for name, voice in VOICES.items()
    }
    if args.real:
        clips = [clip for clip in read_manifest(args.real) if clip.kind == "sentence"][::3]
        sets["Real speech"] = [(read_samples(c.audio), c.bases) for c in clips[:SENTENCES]]
    show_errors(sets)


if __name__ == "__main__":
    main()
