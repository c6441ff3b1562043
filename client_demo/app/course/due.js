// What is due for review, from every deck and text. What no longer exists is never due.

/** @import { Item } from "../types.js" */
import { DECKS, NEW_TEXT, listOf } from "../decks/decks.js";
import { dueTimes } from "../decks/schedule.js";
import { journal } from "../store/journal.js";

/** The longest overdue first. @returns {Promise<Item[]>} */
export async function dueItems(now = Date.now()) {
  const due = [...dueTimes(journal.attempts)].filter(([, one]) => one.due <= now).sort((a, b) => a[1].due - b[1].due);
  const wanted = new Set(due.map(([prompt]) => prompt));
  /** @type {Map<string, Item>} */
  const found = new Map();
  /** @param {Item} item */
  const offer = (item) => wanted.delete(item.prompt) && found.set(item.prompt, item);
  /** @param {string} deck */
  async function search(deck) {
    for (const [choice] of DECKS[deck].choices?.options() ?? [[""]]) {
      if (!wanted.size || choice === NEW_TEXT) continue;
      for (const item of await DECKS[deck].items(choice)) offer({ ...item, list: listOf(deck, choice) });
    }
  }
  // The learner's own meanings come first, and the lists that must be fetched last.
  for (const deck of new Set(["own", ...Object.keys(DECKS)])) if (deck !== "hsk") await search(deck);
  for (const { item, typed } of journal.attempts)
    if (typed) offer({ prompt: item, meaning: "Your phrase", typed, list: "typed" });
  await search("hsk");
  return due.flatMap(([prompt]) => found.get(prompt) ?? []);
}
