// How a lesson, a step or a day went.

/** @import { Plan } from "./plans.js" */
import { journal } from "../store/journal.js";
import { passed, spoken } from "../store/stats.js";
import { byId, counted, el, fill, tiles } from "../ui/dom.js";
import { itemLine } from "../ui/written.js";
import { dueItems } from "./due.js";

const DAY_MS = 86_400_000;

/** @param {Plan} plan @param {number} since when it began */
export async function showSummary({ cards }, since) {
  const attempts = journal.attempts.filter(({ time }) => time >= since);
  const last = new Map(spoken(attempts).map(({ item, syllables }) => [item, passed(syllables)]));
  const picks = attempts.filter(({ kind }) => kind === "ear");
  /** @param {unknown[]} outcomes */
  const share = (outcomes) => (outcomes.length ? `${outcomes.filter(Boolean).length} of ${outcomes.length}` : "–");
  const figures = tiles([
    ["Said right", share([...last.values()])],
    ["Heard right", share(picks.map(({ syllables }) => passed(syllables)))],
  ]);
  fill(byId("outcome-totals"), ...figures);
  const missed = new Map(
    cards.flatMap(({ item }) => (item && last.get(item.prompt) === false ? [[item.prompt, item]] : [])),
  );
  fill(byId("outcome-missed"), ...[...missed.values()].map((item) => el("li", {}, ...itemLine(item))));
  const note = byId("outcome-note");
  note.textContent = missed.size ? "These will come back soon:" : "";
  const { length } = await dueItems(Date.now() + DAY_MS);
  if (length) note.prepend(`By this time tomorrow, ${counted(length, "item")} will be due. `);
}
