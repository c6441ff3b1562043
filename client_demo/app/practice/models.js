// Native clips to imitate: the learner's own for an item, the host's, or a downloaded one.

/** @import { Reading } from "../../sisheng.js" */
/** @import { Sound } from "../types.js" */
/** @import { Scene } from "./scene.js" */
import { NEUTRAL } from "../../board/shapes.js";
import { markedPinyin } from "../../board/writing.js";
import { SishengError } from "../../sisheng.js";
import { decodeFile, fromClip, secondsOf, toClip } from "../audio/decode.js";
import { client, newClient, onReturn } from "../speech/connection.js";
import { Take } from "../speech/take.js";
import { add, clipsOf } from "../store/journal.js";

export const MAX_CLIP_S = 60;
const MARGIN_S = 0.4;
const LONGEST_WORD = 6;

/** @type {[key: string, name: string][] | null} The host's clips. */
let served = null;
onReturn(() => (served = null));

/** @param {string} name */
const keyOf = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^cmn-/, "")
    .replace(/ü|u:/g, "v")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** In either script, or in pinyin with marks or numbers, before or after sandhi. @param {Reading} reading */
function spellings({ simplified, traditional, pinyin, citation, spoken }) {
  const bases = new Set([pinyin, pinyin.replace("ve", "ue"), pinyin.replace(/(?<=^[jqxy])u/, "v")]);
  const toned = [...bases].flatMap((base) =>
    [citation, spoken].flatMap((tone) => [
      keyOf(markedPinyin(base, tone)),
      ...[base, base.replace(/(?<!^e)r$/, "")].map(
        (stem) => stem + (tone === NEUTRAL ? "[05]" : tone) + (stem === base ? "" : "r[05]?"),
      ),
    ]),
  );
  return `(?:${[simplified, traditional, ...toned].filter(Boolean).join("|")})`;
}

/** @param {Reading[]} readings */
async function servedName(readings) {
  served ??= (await client.clips()).map((name) => [keyOf(name), name]);
  const pattern = new RegExp(`^${readings.map(spellings).join("")}$`);
  return served.find(([key]) => pattern.test(key))?.[1];
}

/** On a connection of its own, since a new attempt would end one that the learner has begun. @param {string} prompt @param {Sound} sound */
export async function analyse(prompt, sound) {
  const aside = newClient();
  return Take.of(prompt, sound, aside).finally(() => aside.close());
}

/**
 * A downloaded recording. A word with several readings has one file, so it is used only if it is
 * heard to have this one.
 * @param {string} prompt @param {Reading[]} readings
 */
export async function downloaded(prompt, readings) {
  const [{ pinyin, spoken }] = readings;
  const name = readings.length === 1 ? pinyin + spoken : readings.map(({ simplified }) => simplified ?? "?").join("");
  if (readings.length > LONGEST_WORD || name.includes("?")) return null;
  const answer = await client.request(`v1/recordings/${encodeURIComponent(name)}`);
  if (answer.status === 204) return null;
  const take = await analyse(prompt, await decodeFile(await answer.blob(), name, MAX_CLIP_S));
  const fits = take.result?.passed && take.syllables.every(({ verdict, sound }) => verdict === "correct" && !sound);
  return fits ? take : null;
}

/** @param {Scene} scene @returns {Promise<{model: Take | null, source: string, isOwn?: boolean}>} */
export async function findModel({ item, prompt, readings }) {
  // A browser without storage has said so already, and can still use the server's clips.
  const stored = (await clipsOf(item.prompt).catch(() => [])).at(-1);
  const own = stored && (await analyse(prompt, await fromClip(stored)));
  // A flashcard's sound may be of something else, such as an example sentence.
  if (own && (own.heard.wasRead || !("file" in stored))) return { model: own, source: "your clip", isOwn: true };
  const name = await servedName(readings);
  if (name) {
    const model = await analyse(prompt, await decodeFile(await client.clip(name), name, MAX_CLIP_S));
    return { model, source: "this server’s recording", isOwn: !!own };
  }
  const model = await downloaded(prompt, readings);
  const speaker = readings.length === 1 ? "Chen Wang" : "Yue Tan";
  return { model, source: model ? `${speaker} (audio-cmn, CC BY-SA)` : "a synthetic voice", isOwn: !!own };
}

/** Keep a take, less its silences, as an item's model. @param {Scene} scene @param {Take} take */
export async function keepModel({ item }, take) {
  const times = take.syllables.flatMap(({ start, end }) => (start === null || end === null ? [] : [start, end]));
  if (!times.length || take.result?.problem)
    throw new SishengError("bad_audio", "This item was not heard whole and clear in the clip, so it was not kept.");
  const { samples, sampleRate } = take.sound;
  const [from, to] = [Math.max(0, Math.min(...times) - MARGIN_S), Math.max(...times) + MARGIN_S];
  const sound = { samples: samples.subarray(from * sampleRate, to * sampleRate), sampleRate };
  if (secondsOf(sound) > MAX_CLIP_S)
    throw new SishengError("bad_audio", `A model may last ${MAX_CLIP_S} seconds at most.`);
  await add("clips", { item: item.prompt, ...toClip(sound) });
}
