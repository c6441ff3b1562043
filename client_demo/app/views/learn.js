// The course: the button for today, and the path with how much of each step is mastered.

import { dueItems } from "../course/due.js";
import { lastOutcomes, mastery, PATH } from "../course/path.js";
import { lesson, planOf, today } from "../course/plans.js";
import { onReturn } from "../speech/connection.js";
import { onJournal } from "../store/journal.js";
import { button, byId, counted, el, fill, icon } from "../ui/dom.js";
import { begin } from "./guide.js";

const rows = PATH.map((step) => {
  const [count, bar] = [el("small"), el("progress", { max: `${step.goal}`, value: "0", "aria-hidden": "true" })];
  const control = button({}, () => begin(() => planOf(step)), icon("correct"), el("b", {}, step.title), count, bar);
  return { step, count, bar, control };
});
let showings = 0;

async function show() {
  const [mine, outcomes] = [++showings, lastOutcomes()];
  const { length } = await dueItems();
  if (mine !== showings) return;
  byId("today-note").textContent = length
    ? `About five minutes: ${counted(length, "item")} due, your weakest pairs, and a little that is new.`
    : "About five minutes. Nothing is due, so it is your weakest pairs and something new.";
  let isNext = true;
  for (const { step, count, bar, control } of rows) {
    const met = await mastery(step, outcomes);
    if (mine !== showings) return;
    bar.value = met;
    count.textContent = met < step.goal ? `${met} of ${step.goal} right` : "Mastered";
    control.toggleAttribute("data-mastered", met === step.goal);
    control.ariaCurrent = isNext && met < step.goal ? "step" : null;
    isNext &&= met === step.goal;
  }
}

export function startLearn() {
  const stages = [...new Set(PATH.map(({ stage }) => stage))].map((stage) => {
    const steps = rows.filter(({ step }) => step.stage === stage).map(({ control }) => el("li", {}, control));
    return el("section", {}, el("h2", { class: "eyebrow" }, stage), el("ol", { class: "path" }, ...steps));
  });
  fill(byId("path"), ...stages);
  byId("today").onclick = () => begin(today);
  byId("first-lesson").onclick = () => begin(lesson);
  // A lost connection has its own notice.
  const refresh = () => void (byId("learn-view").hidden || show().catch(() => {}));
  onJournal(refresh);
  onReturn(refresh);
  document.addEventListener("visibilitychange", refresh);
  return refresh;
}
