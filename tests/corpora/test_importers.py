from pathlib import Path

import pytest

from tools.corpora import aishell3 as aishell3_importer
from tools.corpora import common_voice as common_voice_importer
from tools.corpora.listing import read_listing


def test_aishell3_keeps_its_own_transcription(aishell3, tmp_path, capsys):
    listing = tmp_path / "lists/aishell3.jsonl"
    aishell3_importer.main([str(aishell3), str(listing)])
    first, second = read_listing(listing)
    assert (first.text, first.transcription) == ("我去哪儿", "wo3 qu4 nar3")
    assert [(one.speaker, one.sex) for one in (first, second)] == [
        ("SSB0005", "F"),
        ("SSB0011", "M"),
    ]
    assert Path(first.audio).samefile(aishell3 / "train/wav/SSB0005/SSB00050001.wav")
    assert str(tmp_path) not in listing.read_text(encoding="utf-8")
    assert "2 recordings by 2 speakers; 1 left out" in capsys.readouterr().out


def test_aishell3_test_split(aishell3):
    assert [one.id for one in aishell3_importer.recordings(aishell3, "test")] == ["SSB00110003"]


def test_common_voice_takes_quotation_marks_as_text(common_voice):
    recordings = list(common_voice_importer.recordings(common_voice))
    assert recordings[0].text == '"我很好，星期天'
    assert [one.sex for one in recordings] == ["M", "?", "F", "?", "?"]
    assert len({one.speaker for one in recordings}) == 2
    assert {one.region for one in recordings} == {"taiwan"}


def test_a_table_saved_on_windows_reads_the_same(common_voice):
    clean = list(common_voice_importer.recordings(common_voice))
    table = common_voice / "train.tsv"
    table.write_bytes(b"\xef\xbb\xbf" + table.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert list(common_voice_importer.recordings(common_voice)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"\tzh-TW\t", b"\tzh-HK\t", "zh-HK"),
        (b"\t", b",", "tab-separated"),
        (b"\xe4", b"\xff", "UTF-8"),
    ],
)
def test_other_tables_are_refused(common_voice, tmp_path, old, new, message):
    table = common_voice / "train.tsv"
    table.write_bytes(table.read_bytes().replace(old, new))
    with pytest.raises(SystemExit, match=message):
        common_voice_importer.main([str(common_voice), str(tmp_path / "listing.jsonl")])
    assert not (tmp_path / "listing.jsonl").exists()


def test_a_wrong_folder_or_an_existing_file_is_refused(aishell3, tmp_path):
    with pytest.raises(SystemExit, match=r"has no spk-info\.txt"):
        aishell3_importer.main([str(tmp_path), str(tmp_path / "listing.jsonl")])
    with pytest.raises(SystemExit, match="exists already"):
        aishell3_importer.main([str(aishell3), str(aishell3 / "spk-info.txt")])
