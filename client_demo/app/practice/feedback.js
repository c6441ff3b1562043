// The words under the board: how it went, what to change, and the rules that apply.

/** @import { Reading, Result, Syllable } from "../../sisheng.js" */
/** @import { Take } from "../speech/take.js" */
/** @import { Scene } from "./scene.js" */
import { sign } from "../../board/cell.js";
import { byId, counted, el, fill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { hanziLanguage, hanziOf, nameOf, ruleOf, shown, soundOf, toneName } from "../ui/tones.js";
import { soundPlayers, withNotes } from "./sound-notes.js";

/** @typedef {(index: number) => Node[]} Players Makes the buttons that play one syllable. */

const HEADINGS = { no_speech: "Nothing was heard", other_speech: "That was something else" };
export const ADVICE_ON_SILENCE =
  "Watch the level meter as you speak. If it stays flat, choose another microphone in Settings.";

/** @param {Result} result @returns {[verdict: Parameters<typeof sign>[0], words: string]} */
function summarise({ syllables, score, passed, problem }) {
  /** @param {string} verdict */
  const count = (verdict) => syllables.filter((syllable) => shown(syllable) === verdict).length;
  const [right, total] = [count("correct"), syllables.length];
  if (problem?.code === "no_speech" || problem?.code === "other_speech") return ["missed", HEADINGS[problem.code]];
  if (!syllables[0].verdict) return ["correct", `Heard ${counted(total, "syllable")}`];
  if (right === total) return ["correct", ["Right", "Both tones right"][total - 1] ?? `All ${total} tones right`];
  if (score === null)
    return count("close") > count("unsure") ? ["close", "Close: try again"] : ["unsure", "Not sure: try again"];
  if (total === 1) return ["wrong", "Not quite"];
  const doubts = ["close", "unsure", "missed"].filter(count).map((doubt) => `, ${count(doubt)} ${doubt}`);
  const lead = passed ? "Passed" : `${Math.floor(score)}%`;
  return [passed ? "correct" : "wrong", `${lead}: ${right} of ${total} tones right${doubts.join("")}`];
}

/** What is to be said of the take as a whole. @param {Take} take @param {Result} result */
function remarksOn({ stoppedBecause, heard }, { problem, asides }) {
  const kinds = new Set(asides.map(({ kind }) => kind));
  const leftOut = [
    kinds.has("retaken") && "Where you said something again, the last time counts.",
    kinds.has("other") && "Other words that you said were left out.",
  ];
  const trouble = problem?.code === "no_speech" ? ADVICE_ON_SILENCE : problem?.text;
  const text = [stoppedBecause, trouble, ...(heard.wasRead ? leftOut : [])].filter(Boolean).join(" ");
  return text ? [el("li", { class: "whole" }, el("p", {}, text))] : [];
}

/** @param {Reading[]} readings @param {string} [verdict] */
const subject = (readings, verdict) =>
  el(
    "span",
    { class: hanziOf(readings[0]) ? "subject hanzi" : "subject", lang: hanziLanguage(), "data-verdict": verdict },
    readings.length > 4
      ? `${nameOf(readings[0])}…${nameOf(readings[readings.length - 1])}`
      : readings.map(nameOf).join(""),
    readings.length === 1 && hanziOf(readings[0]) && el("small", {}, ` ${soundOf(readings[0], readings[0].spoken)}`),
  );

/** @param {Scene} scene @param {Players} players @param {Parameters<typeof soundPlayers>[2]} toggle */
export function showFeedback({ take, readings }, players, toggle) {
  byId("feedback").hidden = !take;
  byId("key-phrase").hidden = !take?.result?.phrasing;
  if (!take?.result) return ["summary", "hints", "announcement"].forEach((id) => fill(byId(id)));

  const [verdict, onTones] = summarise(take.result);
  const noted = withNotes(take.syllables).length;
  const summary = noted
    ? `${onTones === "Right" ? "Tone right" : onTones}; ${counted(noted, "sound")} to mend`
    : onTones;
  byId("summary").dataset.verdict = verdict;
  fill(byId("summary"), sign(verdict), summary);
  byId("replay").hidden = !take.heard.wasRead;
  byId("play-corrected").hidden = !take.syllables.some(correctable);

  // A run of missed syllables needs saying only once.
  const hinted = take.syllables.filter(
    ({ hint, verdict }, i) => hint && !(verdict === "missed" && take.syllables[i - 1]?.verdict === "missed"),
  );
  const hints = hinted.map((syllable) => {
    const { index, hint } = syllable;
    const buttons = take.syllables.length > 1 ? players(index) : [];
    const row = buttons.length > 0 && el("div", { class: "row" }, ...buttons);
    return el("li", {}, subject([readings[index]], shown(syllable) ?? undefined), el("p", {}, hint?.text), row);
  });
  const sounds = withNotes(take.syllables).flatMap(({ index, sound }) => {
    if (!sound) return [];
    const words = el("p", {}, el("b", {}, "Sound. "), sound.text);
    return el(
      "li",
      { class: "sound-note" },
      subject([readings[index]]),
      words,
      soundPlayers(readings[index], sound, toggle),
    );
  });
  const advice = (take.result?.phrasing?.advice ?? []).map(({ first, last, text }) =>
    el(
      "li",
      { class: "advice" },
      subject(readings.slice(first, last + 1)),
      el("p", {}, el("b", {}, "Phrasing. "), text),
    ),
  );
  const whole = remarksOn(take, take.result);
  const troubled = take.result.problem || take.stoppedBecause;
  const details =
    take.heard.wasRead && take.result.problem?.code !== "poor_audio" ? [...hints, ...sounds, ...advice] : [];
  const remarks = troubled ? [...whole, ...details] : [...details, ...whole];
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
