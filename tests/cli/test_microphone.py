"""Faults that a virtual device cannot make on demand, with a scripted driver under sounddevice."""

import asyncio
import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from sisheng.audio import microphone
from sisheng.audio.microphone import Microphone
from sisheng.errors import DeviceError
from tests.recordings import say

DEVICE = {"index": 0, "name": "Scripted", "max_input_channels": 1, "default_samplerate": 16000.0}


class Driver:
    """Delivers its recordings on starting, with an overflow between each and the next."""

    PortAudioError = RuntimeError

    def __init__(self):
        self.recordings = []
        self.buffer = np.zeros((160, 1), np.float32)

    def query_devices(self, device=None, kind=None):
        return DEVICE if kind else [DEVICE]

    def InputStream(self, rate, callback, **_):
        self.callback = callback
        return SimpleNamespace(start=self.start, close=lambda: None)

    def start(self):
        for number, samples in enumerate(self.recordings):
            self.deliver(samples, overflow=number > 0)

    def deliver(self, samples, overflow=False):
        for block in samples[: len(samples) // 160 * 160].reshape(-1, 160):
            self.buffer[:, 0] = block
            status = SimpleNamespace(input_overflow=overflow, input_underflow=False)
            self.callback(self.buffer, 160, None, status)
            overflow = False


@pytest.fixture
def driver(monkeypatch):
    driver = Driver()
    monkeypatch.setattr(microphone, "_sounddevice", lambda: driver)
    return driver


def test_an_overflow_drops_the_attempt_instead_of_judging_it(cli, driver):
    # Joined, the start of a falling tone and what follows would be judged as the first syllable.
    driver.recordings = [say("ma4")[:9000], say("ma1 ma2", tail=3)]
    status, out, err = cli("listen", "妈麻", "--json")
    events = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert "overflowed" in err
    assert [e["type"] for e in events if e["attempt"] == 1 and e["type"] != "pitch"] == [
        "ready",
        "error",
    ]
    assert [heard["verdict"] for heard in events[-1]["syllables"]] == ["correct", "correct"]


def test_repeats_carry_the_voice_until_the_microphone_goes_dead(cli, driver):
    driver.recordings = [np.concatenate([say("ma1", tail=3), say("ma4", tail=3)])]
    status, out, err = cli("listen", "妈", "--repeat", "--json")
    first, second = (json.loads(line) for line in out.splitlines() if '"result"' in line)
    assert [each["syllables"][0]["verdict"] for each in (first, second)] == ["correct", "wrong"]
    assert second["voice"]["seconds"] > first["voice"]["seconds"]
    assert status == 1
    assert err.endswith("was it unplugged?\n")


def test_a_muted_microphone_is_pointed_out_once(cli, driver):
    driver.recordings = [np.zeros(16000 * 12)]
    assert cli("listen").err.count("muted") == 1


async def test_a_slow_reader_gets_one_gap_and_memory_stays_bounded(driver):
    async with Microphone(backlog_s=0.03, patience_s=0.05) as stream:
        driver.deliver(np.repeat(np.arange(100.0), 160))
        blocks = [await anext(stream) for _ in range(3)]
        driver.deliver(np.repeat([100.0, 101.0], 160))
        blocks += [await anext(stream) for _ in range(2)]
        assert [block.samples[0] for block in blocks] == [0, 1, 2, 100, 101]
        assert [block.after_gap for block in blocks] == [False, False, False, True, False]
        with pytest.raises(DeviceError, match="unplugged"):
            await asyncio.wait_for(anext(stream), 30)


async def test_a_name_that_each_host_api_lists_is_one_microphone(monkeypatch):
    try:
        import sounddevice
    except OSError:
        pytest.skip("needs PortAudio")
    apis = [{"name": name} for name in ("MME", "Windows DirectSound", "Windows WASAPI")]
    names = [(name, api) for api in range(3) for name in ("Microphone (Yeti)", "Microphone (Cam)")]
    listed = [DEVICE | {"index": n, "name": a, "hostapi": b} for n, (a, b) in enumerate(names)]

    def query_devices(device=None, kind=None):
        return listed[sounddevice._get_device_id(device, kind, True)] if kind else listed

    monkeypatch.setattr(sounddevice, "query_devices", query_devices)
    monkeypatch.setattr(
        sounddevice, "query_hostapis", lambda n=None: apis if n is None else apis[n]
    )
    monkeypatch.setattr(sounddevice, "InputStream", Driver().InputStream)
    async with Microphone("cam") as found:
        assert found.name == "Microphone (Cam)"
    with pytest.raises(DeviceError, match="does not name one"):
        await Microphone("microphone").__aenter__()


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("OSError('PortAudio library not found')", "libportaudio2"),
        ("Exception('No ALSA')", "No ALSA"),
    ],
)
def test_a_sound_system_that_fails_to_load_is_one_sentence(
    cli, monkeypatch, tmp_path, error, advice
):
    (tmp_path / "sounddevice.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    assert advice in cli("listen").refusal
