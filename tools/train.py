"""Train the models from manifests, and export them. Run it again to go on after a stop.

python -m tools.train train.jsonl --run runs/mine --noise noise/wind.opus
"""

import argparse
import dataclasses
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch

from sisheng.paths import data_folder
from sisheng.pipeline.encoder import EncoderModel
from sisheng.pipeline.features import QTA_FEATURES
from sisheng.pipeline.models import ENCODER_FILE, PITCH_FILE, TONES_FILE
from sisheng.pitch.network import load_weights
from sisheng.storage import replacing, write_whole
from tools.training.augment import Augmenter, held_out_takes
from tools.training.export import export_encoder, export_tones
from tools.training.labels import clean_labels
from tools.training.listener import Recipe, load_listener, train_listener
from tools.training.loop import DEVICE
from tools.training.networks import Listener
from tools.training.pitch import train_pitch
from tools.training.pool import Pool
from tools.training.prepare import LABELS_FILE, load_prepared, prepare
from tools.training.shards import LONGEST_S, write_examples, write_held_out
from tools.training.strays import train_strays
from tools.training.teachers import soft_targets

STAGES = "prepare", "pitch", "examples", "listener", "export"
EXTRA_STAGES = "labels", "strays"


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("manifests", nargs="+", type=Path)
    add("--run", type=Path, required=True, help="folder for examples, checkpoints and models/")
    add("--noise", nargs="*", type=Path, default=[], help="background recordings to mix in")
    add(
        "--stages",
        nargs="+",
        choices=STAGES + EXTRA_STAGES,
        default=STAGES,
        help="the stages to run",
    )
    add("--pitch-steps", type=int, default=0, help="0 keeps the shipped pitch network")
    add("--pitch-examples", type=int, default=12000, help="takes to train pitch on")
    add("--examples", type=int, default=100_000, help="takes to make, at 76 kB each")
    add("--pool", type=int, default=100_000, help="takes to hold in memory at once")
    add("--retoned", type=float, default=0.35, help="share of takes that get other tones")
    add("--start", type=Path, help="a listener.pt or a folder of models to begin from")
    add("--teachers", nargs="*", type=Path, default=[], help="more of those, to learn from")
    add("--keep-sounds", action="store_true", help="leave the layers that name sounds as they are")
    add("--stray", type=float, default=0.15, help="share of made shapes that are no tone")
    add("--temperature", type=float, default=1.0, help="calibration, from tools.evaluate")
    add("--without-qta", action="store_true", help="hide the qTA features from the BLSTM")
    for field in dataclasses.fields(Recipe):
        add(
            f"--{field.name.replace('_', '-')}",
            type=field.type,
            default=field.default,
            help="of the encoder and BLSTM",
        )
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    args = _arguments(argv)
    run, models = args.run, args.run / "models"
    models.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(
        **{field.name: getattr(args, field.name) for field in dataclasses.fields(Recipe)}
    )
    prepared = cache(lambda: load_prepared(run))
    augmenter = cache(lambda: Augmenter(prepared(), LONGEST_S, args.retoned, args.stray))

    if "prepare" in args.stages and not (run / "prepared.pickle").exists():
        prepare(args.manifests, args.noise, run)
    if "labels" in args.stages and not (run / LABELS_FILE).exists():
        clean_labels(load_prepared(run), run)
    if "pitch" in args.stages and not (models / PITCH_FILE).exists():
        if args.pitch_steps:
            weights = train_pitch(
                augmenter(), run, args.pitch_examples, args.pitch_steps, recipe.batch
            )
            with replacing(models / PITCH_FILE) as file:
                np.savez(file, **weights._asdict())
        else:
            write_whole(
                models / PITCH_FILE, (data_folder("exported_models") / PITCH_FILE).read_bytes()
            )
    if "examples" in args.stages:
        pitch = load_weights(models / PITCH_FILE)
        if not (run / "held_out.npy").exists():
            write_held_out(held_out_takes(prepared()), pitch, run / "held_out.npy")
        write_examples(augmenter(), pitch, run / "examples", args.examples)
    if "listener" in args.stages:
        teachers = [load_listener(path) for path in args.teachers]
        targets = partial(soft_targets, teachers)
        pool = Pool(run / "examples", min(args.pool, args.examples), targets)
        if args.start:
            model = load_listener(args.start, recipe.dropout)
        else:
            model = Listener(recipe.width, recipe.dropout).to(DEVICE)
        if args.keep_sounds:
            for layer in ("front", "lower", "upper", "units"):
                getattr(model.encoder, layer).requires_grad_(False)
        train_listener(model, pool, np.load(run / "held_out.npy"), run / "checkpoint.pt", recipe)
        with replacing(run / "listener.pt") as file:
            torch.save({name: value.half() for name, value in model.state_dict().items()}, file)
    if "export" in args.stages:
        model = load_listener(run / "listener.pt")
        export_encoder(model.encoder, models / ENCODER_FILE)
        if args.without_qta:
            model.tones.front.weight.data[:, QTA_FEATURES] = 0
        export_tones(model.tones, models / TONES_FILE, args.temperature)
    if "strays" in args.stages:
        start = args.start or models
        tones = load_listener(start).tones
        train_strays(tones, EncoderModel(start / ENCODER_FILE), run, recipe.steps)
        write_whole(models / ENCODER_FILE, (start / ENCODER_FILE).read_bytes())
        export_tones(tones, models / TONES_FILE)
    if {"export", "strays"} & set(args.stages):
        print(f"Use the models with: sisheng serve --models {models}")


if __name__ == "__main__":
    main()
