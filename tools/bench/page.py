"""How fast the app draws: `python -m tools.bench.page MANIFEST`.

Chromium hears 30 syllables of real speech as its microphone. Paint delay runs from a syllable
event's arrival at the socket to the end of the first frame rendered with its verdict. The peer is
the same page at rest, which shows the frame rate that the machine itself can hold.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from tools.bench.browser import launch, write_microphone
from tools.bench.server_process import Server
from tools.manifest import read_manifest, read_samples

SYLLABLES = 30
REST_MS = 3000
# A frame that takes half as long again as it should has cost the display one refresh.
LATE_FRAME_MS = 1.5 * 1000 / 60

# A message posted from an animation callback is handled once that frame has been rendered.
PROBE = """
window.paintDelays = [];
window.frameTimes = {idle: [], opening: [], listening: []};
window.WebSocket = class extends WebSocket {
  constructor(...settings) {
    super(...settings);
    this.addEventListener("message", ({data, timeStamp}) => {
      const {type, index} = JSON.parse(data);
      const watch = () => requestAnimationFrame(() => {
        if (!document.querySelectorAll(".cell")[index].dataset.verdict) return watch();
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => paintDelays.push(performance.now() - timeStamp);
        port2.postMessage(null);
      });
      if (type === "syllable") watch();
    });
  }
};
requestAnimationFrame(function tick(time) {
  frameTimes[document.body?.dataset.phase]?.push(time);
  requestAnimationFrame(tick);
});
"""


def passage(manifest: Path) -> tuple[Array, str]:
    """Sentences that add up to exactly 30 syllables, and their prompt."""
    speech, phrases, count = [], [], 0
    for clip in read_manifest(manifest):
        left = SYLLABLES - count - len(clip.pinyin)
        if clip.kind == "sentence" and (left == 0 or left >= 8):
            start, end = (ms * RATE_HZ // 1000 for ms in (clip.start_ms[0], clip.end_ms[-1]))
            speech.append(read_samples(clip.audio)[max(start - 2400, 0) : end + 2400])
            phrases.append(" ".join(clip.pinyin))
            count += len(clip.pinyin)
    return np.concatenate(speech), ", ".join(phrases)


def frame_summary(times_ms: list[float]) -> str:
    gaps_ms = np.diff(times_ms)
    late = int((gaps_ms > LATE_FRAME_MS).sum())
    return f"{1000 / gaps_ms.mean():.1f} frames a second, {late} of {len(gaps_ms)} late"


def measure(page: Page, prompt: str) -> None:
    page.fill("#phrase", prompt)
    page.press("#phrase", "Enter")
    page.wait_for_selector(f".cell >> nth={SYLLABLES - 1}")
    page.evaluate("frameTimes.idle = []")
    page.wait_for_timeout(REST_MS)
    resting = page.evaluate("frameTimes.idle")
    page.click("#speak")
    page.wait_for_selector("#summary", timeout=120_000)
    delays_ms = np.array(page.evaluate("paintDelays"))
    print(
        f"  paint delay: median {np.median(delays_ms):.0f} ms, worst {delays_ms.max():.0f} ms, "
        f"over {len(delays_ms)} events (target 50 ms)\n"
        f"  listening:   {frame_summary(page.evaluate('frameTimes.listening'))} (target 60)\n"
        f"  at rest:     {frame_summary(resting)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    speech, prompt = passage(parser.parse_args().manifest)
    with tempfile.TemporaryDirectory() as folder, Server() as server, sync_playwright() as driver:
        microphone = Path(folder) / "speech.wav"
        write_microphone(microphone, speech, RATE_HZ)
        with launch(driver, microphone) as browser:
            for width, height in [(1280, 800), (390, 844)]:
                print(f"{width} pixels wide, {SYLLABLES} syllables")
                with browser.new_page(
                    viewport={"width": width, "height": height}, permissions=["microphone"]
                ) as page:
                    page.add_init_script(PROBE)
                    page.goto(f"{server.url}#practice")
                    page.wait_for_selector(".cell")
                    measure(page, prompt)


if __name__ == "__main__":
    main()
