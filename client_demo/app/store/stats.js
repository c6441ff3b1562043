// What the attempts say about the learner. Only `correct` and `wrong` count: doubt is nobody's error.

/** @import { Reading, Syllable } from "../../sisheng.js" */
/** @import { Entry, Mark } from "../types.js" */
import { partsOf } from "../../board/writing.js";

/** @typedef {Entry<"attempts">[]} Attempts */
/** @typedef {{right: number, total: number}} Score */

// Old mistakes should not outweigh what the learner can do now.
const RECENT = { pair: 20, tone: 100 };
const FEWEST_TO_COMPARE = 3;

/** @param {Reading[]} readings @param {Syllable[]} syllables @returns {Mark[]} */
export function marksOf(readings, syllables) {
  return syllables.map(({ tone, verdict, reason, sound }, i) => {
    const { pinyin, sandhi, citation, spoken, punctuation } = readings[i];
    return {
      written: sandhi === "third_tone" ? citation : spoken,
      expected: verdict === "correct" && tone ? tone : spoken,
      heard: reason === "no_tone" ? null : tone,
      verdict: verdict ?? "missed",
      pause: Boolean(punctuation),
      pinyin,
      ...(sound && { sound: { part: sound.part, expected: sound.expected, heard: sound.heard, group: sound.group } }),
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

/** @param {Attempts} attempts */
export const spoken = (attempts) => attempts.filter(({ kind }) => kind === "speak");

/** Each outcome by written tone ("3") and by pair of neighbours ("3-1"), the newest last. @param {Attempts} attempts */
function outcomes(attempts) {
  /** @type {Map<string, boolean[]>} */
  const found = new Map();
  /** @param {Mark[]} marks */
  const note = (...marks) => {
    const [key, right] = [marks.map(({ written }) => written).join("-"), wasRight(marks)];
    if (right !== null) (found.get(key) ?? found.set(key, []).get(key))?.push(right);
  };
  for (const { syllables } of spoken(attempts)) {
    syllables.forEach((mark, i) => {
      note(mark);
      if (syllables[i + 1] && !mark.pause) note(mark, syllables[i + 1]);
    });
  }
  return found;
}

/** @param {boolean[]} rights @returns {Score} */
const scoreOf = (rights) => ({ right: rights.filter(Boolean).length, total: rights.length });

/** Recent scores by tone and by pair. @param {Attempts} attempts */
export const patternScores = (attempts) =>
  new Map(
    [...outcomes(attempts)].map(([key, all]) => [key, scoreOf(all.slice(-(key[1] ? RECENT.pair : RECENT.tone)))]),
  );

/** Each pair's latest tries, beside as many before them. @param {Attempts} attempts */
export function pairMoves(attempts) {
  return [...outcomes(attempts)].flatMap(([pair, all]) => {
    const count = Math.min(RECENT.pair, all.length >> 1);
    if (!/^[1-4]-/.test(pair) || count < FEWEST_TO_COMPARE) return [];
    return { pair, before: scoreOf(all.slice(-2 * count, -count)), now: scoreOf(all.slice(-count)) };
  });
}

/** Each recent mix-up of sounds, with the number of tries at its sound, commonest first. @param {Attempts} attempts */
export function soundSlips(attempts) {
  const marks = attempts
    .flatMap(({ syllables }) => syllables)
    .filter(({ pinyin, verdict }) => pinyin && verdict !== "missed");
  const kinds = new Map(
    marks.flatMap((mark) => (mark.sound ? [[`${mark.sound.expected} ${mark.sound.heard}`, mark]] : [])),
  );
  return [...kinds.values()]
    .flatMap(({ pinyin = "", sound }) => {
      if (!sound) return [];
      /** @param {string} syllable */
      const letters = (syllable) => partsOf(syllable)[sound.part];
      const tries = marks.filter((mark) => letters(mark.pinyin ?? "") === letters(pinyin)).slice(-RECENT.tone);
      const { length } = tries.filter(
        (mark) => mark.sound?.expected === sound.expected && mark.sound.heard === sound.heard,
      );
      return length ? { ...sound, count: length, total: tries.length } : [];
    })
    .sort((a, b) => b.count - a.count);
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
  /** @type {Map<number, boolean[]>} */
  const days = new Map();
  for (const { time, syllables } of attempts) {
    const day = new Date(time).setHours(0, 0, 0, 0);
    const rights = syllables.flatMap((mark) => wasRight([mark]) ?? []);
    if (rights.length) (days.get(day) ?? days.set(day, []).get(day))?.push(...rights);
  }
  return [...days].map(([day, rights]) => /** @type {const} */ ([day, scoreOf(rights)]));
}
