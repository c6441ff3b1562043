// How tones and syllables are written in the learner's own script and notation.

/** @import { Reading } from "../../sisheng.js" */
import { levelPath } from "../../board/paths.js";
import { NEUTRAL, shapeOf } from "../../board/shapes.js";
import { characters, language, spell, TONE_WORDS, toneName } from "../../board/writing.js";
import { setting } from "../store/settings.js";
import { svg } from "./dom.js";

export { shown } from "../../board/writing.js";
export { TONE_WORDS, toneName };
export const TONES = [1, 2, 3, 4];

export const style = () => ({ script: setting("script"), notation: setting("notation"), sounds: setting("sounds") });

/** @param {number} tone */
export const toneInFull = (tone) => `${toneName(tone)} (${TONE_WORDS[tone]})`;

/** @param {{pinyin: string, zhuyin?: string}} reading @param {number} tone */
export const soundOf = (reading, tone) => spell(reading, tone, style());

/** @param {Reading} reading */
export const hanziOf = (reading) => characters(reading, style());

/** @param {Reading} reading */
export const nameOf = (reading) => hanziOf(reading) ?? soundOf(reading, reading.spoken);

export const hanziLanguage = () => language(style());

/** A small picture of a tone. @param {number} tone */
export function glyph(tone) {
  const d = tone === NEUTRAL ? "M45 50H55" : levelPath(shapeOf(tone, null, true));
  return svg("svg", { class: "glyph", viewBox: "0 0 100 100", "aria-hidden": "true" }, svg("path", { d }));
}

/** @param {Reading} reading @returns {string} The rule that changes its tone, or nothing. */
export function ruleOf({ sandhi, spoken }) {
  if (sandhi === "third_tone") return "Before another third tone, a third tone is said as tone 2.";
  if (!sandhi) return "";
  if (spoken === NEUTRAL) return "Here the syllable is unstressed: say it short and light, in the neutral tone.";
  if (sandhi === "bu") return "Before a fourth tone, 不 (bù) is said as tone 2.";
  if (sandhi === "neutral") return "This syllable may also be said short and light, in the neutral tone.";
  return spoken === 2
    ? "Before a fourth tone, 一 (yī) is said as tone 2."
    : "Before tones 1, 2 and 3, 一 (yī) is said as tone 4.";
}
