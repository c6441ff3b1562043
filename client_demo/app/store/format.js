// The progress file: JSON with a name, a version and one list for each table of the journal.
// Every later release must open each version; tests/app/ has samples. Version 2 adds clips that
// are whole files, and a journal without one is still written as version 1.

/** @import { Table, Tables } from "../types.js" */
import { SishengError } from "../../sisheng.js";

const VERSION = 2;
const FORMAT = "sisheng-progress";
const LAST_DATE_MS = 8.64e15;

/** @typedef {(value: any) => boolean} Check */

/** @type {Check} */
const isText = (value) => typeof value === "string";
/** @type {(low: number, high: number) => Check} */
const between = (low, high) => (value) => Number.isInteger(value) && value >= low && value <= high;
/** @type {(...values: unknown[]) => Check} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @type {(fields: Record<string, Check>) => Check} */
const shaped = (fields) => (value) => Object.entries(fields).every(([name, check]) => check(value?.[name]));
/** @type {(fields: Record<string, Check>) => Check} */
const entry = (fields) => shaped({ id: isText, time: between(0, LAST_DATE_MS), ...fields });

/** @type {Check} */
const isBase64 = (text) => isText(text) && text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text);
const isSamples = shaped({ sampleRate: between(8000, 192000), pcm: isBase64 });
export const isItem = shaped({ prompt: isText, meaning: isText });
/** @type {(check: Check) => Check} */
const maybe = (check) => (value) => value === undefined || check(value);
const isMark = shaped({
  written: between(1, 5),
  expected: between(1, 5),
  heard: oneOf(null, 1, 2, 3, 4, 5),
  verdict: oneOf("correct", "wrong", "unsure", "missed"),
  pause: oneOf(true, false),
  pinyin: maybe(isText),
  sound: maybe(shaped({ part: isText, expected: isText, heard: isText, group: isText })),
});

/** @type {Record<Table, Check>} */
const CHECKS = {
  attempts: entry({
    item: isText,
    kind: oneOf("speak", "ear"),
    syllables: (marks) => Array.isArray(marks) && marks.length > 0 && marks.every(isMark),
  }),
  clips: (clip) => entry({ item: isText })(clip) && (isBase64(clip.file) || (!("file" in clip) && isSamples(clip))),
  texts: entry({
    text: isText,
    items: maybe((items) => Array.isArray(items) && items.every(isItem)),
    title: maybe(isText),
  }),
  readings: entry({ item: isText, prompt: isText }),
};

export const TABLES = /** @type {Table[]} */ (Object.keys(CHECKS));

/** @param {Partial<Tables>} tables */
export function toFile(tables) {
  const version = tables.clips?.some((clip) => "file" in clip) ? VERSION : 1;
  return JSON.stringify({ format: FORMAT, version, ...tables });
}

/** All of a file, or a refusal: half an import would be hard to understand. @param {string} text @returns {Tables} */
export function fromFile(text) {
  /** @param {string} why */
  const refusal = (why) => new SishengError("bad_input", `Nothing was imported: ${why}.`);
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw refusal("the file is cut short, or is not a sisheng export");
  }
  if (file?.format !== FORMAT) throw refusal("the file is not a sisheng export");
  if (file.version > VERSION) throw refusal("the file comes from a newer sisheng, so update this one first");
  if (!between(1, VERSION)(file.version)) throw refusal("the file names no known version");
  for (const table of TABLES) {
    if (!Array.isArray(file[table])) throw refusal(`the file's list of ${table} is missing`);
    const bad = file[table].findIndex((/** @type {unknown} */ record) => !CHECKS[table](record));
    if (bad >= 0) throw refusal(`entry ${bad + 1} of the file's ${table} is damaged`);
  }
  return file;
}
