"""`listen` and `latency` in their own processes, with sounddevice on a virtual capture device."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from sisheng.audio.virtual_microphone import RATE_HZ, VirtualMicrophone
from tests.recordings import say

pytestmark = pytest.mark.usefixtures("engine")  # compiled before any clock runs


@pytest.fixture
def pulseaudio():
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio")


@pytest.fixture
def device(pulseaudio):
    with VirtualMicrophone() as device:
        yield device


@pytest.fixture
def start():
    """Starts `sisheng`, and kills it at the end of the test or if it hangs."""
    with ExitStack() as stack:

        def start(environment, *arguments, stderr=subprocess.PIPE):
            process = subprocess.Popen(
                [sys.executable, "-m", "sisheng", *map(str, arguments)],
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
                # A test run in the background would pass on its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            watchdog = threading.Timer(120, process.kill)
            watchdog.start()
            stack.callback(watchdog.cancel)
            return process

        yield start


def next_event(process, kind):
    return next(event for event in map(json.loads, process.stdout) if event["type"] == kind)


def test_a_recording_gets_the_right_verdicts_on_a_terminal(device, start):
    screen, terminal = pty.openpty()
    process = start(device.environment, "listen", "妈麻马骂", stderr=terminal)
    os.close(terminal)
    drawn = os.read(screen, 4096)
    device.play(say("ma1 ma2 ma4 ma4", RATE_HZ))
    with pytest.raises(OSError, match="Input/output"):  # how a terminal ends on Linux
        while True:
            drawn += os.read(screen, 4096)
    os.close(screen)
    out = process.stdout.read()
    assert process.wait() == 0
    assert [sign for sign in out if sign in "✓✗"] == list("✓✓✗✓")
    assert out.endswith("3 of 4 correct, 1 wrong.\n")
    assert "Say: 妈麻马骂 mā má mǎ mà" in drawn.decode()
    assert "■■■" in drawn.decode()


def test_free_speech_ends_with_a_result_on_ctrl_c(device, start):
    process = start(device.environment, "listen", "--json", "--device", "default")
    next_event(process, "ready")
    device.play(say("ma2 ma4", RATE_HZ))
    while (event := next_event(process, "syllable"))["index"] < 1 or not event["final"]:
        pass
    process.send_signal(signal.SIGINT)
    assert [heard["tone"] for heard in next_event(process, "result")["syllables"]] == [2, 4]
    assert process.wait() == 0


def test_unplugging_is_reported_and_gives_no_verdict(device, start):
    process = start(device.environment, "listen", "妈麻马骂", "--json")
    next_event(process, "ready")
    device.play(say("ma1", RATE_HZ))
    next_event(process, "syllable")
    device.unplug()
    out, err = process.stdout.read(), process.stderr.read()
    assert process.wait() == 1
    assert '"result"' not in out
    assert '"missed"' not in out
    assert err.splitlines()[1:] == [
        'sisheng: The microphone "default" has stopped; was it unplugged?'
    ]


def test_no_microphone_is_one_sentence(start, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.!default { type pulse }")
    nothing = {"ALSA_CONFIG_PATH": f"{tmp_path}/alsa.conf", "PULSE_SERVER": f"unix:{tmp_path}/none"}
    process = start(nothing, "listen", "你好")
    assert process.communicate() == (
        "",
        "sisheng: No microphone was found; plug one in and try again.\n",
    )
    assert process.returncode == 1


def test_microphones_are_listed_and_a_wrong_name_is_refused(device, start):
    assert "  0  default\n" in start(device.environment, "listen", "--devices").stdout.read()
    (line,) = start(device.environment, "listen", "--device", "Headset 7").stderr.readlines()
    assert "does not name one microphone" in line


def test_latency_is_measured_stage_by_stage(pulseaudio, start, record):
    path = record("a.wav", "ma1 ma2 ma3 ma4")
    process = start({}, "latency", path, "--prompt", "妈麻马骂", "--runs", 2, "--json")
    report = json.loads(process.stdout.read())
    stages = report["stages"]
    assert report["verdicts"] == 8
    assert list(stages) == ["look_ahead", "capture", "queue", "compute", "total"]
    # Only the audio clock is bounded: the other stages depend on the machine's load.
    assert 0 < stages["look_ahead"]["median_ms"] <= 150
    assert all(stage["median_ms"] > 0 for stage in stages.values())
    assert stages["total"]["median_ms"] > stages["look_ahead"]["median_ms"]
