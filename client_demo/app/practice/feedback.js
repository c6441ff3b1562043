// The words under the board: how it went, what to change, and the rules that apply.

/** @import { Reading, Syllable } from "../../sisheng.js" */
/** @import { Scene } from "./scene.js" */
import { byId, counted, el, fill, icon } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { hanziLanguage, hanziOf, nameOf, ruleOf, soundOf, toneName } from "../ui/tones.js";

/** @typedef {(index: number) => Node[]} Players Makes the buttons that play one syllable. */

const NOTHING_HEARD = "Nothing was heard";
const ADVICE_ON_SILENCE =
  "Watch the level meter as you speak. If it stays flat, choose another microphone in Settings.";

/** @param {Syllable[]} syllables @returns {[verdict: string, words: string]} */
function summarise(syllables) {
  /** @param {string} verdict */
  const count = (verdict) => syllables.filter((syllable) => syllable.verdict === verdict).length;
  const [right, total] = [count("correct"), syllables.length];
  if (syllables.every(({ tone }) => tone === null)) return ["missed", NOTHING_HEARD];
  if (!syllables[0].verdict) return ["correct", `Heard ${counted(total, "syllable")}`];
  if (right === total) return ["correct", ["Right", "Both tones right"][total - 1] ?? `All ${total} tones right`];
  const verdict = count("wrong") ? "wrong" : "unsure";
  if (total === 1) return [verdict, count("wrong") ? "Not quite" : "Not sure: try again"];
  const doubts = ["unsure", "missed"].filter(count).map((doubt) => `, ${count(doubt)} ${doubt}`);
  return [verdict, `${right} of ${total} tones right${doubts.join("")}`];
}

/** @param {Reading[]} readings @param {string} [verdict] */
const subject = (readings, verdict) =>
  el(
    "span",
    { class: hanziOf(readings[0]) ? "subject hanzi" : "subject", lang: hanziLanguage(), "data-verdict": verdict },
    readings.length > 4
      ? `${nameOf(readings[0])}…${nameOf(readings[readings.length - 1])}`
      : readings.map(nameOf).join(""),
  );

/** @param {Scene} scene @param {Players} players */
export function showFeedback({ take, readings }, players) {
  byId("feedback").hidden = !take;
  byId("key-phrase").hidden = !take?.result?.phrasing;
  if (!take) return ["summary", "hints", "announcement"].forEach((id) => fill(byId(id)));

  const [verdict, summary] = summarise(take.syllables);
  byId("summary").dataset.verdict = verdict;
  fill(byId("summary"), icon(verdict), summary);
  byId("replay").hidden = !take.heardAny;
  byId("play-corrected").hidden = !take.syllables.some(correctable);

  // A run of missed syllables needs saying only once.
  const hinted = take.syllables.filter(
    ({ hint, verdict }, i) => hint && !(verdict === "missed" && take.syllables[i - 1]?.verdict === "missed"),
  );
  const hints = hinted.map(({ index, verdict, hint }) => {
    const buttons = take.syllables.length > 1 ? players(index) : [];
    const row = buttons.length > 0 && el("div", { class: "row" }, ...buttons);
    return el("li", {}, subject([readings[index]], verdict ?? undefined), el("p", {}, hint?.text), row);
  });
  const advice = (take.result?.phrasing?.advice ?? []).map(({ first, last, text }) =>
    el(
      "li",
      { class: "advice" },
      subject(readings.slice(first, last + 1)),
      el("p", {}, el("b", {}, "Phrasing. "), text),
    ),
  );
  const remarks = take.heardAny ? [...hints, ...advice] : [el("li", {}, el("p", {}, ADVICE_ON_SILENCE))];
  fill(byId("hints"), ...remarks);
  // On a small screen the first thing to change would lie below the fold.
  remarks[0]?.scrollIntoView({ block: "nearest" });

  const heard = readings.length ? [] : take.syllables.map(({ tone }) => `${toneName(tone ?? 5)}.`);
  const spoken = remarks.map((remark) =>
    [...remark.querySelectorAll(".subject, p")].map((part) => part.textContent).join(": "),
  );
  announce([`${summary}.`, ...heard, ...spoken].join(" "));
}

/** @param {Syllable} syllable */
export const correctable = ({ verdict }) => verdict === "wrong" || verdict === "unsure";

/** Each tone change in the prompt, under its rule. @param {Reading[]} readings */
export function showRules(readings) {
  /** @type {Map<string, Set<string>>} */
  const changes = new Map();
  for (const reading of readings.filter(({ sandhi, spoken, citation }) => sandhi && spoken !== citation)) {
    const change = `${soundOf(reading, reading.citation)} → ${soundOf(reading, reading.spoken)}`;
    changes.set(ruleOf(reading), (changes.get(ruleOf(reading)) ?? new Set()).add(change));
  }
  const rules = [...changes].map(([rule, cases]) => el("li", {}, el("b", {}, [...cases].slice(0, 6).join(", ")), rule));
  fill(byId("rules"), ...rules);
}
