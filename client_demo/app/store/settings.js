// Settings and the learned voice. Each has its own key and is read when it is needed, so that one
// tab never writes another's change away.

/** @import { Region, Voice } from "../../sisheng.js" */
/** @import { Place } from "../types.js" */

const PREFIX = "sisheng.1.";

const DEFAULTS = {
  script: /** @type {"simplified" | "traditional"} */ ("simplified"),
  notation: /** @type {"pinyin" | "zhuyin"} */ ("pinyin"),
  region: /** @type {Region} */ ("mainland"),
  strictness: 0.5,
  microphone: "",
  theme: "system",
  targets: true,
  shortcuts: true,
  handsFree: false,
  shadow: false,
  slow: false,
  sounds: true,
  ownRange: true,
  home: /** @type {"" | "learn" | "practice"} */ (""),
  token: "",
  student: "",
  studentsAddress: "",
  voice: /** @type {Voice | null} */ (null),
  place: /** @type {Place} */ ({ deck: "pairs", choice: "", item: null }),
};

/** @typedef {typeof DEFAULTS} Settings */

/** @type {Partial<Settings>} What a browser that blocks or has run out of storage would not take. */
const unsaved = {};
/** @type {((name: string) => void)[]} */
const listeners = [];

/** @template {keyof Settings} Name @param {Name} name @returns {Settings[Name]} */
export function setting(name) {
  if (name in unsaved) return /** @type {Settings[Name]} */ (unsaved[name]);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? DEFAULTS[name];
  } catch {
    return DEFAULTS[name];
  }
}

/** @template {keyof Settings} Name @param {Name} name @param {Settings[Name]} value */
export function saveSetting(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    delete unsaved[name];
  } catch {
    unsaved[name] = value;
  }
  for (const listener of listeners) listener(name);
}

/** @param {(name: string) => void} listener called for a change in this tab or another */
export function onSetting(listener) {
  listeners.push(listener);
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}
