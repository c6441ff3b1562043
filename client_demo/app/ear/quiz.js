// One question at a time: hear it, pick its tones, and compare after a miss.

/** @import { Task } from "../audio/turns.js" */
/** @import { Item, Mark } from "../types.js" */
/** @import { Question } from "./questions.js" */
import { play, playbackSpeed } from "../audio/player.js";
import { pause, takeTurn, within } from "../audio/turns.js";
import { downloaded } from "../practice/models.js";
import { patiently } from "../speech/connection.js";
import { Synthetic } from "../speech/synthetic.js";
import { add } from "../store/journal.js";
import { button, el, fill, icon } from "../ui/dom.js";
import { announce, report } from "../ui/notices.js";
import { glyph, soundOf, TONE_WORDS, toneInFull } from "../ui/tones.js";
import { questionOn } from "./questions.js";

// From a low man's to a child's.
const VOICES = [81.5, 85.5, 92, 95.8, 99.5].map((mean_st) => ({ mean_st, spread_st: 0, seconds: 0 }));
const NATIVE_SHARE = 0.4;
const PAUSE_MS = { betweenTones: 250, afterRight: 1100 };

/** @param {Synthetic | import("../speech/take.js").Take} source @returns {Task} */
const sounding = (source) => async (signal) =>
  play((await within(signal, source.render({ tones: "said", speed: playbackSpeed() }))).sound, signal);

export class Quiz {
  /** @type {(Question & {voice: Synthetic, task: Task, isNative: boolean, wasHeard?: boolean, picked?: number[]}) | null} */
  #round = null;
  #word = el("p", { class: "quiz-word" });
  #cue = el("p", { class: "cue" });
  #choices = el("div", { class: "quiz-choices", role: "group", "aria-label": "Which was it?" });
  #main = button({ class: "primary speak quiz-play" }, () =>
    takeTurn(this.#round && !this.#round.picked ? (signal) => this.#sound(signal) : this.#next),
  );
  /** @type {Task} */
  #next;
  /** @type {(right: boolean) => void} */
  #onAnswer;

  /** @param {HTMLElement} home @param {Task} next @param {(right: boolean) => void} [onAnswer] */
  constructor(home, next, onAnswer = () => {}) {
    [this.#next, this.#onAnswer] = [next, onAnswer];
    const skip = button({ class: "bare quiz-skip" }, () => takeTurn(next), "Skip");
    fill(home, this.#word, this.#choices, el("div", { class: "transport" }, this.#main, skip, this.#cue));
    this.show();
  }

  /** @param {Item} item @param {AbortSignal} signal */
  async ask(item, signal) {
    this.#round = null;
    this.show();
    const question = await within(signal, patiently(questionOn(item)));
    const voice = new Synthetic(question.prompt, VOICES[Math.floor(Math.random() * VOICES.length)]);
    const native =
      Math.random() < NATIVE_SHARE && (await within(signal, downloaded(question.prompt, question.readings)));
    this.#round = { ...question, voice, task: sounding(native || voice), isNative: Boolean(native) };
    this.show();
    this.#main.focus({ preventScroll: true });
    await this.#sound(signal);
  }

  /** A round counts only once it has been heard to its end. @param {AbortSignal} signal */
  async #sound(signal) {
    const round = this.#round;
    if (!round) return;
    await round.task(signal);
    round.wasHeard = true;
    this.show();
  }

  show() {
    const round = this.#round;
    const label = !round ? "Start" : round.picked ? "Next" : "Again";
    fill(this.#main, icon(round?.picked ? "next" : "play"), label);
    this.#cue.textContent = round ? this.#cueText() : "Turn your sound on, and press Start.";
    if (!round) return void [this.#word, this.#choices].forEach((part) => fill(part));
    const { readings, asked, choices, answer, picked } = round;
    const words = readings.map((one, i) => {
      const sound = soundOf(one, asked.includes(i) && !picked ? 0 : one.spoken);
      return el(asked.includes(i) ? "b" : "span", {}, sound);
    });
    fill(this.#word, ...words, picked && round.meaning && el("small", {}, round.meaning));
    this.#word.toggleAttribute("data-long", readings.length > 2);
    const focused = [...this.#choices.children].indexOf(/** @type {Element} */ (document.activeElement));
    const buttons = choices.map((tones) => {
      const verdict = picked && (tones === answer ? "correct" : tones === picked && "wrong");
      return button(
        { "data-verdict": verdict, "aria-disabled": !round.wasHeard && "true" },
        () => this.#pick(tones),
        el("span", { class: "glyphs" }, ...tones.map(glyph)),
        tones.map((tone, i) => soundOf(readings[asked[i]], tone)).join(" "),
        el("small", {}, tones.map((tone) => TONE_WORDS[tone]).join(", ")),
        verdict && icon(verdict),
      );
    });
    fill(this.#choices, ...buttons);
    buttons[focused]?.focus();
  }

  #cueText() {
    const { answer = [], picked, isNative, wasHeard } = this.#round ?? {};
    const named = answer.map(toneInFull).join(", then ");
    if (picked) return picked === answer ? `Right: ${named}.` : `That was ${named}. Press any to compare.`;
    return `${wasHeard ? "Which was that?" : "Listen…"} ${isNative ? "Native speaker." : "Synthetic voice."}`;
  }

  /** @param {number[]} tones */
  #pick(tones) {
    const round = this.#round;
    if (!round?.wasHeard) return;
    const { readings, asked, answer, voice } = round;
    /** @param {number[]} those */
    const inTones = (those) =>
      sounding(new Synthetic(asked.map((at, i) => readings[at].pinyin + those[i]).join(" "), voice.voice));
    if (round.picked) return void takeTurn(inTones(tones));
    round.picked = tones;
    this.show();
    announce(this.#cueText());
    /** @type {Mark[]} */
    const syllables = answer.map((tone, i) => {
      const verdict = tones[i] === tone ? "correct" : "wrong";
      return { written: tone, expected: tone, heard: tones[i], verdict, pause: false };
    });
    add("attempts", { item: round.prompt, kind: "ear", syllables }).catch(report);
    this.#onAnswer(tones === answer);
    void takeTurn(async (signal) => {
      if (tones === answer) return pause(signal, PAUSE_MS.afterRight).then(() => this.#next(signal));
      await inTones(tones)(signal);
      await pause(signal, PAUSE_MS.betweenTones);
      await inTones(answer)(signal);
    });
  }
}
