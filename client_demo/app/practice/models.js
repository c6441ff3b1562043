// Native clips to imitate: the learner's own for an item, or else the server's of the same name.

/** @import { Reading } from "../../sisheng.js" */
/** @import { Entry, Sound } from "../types.js" */
/** @import { Scene } from "./scene.js" */
import { SishengError } from "../../sisheng.js";
import { decodeFile, fromClip, secondsOf, toClip } from "../audio/decode.js";
import { client, newClient, onReturn } from "../speech/connection.js";
import { Take } from "../speech/take.js";
import { add, clipOf } from "../store/journal.js";

export const MAX_CLIP_S = 60;
const MARGIN_S = 0.4;

/** @type {Map<string, string> | null} The server's clips, by their names' keys. */
let served = null;
onReturn(() => (served = null));

/** @param {string} name */
const keyOf = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A clip may be named in either script, or in pinyin with marks or numbers. @param {Reading[]} readings */
async function servedName(readings) {
  served ??= new Map((await client.clips()).map((name) => [keyOf(name), name]));
  /** @type {((reading: Reading) => string | null)[]} */
  const spellings = [
    ({ simplified }) => simplified,
    ({ traditional }) => traditional,
    ({ marked }) => marked,
    ({ pinyin, citation }) => pinyin + citation,
  ];
  const keys = spellings.map((spell) => keyOf(readings.map(spell).join("")));
  return keys.map((key) => key && served?.get(key)).find(Boolean);
}

/** On a connection of its own, since a new attempt would end one that the learner has begun. @param {string} prompt @param {Sound} sound */
export async function analyse(prompt, sound) {
  const aside = newClient();
  return Take.of(prompt, sound, aside).finally(() => aside.close());
}

/** @param {Scene} scene @returns {Promise<{model: Take | null, stored?: Entry<"clips">}>} */
export async function findModel({ item, prompt, readings }) {
  // A browser without storage has said so already, and can still use the server's clips.
  const stored = await clipOf(item.prompt).catch(() => undefined);
  if (stored) {
    const model = await analyse(prompt, await fromClip(stored));
    // A flashcard's sound may be of something else, such as an example sentence.
    return { model: "file" in stored && !model.heard.wasRead ? null : model, stored };
  }
  const name = await servedName(readings);
  return { model: name ? await analyse(prompt, await decodeFile(await client.clip(name), name, MAX_CLIP_S)) : null };
}

/** Keep a take, less its silences, as an item's model. Earlier models stay beneath it. @param {Scene} scene @param {Take} take */
export async function keepModel({ item }, take) {
  const times = take.syllables.flatMap(({ start, end }) => (start === null || end === null ? [] : [start, end]));
  if (!times.length) throw new SishengError("bad_audio", "This item was not heard in the clip, so it was not kept.");
  const { samples, sampleRate } = take.sound;
  const [from, to] = [Math.max(0, Math.min(...times) - MARGIN_S), Math.max(...times) + MARGIN_S];
  const sound = { samples: samples.subarray(from * sampleRate, to * sampleRate), sampleRate };
  if (secondsOf(sound) > MAX_CLIP_S)
    throw new SishengError("bad_audio", `A model may last ${MAX_CLIP_S} seconds at most.`);
  await add("clips", { item: item.prompt, ...toClip(sound) });
}
