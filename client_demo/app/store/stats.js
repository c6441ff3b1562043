// What the attempts say about the learner. Only `correct` and `wrong` count: doubt is nobody's error.

/** @import { Reading, Syllable } from "../../sisheng.js" */
/** @import { Entry, Mark } from "../types.js" */

/** @typedef {Entry<"attempts">[]} Attempts */
/** @typedef {{right: number, total: number}} Score */

// Old mistakes should not outweigh what the learner can do now.
const RECENT = { pair: 20, tone: 100 };

/** @param {Reading[]} readings @param {Syllable[]} syllables @returns {Mark[]} */
export function marksOf(readings, syllables) {
  return syllables.map(({ tone, verdict }, i) => {
    const { sandhi, citation, spoken, punctuation } = readings[i];
    return {
      written: sandhi === "third_tone" ? citation : spoken,
      expected: verdict === "correct" && tone ? tone : spoken,
      heard: tone,
      verdict: verdict ?? "missed",
      pause: Boolean(punctuation),
    };
  });
}

/** A result's `passed`, from its stored marks; null where it had no score. @param {Mark[]} marks */
export function passed(marks) {
  const judged = marks.filter(({ verdict }) => verdict !== "unsure");
  return 2 * judged.length < marks.length ? null : judged.every(({ verdict }) => verdict === "correct");
}

/** Whether a tone or a pair was right; null where the marks settle nothing. @param {Mark[]} marks */
function wasRight(marks) {
  if (marks.some(({ verdict }) => verdict === "wrong")) return false;
  return marks.every(({ verdict }) => verdict === "correct") || null;
}

/** @template Key @param {Map<Key, Score>} scores @param {Key} key @param {boolean | null} right */
function tally(scores, key, right, limit = Infinity) {
  if (right === null) return;
  const score = scores.get(key) ?? { right: 0, total: 0 };
  if (score.total < limit) scores.set(key, { right: score.right + Number(right), total: score.total + 1 });
}

/** @param {Attempts} attempts */
export const spoken = (attempts) => attempts.filter(({ kind }) => kind === "speak");

/** Recent scores by written tone ("3") and by pair of neighbours ("3-1"). @param {Attempts} attempts */
export function patternScores(attempts) {
  /** @type {Map<string, Score>} */
  const scores = new Map();
  for (const { syllables } of spoken(attempts).reverse()) {
    syllables.forEach((mark, i) => {
      tally(scores, `${mark.written}`, wasRight([mark]), RECENT.tone);
      const next = syllables[i + 1];
      if (next && !mark.pause) tally(scores, `${mark.written}-${next.written}`, wasRight([mark, next]), RECENT.pair);
    });
  }
  return scores;
}

/** Each recent mix-up with the number of tries at its tone, commonest first. @param {Attempts} attempts */
export function confusions(attempts) {
  const marks = attempts.flatMap(({ syllables }) => syllables).filter((mark) => wasRight([mark]) !== null);
  const tones = [1, 2, 3, 4, 5];
  return tones
    .flatMap((expected) => {
      const tries = marks.filter((mark) => mark.expected === expected).slice(-RECENT.tone);
      const wrong = tries.filter(({ verdict }) => verdict === "wrong");
      /** @param {number} heard */
      const countOf = (heard) => wrong.filter((mark) => mark.heard === heard).length;
      return tones.map((heard) => ({ expected, heard, count: countOf(heard), total: tries.length }));
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

/** Scores by the start of each local day with practice, oldest first. @param {Attempts} attempts */
export function dailyScores(attempts) {
  /** @type {Map<number, Score>} */
  const days = new Map();
  for (const { time, syllables } of attempts) {
    const day = new Date(time).setHours(0, 0, 0, 0);
    for (const mark of syllables) tally(days, day, wasRight([mark]));
  }
  return [...days];
}
