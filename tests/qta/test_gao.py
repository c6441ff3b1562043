import msgspec
import numpy as np
import pytest

from tools.gao.features import describe
from tools.manifest import Clip, read_manifest


def clip_of(starts_ms, ends_ms):
    count = len(starts_ms)
    labels = {"pinyin": ["ma2"] * count, "sure": [1] * count}
    times = {"start_ms": starts_ms, "final_ms": starts_ms, "end_ms": ends_ms}
    return Clip(id="", audio="", speaker="", source="", kind="sentence", **labels, **times)


def test_features_describe_a_known_contour():
    pitch_st = np.concatenate([np.full(30, 92.0), np.linspace(92, 86, 30), np.full(20, -np.inf)])
    clip = clip_of([0, 295, 700], [295, 595, 800])
    features = describe(clip, 2 ** (pitch_st / 12), 90).features
    onset, offset, high, low, mean, median, _, before, after = features["statistics"][1]
    assert (onset, offset, high, low) == pytest.approx((2, -4, 2, -4))
    assert (mean, median, before, after) == pytest.approx((-1, -1, 2, -4))
    assert abs(features["qta"][0, 0]) < 5
    assert features["qta"][0, 1] == pytest.approx(2, abs=1)
    assert features["qta"][1, 0] < -10
    assert features["qta"][2].tolist() == [0, 0, 0.02]
    assert features["dct"][0] == pytest.approx((2 * 30**0.5, 0, 0))


def test_a_clip_without_pitch_is_not_dropped():
    utterance = describe(clip_of([0], [300]), np.zeros(30), 0)
    assert np.isfinite(utterance.columns(("statistics", "dct", "qta", "points"))).all()


def test_the_command_prints_all_four_tables(shared, tmp_path, capsys):
    pytest.importorskip("torch", reason="needs the train extra")
    from tools.gao.__main__ import main

    paths = [tmp_path / "train.jsonl", tmp_path / "dev.jsonl"]
    for path in paths:
        clips = read_manifest(shared / "corpus" / path.name)
        path.write_bytes(msgspec.json.Encoder().encode_lines(clips))
    main([*map(str, paths), "--sentences=30", "--words=60", "--units=8", "--epochs=1"])
    tables = [
        [line.split(" | ") for line in table.splitlines() if line.startswith("| ")][1:]
        for table in capsys.readouterr().out.split("\nTable ")[1:]
    ]
    assert [len(rows) for rows in tables] == [4, 3, 8, 5]
    slopes = [float(cells[2].split()[0]) for cells in tables[0]]
    assert slopes[1] > 5 and slopes[3] < -5
    assert [cells[2] for cells in tables[2]] == ["4", "4", "10", "13"] * 2
    assert all(float(cells[-1].strip(" |")) > 50 for cells in tables[1])
