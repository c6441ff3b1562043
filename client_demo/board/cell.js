// One syllable on the board: its plot, its text and its verdict.

/** @import { Syllable } from "../sisheng.js" */
/** @import { Style, Written } from "./writing.js" */
import { el, fill, svg } from "./dom.js";
import { NEUTRAL } from "./shapes.js";
import { characters, language, markedPinyin, partsOf, shown, spell, TONE_WORDS, toneName } from "./writing.js";

const SIGNS = {
  correct: "m5 12.5 4.5 4.5L19 7",
  wrong: "m6.5 6.5 11 11m0-11-11 11",
  close: "M5 10c4-5 10 3 14-2M5 16c4-5 10 3 14-2",
  unsure: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.7-2 1.5-2 3M12 19.5v.1",
  missed: "M6 12h12",
};
const LINES = /** @type {const} */ (["expected", "phrase", "model", "target", "contour"]);

/** @param {keyof typeof SIGNS} verdict */
export const sign = (verdict) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SIGNS[verdict] }));

/** Words that only screen readers get. @param {string} text */
const unseen = (text) => el("span", { class: "visually-hidden" }, text);

/** @param {Syllable} syllable */
function verdictWords(syllable) {
  const [verdict, tone] = [shown(syllable), syllable.tone];
  if (verdict !== "wrong") return [verdict === "correct" ? "right" : verdict];
  if (syllable.reason === "no_tone") return [unseen("wrong, "), "no tone"];
  return tone === NEUTRAL ? [unseen("wrong, you said "), "neutral"] : [unseen("wrong, you "), `said ${tone}`];
}

export class Cell {
  #paths = Object.fromEntries(LINES.map((line) => [line, svg("path", { class: line })]));
  #verdict = el("span", { class: "verdict" });
  #written = el("span", { class: "written" });
  #sound = el("span", { class: "sound" });
  #choice = el("span", { class: "choice" });
  #reading;
  /** @type {{element: HTMLElement, text: string} | null} Where its letters stand, if notes on sounds are shown. */
  #letters = null;

  /** @param {Written | null} reading null in free speech, where the cell shows the tone heard @param {Style} style */
  constructor(reading, style) {
    this.#reading = reading;
    const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
    const plot = el("span", { class: "plot" }, svg("svg", box, ...Object.values(this.#paths)));
    this.element = el(
      "button",
      { class: "cell", type: "button", "aria-expanded": "false" },
      plot,
      this.#written,
      this.#sound,
      this.#choice,
      this.#verdict,
    );
    if (reading) this.#write(reading, style);
    this.show(undefined);
  }

  /** @param {Written} reading @param {Style} style */
  #write(reading, style) {
    const [citation, spoken] = [reading.citation, reading.spoken].map((tone) => spell(reading, tone, style));
    const hanzi = characters(reading, style);
    const punctuation = reading.punctuation && el("span", { class: "punctuation" }, reading.punctuation.slice(0, 1));
    const letters = el("span", { class: hanzi ? "spoken" : undefined }, spoken);
    if (style.sounds !== false) this.#letters = { element: letters, text: spoken };
    fill(this.#written, hanzi ?? letters, punctuation);
    this.#written.classList.toggle("hanzi", hanzi !== null);
    this.#written.lang = language(style);
    const changed = citation !== spoken && el("span", { class: "citation" }, citation);
    fill(this.#sound, changed, hanzi ? letters : el("span", { class: "spoken" }, toneName(reading.spoken)));
    this.element.toggleAttribute("data-polyphone", Boolean(reading.alternatives?.length));
    if (hanzi) this.#sound.append(unseen(`, ${toneName(reading.spoken)}, `));
    const { foreign_before: before, foreign_after: after } = reading;
    const foreign = [before && `after ${before}`, after && `then ${after}`].filter(Boolean).join(", ");
    if (foreign) this.#verdict.before(el("span", { class: "foreign", title: "Not graded" }, foreign));
  }

  /** @param {Syllable | undefined} syllable */
  show(syllable) {
    const { element } = this;
    const heard = syllable?.tone ?? null;
    const verdict = syllable && shown(syllable);
    if (syllable) element.dataset.verdict = verdict ?? "heard";
    else delete element.dataset.verdict;
    if (this.#reading) {
      this.#markLetters(syllable?.sound);
      // Where the key gave two readings, say so if it was the other one.
      const other = !!heard && !!syllable?.choice && syllable.choice !== this.#reading.pinyin;
      fill(this.#choice, other && `read as ${markedPinyin(syllable.choice ?? "", heard)}`);
      fill(this.#verdict, ...(verdict ? [sign(verdict), ...verdictWords(syllable)] : []));
    } else {
      fill(this.#written, heard === NEUTRAL ? "·" : `${heard ?? "\u00a0"}`);
      fill(this.#sound, heard ? TONE_WORDS[heard] : "\u00a0");
      element.disabled = !heard;
      element.ariaHidden = String(!heard);
    }
  }

  /** @param {Syllable["sound"] | undefined} note */
  #markLetters(note) {
    if (!this.#letters) return;
    const { element, text } = this.#letters;
    const parts = Object.entries(partsOf(text));
    if (note)
      fill(element, ...parts.map(([part, its]) => (part === note.part ? el("mark", { title: note.text }, its) : its)));
    else if (element.childElementCount) fill(element, text);
  }

  /** @param {Partial<Record<(typeof LINES)[number], string>>} paths */
  draw(paths) {
    for (const [line, d] of Object.entries(paths)) {
      if (this.#paths[line].getAttribute("d") !== d) this.#paths[line].setAttribute("d", d);
    }
  }
}
