// How tones and syllables are written on screen.

/** @import { Reading, Syllable } from "../../sisheng.js" */
import { levelPath } from "../board/paths.js";
import { NEUTRAL, shapeOf } from "../board/shapes.js";
import { setting } from "../store/settings.js";
import { svg } from "./dom.js";

export const TONES = [1, 2, 3, 4];
export const TONE_WORDS = ["", "level", "rising", "low", "falling", "light"];
const PINYIN_MARKS = ["", "\u0304", "\u0301", "\u030c", "\u0300", ""];
const ZHUYIN_MARKS = ["", "", "ˊ", "ˇ", "ˋ", ""];

/** @param {number} tone */
export const toneName = (tone) => (tone === NEUTRAL ? "neutral" : `tone ${tone}`);

/** @param {number} tone */
export const toneInFull = (tone) => `${toneName(tone)} (${TONE_WORDS[tone]})`;

/** The verdict as people read it: a near tie is "close". @param {Syllable} syllable */
export const shown = ({ verdict, reason }) => (reason === "near_tie" ? "close" : verdict);

/** @param {string} base toneless, with ü as v @param {number} tone */
export function markedPinyin(base, tone) {
  const letters = base.replace("v", "ü");
  const carrier = [/[aeê]/, /o/, /[iuü](?![iuü])/, /[mn]/].find((vowel) => vowel.test(letters)) ?? /$/;
  return letters.replace(carrier, `$&${PINYIN_MARKS[tone]}`).normalize();
}

/** A syllable in `tone`, in the learner's notation. @param {Pick<Reading, "pinyin" | "zhuyin">} reading @param {number} tone */
export function soundOf({ pinyin, zhuyin }, tone) {
  if (setting("notation") === "pinyin") return markedPinyin(pinyin, tone);
  const letters = zhuyin.replace(/[ˊˇˋ˙]/g, "");
  // The ㄦ of erhua follows the mark.
  return (tone === NEUTRAL ? "˙" : "") + letters.replace(/^(.+?)(ㄦ?)$/, `$1${ZHUYIN_MARKS[tone]}$2`);
}

/** Null for a prompt that was typed as sounds. @param {Reading} reading */
export const hanziOf = (reading) => reading[setting("script")];

/** @param {Reading} reading */
export const nameOf = (reading) => hanziOf(reading) ?? soundOf(reading, reading.spoken);

/** The language tag, which picks the form of the characters and a screen reader's voice. */
export const hanziLanguage = () => (setting("script") === "traditional" ? "zh-Hant" : "zh-Hans");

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
  if (sandhi === "bu") return "Before a fourth tone, 不 is said as tone 2.";
  if (sandhi === "neutral") return "This syllable may also be said short and light, in the neutral tone.";
  return spoken === 2
    ? "Before a fourth tone, 一 is said as tone 2."
    : "Before tones 1, 2 and 3, 一 is said as tone 4.";
}
