// How tones and syllables are written.

/** @import { PromptSyllable, Reading, Syllable } from "../sisheng.js" */
import { NEUTRAL } from "./shapes.js";

/** @typedef {PromptSyllable & Partial<Reading>} Written A syllable, perhaps with more ways to write it. */
/** @typedef {{script?: "simplified" | "traditional", notation?: "pinyin" | "zhuyin", sounds?: boolean}} Style */

export const TONE_WORDS = ["", "level", "rising", "low", "falling", "light"];
const PINYIN_MARKS = ["", "\u0304", "\u0301", "\u030c", "\u0300", ""];
const ZHUYIN_MARKS = ["", "", "ˊ", "ˇ", "ˋ", ""];

/** @param {number} tone */
export const toneName = (tone) => (tone === NEUTRAL ? "neutral" : `tone ${tone}`);

/** The verdict as people read it: a near tie is "close". @param {Syllable} syllable */
export const shown = ({ verdict, reason }) => (reason === "near_tie" ? "close" : verdict);

/** @param {string} base toneless, with ü as v @param {number} tone */
export function markedPinyin(base, tone) {
  const letters = base.replace("v", "ü");
  const carrier = [/[aeê]/, /o/, /[iuü](?![iuü])/, /[mn]/].find((vowel) => vowel.test(letters)) ?? /$/;
  return letters.replace(carrier, `$&${PINYIN_MARKS[tone]}`).normalize();
}

/** @param {{pinyin: string, zhuyin?: string}} syllable @param {number} tone @param {Style} style */
export function spell({ pinyin, zhuyin }, tone, { notation }) {
  if (notation !== "zhuyin" || !zhuyin) return markedPinyin(pinyin, tone);
  const letters = zhuyin.replace(/[ˊˇˋ˙]/g, "");
  // The ㄦ of erhua follows the mark.
  return (tone === NEUTRAL ? "˙" : "") + letters.replace(/^(.+?)(ㄦ?)$/, `$1${ZHUYIN_MARKS[tone]}$2`);
}

/** A syllable in pinyin or zhuyin, cut after its initial. @param {string} syllable */
export function partsOf(syllable) {
  const initial = /^˙?(?:[zcs]h|[b-df-hj-np-tw-zㄅ-ㄙ])?/.exec(syllable)?.[0] ?? "";
  return { initial, final: syllable.slice(initial.length) };
}

/** Null for a prompt that was typed as sounds. @param {Written} syllable @param {Style} style */
export const characters = (syllable, { script }) =>
  (script && syllable[script]) || (/^\p{sc=Han}/u.test(syllable.text) ? syllable.text : null);

/** The tag that picks the form of the characters, and a screen reader's voice. @param {Style} style */
export const language = ({ script }) => ({ simplified: "zh-Hans", traditional: "zh-Hant", any: "zh" })[script ?? "any"];
