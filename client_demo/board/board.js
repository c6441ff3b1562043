// The cells of a prompt, kept in step with a take. A verdict is written at once; lines are drawn
// once a frame, and only in the cells that changed, so a long prompt costs no more than a short one.

/** @import { Attempt, Hearing as Heard, Result, Syllable } from "../sisheng.js" */
/** @import { Style, Written } from "./writing.js" */
import { Hearing } from "../sisheng.hearing.js";
import { Cell } from "./cell.js";
import { fill } from "./dom.js";
import { levelPath } from "./paths.js";
import { expectedShape } from "./shapes.js";
import { STYLES } from "./styles.js";
import { livePath, scaleFor, syllablePaths } from "./traces.js";

const NARROWEST_CELL_REM = 3.3;
const LARGE_CELL_REM = 8;
const FREE_COLUMNS = 10;
const BLANK = { contour: "", target: "", phrase: "" };

/** What a result tells of the prompt. @param {Syllable} syllable @returns {Written} */
function askedFor({ text, pinyin, accepted, tone }) {
  const spoken = (tone && accepted?.includes(tone) ? tone : accepted?.[0]) ?? 1;
  const rest = { sandhi: null, word: 0, punctuation: "", choices: [], foreign_before: "", foreign_after: "" };
  return { text: text ?? "", pinyin: pinyin ?? "", accepted: accepted ?? [], citation: spoken, spoken, ...rest };
}

/** @type {CSSStyleSheet | undefined} */
let sheet;
// A server that renders pages has no elements, and only imports this.
const Base = globalThis.HTMLElement ?? Object;

export class ToneBoard extends Base {
  /** @type {Style} Used from the next `setPrompt` on. */
  writing = {};
  /** @type {Attempt | null} */
  #attempt = null;
  #stopFollowing = () => {};
  /** @type {Cell[]} */
  #cells = [];
  /** Without a prompt, cells are added as syllables are heard. */
  #free = false;
  /** @type {Heard | null} */
  #take = null;
  /** @type {Set<number>} */
  #stale = new Set();
  #scaleKey = "";
  /** The cell that the reader comes to next, which shows the live pitch. */
  #next = 0;
  #frame = 0;
  #widthPx = 0;
  #columns = 1;

  #resizing = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === this.#widthPx) return;
    this.#widthPx = contentRect.width;
    requestAnimationFrame(() => this.#layOut());
  });

  connectedCallback() {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLES);
    const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    this.#resizing.observe(this);
    // What was set before the element was defined hides the setters.
    for (const [name, value] of Object.entries(this).filter(([own]) => own === "attempt" || own === "result")) {
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
  }

  get attempt() {
    return this.#attempt;
  }

  set attempt(attempt) {
    const heard = attempt?.heard ?? null;
    this.#attempt = attempt;
    this.setPrompt(heard?.prompt?.length === 0 ? "free" : (heard?.prompt ?? []));
    this.setTake(heard);
  }

  get result() {
    return this.#take?.result ?? null;
  }

  set result(/** @type {Result | null} */ result) {
    const heard = new Hearing();
    if (result) heard.receive(result);
    const asked = (result?.syllables ?? []).map(askedFor);
    this.#attempt = null;
    this.setPrompt(asked[0]?.text === "" ? "free" : asked);
    this.setTake(result && heard);
  }

  /** @param {Written[] | "free"} readings */
  setPrompt(readings) {
    this.#free = readings === "free";
    this.#stopFollowing();
    this.#take = null;
    this.#cells = [];
    fill(this);
    if (readings === "free") this.#grow(1);
    else readings.forEach((reading, i) => this.#add(reading).draw({ expected: levelPath(expectedShape(readings, i)) }));
    this.#layOut();
  }

  /** Show all that is known of a take and follow it, or wipe the last one. @param {Heard | null} take */
  setTake(take) {
    if (this.#free) {
      this.setPrompt("free");
      this.#grow(take?.syllables.length ?? 0);
    }
    this.#take = take;
    this.#stopFollowing();
    const stop = take?.on("change", (event) => {
      if (event.type === "ready") this.attempt = this.#attempt;
      else if (event.type === "result") this.setTake(take);
      else this.#update(event.type === "syllable" ? event : null);
    });
    this.#stopFollowing = () => stop?.();
    this.#cells.forEach((cell, i) => {
      cell.show(take?.syllables[i]);
      cell.draw(BLANK);
    });
    this.#scaleKey = "";
    this.#draw();
  }

  /** @param {Syllable | null} syllable the event that changed the take, or null for more pitch */
  #update(syllable) {
    if (syllable) {
      if (this.#free) this.#grow(syllable.index + 2);
      this.#cells[syllable.index]?.show(this.#take?.syllables[syllable.index]);
      this.#stale.add(syllable.index);
    }
    if (!this.#frame) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  /** A native speaker's contour, on that speaker's own scale. @param {Heard | null} model */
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
    if (this.getBoundingClientRect().top < 0) this.scrollIntoView();
  }

  /** @param {number} index */
  focusCell(index) {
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

  /** @param {Written | null} reading */
  #add(reading) {
    const cell = new Cell(reading, this.writing);
    const index = this.#cells.push(cell) - 1;
    cell.element.onclick = () => this.dispatchEvent(new CustomEvent("choose", { detail: index }));
    cell.element.toggleAttribute("data-row-start", index % this.#columns === 0);
    this.append(cell.element);
    return cell;
  }

  /** Free speech fills whole rows, so that the scale's lines run across the board. @param {number} count */
  #grow(count) {
    while (this.#cells.length < count || this.#cells.length % this.#columns) this.#add(null);
  }

  #layOut() {
    if (!this.#widthPx) return;
    const remPx = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const fitting = Math.max(1, Math.floor(this.#widthPx / (NARROWEST_CELL_REM * remPx)));
    const count = this.#free ? Math.min(fitting, FREE_COLUMNS) : this.#cells.length || 1;
    const rows = Math.ceil(count / fitting);
    this.#columns = Math.ceil(count / rows);
    if (this.#free) this.#grow(1);
    const roomy = this.#widthPx / this.#columns >= LARGE_CELL_REM * remPx;
    this.dataset.size = rows > 1 ? "small" : roomy ? "large" : "medium";
    this.style.setProperty("--columns", String(this.#columns));
    this.#cells.forEach(({ element }, i) => element.toggleAttribute("data-row-start", i % this.#columns === 0));
  }
}
