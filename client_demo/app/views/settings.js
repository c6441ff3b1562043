// The settings view. A control's name is the name of its setting.

/** @import { Settings } from "../store/settings.js" */
import { listMicrophones } from "../../sisheng.js";
import { withMicrophone } from "../audio/microphone.js";
import { pause, stopTurn, takeTurn, within } from "../audio/turns.js";
import { showNatives } from "../practice/natives.js";
import { KNOWN_VOICE_S, scaleOf } from "../../board/shapes.js";
import { onSetting, saveSetting, setting } from "../store/settings.js";
import { buttonById, byId, el, fill } from "../ui/dom.js";
import { notice, report } from "../ui/notices.js";

const TEST_MS = 30_000;

const form = byId("settings", HTMLFormElement);
const microphones = byId("microphone", HTMLSelectElement);
const testButton = buttonById("test-microphone");

function describeVoice() {
  const voice = setting("voice");
  if (!voice) return "Not heard yet. Its range is learned as you practise.";
  if (voice.seconds < KNOWN_VOICE_S) return "Still being learned: say a few more words.";
  const { middleSt, stepSt } = scaleOf(voice);
  const [low, high] = [-2, 2].map((levels) => Math.round(2 ** ((middleSt + levels * stepSt) / 12)));
  return `Your five levels run from ${low} to ${high} Hz.`;
}

function show() {
  document.documentElement.dataset.theme = setting("theme");
  document.body.dataset.targets = String(setting("targets"));
  for (const input of form.querySelectorAll("input")) {
    const value = setting(/** @type {keyof Settings} */ (input.name));
    if (input.type === "range") input.value = String(value);
    else input.checked = value === (input.type === "radio" ? input.value : true);
  }
  byId("voice").textContent = describeVoice();
  buttonById("reset-voice").disabled = !setting("voice");
}

/** Browsers name their microphones only once the page has been allowed to use one. */
async function showMicrophones() {
  const named = (await listMicrophones()).filter(({ deviceId, label }) => label && deviceId !== "default");
  const options = named.map(({ deviceId, label }) => el("option", { value: deviceId }, label));
  fill(microphones, el("option", { value: "" }, "Default"), ...options);
  microphones.selectedIndex = 1 + named.findIndex(({ deviceId }) => deviceId === setting("microphone"));
  byId("level-note").textContent = named.length
    ? "Press Test and speak: the bar should move."
    : "Press Test to list your microphones.";
}

function testMicrophone() {
  stopTurn();
  notice.clear();
  void takeTurn(async (signal) => {
    testButton.textContent = "Stop";
    const test = withMicrophone(signal, () => showMicrophones().then(() => pause(signal, TEST_MS)));
    await within(signal, test, () => (testButton.textContent = "Test"));
    stopTurn();
  });
}

export function startSettings() {
  form.onchange = (event) => {
    const { name, type, value, checked } = /** @type {HTMLInputElement} */ (event.target);
    saveSetting(
      /** @type {keyof Settings} */ (name),
      type === "checkbox" ? checked : type === "range" ? Number(value) : value,
    );
    if (name === "microphone") testMicrophone();
  };
  testButton.onclick = () => (testButton.textContent === "Test" ? testMicrophone() : stopTurn());
  byId("reset-voice").onclick = () => {
    const voice = setting("voice");
    saveSetting("voice", null);
    notice.tell("The voice was forgotten. The next speaker starts afresh.", () => saveSetting("voice", voice));
  };
  navigator.mediaDevices?.addEventListener("devicechange", showMicrophones);
  onSetting(show);
  show();
  return () => {
    showMicrophones().catch(report);
    showNatives().catch(() => {}); // a lost connection has its own notice
  };
}
