// What the client, the microphone and the app share: one kind of error, listeners, and a link's token.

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

/** The token of a link that ends in `#token=...`, whether percent-encoded or as typed. @param {string} link */
export function tokenIn(link) {
  const token = /#token=(.*)/.exec(link)?.[1];
  try {
    return token === undefined ? null : decodeURIComponent(token);
  } catch {
    return token ?? null;
  }
}
