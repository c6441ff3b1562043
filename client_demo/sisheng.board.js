// Defines <sisheng-board>; sisheng.board.d.ts documents it.

import { ToneBoard } from "./board/board.js";

export { ToneBoard };

// On a server that renders pages there is nothing to define it in.
if (globalThis.customElements && !customElements.get("sisheng-board"))
  customElements.define("sisheng-board", ToneBoard);
