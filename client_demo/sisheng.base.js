// What the client, the microphone and the app share: errors, listeners, audio and a link's token.

export class SishengError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "SishengError";
    this.code = code;
  }
}

export class Emitter {
  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();

  /** @param {string} name @param {(value: any) => void} listener */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** @param {string} name @param {unknown} value */
  emit(name, value) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) listener(value);
  }
}

/** With no output device, Firefox leaves `resume` pending for ever. @param {AudioContext} context @returns {Promise<void>} */
export const started = (context) =>
  new Promise((resolve, reject) => {
    const text = "The browser's sound did not start: connect headphones or a speaker, and try again.";
    const timer = setTimeout(() => reject(new SishengError("no_output", text)), 6000);
    context
      .resume()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });

/** Safari's. Left on "auto", an iPhone's silent switch mutes Web Audio. @param {string} type @param {string} [only] in place of this one */
export function setAudioSession(type, only) {
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (audioSession && audioSession.type === (only ?? audioSession.type)) audioSession.type = type;
}

/** @param {Float32Array[]} blocks */
export function joinBlocks(blocks) {
  const samples = new Float32Array(blocks.reduce((length, block) => length + block.length, 0));
  blocks.reduce((at, block) => (samples.set(block, at), at + block.length), 0);
  return samples;
}

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** The token of a link that ends in `#token=...`, whether percent-encoded or as typed. @param {string} link */
export function tokenIn(link) {
  const token = /#token=(.*)/.exec(link)?.[1];
  try {
    return token === undefined ? null : decodeURIComponent(token);
  } catch {
    return token ?? null;
  }
}
