"""The system's Chromium with a WAV file as its microphone, for benchmarks and tests."""

import shutil
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Browser, Playwright

from sisheng.arrays import Array


def launch(playwright: Playwright, microphone: Path) -> Browser:
    """Chromium reads `microphone` anew each time a page opens it. A page needs the permission."""
    flags = [
        "--deny-permission-prompts",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def write_microphone(path: Path, speech: Array, rate_hz: int, lead_s: float = 0.6) -> None:
    """The lead gives a page time to begin its attempt; the file must also end in silence."""
    lead, tail = np.zeros(round(lead_s * rate_hz)), np.zeros(rate_hz)
    soundfile.write(path, np.concatenate([lead, speech, tail]), rate_hz, subtype="PCM_16")
