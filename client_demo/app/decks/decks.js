// What there is to practise.

/** @import { Deck, Item } from "../types.js" */
import { client } from "../speech/connection.js";
import { assignments } from "../store/homework.js";
import { journal } from "../store/journal.js";
import { underOldNames } from "../store/old-texts.js";
import { setting } from "../store/settings.js";
import { TONES, toneName } from "../ui/tones.js";
import { SENTENCES } from "./sentences.js";
import { MINIMAL_PAIRS, SINGLE_TONES, TONE_PAIRS } from "./words.js";

export const NEW_TEXT = "new";
const HSK_LEVELS = ["1", "2", "3", "4", "5", "6", "7–9"];

/** @type {Map<number, Item[]>} */
const hskItems = new Map();

/** @param {number} level */
async function hsk(level) {
  if (!hskItems.has(level)) {
    const words = await client.words(level);
    hskItems.set(
      level,
      words.map(({ prompt, meaning, tones }) => ({ prompt, meaning, tones })),
    );
  }
  return hskItems.get(level) ?? [];
}

/** @param {Item[]} items @param {string} pattern such as "3-1"; empty for all */
const withTones = (items, pattern) => items.filter(({ tones }) => !pattern || tones?.join("-") === pattern);

/** @param {string} text */
const titleOf = (text) => [...(/\p{sc=Han}+|$/u.exec(text)?.[0] || text.trim())].slice(0, 8).join("");

/** @type {Map<string, Item[]>} */
const oldTextItems = new Map();

/** @param {string} id */
export async function itemsOfText(id) {
  const { text = "", items } = journal.texts.find((one) => one.id === id) ?? {};
  if (!items && !oldTextItems.has(text)) {
    const read = await client.readList(text, { region: setting("region") });
    const usable = read.filter(({ problem }) => !problem);
    oldTextItems.set(text, underOldNames(text, usable));
  }
  return items ?? oldTextItems.get(text) ?? [];
}

/** @type {Record<string, Deck>} */
export const DECKS = {
  singles: {
    name: "Single tones",
    emblem: "声",
    choices: {
      label: "Tone",
      options: () => [["", "All tones"], ...TONES.map((tone) => option(`${tone}`, `Tone ${tone}`))],
    },
    items: (choice) => withTones(SINGLE_TONES, choice),
  },
  pairs: {
    name: "Tone pairs",
    emblem: "双",
    choices: {
      label: "Pair of tones",
      options: () => [
        ["", "All 20 pairs"],
        ...TONES.flatMap((a) => [...TONES, 5].map((b) => option(`${a}-${b}`, `Tone ${a} + ${toneName(b)}`))),
      ],
    },
    items: (choice) => withTones(TONE_PAIRS, choice),
  },
  minimal: { name: "Minimal pairs", emblem: "比", items: () => MINIMAL_PAIRS },
  hsk: {
    name: "HSK words",
    emblem: "词",
    choices: { label: "HSK level", options: () => HSK_LEVELS.map((level, i) => [`${i + 1}`, `HSK ${level}`]) },
    items: (choice) => hsk(Number(choice)),
  },
  sentences: { name: "Sentences", emblem: "句", items: () => SENTENCES },
  own: {
    name: "My texts",
    emblem: "文",
    ordered: true,
    choices: {
      label: "Text",
      options: () => [
        ...journal.texts.toReversed().map(({ id, text, items }) => option(id, titleOf(items?.[0]?.prompt ?? text))),
        [NEW_TEXT, "New text…"],
      ],
    },
    items: itemsOfText,
  },
  homework: {
    name: "Homework",
    emblem: "业",
    ordered: true,
    choices: { label: "Assignment", options: () => assignments.toReversed().map(({ id, title }) => option(id, title)) },
    items: (choice) => assignments.find(({ id }) => id === choice)?.items ?? [],
  },
  free: {
    name: "Free speech",
    emblem: "说",
    items: () => [{ prompt: "", meaning: "Say anything, and see its tones" }],
  },
};

/** @param {string} value @param {string} label @returns {[string, string]} */
function option(value, label) {
  return [value, label];
}
