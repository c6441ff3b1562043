// A text of format version 1 has no items. Its history is kept under the names that the first
// release cut from its lines, so those are worked out here as it did.

/** @import { ListItem } from "../../sisheng.js" */
/** @import { Item } from "../types.js" */

const WRITTEN = /[\p{sc=Han}\p{sc=Bopomofo}]/u;
const TONED = /[a-zü:][0-5]|[āáǎàăēéěèĕīíǐìĭōóǒòŏūúǔùŭǖǘǚǜ]/i;
const LIST_MARKER = /^(?:[-*•·]\s+|\(?\d{1,4}(?:[)、）]|\.(?!\d))\s*)/;
// Commas and spaces also occur inside a phrase, so they part columns only where the script changes.
const COLUMN_BREAK = new RegExp(
  [
    /\t|\s[-–—=|]\s|"[,;]"?|[,;]"/,
    /(?<=[\p{sc=Han}。！？)）])[\s,;:，；：=–—-]+(?=\p{sc=Latin})/u,
    /(?<=[\p{sc=Latin}\d])[,;:=](?=\s?\p{sc=Han})/u,
    /[,;]+$/,
    /(?<=[a-z][0-5])[,;:](?=\s?[a-z]+(?:\s|$))/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "u",
);
const SENTENCE = /[^。！？!?]+[。！？!?]*[”’」』）)"]*/g;

/** @param {string} cell */
const isMandarin = (cell) => WRITTEN.test(cell) || TONED.test(cell.normalize("NFKC"));

/** @param {string} line */
function namesIn(line) {
  const cells = line
    .replace(/[^\S\t]+/g, " ")
    .trim()
    .replace(LIST_MARKER, "")
    .split(COLUMN_BREAK)
    .map((cell) => cell.trim().replace(/^"|"$/g, ""))
    .filter(Boolean);
  const prompt = cells.find((cell) => WRITTEN.test(cell)) ?? cells.find(isMandarin);
  if (!prompt) return [];
  const meaning = cells.filter((cell) => cell !== prompt && !/^\d+$/.test(cell)).join(", ");
  const prompts = meaning ? [prompt] : (prompt.match(SENTENCE) ?? []).filter((part) => /[\p{L}\d]/u.test(part));
  return prompts.map((part) => part.trim());
}

/** @param {string} text @param {ListItem[]} read its usable items, as they are read today @returns {Item[]} */
export function underOldNames(text, read) {
  const names = text.split(/\r\n|[\r\n\u2028\u2029]/).map(namesIn);
  const taken = new Set();
  return read.map(({ prompt, meaning, line }) => {
    const own = names[line - 1] ?? [];
    const name = own.includes(prompt) || own.length !== 1 || taken.has(own[0]) ? prompt : own[0];
    taken.add(name);
    return { prompt: name, say: prompt, meaning };
  });
}
