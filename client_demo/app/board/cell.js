// One syllable on the board: its plot, its text and its verdict.

/** @import { Reading, Syllable } from "../../sisheng.js" */
import { el, fill, icon, svg } from "../ui/dom.js";
import { hanziLanguage, hanziOf, nameOf, shown, soundOf, TONE_WORDS, toneName } from "../ui/tones.js";
import { NEUTRAL } from "./shapes.js";

const LINES = /** @type {const} */ (["expected", "phrase", "model", "target", "contour"]);

/** Words that only screen readers get. @param {string} text */
const unseen = (text) => el("span", { class: "visually-hidden" }, text);

/** @param {Syllable} syllable */
function verdictWords(syllable) {
  const [verdict, tone] = [shown(syllable), syllable.tone];
  if (verdict !== "wrong") return [verdict === "correct" ? "right" : verdict];
  return tone === NEUTRAL ? [unseen("wrong, you said "), "neutral"] : [unseen("wrong, you "), `said ${tone}`];
}

export class Cell {
  #paths = Object.fromEntries(LINES.map((line) => [line, svg("path", { class: line })]));
  #verdict = el("span", { class: "verdict" });
  #written = el("span", { class: "written" });
  #sound = el("span", { class: "sound" });
  #reading;

  /** @param {Reading | null} reading null in free speech, where the cell shows the tone that was heard */
  constructor(reading) {
    this.#reading = reading;
    const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
    const plot = el("span", { class: "plot" }, svg("svg", box, ...Object.values(this.#paths)));
    this.element = el(
      "button",
      { class: "cell", "aria-expanded": "false" },
      plot,
      this.#written,
      this.#sound,
      this.#verdict,
    );
    if (reading) this.#write(reading);
    this.show(undefined);
  }

  /** @param {Reading} reading */
  #write(reading) {
    const [citation, spoken] = [reading.citation, reading.spoken].map((tone) => soundOf(reading, tone));
    const hanzi = hanziOf(reading);
    const punctuation = reading.punctuation && el("span", { class: "punctuation" }, reading.punctuation.slice(0, 1));
    fill(this.#written, nameOf(reading), punctuation);
    this.#written.classList.toggle("hanzi", hanzi !== null);
    this.#written.lang = hanziLanguage();
    const changed = citation !== spoken && el("span", { class: "citation" }, citation);
    fill(this.#sound, changed, el("span", { class: "spoken" }, hanzi ? spoken : toneName(reading.spoken)));
    this.element.toggleAttribute("data-polyphone", reading.alternatives.length > 0);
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
      fill(this.#verdict, ...(verdict ? [icon(verdict), ...verdictWords(syllable)] : []));
    } else {
      fill(this.#written, heard === NEUTRAL ? "·" : `${heard ?? "\u00a0"}`);
      fill(this.#sound, heard ? TONE_WORDS[heard] : "\u00a0");
      element.disabled = !heard;
      element.ariaHidden = String(!heard);
    }
  }

  /** @param {Partial<Record<(typeof LINES)[number], string>>} paths */
  draw(paths) {
    for (const [line, d] of Object.entries(paths)) {
      if (this.#paths[line].getAttribute("d") !== d) this.#paths[line].setAttribute("d", d);
    }
  }
}
