// From files and stored clips to samples, and back.

/** @import { Clip, Sound } from "../types.js" */
import { fromBase64, toBase64 } from "../../sisheng.base.js";
import { SishengError } from "../../sisheng.js";

const RATE_HZ = 24000;
// A file is decoded whole, so one that would swamp the tab is refused by its size or its header.
const MAX_FILE_MB = 100;
const HEADER_WAIT_MS = 2000;

/** @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<Sound>} */
export async function decode(bytes) {
  const audio = await new OfflineAudioContext(1, 1, RATE_HZ).decodeAudioData(bytes.buffer);
  // Mixing would halve a voice beside a silent channel, and cancel one in opposite phase.
  const channels = Array.from({ length: audio.numberOfChannels }, (_, channel) => audio.getChannelData(channel));
  const energies = channels.map((samples) => samples.reduce((sum, sample) => sum + sample * sample, 0));
  return { samples: channels[energies.indexOf(Math.max(...energies))], sampleRate: RATE_HZ };
}

/** Zero where the header does not say, as in a browser's own WebM recordings. @param {Blob} file */
async function statedSeconds(file) {
  const audio = Object.assign(new Audio(), { preload: "metadata", src: URL.createObjectURL(file) });
  await new Promise((resolve) => {
    audio.onloadedmetadata = audio.onerror = resolve;
    setTimeout(resolve, HEADER_WAIT_MS);
  });
  URL.revokeObjectURL(audio.src);
  return Number.isFinite(audio.duration) ? audio.duration : 0;
}

/** @param {Blob} file @param {string} name @param {number} maxSeconds */
export async function decodeFile(file, name, maxSeconds) {
  /** @param {string} why */
  const refusal = (why) => new SishengError("bad_audio", `“${name}” ${why}.`);
  if (file.size > MAX_FILE_MB * 1e6) throw refusal(`is larger than ${MAX_FILE_MB} MB: use a shorter recording`);
  const tooLong = refusal(`is longer than ${maxSeconds} seconds: use a shorter recording`);
  if ((await statedSeconds(file)) > maxSeconds) throw tooLong;
  const sound = await file
    .arrayBuffer()
    .then((bytes) => decode(new Uint8Array(bytes)))
    .catch(() => Promise.reject(refusal("is not a recording that this browser can read")));
  if (secondsOf(sound) > maxSeconds) throw tooLong;
  return sound;
}

/** @param {Sound} sound */
export const secondsOf = ({ samples, sampleRate }) => samples.length / sampleRate;

/** @param {Sound} sound */
export function toClip({ samples, sampleRate }) {
  const pcm = Int16Array.from(samples, (sample) => Math.round(32767 * Math.max(-1, Math.min(1, sample))));
  return { sampleRate, pcm: toBase64(new Uint8Array(pcm.buffer)) };
}

/** @param {Clip} clip @returns {Promise<Sound>} */
export async function fromClip(clip) {
  if ("file" in clip) return decodeFile(new Blob([fromBase64(clip.file)]), "The card's sound", Infinity);
  const bytes = fromBase64(clip.pcm);
  const samples = Float32Array.from(new Int16Array(bytes.buffer, 0, bytes.length >> 1), (sample) => sample / 32767);
  return { samples, sampleRate: clip.sampleRate };
}
