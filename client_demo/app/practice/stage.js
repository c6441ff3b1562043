// Puts the current scene on screen, and runs the turns that the practice view's buttons ask for.

/** @import { Task } from "../audio/turns.js" */
/** @import { Phase } from "../speech/listen.js" */
/** @import { Take } from "../speech/take.js" */
/** @import { Item } from "../types.js" */
import { SishengError } from "../../sisheng.js";
import { takeTurn, within } from "../audio/turns.js";
import { ToneBoard } from "../../board/board.js";
import "../../sisheng.board.js";
import { isListening } from "../speech/listen.js";
import { button, buttonById, byId, el, fill, icon } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { showPhase } from "../ui/speak-button.js";
import { nameOf, style } from "../ui/tones.js";
import { showDetail } from "./detail.js";
import { correctable, showFeedback, showRules } from "./feedback.js";
import { drawModel, playModel, replay } from "./replay.js";
import { Scene } from "./scene.js";

const NAVIGATION_PX = 58;

export const board = byId("board", ToneBoard);
board.addEventListener("choose", (event) => {
  const index = /** @type {CustomEvent<number>} */ (event).detail;
  choose(index);
  if (isListening()) return; // a stray touch must not end the attempt
  const { take } = scene;
  void act(take?.syllables[index]?.start == null ? playModel(board, scene, index) : replay(board, take, "said", index));
});
export let scene = new Scene({ prompt: "", meaning: "" });
/** @typedef {{advance: Task, back: () => void, again: () => void}} Leader What chooses the items. */
/** @type {Leader | null} */
export let leader = null;

/** @param {Leader} one */
export const isLeading = (one) => leader === one;

/** @param {Leader} one @param {HTMLElement} home where it wants the bench */
export function lead(one, home) {
  leader = one;
  home.append(byId("bench"));
  showTake(null);
}

export const hooks = {
  /** A scene has been put up, and again once its prompt has been read. */
  onScene: () => {},
  /** A take has been put up, or wiped. */
  onTake: () => {},
  /** @type {Task} What follows each action, such as listening again in hands-free practice. */
  afterwards: async () => {},
};

/** @param {Task} task */
export function act(task) {
  return takeTurn(async (signal) => {
    await task(signal);
    await hooks.afterwards(signal);
  });
}

/** Play on a first press, and stop on a second. @param {HTMLElement} control @param {Task} task */
export function toggle(control, task) {
  const playing = control.hasAttribute("data-active");
  void act(async (signal) => {
    if (playing) return;
    control.toggleAttribute("data-active", true);
    await within(signal, task(signal), () => control.removeAttribute("data-active"));
  });
}

/** @param {number} index */
function players(index) {
  const { take, readings } = scene;
  const name = readings[index] ? nameOf(readings[index]) : `syllable ${index + 1}`;
  const syllable = take?.syllables[index];
  /** @param {string} label @param {Task} task */
  const player = (label, task) => {
    const attributes = { class: label === "Corrected" ? "small soft" : "small", "aria-label": `${label}: ${name}` };
    return button(attributes, (self) => toggle(self, task), icon("play"), label);
  };
  const own = take && syllable?.start != null && [player("Yours", replay(board, take, "said", index))];
  if (own && correctable(syllable)) own.push(player("Corrected", replay(board, take, "right", index)));
  return [...(own || []), ...(readings[index] ? [player("Model", playModel(board, scene, index))] : [])];
}

/** The card lies over the foot of the board, which must leave the chosen plot in sight. @param {number} index */
function keepInSight(index) {
  const [cell, card] = [board.children[index], byId("detail")].map((one) => one.getBoundingClientRect());
  const hidden = Math.max(
    cell.bottom - card.top,
    card.bottom + (innerWidth > 820 ? 0 : NAVIGATION_PX) - innerHeight,
    0,
  );
  scrollBy({ top: Math.min(hidden, cell.top), behavior: "instant" });
}

/** @param {number | null} index */
function choose(index) {
  const detail = byId("detail");
  board.setChosen(index);
  detail.hidden = index === null;
  if (index === null) return fill(detail);
  const { item } = scene;
  showDetail(scene, index, {
    players,
    onReading: (numbered) =>
      void act(async () => {
        await scene.chooseReading(index, numbered);
        if (scene.item === item && (await present(item))) board.focusCell(index);
      }),
    onClose: () => (choose(null), board.focusCell(index)),
  });
  detail.focus({ preventScroll: true });
  keepInSight(index);
}

/** @param {Phase} phase */
export function showListening(phase) {
  const { take, prompt } = scene;
  const first = prompt ? "Press Listen to hear it, and Speak to say it." : "Press Speak, talk, then press Stop.";
  const cue = take?.heard.wasRead ? "Speak again, or choose a syllable to hear it alone." : first;
  showPhase(byId("speak"), byId("cue"), phase, byId("refusal").hidden ? cue : "");
}

/** Show a finished take, or wipe the last one. @param {Take | null} take */
export function showTake(take) {
  scene.take = take;
  choose(null);
  board.setTake(take?.heard ?? null);
  showFeedback(scene, players, toggle);
  hooks.onTake();
}

/** Write the scene out, as at first or after a change of script or notation. */
export function redraw() {
  board.writing = style();
  board.setPrompt(scene.prompt ? scene.readings : "free");
  drawModel(board, scene);
  showRules(scene.readings);
  showTake(scene.take);
}

/** @param {SishengError | null} error why the item cannot be practised */
function showRefusal(error) {
  const refusal = byId("refusal");
  fill(refusal, error && el("q", {}, scene.prompt.slice(0, 200)), error && el("p", { role: "alert" }, error.message));
  refusal.hidden = !error;
  byId("board").hidden = byId("legend").hidden = buttonById("speak").disabled = Boolean(error);
  byId("model").hidden = byId("key-aim").hidden = buttonById("listen").disabled = Boolean(error) || !scene.prompt;
  showListening("idle");
}

/** Replace the scene at once. Resolves to whether the item can be practised. @param {Item} item */
export function present(item) {
  const mine = (scene = new Scene(item));
  byId("meaning").textContent = item.meaning || "Say this";
  showRefusal(null);
  redraw();
  board.rewind();
  hooks.onScene();
  return (mine.ready = mine.read().then(
    () => {
      if (scene !== mine) return false;
      redraw();
      hooks.onScene();
      return true;
    },
    (error) => {
      if (scene === mine) (error instanceof SishengError ? showRefusal : report)(error);
      return false;
    },
  ));
}
