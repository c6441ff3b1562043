// A prompt in the synthetic voice. It can be played and drawn as a take can.

/** @import { Hearing as Heard, Melody, Syllable, Voice } from "../../sisheng.js" */
/** @import { Rendition } from "./take.js" */
import { KNOWN_VOICE_S } from "../../board/shapes.js";
import { Hearing } from "../../sisheng.hearing.js";
import { decode } from "../audio/decode.js";
import { setting } from "../store/settings.js";
import { client, patiently } from "./connection.js";

/** The learner's own range, once it is known and if they want it. */
function wantedRange() {
  const voice = setting("voice");
  return voice && voice.seconds >= KNOWN_VOICE_S && setting("ownRange") ? voice : null;
}

export class Synthetic {
  /** @type {Map<number, Promise<Rendition & {answer: Melody}>>} By speed. */
  #renditions = new Map();

  /** @param {string} prompt @param {Voice | null} [voice] */
  constructor(prompt, voice = wantedRange()) {
    this.prompt = prompt;
    this.voice = voice;
  }

  /** @param {{speed: number}} how */
  render({ speed }) {
    const known = this.#renditions.get(speed);
    if (known) return known;
    const asked = patiently(client.say(this.prompt, { region: setting("region"), voice: this.voice, speed }));
    const made = asked.then(async (answer) => ({ sound: await decode(answer.wav), spans: answer.spans, answer }));
    made.catch(() => this.#renditions.delete(speed));
    this.#renditions.set(speed, made);
    return made;
  }

  /** Its contour, for the board. @param {number[]} tones @param {number} speed @returns {Promise<Heard>} */
  async hearing(tones, speed) {
    const { hz, step, spans } = (await this.render({ speed })).answer;
    const heard = new Hearing(this.voice);
    heard.receive({ type: "pitch", attempt: 0, start: 0, step, hz });
    heard.syllables = spans.map(([start, end], i) => /** @type {Syllable} */ ({ start, end, tone: tones[i] }));
    return heard;
  }
}
