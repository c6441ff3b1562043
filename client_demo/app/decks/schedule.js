// Which item comes next: spaced review first, and weak tones more often than strong ones.

/** @import { Attempts } from "../store/stats.js" */
/** @import { Item } from "../types.js" */
import { passed, patternScores, spoken } from "../store/stats.js";

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
// The wait after 0, 1, 2... reviews passed in a row. Most of a day counts as a day.
const WAITS_MS = [2 * MINUTE_MS, ...[0.8, 3, 7, 16, 35, 90].map((days) => days * DAY_MS)];
// Reviews leave room for new items, so that a backlog does not become a chore.
const REVIEW_SHARE = 0.7;
const NEAR = 2;

/** When each item that has been tried is due again. @param {Attempts} attempts */
export function dueTimes(attempts) {
  /** @type {Map<string, {streak: number, due: number}>} */
  const reviews = new Map();
  for (const { item, time, syllables } of spoken(attempts)) {
    const last = reviews.get(item);
    const right = passed(syllables);
    // Getting it right before it is due, as on a retry, shows nothing about memory.
    if (last && time < last.due && right !== false) continue;
    // An attempt with no score holds the item where it was.
    const streak = right === false ? 0 : Math.min((last?.streak ?? 0) + Number(right), WAITS_MS.length - 1);
    reviews.set(item, { streak, due: time + WAITS_MS[streak] });
  }
  return reviews;
}

/**
 * The next line of a text. Lines that are due come in between, so that none waits for the text's end.
 * @param {Item[]} items @param {Attempts} attempts @param {Item[]} shown since it was opened, the latest last
 * @returns {Item}
 */
export function nextInOrder(items, attempts, shown, now = Date.now()) {
  const at = ((shown.findLast((item) => item.at !== undefined)?.at ?? -1) + 1) % items.length;
  const near = [...shown.slice(-NEAR), ...items.slice(at, at + NEAR)].map(({ prompt }) => prompt);
  const reviews = dueTimes(shown.at(-1)?.at === undefined ? [] : attempts);
  const due = items.filter(({ prompt }) => (reviews.get(prompt)?.due ?? Infinity) <= now && !near.includes(prompt));
  const offered = shown.flatMap(({ prompt, at }) => (at === undefined ? prompt : []));
  return due.find(({ prompt }) => !offered.includes(prompt)) ?? { ...items[at], at };
}

/** One of them at random. @template T @param {T[]} things @param {(thing: T) => number} weightOf */
export function drawn(things, weightOf, random = Math.random) {
  const weights = things.map(weightOf);
  let draw = random() * weights.reduce((sum, weight) => sum + weight);
  return things.find((_, i) => (draw -= weights[i]) <= 0) ?? things[0];
}

/**
 * @param {Item[]} items
 * @param {Attempts} attempts
 * @param {{shown: string[], now?: number, random?: () => number}} context
 *   `shown` holds the prompts shown so far in this visit, the latest last
 */
export function nextItem(items, attempts, { shown, now = Date.now(), random = Math.random }) {
  const resting = shown.slice(-Math.min(5, Math.ceil(items.length / 2)));
  const rested = items.filter(({ prompt }) => !resting.includes(prompt));
  const reviews = dueTimes(attempts);
  const due = rested.filter(({ prompt }) => (reviews.get(prompt)?.due ?? Infinity) <= now);
  const fresh = rested.filter(({ prompt }) => !reviews.has(prompt));
  const pools = random() < REVIEW_SHARE ? [due, fresh] : [fresh, due];
  const pool = [...pools, rested].find(({ length }) => length) ?? items;

  const scores = patternScores(attempts);
  /** The chance of an error, pulled towards one in four while there are few tries. @param {string} pattern */
  const risk = (pattern) => {
    const { right, total } = scores.get(pattern) ?? { right: 0, total: 0 };
    return (total - right + 0.5) / (total + 2);
  };
  /** @param {Item} item */
  const weightOf = ({ tones = [] }) => {
    const patterns = tones.length === 1 ? [`${tones[0]}`] : tones.slice(1).map((tone, i) => `${tones[i]}-${tone}`);
    return 0.05 + Math.max(0, ...patterns.map(risk));
  };
  return drawn(pool, weightOf, random);
}
