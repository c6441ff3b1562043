// From a pasted text or word list to items. The server reads the Mandarin; this only cuts it up.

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

/** @param {string} line @returns {Item[]} */
function itemsOfLine(line) {
  const cells = line
    .replace(LIST_MARKER, "")
    .split(COLUMN_BREAK)
    .map((cell) => cell.trim().replace(/^"|"$/g, ""))
    .filter(Boolean);
  const prompt = cells.find((cell) => WRITTEN.test(cell)) ?? cells.find(isMandarin);
  if (!prompt) return [];
  const meaning = cells.filter((cell) => cell !== prompt && !/^\d+$/.test(cell)).join(", ");
  const prompts = meaning ? [prompt] : (prompt.match(SENTENCE) ?? []).filter((part) => /[\p{L}\d]/u.test(part));
  return prompts.map((part) => ({ prompt: part.trim(), meaning }));
}

/** The items, and the number of lines that held no Mandarin, such as a title row. @param {string} text */
export function readText(text) {
  const lines = text.split(/[\r\n\u2028\u2029]+/).map((line) => line.replace(/[^\S\t]+/g, " ").trim());
  const found = lines.filter((line) => /[\p{L}\d]/u.test(line)).map(itemsOfLine);
  const items = [...new Map(found.flat().map((item) => [item.prompt, item])).values()];
  return { items, skipped: found.filter(({ length }) => !length).length };
}
