from itertools import pairwise

import pytest

from tests.recordings import syllable
from tools.corpora import aishell3 as aishell3_importer
from tools.corpora import align
from tools.corpora import common_voice as common_voice_importer
from tools.corpora.labels import label
from tools.corpora.listing import write_listing
from tools.manifest import read_manifest
from tools.training.prepare import mark


def test_times_are_where_the_syllables_were_put(engine, aishell3):
    clip = label(engine, next(aishell3_importer.recordings(aishell3)))
    assert (clip.pinyin, clip.sure) == (["wo3", "qu4", "na3"], [1, 1, 1])
    start_ms = 400
    for index, name in enumerate(clip.pinyin):
        end_ms = start_ms + len(syllable(name)) / 16
        assert clip.start_ms[index] <= clip.final_ms[index] < clip.end_ms[index]
        assert clip.start_ms[index] == pytest.approx(start_ms, abs=130)
        assert clip.end_ms[index] == pytest.approx(end_ms, abs=130)
        start_ms = end_ms + 120
    assert 80 < clip.f0 < 200


def test_a_transcribed_tone_that_sandhi_would_change_is_not_sure(engine, aishell3):
    clip = label(engine, list(aishell3_importer.recordings(aishell3))[1])
    assert (clip.pinyin, clip.sure) == (["ni2", "hao3", "yi1", "tian1"], [1, 1, 0, 1])


def test_a_corpus_is_aligned_and_a_stopped_run_goes_on(common_voice, tmp_path, capsys):
    listing, manifest = tmp_path / "listing.jsonl", tmp_path / "manifests/train.jsonl"
    write_listing(listing, common_voice_importer.recordings(common_voice))
    align.main([str(listing), str(manifest), "--workers", "1"])
    report = capsys.readouterr().out
    assert "2 of 5 recordings aligned" in report
    assert "1 dropped: unreadable audio" in report
    assert "1 dropped: text that is not Mandarin" in report
    sentence, word = read_manifest(manifest)
    assert sentence.pinyin == ["wo3", "hen2", "hao3", "xing1", "qi2", "tian1"]
    assert sentence.sure == [0, 1, 1, 1, 1, 1]
    assert (sentence.kind, word.kind) == ("sentence", "word")
    assert all(a <= b for a, b in pairwise(sentence.start_ms))
    assert mark(word).tones.tolist() == [1, 2]

    whole = manifest.read_bytes()
    manifest.write_bytes(whole[:-20])
    # The finished clip must not be read again.
    (common_voice / "clips/common_voice_zh-TW_0.mp3").unlink()
    assert align.align(listing, manifest)["aligned"] == 2
    assert manifest.read_bytes() == whole


@pytest.mark.parametrize("text", ["notes", "notes\n", '{"id":"other"}\n'])
def test_another_file_is_never_changed(aishell3, tmp_path, text):
    listing, manifest = tmp_path / "listing.jsonl", tmp_path / "train.jsonl"
    write_listing(listing, aishell3_importer.recordings(aishell3))
    manifest.write_text(text)
    with pytest.raises(SystemExit, match="choose another name"):
        align.main([str(listing), str(manifest)])
    assert manifest.read_text() == text
