"""Small corpora in their publishers' layouts."""

import pytest
import soundfile

from tests.recordings import say

COLUMNS = (
    "client_id path sentence_id sentence sentence_domain up_votes down_votes "
    "age gender accents variant locale segment"
)


def record(path, pinyin, rate):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, say(pinyin, rate), rate)


@pytest.fixture
def aishell3(tmp_path):
    folder = tmp_path / "data_aishell3"
    record(folder / "train/wav/SSB0005/SSB00050001.wav", "wo3 qu4 na3", 44100)
    record(folder / "train/wav/SSB0011/SSB00110002.wav", "ni2 hao3 yi4 tian1", 44100)
    record(folder / "test/wav/SSB0011/SSB00110003.wav", "ma1", 44100)
    files = {
        "spk-info.txt": "# voice-file name; age group; gender; accent\n\n"
        "SSB0005\tB\tfemale\tnorth\nSSB0011\tC\tmale\tsouth\n",
        "train/content.txt": "SSB00050001.wav\t我 wo3 去 qu4 哪儿 nar3\n"
        "SSB00110002.wav\t你 ni2 好 hao3 一 yi1 天 tian1\n"
        "SSB00110009.wav\t无 wu2\n",
        "test/content.txt": "SSB00110003.wav\t妈 ma1\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def common_voice(tmp_path):
    folder = tmp_path / "cv-corpus-23.0-2025-09-05/zh-TW"
    clips = [
        ('"我很好，星期天', "wo3 hen2 hao3 xing1 qi2 tian1", "male_masculine"),
        ("中文", "zhong1 wen2", ""),
        ("卡拉OK", "ka3 la1", "female_feminine"),
        ("今天天氣非常好，大家都去公園", "ma1", ""),
        ("壞了", None, ""),
    ]
    lines = [COLUMNS.replace(" ", "\t")]
    for number, (sentence, said, gender) in enumerate(clips):
        path = folder / "clips" / f"common_voice_zh-TW_{number}.mp3"
        if said:
            record(path, said, 48000)
        else:
            path.write_bytes(b"not audio")
        client = f"{number % 2:x}" * 128
        lines.append(f"{client}\t{path.name}\tab12\t{sentence}\t\t2\t0\t\t{gender}\t\t\tzh-TW\t")
    (folder / "train.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder
