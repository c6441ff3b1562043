// The microphone and its level meter. It stays open between tries, since opening takes a moment,
// and is let go when the learner stops, leaves or rests.

/** @import { Microphone } from "../../sisheng.js" */
import { openMicrophone } from "../../sisheng.js";
import { saveSetting, setting } from "../store/settings.js";
import { notice } from "../ui/notices.js";
import { onStop, within } from "./turns.js";

const REST_MS = 30_000;
const FLOOR_DB = -60;
const CLIPPING = 0.99;

/** @type {Promise<Microphone> | null} */
let opening = null;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let restTimer;
let shown = 0;
const bars = [...document.querySelectorAll(".meter i")].filter((bar) => bar instanceof HTMLElement);

/** @param {Float32Array} samples */
function showLevel(samples) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  shown = samples.length ? Math.max(1 - (20 * Math.log10(peak)) / FLOOR_DB, shown - 0.03, 0) : 0;
  for (const bar of bars) {
    bar.style.transform = `scaleX(${Math.min(shown, 1).toFixed(2)})`;
    bar.parentElement?.toggleAttribute("data-clipping", peak > CLIPPING);
  }
}

/** @returns {Promise<Microphone>} */
async function open() {
  const deviceId = setting("microphone");
  return openMicrophone({ deviceId }).catch(async (error) => {
    if (!deviceId || error.code !== "no_microphone") throw error;
    const fallback = await openMicrophone();
    saveSetting("microphone", "");
    notice.warn("The microphone you chose is not connected, so the default one is in use.", "unsure");
    return fallback;
  });
}

function release() {
  opening?.then(
    (microphone) => microphone.close(),
    () => {},
  );
  opening = null;
  showLevel(new Float32Array());
}

onStop(release);

/**
 * @template T
 * @param {AbortSignal} signal
 * @param {(microphone: Microphone) => Promise<T>} use
 */
export function withMicrophone(signal, use) {
  clearTimeout(restTimer);
  opening ??= open().then((microphone) => {
    microphone.on("audio", showLevel);
    // After the others have heard the error, so that the next try starts from a fresh one.
    microphone.on("error", () => queueMicrotask(release));
    return microphone;
  });
  return within(signal, within(signal, opening).then(use), () => (restTimer = setTimeout(release, REST_MS)));
}
