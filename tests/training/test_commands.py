"""Training and evaluation, end to end, on a few real words."""

import re

import msgspec
import numpy as np
import pytest
import soundfile

import sisheng
from sisheng.pitch import track
from tests.recordings import say
from tools import evaluate
from tools.evaluation.natives import _edit_distance
from tools.manifest import Clip, read_manifest

WORDS = ["qu4 nian2 mai3 che1 hen3 gui4 ta1 lai2", "xue2 xiao4 li3 kan4 shu1", "ma2"]


@pytest.fixture(scope="module")
def manifest(engine, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("corpus"), []
    for n, words in enumerate(WORDS):
        samples, session = say(words, gap=0.03), engine.session(prompt=words)
        found = (session.feed(samples) + session.finish())[-1].syllables
        soundfile.write(folder / f"{n}.wav", samples, 16000)
        times = {
            f"{name}_ms": [round(1000 * getattr(one, field)) for one in found]
            for name, field in (("start", "start"), ("final", "rime_start"), ("end", "end"))
        }
        kind = "sentence" if len(found) > 1 else "syllable"
        labels = {"pinyin": words.split(), "sure": [1] * len(found), "kind": kind, "f0": 125}
        rows.append(
            Clip(id=str(n), audio=f"{n}.wav", speaker="a", source="gcin", **labels, **times)
        )
    (folder / "train.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return folder / "train.jsonl"


def test_training_resumes_and_its_models_run(manifest, tmp_path, capsys):
    pytest.importorskip("torch", reason="needs the train extra")
    from tools import train

    first, second = tmp_path / "first", tmp_path / "second"
    small = [str(manifest), "--examples", "1", "--batch", "4", "--width", "32"]
    pitch = ["--pitch-steps", "2", "--pitch-examples", "8"]
    train.main([*small, *pitch, "--run", str(first), "--steps", "2"])
    train.main([*small, "--run", str(first), "--steps", "3"])
    assert re.findall(r"step (\d/\d)", capsys.readouterr().out) == ["2/2", "2/2", "3/3"]

    first.rename(second)
    (second / "checkpoint.pt").unlink()
    teacher = str((second / "listener.pt").rename(tmp_path / "teacher.pt"))
    train.main(
        [*small, "--run", str(second), "--steps", "2", "--teachers", teacher, "--start", teacher]
    )

    def heard():
        return sisheng.Engine(second / "models").check(say("ma2"), "ma2", sample_rate=16000)

    (before,) = heard().syllables
    train.main([*small, "--run", str(second), "--steps", "2", "--stages", "strays"])
    assert heard().syllables[0].probabilities == pytest.approx(before.probabilities, abs=1e-4)


def test_the_voice_trains_and_goes_on_from_its_file(manifest, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    from sisheng.feedback.synthesis.cues import cues_of
    from sisheng.feedback.synthesis.network import VoiceModel
    from tools.training.prepare import prepare
    from tools.voice import train

    prepare([manifest], [], tmp_path)
    small, made = ["--run", str(tmp_path), "--speakers", "a", "--seconds", "2"], []
    path = tmp_path / "models/voice.onnx"
    for more in ["--steps", "3"], ["--steps", "1", "--rate", "0", "--start", str(path)]:
        train.main([*small, *more])
        (tmp_path / "voice-checkpoint.pt").unlink()
        cues = cues_of(
            [(3, 30)] * 2, [False, True], np.arange(6).reshape(2, 3) / 9, np.zeros(90), 0
        )
        made.append(VoiceModel(path).articulate(cues)[0])
    assert made[0].shape == (90, 80)
    assert made[0] == pytest.approx(made[1], abs=1e-5)


def test_resynthesis_has_the_pitch_and_times_that_its_labels_claim(manifest):
    from tools.training import reshape, retone
    from tools.training.prepare import mark

    rng, stored = np.random.default_rng(0), mark(read_manifest(manifest)[0])
    speech = reshape.cut(stored, 0, 99)
    plan = retone.taught(speech, 1, speech.median_st + 5, rng)
    spans = reshape.restretched(speech.spans, plan.lengths * 1.5)
    changed = reshape.faster(
        reshape.resynthesise(speech, plan.pitch_st, plan.rough, spans, rng), 1.2
    )
    found = track(changed.samples / 32768, 16000)
    claimed = changed.f0_hz[: len(found)]
    assert (plan.tones != speech.tones).any()
    assert np.mean(np.abs(found - claimed)[claimed > 0] < 0.06 * claimed[claimed > 0]) > 0.85


def test_evaluation_prints_every_table(manifest, capsys):
    evaluate.main([str(manifest), "--parts", *set(evaluate.PARTS) - {"passages"}])
    out = capsys.readouterr().out
    accuracy = re.search(r"Tone accuracy, final \| ([\d.]+)%", out)
    assert float(accuracy[1]) > 80
    for title in ("Verdict delay", "Follows the pitch", "Strictness", "Not the prompt", "Slip"):
        assert f"| {title} |" in out


def test_free_tone_error_lets_an_unsure_label_match_any_tone(manifest):
    clip = msgspec.structs.replace(read_manifest(manifest)[1], sure=[1, 0, 1, 1, 1])
    assert _edit_distance([2, 1, 3, 4, 1], clip) == 0
    assert _edit_distance([1, 1, 3, 4, 1, 2], clip) == 2
    assert _edit_distance([], clip) == 5


def test_the_second_hearing_trains_on_from_the_shipped_file(manifest, engine, tmp_path, capsys):
    pytest.importorskip("torch", reason="needs the train extra")
    from tools import train
    from tools.second.train import main

    train.main(
        [str(manifest), "--run", str(tmp_path), "--examples", "1", "--stages", *train.STAGES[:3]]
    )
    options = ["--run", str(tmp_path), "--start", str(engine.models / "second.onnx")]
    for steps in "1", "2":
        main([*options, "--steps", steps, "--seconds", "2", "--rate", "1e-5"])
    assert re.findall(r"step (\d/\d)", capsys.readouterr().out) == ["1/1", "2/2"]
    for name in "encoder.onnx", "tones.onnx":
        (tmp_path / "models" / name).symlink_to(engine.models / name)
    session = sisheng.Engine(tmp_path / "models").session(prompt=WORDS[1])
    heard = (session.feed(say(WORDS[1])) + session.finish())[-1].syllables
    assert [one.tone for one in heard] == [2, 4, 3, 4, 1]


def test_modelled_melodies_have_their_tones_shapes(manifest):
    from tools.training import learners, melodies, reshape
    from tools.training.prepare import mark
    from tools.training.retone import voiced_spans

    rng, speech = np.random.default_rng(0), reshape.cut(mark(read_manifest(manifest)[0]), 0, 99)
    shapes = {tone: [] for tone in range(7)}
    for _ in range(40):
        plan = melodies.modelled(speech, 85, 0.1, rng)
        for tone, (_, rime, end) in zip(plan.tones, voiced_spans(speech) * 100, strict=True):
            shapes[tone].append(plan.pitch_st[[int(0.7 * rime + 0.3 * end), int(end) - 2]] - 85)
    level, rising, low, falling = (np.median(shapes[tone], axis=0) for tone in (1, 2, 3, 4))
    assert min(level) > 2 and max(low) < -2
    assert rising[1] - rising[0] > 3 and falling[0] - falling[1] > 3
    assert shapes[melodies.NEUTRAL] and shapes[learners.NO_TONE]


@pytest.fixture(scope="module")
def shard(manifest, tmp_path_factory):
    pytest.importorskip("torch", reason="needs the train extra")
    from sisheng.pitch.tracker import shipped_weights
    from tools.training.augment import Take
    from tools.training.prepare import mark
    from tools.training.shards import write_held_out

    takes = [Take(each, each.median_st) for each in map(mark, read_manifest(manifest))]
    for take in takes:
        take.speech.samples = take.speech.samples / np.float32(65536)
    path = tmp_path_factory.mktemp("examples") / "00000.npy"
    write_held_out(takes, shipped_weights(), path)
    return path


def test_padding_changes_nothing_for_the_second_hearing(shard, engine):
    import torch

    from tools.second.batches import batches_of
    from tools.second.export import load_second

    model = load_second(engine.models / "second.onnx")
    (batch,) = batches_of(shard.with_suffix(".pickle"))
    with torch.no_grad():
        together = model(*batch.inputs)[0]
        for n, (mel, cues, parts, features, real, count) in enumerate(
            zip(*batch.inputs, strict=True)
        ):
            steps = int(real.sum())
            cut = mel[:, : 4 * steps], cues[:steps], parts[:count, :, :steps], features[:count]
            alone = model(*(each[None] for each in cut))[0][0]
            assert together[n, :count] == pytest.approx(alone, abs=1e-3)


def test_a_label_changes_only_where_both_hearings_agree():
    from tools.training.labels import cleaned

    sure, torn = np.eye(5)[1], np.array([0, 0.5, 0.5, 0, 0])
    opinions = np.array([[sure, sure, sure, sure, torn], [sure, sure, np.eye(5)[0], torn, torn]])
    assert cleaned(np.array([1, 0, 1, 1, 3]), opinions).tolist() == [2, 2, 1, 0, 3]
