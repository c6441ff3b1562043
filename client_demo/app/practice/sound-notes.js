// What is said of a wrong consonant or vowel, with both sounds to hear.

/** @import { Reading, SoundNote, Syllable } from "../../sisheng.js" */
/** @import { Task } from "../audio/turns.js" */
import { play, playbackSpeed } from "../audio/player.js";
import { within } from "../audio/turns.js";
import { Synthetic } from "../speech/synthetic.js";
import { setting } from "../store/settings.js";
import { button, el, icon } from "../ui/dom.js";
import { spelled } from "../ui/written.js";

/** The syllables that have a note, unless notes are switched off. @param {Syllable[]} syllables */
export const withNotes = (syllables) => (setting("sounds") ? syllables.filter(({ sound }) => sound) : []);

/** @param {Reading} reading @param {SoundNote} note @param {(control: HTMLElement, task: Task) => void} toggle */
export function soundPlayers({ pinyin, spoken }, note, toggle) {
  /** @param {string} label @param {string} base */
  const player = (label, base) => {
    const voice = new Synthetic(base + spoken);
    /** @type {Task} */
    const task = async (signal) => play((await within(signal, voice.render({ speed: playbackSpeed() }))).sound, signal);
    const attributes = { class: label === "Aim" ? "small soft" : "small" };
    return button(attributes, (self) => toggle(self, task), icon("play"), `${label}: `, spelled(base + spoken));
  };
  return el("div", { class: "row" }, player("Aim", pinyin), note.pinyin && player("Heard", note.pinyin));
}
