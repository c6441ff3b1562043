import tracemalloc

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from sisheng.audio.files import read_audio, stream_audio
from sisheng.errors import AudioError
from tests.cli.encoders import FORMS, by_ffmpeg
from tests.recordings import say

SPEECH = "ma1 ma2 ma3 ma4"
# These files do not say how long their encoder's delay is, so nobody can remove it.
UNDECLARED_DELAY = {"no header.mp3", "safari.mp4", "android.aac"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    for name, (rate, save) in FORMS.items():
        save(folder / name, say(SPEECH, rate), rate)
    return folder


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_speech_on_time_and_at_its_level(folder, name):
    samples, rate = read_audio(folder / name)
    spoken = say(SPEECH, rate)
    assert (rate, samples.dtype, samples.ndim) == (FORMS[name][0], np.float32, 1)
    assert len(samples) / rate == pytest.approx(len(spoken) / rate, abs=0.05)
    match = np.abs(correlate(samples, spoken)) / np.dot(spoken, spoken)
    delay_s = (match.argmax() - len(spoken) + 1) / rate
    assert abs(delay_s) <= (0.03 if name in UNDECLARED_DELAY else 0)
    assert match.max() == pytest.approx(1, abs=0.2)  # Opus removes the rumble


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("kept", [0.001, 0.31, 0.67, 0.93])
def test_a_truncated_file_is_named(folder, tmp_path, name, kept):
    whole = (folder / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(AudioError, match=f"{name} .*(cut short|no sound)"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"file,prompt\n" * 500, "is not a recording"),
        (b"\x89PNG\r\n\x1a\n" + bytes(4000), "is not a recording"),
        (np.random.default_rng(0).bytes(50_000), "is not a recording|damaged"),
    ],
    ids=["empty", "text", "picture", "random"],
)
@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".m4a"])
def test_what_is_not_audio_is_named(tmp_path, content, cause, suffix):
    path = tmp_path / f"homework{suffix}"
    path.write_bytes(content)
    with pytest.raises(AudioError, match=f"homework{suffix} .*({cause})"):
        read_audio(path)


def test_a_missing_file_a_folder_and_a_bare_header_are_named(tmp_path):
    soundfile.write(tmp_path / "bare.wav", np.zeros(0), 16000)
    for name, cause in ("gone.wav", "No such file"), ("", "directory"), ("bare.wav", "no sound"):
        with pytest.raises(AudioError, match=cause):
            read_audio(tmp_path / name)


def test_a_playlist_is_not_followed(tmp_path):
    soundfile.write(tmp_path / "other.wav", say("ma1"), 16000)
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(AudioError, match="is not a recording"):
        read_audio(tmp_path / "list.wav")


def test_the_content_decides_rather_than_the_extension(folder, tmp_path):
    (tmp_path / "browser.wav").write_bytes((folder / "no duration.webm").read_bytes())
    assert read_audio(tmp_path / "browser.wav")[1] == 48000


@pytest.mark.parametrize("size", [0, 0x7FFFF024, 0xFFFFFFFF])
def test_a_wav_written_to_a_pipe_is_whole(folder, tmp_path, size):
    data = bytearray((folder / "16 bit.wav").read_bytes())
    data[4:8] = data[40:44] = size.to_bytes(4, "little")
    (tmp_path / "piped.wav").write_bytes(data)
    assert np.array_equal(
        read_audio(tmp_path / "piped.wav")[0], read_audio(folder / "16 bit.wav")[0]
    )


@pytest.mark.parametrize("name", ["editor.mp3", "no header.mp3", "lossless.flac", "opus.ogg"])
def test_a_chinese_editors_tag_at_the_end_is_no_damage(folder, tmp_path, name):
    tag = b"TAG" + "第一课".encode("gbk").ljust(125, b"\0")
    (tmp_path / name).write_bytes((folder / name).read_bytes() + tag)
    assert len(read_audio(tmp_path / name)[0]) == len(read_audio(folder / name)[0])


def test_a_webm_with_open_ended_clusters_as_chromium_records_it(folder, tmp_path):
    first, *clusters = (folder / "no duration.webm").read_bytes().split(b"\x1f\x43\xb6\x75")
    opened = [b"\x01" + b"\xff" * 7 + each[9 - each[0].bit_length() :] for each in clusters]
    data = b"\x1f\x43\xb6\x75".join([first, *opened])
    (tmp_path / "whole.webm").write_bytes(data)
    (tmp_path / "cut.webm").write_bytes(data[:-1001])
    assert len(read_audio(tmp_path / "whole.webm")[0]) == len(say(SPEECH, 48000))
    with pytest.raises(AudioError, match="cut short"):
        read_audio(tmp_path / "cut.webm")


def test_files_of_different_rates_joined_together_are_refused(tmp_path):
    for rate in 44100, 22050:
        by_ffmpeg("aac")(tmp_path / f"{rate}.aac", say(SPEECH, rate), rate)
    joined = b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir()))
    (tmp_path / "joined.aac").write_bytes(joined)
    with pytest.raises(AudioError, match="changes its format"):
        read_audio(tmp_path / "joined.aac")


def test_the_live_channel_is_found_after_a_long_silence(tmp_path):
    speech = np.concatenate([np.zeros(16000 * 20, np.float32), say(SPEECH)])
    dead = np.full(len(speech), 0.3)  # an offset is not sound
    soundfile.write(tmp_path / "late.wav", np.stack([dead, speech], axis=1), 16000, "FLOAT")
    assert np.array_equal(read_audio(tmp_path / "late.wav")[0][-50_000:], speech[-50_000:])


def test_streaming_holds_only_a_block_or_two(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(16000 * 600, np.int16), 16000)
    tracemalloc.start()
    length = sum(map(len, stream_audio(tmp_path / "long.wav")[0]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == 16000 * 600
    assert peak < 4e6


@given(name=st.sampled_from(sorted(FORMS)), seed=st.integers(0, 2**32), reach=st.integers(2, 5))
def test_damage_anywhere_gives_samples_or_a_refusal(folder, name, seed, reach):
    data = np.fromfile(folder / name, np.uint8)
    random = np.random.default_rng(seed)
    data[random.integers(min(10**reach, len(data)), size=6)] = random.integers(256, size=6)
    data.tofile(folder / f"damaged {name}")
    try:
        assert read_audio(folder / f"damaged {name}")[0].ndim == 1
    except AudioError as error:
        assert name in str(error)


@pytest.mark.parametrize(
    ("magic", "rate", "speech", "comfort"),
    [(b"#!AMR\n", 8000, (7, 31), 8), (b"#!AMR-WB\n", 16000, (2, 32), 9)],
    ids=["narrow", "wide"],
)
def test_amr_with_silence_suppression_keeps_its_length(tmp_path, magic, rate, speech, comfort):
    def frame(kind, size):
        return bytes([kind << 3 | 4]) + bytes(size)

    second = frame(*speech) * 20 + (frame(comfort, 5) + frame(15, 0) * 9) * 3
    (tmp_path / "memo.amr").write_bytes(magic + second * 2)
    with av.open(tmp_path / "memo.amr") as memo, av.open(tmp_path / "memo.3gp", "w") as phone:
        stream = phone.add_stream_from_template(memo.streams.audio[0])
        for packet in memo.demux():
            if packet.size:
                packet.stream = stream
                phone.mux(packet)
    for name in "memo.amr", "memo.3gp":
        samples, found = read_audio(tmp_path / name)
        assert (len(samples), found) == (2 * rate, rate)


@pytest.mark.parametrize("head", [b"\x02#!SILK_V3", b"#!SILK_V3"])
def test_a_wechat_message_is_named_as_one(tmp_path, head):
    (tmp_path / "msg.amr").write_bytes(head + bytes(range(256)) * 9)
    with pytest.raises(AudioError, match=r"msg\.amr is a WeChat"):
        read_audio(tmp_path / "msg.amr")


def test_a_tag_that_is_not_utf8_is_no_obstacle(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 16000, 1) as file:
        file.title = "abcdef"
        file.write(say("ma1"))
    data = (tmp_path / "a.wav").read_bytes().replace(b"abcdef", "第一课".encode("gbk"))
    (tmp_path / "a.wav").write_bytes(data)
    assert len(read_audio(tmp_path / "a.wav")[0]) == len(say("ma1"))
