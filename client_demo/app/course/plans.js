// What the guide leads through: the first lesson, a step of the path, and Today.

/** @import { Item } from "../types.js" */
/** @import { Step } from "./path.js" */
import { nextItem } from "../decks/schedule.js";
import { TONE_PAIRS } from "../decks/words.js";
import { weakItem } from "../ear/questions.js";
import { journal } from "../store/journal.js";
import { patternScores } from "../store/stats.js";
import { dueItems } from "./due.js";
import { currentStep, lastOutcomes } from "./path.js";

/**
 * A card to `tell` has words alone. One to `listen` to or to `say` plays its model first; one to `recall` does not.
 * @typedef {{kind: "tell" | "listen" | "pick" | "say" | "recall", label: string, text: string, item?: Item}} Card
 * @typedef {{title: string, cards: Card[], isLesson?: boolean, again?: () => Promise<Plan>}} Plan
 */

// About how long things take, in seconds.
const TODAY_S = { all: 300, due: 190, pick: 6, item: 11, syllable: 2 };
const TODAY = { pairs: 2, mostNew: 8 };
const STEP = { listen: 3, pick: 4, say: 6 };
const WEAK_BELOW = 0.9;

const FOUR_TONES = [
  ["妈", "mother", "High and level, like a sung note."],
  ["麻", "hemp", "It rises, like a surprised “What?”"],
  ["马", "horse", "It sinks to the bottom of your voice, like a doubtful “Well…”"],
  ["骂", "to scold", "It falls from the top, like a firm “No!”"],
].map(([prompt, meaning, text], i) => ({ item: { prompt, meaning, tones: [i + 1] }, text }));

/** @param {Card["kind"]} kind @param {string} label @param {string} text @returns {(item: Item) => Card} */
const card = (kind, label, text) => (item) => ({ kind, label, text, item });
const pick = card("pick", "Pick", "Listen, and pick what you heard.");

/** @template T @param {T[]} things */
const shuffled = (things) =>
  things
    .map((thing) => ({ thing, at: Math.random() }))
    .sort((a, b) => a.at - b.at)
    .map(({ thing }) => thing);

/** @returns {Plan} */
export function lesson() {
  const welcome =
    "In Mandarin, the tune of a syllable is part of the word. In five minutes you will hear, see and say the four tones, while sisheng learns the range of your voice. Turn your sound on.";
  const items = FOUR_TONES.map(({ item }) => item);
  const together = { prompt: "妈，麻，马，骂", meaning: "mother, hemp, horse, to scold" };
  return {
    title: "The four tones",
    isLesson: true,
    cards: [
      { kind: "tell", label: "Welcome", text: welcome },
      ...FOUR_TONES.map(({ item, text }, i) => card("say", `Tone ${i + 1}`, `${text} Press Speak, and copy it.`)(item)),
      ...shuffled(items).map(pick),
      ...shuffled(items).map(card("recall", "Say", "Now by yourself: follow the grey band.")),
      card("say", "All four", "Say all four, with a breath between them.")(together),
    ],
  };
}

/** Different items, those that the schedule favours first. @param {Item[]} items @param {number} count */
function favoured(items, count) {
  /** @type {Item[]} */
  const chosen = [];
  while (chosen.length < Math.min(count, items.length)) {
    const left = items.filter((item) => !chosen.includes(item));
    chosen.push(nextItem(left, journal.attempts, { shown: [] }));
  }
  return chosen;
}

/** Its items that have not been passed, if there are any. @param {Step} step @param {number} count @param {Item[]} [besides] */
async function unmastered(step, count, besides = []) {
  const outcomes = lastOutcomes();
  const items = (await step.items())
    .filter(({ prompt }) => !besides.some((one) => one.prompt === prompt))
    .map((item) => ({ ...item, list: step.list }));
  const open = items.filter(({ prompt }) => !outcomes.get(prompt));
  const pool = open.length ? open : items;
  return step.list === "dialogues" ? pool.slice(0, count) : favoured(pool, count);
}

/** @param {Step} step @returns {Promise<Plan>} */
export async function planOf(step) {
  const items = await unmastered(step, STEP.say);
  return {
    title: step.title,
    again: () => planOf(step),
    cards: [
      { kind: "tell", label: "How it works", text: step.text },
      ...items.slice(0, STEP.listen).map(card("listen", "Listen", "Listen, and watch the line. Then press Next.")),
      ...shuffled(favoured(await step.items(), STEP.pick)).map(pick),
      ...items.map(card("say", "Say", "Press Speak, and say it.")),
    ],
  };
}

/** @param {Item} item */
const secondsFor = ({ tones, prompt }) => TODAY_S.item + TODAY_S.syllable * (tones ?? [...prompt]).length;

/** The first of them that fit, and at least one. @param {Item[]} items @param {number} seconds */
const fitting = (items, seconds) => items.filter((item, i) => (seconds -= secondsFor(item)) >= 0 || !i);

/** The words of each of the weakest pairs. */
function weakestPairs() {
  return [...patternScores(journal.attempts)]
    .filter(([, { right, total }]) => right < WEAK_BELOW * total)
    .sort(([, a], [, b]) => (a.right + 1) / (a.total + 2) - (b.right + 1) / (b.total + 2))
    .map(([pattern]) => TONE_PAIRS.filter(({ tones }) => tones?.join("-") === pattern))
    .filter(({ length }) => length)
    .slice(0, TODAY.pairs);
}

/** @returns {Promise<Plan>} */
export async function today() {
  const due = fitting(await dueItems(), TODAY_S.due);
  const pairs = weakestPairs();
  const weak = pairs.flatMap((words) =>
    favoured(
      words.filter((one) => !due.some((d) => d.prompt === one.prompt)),
      1,
    ),
  );
  const step = await currentStep();
  const picks = [...pairs.map(weakItem), ...favoured(await step.items(), 3)];
  const usedS = [...due, ...weak].reduce((sum, item) => sum + secondsFor(item), TODAY_S.pick * picks.length);
  const fresh = fitting(await unmastered(step, TODAY.mostNew, [...due, ...weak]), TODAY_S.all - usedS);
  return {
    title: "Today",
    cards: [
      ...due.map(card("recall", "Due", "You have said this before. Listen only if you need to.")),
      ...weak.map((item) =>
        card("say", "Weak pair", "This pair of tones has been hard for you.")({ ...item, list: "pairs" }),
      ),
      ...picks.map(pick),
      ...fresh.map(card("say", "New", `From “${step.title}”. Press Speak, and say it.`)),
    ],
  };
}
