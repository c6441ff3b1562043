// Playback.

/** @import { Sound } from "../types.js" */
import { setAudioSession, started } from "../../sisheng.base.js";
import { setting } from "../store/settings.js";
import { pause, within } from "./turns.js";

// A room, and a wireless speaker's buffer, go on sounding after the last sample.
const ECHO_MS = 250;
const FADE_S = 0.008;
const SLOW_SPEED = 0.6;

/** @type {AudioContext | undefined} */
let context;
let quietAtMs = 0;

export const playbackSpeed = () => (setting("slow") ? SLOW_SPEED : 1);

/** Safari lets a page make sound only if its context starts inside a click or a key press. */
export function wakePlayer() {
  setAudioSession("playback", "auto");
  context ??= new AudioContext();
  void context.resume();
  return context;
}

/**
 * @param {Sound} sound
 * @param {AbortSignal} signal
 * @param {[number, number]} [span] start and end in seconds; by default all of it
 */
export async function play({ samples, sampleRate }, signal, [from, to] = [0, Infinity]) {
  signal.throwIfAborted();
  const part = samples.slice(Math.max(0, from * sampleRate), to * sampleRate);
  if (!part.length) return;
  // A cut in mid-wave clicks.
  const fade = Math.min(Math.round(FADE_S * sampleRate), part.length >> 1);
  for (let i = 0; i < fade; i++) {
    part[i] *= i / fade;
    part[part.length - 1 - i] *= i / fade;
  }
  const output = wakePlayer();
  if (output.state !== "running") await within(signal, started(output));
  const buffer = new AudioBuffer({ length: part.length, sampleRate });
  buffer.copyToChannel(part, 0);
  const source = new AudioBufferSourceNode(output, { buffer });
  source.connect(output.destination);
  source.start();
  await within(signal, new Promise((resolve) => (source.onended = resolve)), () => {
    source.stop();
    quietAtMs = performance.now() + ECHO_MS + 1000 * (output.outputLatency ?? 0);
  });
}

/** Resolves once the last playback has died away. @param {AbortSignal} signal */
export const silence = (signal) => pause(signal, quietAtMs - performance.now());
