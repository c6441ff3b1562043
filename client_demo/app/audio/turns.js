// Listening and playing take turns: beginning one ends whatever was under way, including anything
// it was still waiting for. That is why playback is never graded as speech.

import { report } from "../ui/notices.js";

/** @typedef {(signal: AbortSignal) => Promise<any>} Task */

let current = new AbortController();
/** @type {(() => void)[]} */
const stopListeners = [];

export function endTurn() {
  current.abort();
  current = new AbortController();
}

/** End the turn, and anything that would begin another by itself. */
export function stopTurn() {
  endTurn();
  for (const listener of stopListeners) listener();
}

/** @param {() => void} listener */
export const onStop = (listener) => stopListeners.push(listener);

/** Run `task` in a new turn, and tell the learner if it fails. @param {Task} task */
export async function takeTurn(task) {
  endTurn();
  const { signal } = current;
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    stopTurn();
    report(error);
  }
}

/**
 * Wait for `work`, but no longer than the turn lasts. `release` runs once, and before the next
 * turn begins.
 * @template T
 * @param {AbortSignal} signal @param {Promise<T>} work @param {() => void} [release]
 * @returns {Promise<T>}
 */
export async function within(signal, work, release = () => {}) {
  let abort = () => {};
  const aborted = new Promise((_, reject) => (abort = () => (release(), reject(signal.reason))));
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  try {
    return await Promise.race([aborted, work]);
  } finally {
    signal.removeEventListener("abort", abort);
    if (!signal.aborted) release();
  }
}

/** @param {AbortSignal} signal @param {number} ms */
export const pause = (signal, ms) => within(signal, new Promise((resolve) => setTimeout(resolve, ms)));
