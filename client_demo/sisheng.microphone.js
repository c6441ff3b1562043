// The browser's microphone, as a source of audio for the client in sisheng.js.

import { Emitter, setAudioSession, SishengError, started } from "./sisheng.base.js";
import { register } from "./sisheng.worklet.js";

/** @type {Record<string, [code: string, message: string]>} By the name of the DOMException. */
const MICROPHONE_ERRORS = {
  NotAllowedError: [
    "microphone_refused",
    "The microphone is blocked: allow it in the browser's settings for this page.",
  ],
  NotFoundError: ["no_microphone", "No microphone was found: plug one in and try again."],
  OverconstrainedError: ["no_microphone", "The chosen microphone is not connected: choose another."],
};

const HIGHEST_RATE_HZ = 96000;

export class Microphone extends Emitter {
  #closed = false;

  /** @param {AudioContext} context @param {MediaStream} stream */
  constructor(context, stream) {
    super();
    const [track] = stream.getAudioTracks();
    this.context = context;
    this.track = track;
    // Firefox captures at the output device's rate, which may be more than the server takes.
    const step = Math.ceil(context.sampleRate / HIGHEST_RATE_HZ);
    this.sampleRate = context.sampleRate / step;
    this.settings = track.getSettings();
    // One explicit channel makes the browser mix a stereo track down.
    this.capture = new AudioWorkletNode(context, "sisheng-capture", {
      processorOptions: { step },
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    this.capture.port.onmessage = ({ data }) => this.emit("audio", data);
    this.source = context.createMediaStreamSource(stream);
    this.source.connect(this.capture);
    const interrupted = () => this.#report("microphone_interrupted", "The microphone was interrupted: try again.");
    track.addEventListener("mute", interrupted);
    context.addEventListener("statechange", () => context.state !== "running" && interrupted());
    track.addEventListener("ended", () => {
      this.#report("microphone_lost", "The microphone was unplugged or turned off.");
      this.close();
    });
  }

  /** @param {string} code @param {string} message */
  #report(code, message) {
    if (!this.#closed) this.emit("error", new SishengError(code, message));
  }

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.capture.port.onmessage = null;
    this.track.stop();
    void this.context.close();
    setAudioSession("auto");
  }
}

/** @param {{deviceId?: string}} [options] */
export async function openMicrophone({ deviceId } = {}) {
  if (!navigator.mediaDevices) {
    throw new SishengError("insecure_page", "Browsers offer the microphone only on localhost or over HTTPS.");
  }
  // The browser's voice processing takes a steady tone for noise and removes it.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const context = new AudioContext({ latencyHint: "interactive" });
  try {
    // The worklet loads first, so that nothing said after the permission is lost.
    // A strict page allows only its file, and a bundler such as Vite's may have left that behind.
    await context.audioWorklet
      .addModule(new URL("sisheng.worklet.js", import.meta.url))
      .catch(() => context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(`(${register})()`)}`));
    const device = deviceId ? { deviceId: { exact: deviceId } } : {};
    setAudioSession("play-and-record");
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { ...audio, ...device } });
    await started(context).catch((error) => {
      stream.getTracks().forEach((track) => track.stop());
      throw error;
    });
    return new Microphone(context, stream);
  } catch (error) {
    void context.close();
    setAudioSession("auto");
    if (error instanceof SishengError) throw error;
    const [code, message] = MICROPHONE_ERRORS[/** @type {Error} */ (error).name] ?? [
      "microphone_busy",
      "The microphone could not be started: another program may be using it.",
    ];
    throw new SishengError(code, message);
  }
}

export async function listMicrophones() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(({ kind }) => kind === "audioinput");
}
