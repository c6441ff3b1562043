// The sisheng client, for browsers and Node. It has no dependencies; sisheng.d.ts documents it.

import { Emitter, fromBase64, joinBlocks, SishengError, tokenIn } from "./sisheng.base.js";
import { Hearing } from "./sisheng.hearing.js";

export { SishengError };
export { listMicrophones, openMicrophone } from "./sisheng.microphone.js";

/** @typedef {import("./sisheng.microphone.js").Microphone} Microphone */

const RETRY_MS = { first: 250, last: 4000 };
// The engine works in steps of 40 ms, and its resampler holds back up to 2 ms. After this much
// silence, each pair of the microphone's blocks completes a step as it arrives.
const LEAD_S = 0.003;
const LAST_WORDS = ["unauthorized", "forbidden"];

/** A promise with its controls. Nobody has to await it, so its rejection counts as handled. */
class Pending {
  /** @type {(value: any) => void} */
  resolve = () => {};
  /** @type {(error: Error) => void} */
  reject = () => {};
  promise = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));

  constructor() {
    this.promise.catch(() => {});
  }
}

/** @param {Float32Array | Int16Array | Uint8Array} samples */
function toPcm(samples) {
  if (!(samples instanceof Float32Array)) return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  const pcm = new Int16Array(samples.length);
  for (let i = 0; i < pcm.length; i++) pcm[i] = Math.max(-32768, Math.min(32767, Math.round(samples[i] * 32768)));
  return new Uint8Array(pcm.buffer);
}

class Attempt extends Emitter {
  static MESSAGE_BYTES = 32768;
  #ready = new Pending();
  #result = new Pending();
  ready = this.#ready.promise;
  result = this.#result.promise;
  done = false;
  #ended = false;
  #transmit;
  /** @type {Float32Array[]} The microphone's blocks that wait for their message. */
  #blocks = [];

  /** @param {(message: object | Uint8Array) => void} transmit @param {any} voice */
  constructor(transmit, voice) {
    super();
    this.heard = new Hearing(voice);
    this.#transmit = transmit;
  }

  /** @param {Float32Array | Int16Array | Uint8Array} samples */
  send(samples) {
    if (this.#ended || this.done) return;
    const pcm = toPcm(samples);
    for (let at = 0; at < pcm.length; at += Attempt.MESSAGE_BYTES) {
      this.#transmit(pcm.slice(at, at + Attempt.MESSAGE_BYTES));
    }
  }

  /** @param {Microphone} microphone */
  follow(microphone) {
    let count = 0;
    this.#blocks.push(new Float32Array(Math.round(LEAD_S * microphone.sampleRate)));
    const stops = [
      microphone.on("audio", (samples) => {
        this.#blocks.push(samples);
        if (++count % 2 === 0) this.#sendBlocks();
      }),
      microphone.on("error", (error) => this.cancel(error)),
    ];
    const stop = () => stops.forEach((unsubscribe) => unsubscribe());
    this.result.then(stop, stop);
    return this;
  }

  #sendBlocks() {
    const blocks = this.#blocks.splice(0);
    if (!blocks.length || this.#ended || this.done) return;
    const samples = joinBlocks(blocks);
    this.send(samples);
    this.emit("audio", samples);
  }

  end() {
    this.#sendBlocks();
    if (!this.#ended && !this.done) this.#transmit({ type: "end" });
    this.#ended = true;
    return this.result;
  }

  cancel(error = new SishengError("cancelled", "The attempt was cancelled.")) {
    this.end();
    this.fail(error);
  }

  /** @param {any} event */
  receive(event) {
    if (this.done) return;
    if (event.type === "error") return this.fail(new SishengError(event.code, event.message));
    if (event.type === "ready") this.#ready.resolve(event);
    if (event.type === "result") {
      this.done = true;
      this.#result.resolve(event);
    }
    this.heard.receive(event);
    this.emit(event.type, event);
  }

  /** @param {SishengError} error */
  fail(error) {
    if (this.done) return;
    this.done = true;
    this.#ready.reject(error);
    this.#result.reject(error);
    this.emit("error", error);
  }
}

export class Client extends Emitter {
  state = "connecting";
  /** @type {object | null} */
  voice = null;
  #base;
  #token;
  #reconnect;
  #Socket;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {(string | Uint8Array<ArrayBuffer>)[]} What was sent before the socket opened. */
  #backlog = [];
  /** @type {Map<number, Attempt>} By the server's number, which counts each socket's starts. */
  #attempts = new Map();
  #starts = 0;
  /** @type {Attempt | null} */
  #latest = null;
  /** @type {Map<number, Pending>} */
  #requests = new Map();
  #lastId = 0;
  #retryMs = RETRY_MS.first;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  /** @type {SishengError | null} The server's last error, which explains a close that follows. */
  #cause = null;

  /**
   * @param {string | URL} [url]
   * @param {{token?: string | null, reconnect?: boolean, WebSocket?: typeof WebSocket}} [options]
   */
  constructor(url = new URL(".", location.href), options = {}) {
    super();
    const [address] = String(url).split("#");
    this.#base = new URL(address.replace(/^ws/, "http").replace(/\/(v1\/stream\/?)?$/, "") + "/");
    this.#token = options.token ?? tokenIn(String(url));
    this.#reconnect = options.reconnect ?? true;
    this.#Socket = options.WebSocket ?? WebSocket;
    this.#open();
  }

  /** @param {Record<string, any>} options */
  start({ sampleRate, prompt, voice, autoEnd, strictness, region, keepAudio }) {
    // The server carries the voice between attempts, but a new socket knows nothing yet.
    if (voice === undefined && this.#starts === 0) voice = this.voice;
    const settings = { sample_rate: sampleRate, auto_end: autoEnd, keep_audio: keepAudio };
    this.#send({ type: "start", prompt, voice, strictness, region, ...settings });
    const known = voice === undefined ? this.voice : voice;
    /** @type {Attempt} */
    const attempt = new Attempt((message) => this.#latest === attempt && this.#send(message), known);
    this.#attempts.set(++this.#starts, attempt);
    return (this.#latest = attempt);
  }

  /** @param {Microphone} microphone @param {Record<string, any>} [options] */
  listen(microphone, options = {}) {
    return this.start({ ...options, sampleRate: microphone.sampleRate }).follow(microphone);
  }

  /** @param {string} prompt @param {object} [options] */
  async read(prompt, options) {
    return (await this.#ask({ ...options, type: "read", prompt })).syllables;
  }

  /** @param {string} prompt @param {object} [options] */
  async melody(prompt, options) {
    return withWav(await this.#ask({ voice: this.voice, ...options, type: "melody", prompt }));
  }

  /** @param {string} prompt @param {object} [options] */
  async say(prompt, options) {
    return withWav(await this.#ask({ ...options, type: "say", prompt }));
  }

  /** @param {object} [options] */
  async correct(options) {
    return withWav(await this.#ask({ ...options, type: "correct" }));
  }

  /** @param {Blob} file @param {Record<string, any>} [options] */
  async check(file, { voice, ...options } = {}) {
    const form = new FormData();
    form.set("file", file, "recording");
    for (const [name, value] of Object.entries({ ...options, voice: voice && JSON.stringify(voice) })) {
      if (value != null) form.set(name, value);
    }
    return (await this.request("v1/check", form)).json();
  }

  /** @param {Blob | string} list @param {{region?: string}} [options] */
  async readList(list, { region = "mainland" } = {}) {
    const body = new Blob([list], { type: "application/octet-stream" });
    return (await this.request(`v1/list?region=${encodeURIComponent(region)}`, body)).json();
  }

  /** @param {number} level */
  async words(level) {
    return (await this.request(`v1/words/${level}`)).json();
  }

  async clips() {
    return (await this.request("v1/clips")).json();
  }

  /** @param {string} name */
  async clip(name) {
    return (await this.request(`v1/clips/${encodeURIComponent(name)}`)).blob();
  }

  close() {
    const error = new SishengError("closed", "The connection was closed.");
    clearTimeout(this.#retry);
    this.state = "closed";
    this.#drop(error);
    this.#setState("closed", error);
  }

  /** @param {string} path @param {BodyInit} [body] */
  async request(path, body) {
    const headers = this.#token ? { Authorization: `Bearer ${this.#token}` } : undefined;
    const response = await fetch(new URL(path, this.#base), { method: body ? "POST" : "GET", headers, body }).catch(
      () => {
        throw new SishengError("disconnected", "The server cannot be reached.");
      },
    );
    if (response.ok) return response;
    const unexplained = { code: "disconnected", message: `The server answered ${response.status}.` };
    const { code, message } = await response.json().catch(() => unexplained);
    throw new SishengError(code, message);
  }

  /** @param {object} request */
  #ask(request) {
    const answer = new Pending();
    this.#send({ ...request, id: ++this.#lastId });
    this.#requests.set(this.#lastId, answer);
    return answer.promise;
  }

  /** @param {object | Uint8Array<ArrayBuffer>} message */
  #send(message) {
    if (this.state === "closed") throw new SishengError("closed", "The connection is closed.");
    const data =
      message instanceof Uint8Array ? /** @type {Uint8Array<ArrayBuffer>} */ (message) : JSON.stringify(message);
    if (!this.#socket) this.#open();
    if (this.state === "open") this.#socket?.send(data);
    else this.#backlog.push(data);
  }

  #open() {
    clearTimeout(this.#retry);
    const url = new URL("v1/stream", this.#base).href.replace(/^http/, "ws");
    // A subprotocol may hold no brackets, and encodeURIComponent leaves those.
    const token = encodeURIComponent(this.#token ?? "")
      .replaceAll("(", "%28")
      .replaceAll(")", "%29");
    const socket = (this.#socket = new this.#Socket(url, token ? ["sisheng", `token.${token}`] : []));
    socket.onopen = () => {
      for (const data of this.#backlog.splice(0)) socket.send(data);
      this.#retryMs = RETRY_MS.first;
      this.#setState("open", null);
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    // Node reports a failed handshake as an error with no close.
    socket.onclose = socket.onerror = () => void this.#lost();
  }

  /** @param {any} event */
  #receive(event) {
    const error = event.type === "error" ? new SishengError(event.code, event.message) : null;
    const request = this.#requests.get(event.id);
    if (request) {
      this.#requests.delete(event.id);
      return error ? request.reject(error) : request.resolve(event);
    }
    this.#cause = error;
    if (event.type === "result") this.voice = event.voice ?? this.voice;
    const attempt = this.#attempts.get(event.attempt);
    if (error || event.type === "result") this.#attempts.delete(event.attempt);
    attempt?.receive(event);
  }

  async #lost() {
    const wasOpen = this.state === "open";
    const socket = this.#socket;
    this.#detach();
    // Browsers hide why a handshake failed, but a plain request gets the same refusal in words.
    /** @type {SishengError | null} */
    let error = wasOpen
      ? this.#cause
      : await this.request("v1/stream").then(
          () => null,
          (refusal) => refusal,
        );
    if (this.#socket !== socket) return;
    error ??= new SishengError("disconnected", "The connection to the server was lost.");
    const final = !this.#reconnect || LAST_WORDS.includes(error.code);
    const state = error.code === "idle" ? "idle" : final ? "closed" : "reconnecting";
    if (state === "reconnecting") {
      // Jitter keeps a classroom from coming back in step.
      this.#retry = setTimeout(() => this.#open(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.last);
    }
    this.state = state;
    this.#drop(error);
    this.#setState(this.state, error);
  }

  #detach() {
    const socket = this.#socket;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => {};
    socket.close();
  }

  /** Give up the socket and all that was under way on it. @param {SishengError} error */
  #drop(error) {
    const [attempts, requests] = [this.#attempts, this.#requests];
    this.#detach();
    this.#socket = this.#latest = this.#cause = null;
    [this.#attempts, this.#requests, this.#backlog, this.#starts] = [new Map(), new Map(), [], 0];
    for (const request of requests.values()) request.reject(error);
    for (const attempt of attempts.values()) attempt.fail(error);
  }

  /** @param {string} state @param {SishengError | null} error */
  #setState(state, error) {
    this.state = state;
    this.emit("status", { state, error });
  }
}

/** @param {{wav: string}} answer */
const withWav = (answer) => ({ ...answer, wav: fromBase64(answer.wav) });

/** @param {ConstructorParameters<typeof Client>} settings */
export function connect(...settings) {
  const client = new Client(...settings);
  return new Promise((resolve, reject) => {
    const stop = client.on("status", ({ error }) => {
      stop();
      if (!error) return resolve(client);
      client.close();
      reject(error);
    });
  });
}
