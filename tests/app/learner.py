"""The app as a learner uses it."""

import base64
import io
import json
from pathlib import Path

import soundfile
from playwright.sync_api import expect

from tests.recordings import say
from tools.bench.browser import write_microphone

RATE = 48000
FIXTURE = Path(__file__).with_name("progress-v1.json")

RETURNING = """try { localStorage["sisheng.1.home"] ??= '"practice"'; } catch {}"""

# Notes each sound that the page plays, and whether the page was listening at the time.
WATCH_PLAYBACK = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  const sound = {buffer: this.buffer, phase: document.body.dataset.phase, over: false};
  this.addEventListener("ended", () => (sound.over = true));
  played.push(sound);
  start.call(this);
};
"""


def wav(samples, rate=RATE):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV", subtype="PCM_16")
    return file.getvalue()


def attempt(item, time, tones, verdict):
    mark = {"heard": 1, "verdict": verdict, "pause": False}
    marks = [{"written": tone, "expected": tone, **mark} for tone in tones]
    return {"id": f"{item}{time}", "time": time, "item": item, "kind": "speak", "syllables": marks}


class Learner:
    def __init__(self, page, microphone):
        self.page, self.microphone = page, microphone
        self.cells = page.locator(".cell")
        self.notice = page.locator("#notice")
        self.summary = page.locator("#summary")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def go(self, view):
        self[f"nav a[href='#{view}']"].click()
        expect(self[f"#{view}-view"]).to_be_visible()

    def choose_setting(self, label):
        self.go("settings")
        self.page.get_by_label(label, exact=True).check()
        self.go("practice")

    def type_phrase(self, phrase):
        self["#phrase"].fill(phrase)
        self["#phrase"].press("Enter")
        expect(self["#speak"]).to_be_focused()

    def paste_text(self, text):
        self.click("My texts")
        self["#text"].fill(text)
        self.click("Save and practise")
        expect(self["#stage"]).to_be_visible()
        expect(self.cells.first).to_be_visible()

    def will_say(self, speech):
        """Escape lets the microphone go, so that the next attempt hears this from its start."""
        self.page.keyboard.press("Escape")
        samples = say(speech, RATE) if isinstance(speech, str) else speech
        write_microphone(self.microphone, samples, RATE)

    def say(self, speech):
        self.will_say(speech)
        self.page.evaluate("document.getElementById('summary').replaceChildren()")
        self["#speak"].click()
        self.wait_for_result()

    def wait_for_result(self):
        expect(self["body"]).to_have_attribute("data-phase", "idle")
        expect(self.summary).to_be_visible()

    def give_file(self, button, name, contents):
        with self.page.expect_file_chooser() as chooser:
            self[button].click()
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": contents})

    def readings(self):
        """The prompt on the stage, as the pinyin that `say` takes."""
        expect(self.cells.first).to_be_visible()
        return self.page.evaluate("""async () => {
          const {scene} = await import("./app/practice/stage.js");
          await scene.ready;
          return scene.readings.map(({pinyin, spoken}) => pinyin + spoken).join(" ");
        }""")

    def check_file(self, pinyin):
        """Quicker than speaking, where a test only needs a result on screen."""
        self.give_file("#open-recording", "said.wav", wav(say(pinyin, RATE)))
        expect(self.summary).to_be_visible()

    def drop(self, name, contents):
        transfer = self.page.evaluate_handle(
            """([name, data]) => {
              const transfer = new DataTransfer();
              const bytes = Uint8Array.from(atob(data), (c) => c.charCodeAt(0));
              transfer.items.add(new File([bytes], name));
              return transfer;
            }""",
            [name, base64.b64encode(contents).decode()],
        )
        self.page.dispatch_event("main", "drop", {"dataTransfer": transfer})

    def verdicts(self):
        return self.cells.evaluate_all("cells => cells.map(cell => cell.dataset.verdict ?? null)")

    def lines(self, kind):
        """The heights (level 0 to 6) along each cell's line of this kind."""
        paths = self[f".plot .{kind}"].evaluate_all("all => all.map(p => p.getAttribute('d'))")
        pairs = [(d or "").translate(str.maketrans("MLQ", "   ")).split() for d in paths]
        return [[6 - 0.06 * float(y) for y in numbers[1::2]] for numbers in pairs]

    def hear(self, action):
        """The samples and the rate of the sound that `action` sets off."""
        before = self.page.evaluate("played.length")
        action()
        self.wait_until(f"played.length > {before}")
        return self.page.evaluate(
            "i => [[...played[i].buffer.getChannelData(0)], played[i].buffer.sampleRate]", before
        )

    def wait_until(self, condition):
        self.page.wait_for_function(f"() => {condition}")

    def export(self):
        self.go("progress")
        with self.page.expect_download() as download:
            self.click("Export")
        return json.loads(download.value.path().read_text(encoding="utf-8"))

    def import_file(self, contents):
        self.go("progress")
        self.give_file("#import", "progress.json", contents)

    def call(self, module, name, *arguments):
        """Call a function that one of the app's modules exports."""
        return self.page.evaluate(
            "async ([path, name, args]) => (await import(path))[name](...args)",
            [f"./app/{module}.js", name, list(arguments)],
        )
