// Leads through a plan, card by card, and ends in a summary. It borrows the practice view's bench.

/** @import { Task } from "../audio/turns.js" */
/** @import { Plan } from "../course/plans.js" */
import { stopTurn, takeTurn, within } from "../audio/turns.js";
import { lesson } from "../course/plans.js";
import { showSummary } from "../course/summary.js";
import { Quiz } from "../ear/quiz.js";
import { playModel } from "../practice/replay.js";
import { act, board, lead, present, scene } from "../practice/stage.js";
import { patiently } from "../speech/connection.js";
import { saveSetting, setting } from "../store/settings.js";
import { buttonById, byId } from "../ui/dom.js";
import { announce, report } from "../ui/notices.js";
import { goTo } from "../ui/router.js";

/** @type {{plan: Plan, at: number, since: number} | null} */
let run = null;
const quiz = new Quiz(byId("guide-quiz"), (signal) => move(1, signal));

/** @param {number} by cards @param {AbortSignal} signal */
async function move(by, signal) {
  if (!run) return;
  const { plan, since } = run;
  const at = (run.at = Math.max(0, Math.min(run.at + by, plan.cards.length)));
  const { kind = "done", label = "Done", text = "", item = undefined } = plan.cards[at] ?? {};
  const onStage = kind === "listen" || kind === "say" || kind === "recall";
  byId("guide-title").textContent = plan.title;
  byId("guide-label").textContent = label;
  byId("guide-text").textContent = text;
  Object.assign(byId("guide-progress"), { max: plan.cards.length, value: at });
  byId("leave").textContent = plan.isLesson && kind !== "done" ? "Skip the lesson" : "Leave";
  byId("guide-view").dataset.kind = kind;
  const parts = { bench: onStage, "guide-quiz": kind === "pick", begin: kind === "tell", outcome: kind === "done" };
  for (const [id, shown] of Object.entries(parts)) byId(id).hidden = !shown;
  byId("again").hidden = !plan.again;
  buttonById("previous").disabled = !at;
  scrollTo({ top: 0, behavior: "instant" });
  if (item && onStage) {
    const ready = present(item);
    byId(kind === "listen" ? "next" : "speak").focus({ preventScroll: true });
    announce(`${label}. ${text} ${item.meaning}`);
    const willShadow = setting("shadow") && setting("handsFree");
    if ((await within(signal, ready)) && kind !== "recall" && !willShadow) await playModel(board, scene)(signal);
    return;
  }
  stopTurn(); // hands-free has nothing to listen for here
  if (item) return void takeTurn((own) => quiz.ask(item, own));
  byId(kind === "tell" ? "begin" : "finish").focus({ preventScroll: true });
  if (kind === "done") await showSummary(plan, since).catch(report);
}

/** @param {() => Plan | Promise<Plan>} planned */
export function begin(planned) {
  return takeTurn(async (signal) => {
    run = { plan: await within(signal, patiently(Promise.resolve(planned()))), at: 0, since: Date.now() };
    if (byId("guide-view").hidden) goTo("guide");
    else enter();
  });
}

const GUIDE = {
  /** @type {Task} */
  advance: (signal) => move(1, signal),
  back: () => void act((signal) => move(-1, signal)),
  again: () => void (byId("guide-view").hidden || act((signal) => move(0, signal))),
};

function enter() {
  if (!run && setting("home")) return goTo("learn", { replace: true });
  run ??= { plan: lesson(), at: 0, since: Date.now() };
  lead(GUIDE, byId("guide-stage"));
  GUIDE.again();
}

export function startGuide() {
  byId("begin").onclick = () => act(GUIDE.advance);
  byId("again").onclick = () => run?.plan.again && begin(run.plan.again);
  byId("leave").onclick = byId("finish").onclick = () => {
    run = null;
    saveSetting("home", "learn");
    goTo("learn", { replace: true });
  };
  return enter;
}
