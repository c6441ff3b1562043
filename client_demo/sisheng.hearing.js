// All that has been said of one attempt so far, in a form that can be drawn.

/** @import { Pitch, PromptSyllable, Ready, Result, Syllable, Voice } from "./sisheng.js" */
import { Emitter } from "./sisheng.base.js";

/** Emits `change` with each event that it has taken in. */
export class Hearing extends Emitter {
  /** Null until `ready`, and empty in free speech. @type {PromptSyllable[] | null} */
  prompt = null;
  /** @type {(number | null | undefined)[]} Semitones re 1 Hz, each `step`. Null is unvoiced; a hole was dropped. */
  pitchSt = [];
  step = 0.01;
  /** By index, with a hole where there is nothing to show. @type {Syllable[]} */
  syllables = [];
  /** The syllable that was said last. @type {Syllable | null} */
  latest = null;
  /** When the voice was last heard, in seconds; null until it is. @type {number | null} */
  voicedAt = null;
  /** @type {Result | null} */
  result = null;

  /** @param {Voice | null} [voice] the one that the attempt began with */
  constructor(voice = null) {
    super();
    this.voice = voice;
  }

  get seconds() {
    return this.pitchSt.length * this.step;
  }

  /** Whether it holds an attempt at its prompt, and not just silence or other words. */
  get wasRead() {
    const code = this.result?.problem?.code;
    return code !== "no_speech" && code !== "other_speech";
  }

  /** @param {Ready | Pitch | Syllable | Result} event */
  receive(event) {
    if (event.type === "ready") this.prompt = event.syllables;
    else if (event.type === "pitch") this.#addPitch(event);
    else if (event.type === "syllable") this.#addSyllable(event);
    else if (event.type === "result") {
      this.result = event;
      this.syllables = this.wasRead ? event.syllables : [];
    } else return;
    this.emit("change", event);
  }

  /** @param {Pitch} event */
  #addPitch({ start, step, hz }) {
    this.step = step;
    const first = Math.round(start / step);
    hz.forEach((value, i) => {
      this.pitchSt[first + i] = value && 12 * Math.log2(value);
      if (value) this.voicedAt = start + i * step;
    });
  }

  /** @param {Syllable} syllable */
  #addSyllable(syllable) {
    if (syllable.withdrawn) delete this.syllables[syllable.index];
    else this.syllables[syllable.index] = syllable;
    const rivals = syllable.index === this.latest?.index ? this.syllables : [this.latest, syllable];
    this.latest = null;
    rivals.forEach((one) => (one?.end ?? 0) > (this.latest?.end ?? 0) && (this.latest = one));
  }
}
