// Questions for the ear. The tones that the learner mixes up are asked, and offered, most.

/** @import { Reading } from "../../sisheng.js" */
/** @import { Item } from "../types.js" */
import { NEUTRAL } from "../../board/shapes.js";
import { drawn } from "../decks/schedule.js";
import { journal } from "../store/journal.js";
import { confusions } from "../store/stats.js";
import { TONES } from "../ui/tones.js";
import { readingsOf } from "../ui/written.js";

/**
 * `asked` are the indices of the syllables whose tones are hidden, and each choice has a tone for each.
 * @typedef {{prompt: string, meaning: string, readings: Reading[], asked: number[], choices: number[][], answer: number[]}} Question
 */

const CHOICES = 4;
// Real syllables in all four tones, with no sandhi of their own.
const SYLLABLES = "ma wu ya wen yu mao tang shi ba qi xiang hu fang ji zhu tu".split(" ");

export const LONE_SYLLABLES = SYLLABLES.flatMap((base) =>
  TONES.map((tone) => ({ prompt: base + tone, meaning: "", tones: [tone] })),
);

/** How readily one tone is taken for another, by ear or by mouth. */
function mixUps() {
  const known = confusions(journal.attempts);
  /** @param {number} tone @param {number} other */
  return (tone, other) => {
    const found = known.find(({ expected, heard }) => expected === tone && heard === other);
    return 0.04 + (found ? found.count / (found.total + 2) : 0);
  };
}

/** @param {Item[]} items */
export function weakItem(items) {
  const mixUp = mixUps();
  const risks = [0, ...TONES, NEUTRAL].map((tone) => TONES.reduce((sum, other) => sum + mixUp(tone, other), 0));
  return drawn(items, ({ tones = [0] }) => Math.max(...tones.map((tone) => risks[tone])));
}

/** Both of two syllables, unless sandhi would change a wrong choice as it is played. @param {Reading[]} readings */
function askedIn(readings) {
  if (readings.length === 2 && !readings.some(({ pinyin }) => pinyin === "yi" || pinyin === "bu")) return [0, 1];
  /** @param {number} i */
  const weight = (i) => (readings[i].spoken === NEUTRAL ? 0.01 : readings[i].sandhi ? 4 : 1);
  return [drawn([...readings.keys()], weight)];
}

/** @param {Item} item @returns {Promise<Question>} */
export async function questionOn({ prompt, say = prompt, meaning }) {
  const readings = await readingsOf(say);
  const asked = askedIn(readings);
  const answer = asked.map((i) => readings[i].spoken);
  const mixUp = mixUps();
  const all =
    asked.length === 1
      ? TONES.map((tone) => [tone])
      : TONES.flatMap((a) => [...TONES, NEUTRAL].flatMap((b) => (a === 3 && b === 3 ? [] : [[a, b]])));
  const choices = [answer];
  /** @param {number[]} tones */
  const likeness = (tones) =>
    tones.reduce((odds, tone, i) => odds * (tone === answer[i] ? 1 : mixUp(answer[i], tone)), 1);
  while (choices.length < CHOICES) {
    const left = all.filter((tones) => !choices.some((one) => `${one}` === `${tones}`));
    choices.push(drawn(left, likeness));
  }
  return { prompt: say, meaning, readings, asked, answer, choices: choices.sort() };
}
