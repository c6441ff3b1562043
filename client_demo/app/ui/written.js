// Prompts in lists and menus, in the learner's own script and notation. The server does the reading,
// so each shows as it was typed until the answer comes.

/** @import { Reading } from "../../sisheng.js" */
import { client } from "../speech/connection.js";
import { setting } from "../store/settings.js";
import { el } from "./dom.js";
import { hanziLanguage, nameOf, soundOf } from "./tones.js";

/** @type {Map<string, Promise<Reading[]>>} */
const known = new Map();

/** @param {string} prompt */
export function readingsOf(prompt) {
  const [region, key] = [setting("region"), setting("region") + prompt];
  const readings = known.get(key) ?? (async () => client.read(prompt, { region }))();
  known.set(key, readings);
  readings.catch(() => known.delete(key));
  return readings;
}

/**
 * @template {HTMLElement} T
 * @param {T} element @param {string} prompt @param {number} most syllables @param {(readings: Reading[]) => string} write
 */
function filled(element, prompt, most, write) {
  element.textContent = [...prompt].slice(0, most).join("");
  readingsOf(prompt).then(
    (readings) => (element.textContent = write(readings.slice(0, most)) + (readings.length > most ? "…" : "")),
    () => {},
  );
  return element;
}

/** @template {HTMLElement} T @param {T} element @param {string} prompt */
export function inScript(element, prompt, most = 12) {
  element.lang = hanziLanguage();
  return filled(element, prompt, most, (readings) =>
    readings.map(nameOf).join(readings.some(({ simplified }) => !simplified) ? " " : ""),
  );
}

/** Its sounds. @param {string} prompt */
export const spelled = (prompt, most = 12) =>
  filled(el("span"), prompt, most, (readings) => readings.map((one) => soundOf(one, one.spoken)).join(" "));

/** One line of a list: characters, sounds and meaning. @param {{prompt: string, say?: string, meaning: string}} item */
export const itemLine = ({ prompt, say = prompt, meaning }) => [
  /\p{sc=Han}/u.test(say) && inScript(el("span", { class: "hanzi" }), say),
  spelled(say),
  el("span", { class: "quiet" }, meaning),
];
