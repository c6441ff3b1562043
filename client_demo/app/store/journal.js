// The learner's data, in IndexedDB. Records are added whole under random ids and never rewritten,
// so tabs cannot undo each other's work and merging two journals is a union.

/** @import { Contents, Entry, Table, Tables } from "../types.js" */
import { answer, database, inTransaction } from "./database.js";
import { TABLES } from "./format.js";

/** Oldest first. Clips are large, so they stay on disk until one is asked for. @type {Omit<Tables, "clips">} */
export const journal = { attempts: [], texts: [], readings: [] };

/** @type {Promise<boolean> | undefined} */
let persisting;
const otherTabs = new BroadcastChannel("sisheng-journal");
/** @type {((table: Table) => void)[]} */
const listeners = [];

const opened = database("sisheng", (fresh) => {
  for (const table of TABLES) fresh.createObjectStore(table, { keyPath: "id" }).createIndex("item", "item");
});

/** @param {{time: number}} a @param {{time: number}} b */
const byTime = (a, b) => a.time - b.time;

/** @typedef {{table: Table, added: Entry<Table>[], removedId?: string}} Change */

/** @param {Change} change */
function apply({ table, added, removedId }) {
  if (table !== "clips") {
    const replaced = new Set([removedId, ...added.map(({ id }) => id)]);
    const kept = journal[table].filter(({ id }) => !replaced.has(id));
    Object.assign(journal, { [table]: [...kept, ...added].sort(byTime) });
  }
  for (const listener of listeners) listener(table);
}

otherTabs.addEventListener("message", ({ data }) => apply(data));

/** @param {Change} change */
function publish(change) {
  apply(change);
  otherTabs.postMessage(change.table === "clips" ? { ...change, added: [] } : change);
}

/** @param {(table: Table) => void} listener called for a change in this tab or another */
export const onJournal = (listener) => listeners.push(listener);

/** @param {Table[]} tables @returns {Promise<Partial<Tables>>} */
export function readTables(tables) {
  return inTransaction(opened, "readonly", async (store) => {
    const records = await Promise.all(tables.map((table) => answer(store(table).getAll())));
    return Object.fromEntries(tables.map((table, i) => [table, records[i].sort(byTime)]));
  });
}

export async function loadJournal() {
  const tables = /** @type {Table[]} */ (Object.keys(journal));
  const stored = await readTables(tables);
  for (const table of tables) apply({ table, added: stored[table] ?? [] });
}

/** An item's clips, the newest last. @param {string} item @returns {Promise<Entry<"clips">[]>} */
export async function clipsOf(item) {
  const clips = await inTransaction(opened, "readonly", (store) => answer(store("clips").index("item").getAll(item)));
  return clips.sort(byTime);
}

/** Add the records that are not here yet, and count them. @param {Partial<Tables>} tables */
export async function merge(tables) {
  /** @type {Change[]} */
  const changes = [];
  await inTransaction(opened, "readwrite", async (store) => {
    for (const table of TABLES) {
      const records = [...new Map(tables[table]?.map((record) => [record.id, record])).values()];
      const known = await Promise.all(records.map(({ id }) => answer(store(table).getKey(id))));
      const added = records.filter((_, i) => known[i] === undefined);
      for (const record of added) store(table).add(record);
      if (added.length) changes.push({ table, added });
    }
  });
  changes.forEach(publish);
  // Safari clears what is not persistent after a week away. Firefox would ask each time.
  persisting ??= navigator.storage?.persist?.().catch(() => false);
  return changes.map(({ table, added }) => ({ table, count: added.length }));
}

/** @template {Table} T @param {T} table @param {Contents[T]} contents */
export async function add(table, contents) {
  const record = stamped(contents);
  await merge({ [table]: [record] });
  return record.id;
}

/** A new record. @template T @param {T} contents */
export function stamped(contents) {
  // randomUUID() is missing from pages served over plain HTTP.
  const id = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
  return { id, time: Date.now(), ...contents };
}

/** Returns the function that puts them back. @template {Table} T @param {T} table @param {Entry<T>[]} records */
export async function remove(table, ...records) {
  await inTransaction(opened, "readwrite", async (store) => records.forEach(({ id }) => store(table).delete(id)));
  for (const { id } of records) publish({ table, added: [], removedId: id });
  return () => merge({ [table]: records });
}
