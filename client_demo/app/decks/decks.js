// What there is to practise.

/** @import { Deck, Item } from "../types.js" */
import { client } from "../speech/connection.js";
import { journal } from "../store/journal.js";
import { TONES, toneName } from "../ui/tones.js";
import { readText } from "./own-text.js";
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
const titleOf = (text) => [...(readText(text.slice(0, 500)).items[0]?.prompt ?? "Text")].slice(0, 8).join("");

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
        ...journal.texts.toReversed().map(({ id, text }) => option(id, titleOf(text))),
        [NEW_TEXT, "New text…"],
      ],
    },
    items: (choice) => readText(journal.texts.find(({ id }) => id === choice)?.text ?? "").items,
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
