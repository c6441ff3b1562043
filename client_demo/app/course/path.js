// The steps from the first tone to whole sentences, and how far the learner is with each.

/** @import { Item } from "../types.js" */
import { DECKS } from "../decks/decks.js";
import { HALF_THIRDS, NEUTRAL_TONES, THIRD_PAIRS, YI_AND_BU } from "../decks/changes.js";
import { DIALOGUES } from "../decks/dialogues.js";
import { journal } from "../store/journal.js";
import { passed, spoken } from "../store/stats.js";

/**
 * A step is mastered when `goal` of its items were passed at their last try. `list` is their deck.
 * @typedef {{stage: string, title: string, text: string, goal: number, list: string, items(): Item[] | Promise<Item[]>}} Step
 */

const AFTER_FIRST = [
  "Hold the first syllable high. The second then starts wherever its own tone does: stay up for tones 1 and 4, and drop for tones 2 and 3.",
  "The first syllable climbs from the middle, and leaves you high. For tones 2 and 3 you must come down again before you start.",
  "Before another syllable, tone 3 only stays low: it does not rise again. Jump up for tones 1 and 4. Before another tone 3, it is said as tone 2.",
  "The first syllable falls, though not quite to the bottom. Jump back up for tones 1 and 4. Tones 2 and 3 start about where you are.",
];
const SENTENCE_STEPS = [
  [
    "First sentences",
    "Keep every tone, but run the syllables together. Say it slowly at first: speed comes by itself.",
  ],
  [
    "Everyday sentences",
    "The voice sinks a little over a sentence, so a late tone 1 is lower than an early one. A question with ma keeps its tones.",
  ],
  ["Longer sentences", "Breathe at the comma, and start the next part high again. Small words stay short and light."],
];

/** @param {string} stage @param {string} title @param {string} text @param {Item[]} items @param {string} list @returns {Step} */
const step = (stage, title, text, items, list) => ({ stage, title, text, goal: 10, list, items: () => items });
/** @param {string} deck @param {string} choice */
const builtIn = (deck, choice) => /** @type {Item[]} */ (DECKS[deck].items(choice));

/** @type {Step[]} */
export const PATH = [
  step(
    "Tones",
    "Single tones",
    "Every syllable has a tune, and another tune makes another word. Tone 1 is high and level, tone 2 rises, tone 3 is low, and tone 4 falls. Use your whole range.",
    builtIn("singles", ""),
    "singles",
  ),
  ...AFTER_FIRST.map((text, i) => {
    const items = builtIn("pairs", "").filter(({ tones = [] }) => tones[0] === i + 1);
    return step("Tones", `Pairs from tone ${i + 1}`, text, items, "pairs");
  }),
  step(
    "Tones that change",
    "The neutral tone",
    "Some syllables are short and light, with no tune of their own and no mark. They lie low after tones 1, 2 and 4, and step up after tone 3.",
    NEUTRAL_TONES,
    "changes",
  ),
  step(
    "Tones that change",
    "The half third",
    "Tone 3 dips and rises only at the end of a phrase. Anywhere else, go down and stay there. A creak in the voice is fine.",
    HALF_THIRDS,
    "changes",
  ),
  step(
    "Tones that change",
    "Two third tones",
    "When two third tones meet, the first is said as tone 2: nǐ hǎo sounds like ní hǎo. Dictionaries do not write the change. The board does.",
    THIRD_PAIRS,
    "changes",
  ),
  step(
    "Tones that change",
    "Yī and bù",
    "Before a tone 4, yī (one) and bù (not) both rise. Before tones 1, 2 and 3, both fall.",
    YI_AND_BU,
    "changes",
  ),
  ...[1, 2, 3, 4, 5, 6].map((level) => ({
    stage: "Words",
    title: `HSK ${level} words`,
    text: "Learn each word's tones as one tune, together with its meaning. Today brings it back before you forget it.",
    goal: 40,
    list: "hsk",
    items: () => DECKS.hsk.items(`${level}`),
  })),
  ...SENTENCE_STEPS.map(([title, text], i) => ({
    ...step("Sentences", title, text, builtIn("sentences", `${i + 1}`), "sentences"),
    goal: 20,
  })),
  {
    ...step(
      "Sentences",
      "Dialogues",
      "Take both parts. Listen to each line, and say it as if you meant it.",
      Object.values(DIALOGUES).flat(),
      "dialogues",
    ),
    goal: 20,
  },
];

/** For each item that has a score, whether its last one was a pass. */
export function lastOutcomes() {
  const outcomes = spoken(journal.attempts).map(
    ({ item, syllables }) => /** @type {const} */ ([item, passed(syllables)]),
  );
  return new Map(outcomes.filter(([, outcome]) => outcome !== null));
}

/** How many of its goal are met. @param {Step} one @param {ReturnType<typeof lastOutcomes>} outcomes */
export async function mastery(one, outcomes) {
  const items = outcomes.size ? await one.items() : [];
  return Math.min(one.goal, items.filter(({ prompt }) => outcomes.get(prompt)).length);
}

/** The first that is not mastered. */
export async function currentStep() {
  const outcomes = lastOutcomes();
  for (const one of PATH) if ((await mastery(one, outcomes)) < one.goal) return one;
  return PATH[PATH.length - 1];
}
