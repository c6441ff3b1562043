// The cells of a prompt, kept in step with a take. A verdict is written at once; lines are drawn
// once a frame, and only in the cells that changed, so a long prompt costs no more than a short one.

/** @import { Reading, Syllable } from "../../sisheng.js" */
/** @import { Take } from "../speech/take.js" */
import { fill } from "../ui/dom.js";
import { Cell } from "./cell.js";
import { levelPath } from "./paths.js";
import { expectedShape } from "./shapes.js";
import { livePath, scaleFor, syllablePaths } from "./traces.js";

const NARROWEST_CELL_PX = 64;
const LARGE_CELL_PX = 130;
const FREE_COLUMNS = 10;
const BLANK = { contour: "", target: "", phrase: "" };

export class Board {
  #root;
  #onChoose;
  /** @type {Cell[]} */
  #cells = [];
  /** Without a prompt, cells are added as syllables are heard. */
  #free = false;
  /** @type {Take | null} */
  #take = null;
  /** @type {Set<number>} */
  #stale = new Set();
  #scaleKey = "";
  /** The cell that the reader comes to next, which shows the live pitch. */
  #next = 0;
  #frame = 0;
  #widthPx = 0;
  #columns = 1;

  /** @param {HTMLElement} root @param {(index: number) => void} onChoose */
  constructor(root, onChoose) {
    this.#root = root;
    this.#onChoose = onChoose;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.#widthPx) return;
      this.#widthPx = contentRect.width;
      requestAnimationFrame(() => this.#layOut());
    }).observe(root);
  }

  /** @param {Reading[] | "free"} readings */
  setPrompt(readings) {
    this.#free = readings === "free";
    this.#take = null;
    this.#cells = [];
    fill(this.#root);
    if (readings === "free") this.#grow(1);
    else readings.forEach((reading, i) => this.#add(reading).draw({ expected: levelPath(expectedShape(readings, i)) }));
    this.#layOut();
  }

  /** Show all that is known of a take, or wipe the last one. @param {Take | null} take */
  setTake(take) {
    if (this.#free) {
      this.setPrompt("free");
      this.#grow(take?.syllables.length ?? 0);
    }
    this.#take = take;
    this.#cells.forEach((cell, i) => {
      cell.show(take?.syllables[i]);
      cell.draw(BLANK);
    });
    this.#scaleKey = "";
    this.#draw();
  }

  /** @param {Syllable | null} syllable the event that changed the take, or null for more pitch */
  update(syllable) {
    if (syllable) {
      if (this.#free) this.#grow(syllable.index + 2);
      this.#cells[syllable.index]?.show(this.#take?.syllables[syllable.index]);
      this.#stale.add(syllable.index);
    }
    if (!this.#frame) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  /** A native speaker's contour, on that speaker's own scale. @param {Take | null} model */
  setModel(model) {
    const scale = model && scaleFor(model);
    this.#cells.forEach((cell, i) => {
      const syllable = model?.syllables[i];
      cell.draw({ model: model && scale && syllable ? syllablePaths(model, syllable, scale).contour : "" });
    });
  }

  /** @param {number | null} index */
  setChosen(index) {
    this.#cells.forEach(({ element }, i) => (element.ariaExpanded = String(i === index)));
  }

  /** @param {number | null} index */
  setPlaying(index) {
    this.#cells.forEach(({ element }, i) => element.toggleAttribute("data-playing", i === index));
  }

  /** Bring the first syllable back, after the page has followed a long prompt or its feedback. */
  rewind() {
    if (this.#root.getBoundingClientRect().top < 0) this.#root.scrollIntoView();
  }

  /** @param {number} index */
  focus(index) {
    this.#cells[index]?.element.focus();
  }

  #draw() {
    this.#frame = 0;
    const take = this.#take;
    this.#follow(take && !take.result ? (take.latest?.index ?? -1) + 1 : -1);
    if (!take) return this.#stale.clear();
    const scale = scaleFor(take);
    const scaleKey = JSON.stringify(scale);
    for (const index of scaleKey === this.#scaleKey ? this.#stale : this.#cells.keys()) {
      const syllable = take.syllables[index];
      this.#cells[index]?.draw(syllable ? syllablePaths(take, syllable, scale) : BLANK);
    }
    this.#scaleKey = scaleKey;
    this.#stale.clear();
    const live = livePath(take, scale);
    if (live) this.#cells[this.#next]?.draw({ ...BLANK, contour: live });
  }

  /** Keep the reader's place marked and in view, also when they go back. @param {number} next */
  #follow(next) {
    const last = this.#next;
    this.#cells[last]?.element.toggleAttribute("data-next", false);
    this.#cells[next]?.element.toggleAttribute("data-next", this.#cells.length > 1 && !this.#free);
    if (next === last) return;
    this.#stale.add(last);
    this.#next = next;
    const [from, to] = [Math.max(last, 0), next].map((index) => Math.floor(index / this.#columns));
    if (from !== to) this.#cells[next]?.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Reading | null} reading */
  #add(reading) {
    const cell = new Cell(reading);
    const index = this.#cells.push(cell) - 1;
    cell.element.onclick = () => this.#onChoose(index);
    cell.element.toggleAttribute("data-row-start", index % this.#columns === 0);
    this.#root.append(cell.element);
    return cell;
  }

  /** Free speech fills whole rows, so that the scale's lines run across the board. @param {number} count */
  #grow(count) {
    while (this.#cells.length < count || this.#cells.length % this.#columns) this.#add(null);
  }

  #layOut() {
    if (!this.#widthPx) return;
    const fitting = Math.max(1, Math.floor(this.#widthPx / NARROWEST_CELL_PX));
    const count = this.#free ? Math.min(fitting, FREE_COLUMNS) : this.#cells.length || 1;
    const rows = Math.ceil(count / fitting);
    this.#columns = Math.ceil(count / rows);
    if (this.#free) this.#grow(1);
    const roomy = this.#widthPx / this.#columns >= LARGE_CELL_PX;
    this.#root.dataset.size = rows > 1 ? "small" : roomy ? "large" : "medium";
    this.#root.style.setProperty("--columns", String(this.#columns));
    this.#cells.forEach(({ element }, i) => element.toggleAttribute("data-row-start", i % this.#columns === 0));
  }
}
