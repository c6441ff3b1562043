// The shape of each tone and the five-level scale, as in the engine's feedback/shapes.py, so that
// the picture agrees with the hints and the melody. A test holds the two together.

/** @import { PromptSyllable, Voice } from "../sisheng.js" */

/** @typedef {[share: number, level: number][]} Shape Corners along the syllable's final. */
/** @typedef {{middleSt: number, stepSt: number}} Scale `middleSt` is level 3. */

export const NEUTRAL = 5;
export const KNOWN_VOICE_S = 1.5;
export const USUAL_STEP_ST = 2.4;

// prettier-ignore
const SHAPES = /** @satisfies {Record<string, Shape>} */ ({
  level: [[0, 4.8], [1, 4.8]],
  rising: [[0, 2.2], [0.2, 2.1], [1, 5]],
  low: [[0, 2], [0.45, 1], [1, 1]],
  dipping: [[0, 2.4], [0.45, 1], [0.65, 1], [1, 2.5]],
  falling: [[0, 5], [0.15, 5], [1, 1]],
  halfFalling: [[0, 5], [0.15, 5], [1, 1.8]],
});
// Start and end level of a neutral tone: alone, and after tones 1 to 4.
// prettier-ignore
const NEUTRAL_LEVELS = [[2.6, 1.8], [3.2, 1.6], [3.8, 1.8], [2.8, 3.6], [1.6, 1]];

/** @param {number} tone @param {number | null} previous @param {boolean} phraseFinal @returns {Shape} */
export function shapeOf(tone, previous, phraseFinal) {
  if (tone === NEUTRAL) return (NEUTRAL_LEVELS[previous ?? 0] ?? NEUTRAL_LEVELS[0]).map((level, i) => [i, level]);
  const { level, rising, low, dipping, falling, halfFalling } = SHAPES;
  return (phraseFinal ? [level, rising, dipping, falling] : [level, rising, low, halfFalling])[tone - 1];
}

/** @param {PromptSyllable[]} readings @param {number} index */
export function expectedShape(readings, index) {
  const { spoken, punctuation } = readings[index];
  return shapeOf(spoken, readings[index - 1]?.spoken ?? null, index === readings.length - 1 || Boolean(punctuation));
}

/** @param {Voice} voice one with at least KNOWN_VOICE_S behind it @returns {Scale} */
export const scaleOf = (voice) => ({
  middleSt: voice.mean_st,
  stepSt: Math.min(Math.max(0.62 * voice.spread_st, 2), 2.8),
});
