// The item on show, and everything that belongs to it. A new item gets a new scene, so an answer
// that arrives late has nowhere to land.

/** @import { Hearing, Reading } from "../../sisheng.js" */
/** @import { Take } from "../speech/take.js" */
/** @import { Item } from "../types.js" */
import { client } from "../speech/connection.js";
import { Synthetic } from "../speech/synthetic.js";
import { add, journal } from "../store/journal.js";
import { setting } from "../store/settings.js";

export class Scene {
  /** @type {Reading[]} Empty in free speech. */
  readings = [];
  /** @type {Take | null} The last finished take. */
  take = null;
  /** @type {Take | null} A native's recording. */
  model = null;
  modelSought = Promise.resolve();
  /** @type {Hearing | null} That recording's contour, or the synthetic voice's once it has been played. */
  modelHeard = null;
  /** Settles once the server has read the prompt; false if it has not. */
  ready = Promise.resolve(false);

  /** @param {Item} item */
  constructor(item) {
    this.item = item;
    const chosen = journal.readings.findLast(
      (one) => one.item === item.prompt && (one.list ?? item.list) === item.list,
    );
    this.prompt = chosen?.prompt ?? item.say ?? item.prompt;
    this.synthetic = new Synthetic(this.prompt);
  }

  async read() {
    if (this.prompt) this.readings = await client.read(this.prompt, { region: setting("region") });
  }

  /** Remember another reading of a polyphone for this item. @param {number} index @param {string} numbered such as "zhang3" */
  chooseReading(index, numbered) {
    const { text, span } = this.readings[index];
    const prompt = [...this.prompt].toSpliced(span[0], span[1] - span[0], `${text}(${numbered})`).join("");
    return add("readings", { item: this.item.prompt, prompt, list: this.item.list });
  }
}
