// The student's side: a link opens an assignment, a take is picked for each item, and one file
// holds them all. The engine's classroom/hand_in.py reads it.

/** @import { Take } from "../speech/take.js" */
/** @import { Picked } from "../store/homework.js" */
import { SishengError } from "../../sisheng.js";
import { toClip } from "../audio/decode.js";
import { openDeck, openItem, place } from "../practice/picker.js";
import { hooks, scene } from "../practice/stage.js";
import {
  assignments,
  keepAssignment,
  loadAssignments,
  pickedTakes,
  pickTake,
  removeAssignment,
} from "../store/homework.js";
import { saveSetting, setting } from "../store/settings.js";
import { button, byId, counted, el, fill } from "../ui/dom.js";
import { download } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { goTo } from "../ui/router.js";
import { inScript } from "../ui/written.js";
import { codeIn, decode } from "./link.js";

const FORMAT = { format: "sisheng-hand-in", version: 1 };
const student = byId("student", HTMLInputElement);
/** The takes that are on offer or were picked, and so are not picked again by themselves. @type {WeakSet<Take>} */
const met = new WeakSet();
/** @type {Take | null} */
let lastPicked = null;
let queue = Promise.resolve();

const current = () => assignments.find(({ id }) => place().deck === "homework" && id === place().choice);

/** One at a time, so that what is drawn follows what is stored. @param {() => Promise<unknown>} work */
const inTurn = (work) => (queue = queue.then(work).then(show).catch(report));

/** @param {boolean} instead whether to replace an earlier take */
function pick(instead) {
  const [assignment, { take, item }] = [current(), scene];
  const index = assignment?.items.findIndex(({ prompt }) => prompt === item.prompt) ?? -1;
  const isNew = take && !met.has(take);
  if (take) met.add(take);
  return inTurn(async () => {
    if (!assignment || index < 0 || !take?.result || !take.heard.wasRead || !(instead || isNew)) return;
    if (!instead && (await pickedTakes(assignment.id)).some((one) => one.item === index)) return;
    const { score, passed } = take.result;
    await pickTake({ id: assignment.id, item: index, score, passed, ...toClip(take.attempted) });
    lastPicked = take;
  });
}

/** @param {Picked | undefined} take @returns {[verdict: string | undefined, words: string]} */
function standing(take) {
  if (!take) return [undefined, "to do"];
  return take.score === null
    ? ["unsure", "no score"]
    : [take.passed ? "correct" : "wrong", `${Math.floor(take.score)}%`];
}

async function show() {
  const assignment = current();
  byId("homework").hidden = !assignment;
  if (!assignment) return;
  const takes = await pickedTakes(assignment.id);
  byId("homework-title").textContent = `${assignment.title}: ${takes.length} of ${assignment.items.length} recorded`;
  byId("keep-take").hidden = !scene.take?.heard.wasRead || scene.take === lastPicked;
  const rows = assignment.items.map((item, index) => {
    const [verdict, words] = standing(takes.find((one) => one.item === index));
    const here = item.prompt === scene.item.prompt && "true";
    const name = inScript(el("span", { class: "hanzi" }), item.prompt);
    const attributes = { class: "small", "data-verdict": verdict, "aria-current": here };
    return el(
      "li",
      {},
      button(attributes, () => openItem({ ...item, at: index }), name, el("small", {}, words)),
    );
  });
  fill(byId("homework-items"), ...rows);
}

async function save() {
  const { id, title, region, items } = current() ?? {};
  const name = student.value.trim();
  const picked = id ? await pickedTakes(id) : [];
  if (!name) throw new SishengError("bad_input", "Type your name first, so that your teacher knows whose file it is.");
  if (!items || !picked.length) throw new SishengError("bad_input", "There is nothing to hand in yet: press Speak.");
  saveSetting("student", name);
  const takes = picked.map(({ item, sampleRate, pcm }) => ({ item, sample_rate: sampleRate, pcm }));
  const file = JSON.stringify({ ...FORMAT, student: name, assignment: { title, region, items }, takes });
  download(`${name} - ${title}.sisheng`, new Blob([file], { type: "application/octet-stream" }));
  const left = items.length - takes.length;
  if (left) notice.warn(`Saved, but with ${counted(left, "item")} missing. Record the rest, and save again.`, "unsure");
  else notice.tell("Saved. Send that file to your teacher.");
}

async function remove() {
  const assignment = current();
  if (!assignment) return;
  const restore = await removeAssignment(assignment);
  openDeck(assignments.length ? "homework" : "pairs");
  notice.tell("The assignment was removed.", () => restore().then(() => openDeck("homework", assignment.id), report));
}

/** Whether the address held an assignment, which is now open. */
async function openLink() {
  const code = codeIn(location.hash);
  if (code === null) return false;
  const assignment = await decode(code);
  await keepAssignment(code, assignment);
  goTo("practice", { replace: true });
  if (assignment.region !== setting("region")) {
    saveSetting("region", assignment.region);
    notice.tell(
      `Readings are now those of ${assignment.region === "taiwan" ? "Taiwan" : "the mainland"}, as assigned.`,
    );
  }
  void openDeck("homework", code);
  return true;
}

export async function startHomework() {
  student.value = setting("student");
  hooks.onTake = () => void pick(false);
  byId("keep-take").onclick = () => pick(true);
  byId("hand-in-form").onsubmit = (event) => (event.preventDefault(), inTurn(save));
  byId("remove-homework").onclick = () => inTurn(remove);
  addEventListener("hashchange", () => openLink().catch(report));
  // A browser without storage has said so already.
  await loadAssignments().catch(() => {});
  return openLink().catch(report);
}
