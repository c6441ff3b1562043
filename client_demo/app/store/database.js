// IndexedDB, with promises.

import { SishengError } from "../../sisheng.js";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} name @param {(fresh: IDBDatabase) => void} setUp makes the stores, at the first visit */
export function database(name, setUp) {
  const opening = (async () => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => setUp(request.result);
    const opened = await answer(request);
    // A later release in another tab can upgrade the database only once this tab lets go.
    opened.onversionchange = () => opened.close();
    return opened;
  })();
  opening.catch(() => {}); // each transaction tells of it
  return opening;
}

/**
 * Run `work` as one transaction: all of it happens, or none.
 * @template T
 * @param {Promise<IDBDatabase>} opening @param {IDBTransactionMode} mode
 * @param {(store: (name: string) => IDBObjectStore) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function inTransaction(opening, mode, work) {
  try {
    const opened = await opening;
    const transaction = opened.transaction([...opened.objectStoreNames], mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [result] = await Promise.all([work((name) => transaction.objectStore(name)), committed]);
    return result;
  } catch {
    throw new SishengError("storage", "Progress cannot be saved: this browser's storage is full or blocked.");
  }
}
