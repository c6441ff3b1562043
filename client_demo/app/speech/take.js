// A take is one recording together with all that the server said about it.

/** @import { Attempt, AttemptOptions, Client, Hearing as Heard } from "../../sisheng.js" */
/** @import { Sound } from "../types.js" */
import { joinBlocks } from "../../sisheng.base.js";
import { Hearing } from "../../sisheng.hearing.js";
import { decode } from "../audio/decode.js";
import { setting } from "../store/settings.js";
import { client, patiently } from "./connection.js";

/** @typedef {{sound: Sound, spans: ([number, number] | null)[]}} Rendition */

/** @type {Take | null} The server keeps the audio of a connection's latest attempt only. */
let held = null;
client.on("status", () => (held = null));

export class Take {
  /** @type {Heard} */
  heard = new Hearing();
  /** Why listening stopped, if the learner did not stop it and had not finished. */
  stoppedBecause = "";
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
    if (this.#blocks.length !== 1) this.#blocks = [joinBlocks(this.#blocks)];
    return { samples: this.#blocks[0], sampleRate: this.options.sampleRate };
  }

  get syllables() {
    return this.heard.syllables;
  }

  get result() {
    return this.heard.result;
  }

  /** The recording, less any that came after the attempt had ended. @returns {Sound} */
  get attempted() {
    const { samples, sampleRate } = this.sound;
    return { samples: samples.subarray(0, Math.round((this.result?.seconds ?? Infinity) * sampleRate)), sampleRate };
  }

  /** @param {Attempt} attempt @param {Client} [through] */
  async follow(attempt, through = client) {
    if (through === client) held = this;
    this.heard = attempt.heard;
    await attempt.result;
    return this;
  }

  /**
   * The recording as it was said, or resynthesised.
   * @param {{tones: "said" | "right", speed?: number}} how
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
    const asked = tones === "right" ? undefined : this.syllables.map(() => null);
    const { wav, spans } = await patiently(client.correct({ tones: asked, speed }));
    const rendition = { sound: await decode(wav), spans };
    this.#renditions.set(key, rendition);
    return rendition;
  }

  /** The same audio and settings give the same syllables. */
  async #sendAgain() {
    const attempt = client.start(this.options);
    held = this;
    attempt.send(this.attempted.samples);
    await attempt.end();
  }
}
