// What there is to practise.

/** @import { Deck, Item } from "../types.js" */
import { client } from "../speech/connection.js";
import { assignments } from "../store/homework.js";
import { journal } from "../store/journal.js";
import { underOldNames } from "../store/old-texts.js";
import { setting } from "../store/settings.js";
import { TONES, toneName } from "../ui/tones.js";
import { HALF_THIRDS, NEUTRAL_TONES, THIRD_PAIRS, YI_AND_BU } from "./changes.js";
import { DIALOGUES } from "./dialogues.js";
import { DAILY_SENTENCES, FIRST_SENTENCES, LONG_SENTENCES } from "./sentences.js";
import { CONTRASTS } from "./sounds.js";
import { MINIMAL_PAIRS, SINGLE_TONES, TONE_PAIRS } from "./words.js";

export const NEW_TEXT = "new";
const HSK_LEVELS = ["1", "2", "3", "4", "5", "6", "7–9"];

/** @type {Record<string, Item[]>} */
const CHANGES = {
  "Neutral tone": NEUTRAL_TONES,
  "Half third": HALF_THIRDS,
  "Two third tones": THIRD_PAIRS,
  "Yī and bù": YI_AND_BU,
};
const SENTENCES = [FIRST_SENTENCES, DAILY_SENTENCES, LONG_SENTENCES];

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
const openingOf = (text) => /\p{sc=Han}{1,9}|$/u.exec(text)?.[0] || text.trim().split(/[\t\n]/)[0];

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
    emblem: "声聲",
    choices: {
      label: "Tone",
      options: () => [["", "All tones"], ...TONES.map((tone) => option(`${tone}`, `Tone ${tone}`))],
    },
    items: (choice) => withTones(SINGLE_TONES, choice),
  },
  pairs: {
    name: "Tone pairs",
    emblem: "双雙",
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
  changes: {
    name: "Tone changes",
    emblem: "变變",
    choices: { label: "Change", options: () => Object.keys(CHANGES).map((name) => [name, name]) },
    items: (choice) => CHANGES[choice],
  },
  sounds: {
    name: "Sounds",
    emblem: "音",
    choices: { label: "Contrast", options: () => Object.entries(CONTRASTS).map(([group, { name }]) => [group, name]) },
    items: (choice) => CONTRASTS[choice].items,
  },
  hsk: {
    name: "HSK words",
    emblem: "词詞",
    choices: { label: "HSK level", options: () => HSK_LEVELS.map((level, i) => [`${i + 1}`, `HSK ${level}`]) },
    items: (choice) => hsk(Number(choice)),
  },
  sentences: {
    name: "Sentences",
    emblem: "句",
    choices: { label: "Level", options: () => SENTENCES.map((_, i) => [`${i + 1}`, `Level ${i + 1}`]) },
    items: (choice) => SENTENCES[Number(choice) - 1],
  },
  dialogues: {
    name: "Dialogues",
    emblem: "话話",
    ordered: true,
    choices: { label: "Dialogue", options: () => Object.keys(DIALOGUES).map((title) => [title, title]) },
    items: (choice) => DIALOGUES[choice].map((line, i) => ({ ...line, meaning: `${"AB"[i % 2]}: ${line.meaning}` })),
  },
  own: {
    name: "My texts",
    emblem: "文",
    ordered: true,
    choices: {
      label: "Text",
      options: () => [
        ...journal.texts
          .toReversed()
          .map(({ id, text, items, title = "" }) => option(id, title, openingOf(items?.[0]?.prompt ?? text))),
        [NEW_TEXT, "New text…"],
      ],
    },
    items: itemsOfText,
  },
  homework: {
    name: "Homework",
    emblem: "业業",
    ordered: true,
    choices: { label: "Assignment", options: () => assignments.toReversed().map(({ id, title }) => option(id, title)) },
    items: (choice) => assignments.find(({ id }) => id === choice)?.items ?? [],
  },
  free: {
    name: "Free speech",
    emblem: "说說",
    items: () => [{ prompt: "", meaning: "Say anything, and see its tones" }],
  },
};

/** What a choice of reading belongs to: a deck, or one text through all its edits. @param {string} deck @param {string} choice */
export function listOf(deck, choice) {
  if (deck === "own") return journal.texts.find(({ id }) => id === choice)?.list ?? choice;
  return deck === "homework" ? choice : deck;
}

/** @param {[value: string, label: string, opening?: string]} parts */
function option(...parts) {
  return parts;
}
