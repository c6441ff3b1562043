// A take is one recording together with all that the server said about it.

/** @import { Attempt, AttemptOptions, Client, Result, Syllable } from "../../sisheng.js" */
/** @import { Sound } from "../types.js" */
import { decode } from "../audio/decode.js";
import { setting } from "../store/settings.js";
import { client } from "./connection.js";

/** @typedef {{sound: Sound, spans: ([number, number] | null)[]}} Rendition */

/** @type {Take | null} The server keeps the audio of a connection's latest attempt only. */
let held = null;
client.on("status", () => (held = null));

export class Take {
  /** @type {(number | null | undefined)[]} Semitones re 1 Hz, each `step`. Null is unvoiced; a hole was dropped. */
  pitchSt = [];
  step = 0.01;
  /** @type {Syllable[]} */
  syllables = [];
  /** The syllable that was said last. @type {Syllable | null} */
  latest = null;
  /** @type {Result | null} */
  result = null;
  /** Why listening stopped, if the learner did not stop it and had not finished. */
  stoppedBecause = "";
  /** When the voice was last heard, in seconds; null until it is. @type {number | null} */
  voicedAt = null;
  /** @type {(syllable: Syllable | null) => void} Called with each syllable event, and with null for pitch. */
  onChange = () => {};
  /** @type {Float32Array<ArrayBuffer>[]} */
  #blocks = [];
  /** @type {Map<string, Rendition>} */
  #renditions = new Map();

  /** @param {string} prompt empty for free speech @param {AttemptOptions["voice"]} voice @param {number} sampleRate */
  constructor(prompt, voice, sampleRate) {
    this.options = {
      prompt: prompt || null,
      voice,
      sampleRate,
      strictness: setting("strictness"),
      region: setting("region"),
      keepAudio: true,
    };
  }

  /** Grade a finished recording, of a speaker who may not be the learner. @param {string} prompt @param {Sound} sound @param {Client} [through] */
  static async of(prompt, { samples, sampleRate }, through = client) {
    const take = new Take(prompt, null, sampleRate);
    take.add(samples);
    const attempt = through.start(take.options);
    const followed = take.follow(attempt, through);
    attempt.send(samples);
    void attempt.end();
    return followed;
  }

  /** @param {Float32Array<ArrayBuffer>} samples */
  add(samples) {
    this.#blocks.push(samples);
  }

  /** @returns {Sound} */
  get sound() {
    if (this.#blocks.length !== 1) {
      const samples = new Float32Array(this.#blocks.reduce((length, block) => length + block.length, 0));
      this.#blocks.reduce((at, block) => (samples.set(block, at), at + block.length), 0);
      this.#blocks = [samples];
    }
    return { samples: this.#blocks[0], sampleRate: this.options.sampleRate };
  }

  get seconds() {
    return this.pitchSt.length * this.step;
  }

  /** Whether it holds an attempt at its prompt, and not just silence or other words. */
  get heardAny() {
    const code = this.result?.problem?.code;
    return code !== "no_speech" && code !== "other_speech";
  }

  /** Gather an attempt's events until its result. @param {Attempt} attempt @param {Client} [through] */
  async follow(attempt, through = client) {
    if (through === client) held = this;
    attempt.on("pitch", ({ start, step, hz }) => {
      this.step = step;
      const first = Math.round(start / step);
      hz.forEach((value, i) => {
        this.pitchSt[first + i] = value && 12 * Math.log2(value);
        if (value) this.voicedAt = start + i * step;
      });
      this.onChange(null);
    });
    attempt.on("syllable", (syllable) => {
      if (syllable.withdrawn) delete this.syllables[syllable.index];
      else this.syllables[syllable.index] = syllable;
      const rivals = syllable.index === this.latest?.index ? this.syllables : [this.latest, syllable];
      this.latest = null;
      rivals.forEach((one) => (one?.end ?? 0) > (this.latest?.end ?? 0) && (this.latest = one));
      this.onChange(syllable);
    });
    this.result = await attempt.result;
    this.syllables = this.heardAny ? this.result.syllables : [];
    return this;
  }

  /**
   * The recording as it was said, or resynthesised.
   * @param {{tones: "said" | "right" | (number | null)[], speed?: number}} how
   * @returns {Promise<Rendition>}
   */
  async render({ tones, speed = 1 }) {
    if (tones === "said" && speed === 1) {
      /** @type {Rendition["spans"]} */
      const spans = this.syllables.map(({ start, end }) => (start === null || end === null ? null : [start, end]));
      return { sound: this.sound, spans };
    }
    const key = JSON.stringify([tones, speed]);
    const known = this.#renditions.get(key);
    if (known) return known;
    if (held !== this) await this.#sendAgain();
    const asked = tones === "right" ? undefined : tones === "said" ? this.syllables.map(() => null) : tones;
    const { wav, spans } = await client.correct({ tones: asked, speed });
    const rendition = { sound: await decode(wav), spans };
    this.#renditions.set(key, rendition);
    return rendition;
  }

  /** The same audio and settings give the same syllables. */
  async #sendAgain() {
    const { samples, sampleRate } = this.sound;
    const attempt = client.start(this.options);
    held = this;
    attempt.send(samples.subarray(0, Math.round((this.result?.seconds ?? Infinity) * sampleRate)));
    await attempt.end();
  }
}
