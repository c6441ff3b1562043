// A student's assignments and the takes picked for them. These are no part of the progress.

/** @import { Assignment } from "../types.js" */
import { answer, database, inTransaction } from "./database.js";

/** @typedef {Assignment & {id: string, time: number}} Kept `id` is the code in its link. */
/** @typedef {{id: string, item: number, score: number | null, passed: boolean, sampleRate: number, pcm: string}} Picked */

/** Oldest first. @type {Kept[]} */
export const assignments = [];

const opened = database("sisheng-homework", (fresh) => {
  fresh.createObjectStore("assignments", { keyPath: "id" });
  fresh.createObjectStore("takes", { keyPath: ["id", "item"] });
});

/** @param {string} id */
const takesOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export async function loadAssignments() {
  /** @type {typeof assignments} */
  const stored = await inTransaction(opened, "readonly", (store) => answer(store("assignments").getAll()));
  assignments.splice(0, Infinity, ...stored.sort((a, b) => a.time - b.time));
}

/** @param {string} id @param {Assignment} assignment */
export async function keepAssignment(id, assignment) {
  const record = { ...assignment, id, time: Date.now() };
  await inTransaction(opened, "readwrite", (store) => answer(store("assignments").put(record)));
  await loadAssignments();
}

/** Returns the function that puts it back with its takes. @param {Kept} assignment */
export async function removeAssignment(assignment) {
  const takes = await pickedTakes(assignment.id);
  await inTransaction(opened, "readwrite", async (store) => {
    store("assignments").delete(assignment.id);
    store("takes").delete(takesOf(assignment.id));
  });
  await loadAssignments();
  return () => Promise.all([keepAssignment(assignment.id, assignment), ...takes.map(pickTake)]);
}

/** @param {string} id @returns {Promise<Picked[]>} */
export const pickedTakes = (id) =>
  inTransaction(opened, "readonly", (store) => answer(store("takes").getAll(takesOf(id))));

/** @param {Picked} take */
export const pickTake = (take) => inTransaction(opened, "readwrite", (store) => answer(store("takes").put(take)));
