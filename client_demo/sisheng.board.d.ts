// Types of sisheng.board.js. Importing it defines <sisheng-board>.

import type { Attempt, Result } from "./sisheng.js";

/**
 * Each syllable's pitch over its aim, with its verdict. A click on one sends a `choose` event whose
 * `detail` is its index. Its colours follow the page's `color-scheme`, or these properties:
 * `--sisheng-accent`, `-correct`, `-wrong`, `-unsure`, `-quiet` and `-line`.
 */
export class ToneBoard extends HTMLElement {
  /** Drawn live, from its start however late it is set. */
  attempt: Attempt | null;
  /** Or a result from `/v1/check`. It has no pitch, so each syllable's fitted target is drawn. */
  result: Result | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "sisheng-board": ToneBoard;
  }
}
