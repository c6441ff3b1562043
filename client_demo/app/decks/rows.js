/** @import { Item } from "../types.js" */

/** The items of a built-in deck, written one a line as "prompt tones meaning". @param {string} table @returns {Item[]} */
export function rows(table) {
  return table
    .trim()
    .split("\n")
    .map((row) => {
      const [prompt, tones, ...meaning] = row.split(" ");
      return { prompt, meaning: meaning.join(" "), tones: [...tones].map(Number) };
    });
}
