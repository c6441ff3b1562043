// Puts the current scene on screen, and runs the turns that the practice view's buttons ask for.

/** @import { Task } from "../audio/turns.js" */
/** @import { Phase } from "../speech/listen.js" */
/** @import { Take } from "../speech/take.js" */
/** @import { Item } from "../types.js" */
import { SishengError } from "../../sisheng.js";
import { takeTurn, within } from "../audio/turns.js";
import { ToneBoard } from "../../board/board.js";
import "../../sisheng.board.js";
import { button, buttonById, byId, el, fill, icon } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { showPhase } from "../ui/speak-button.js";
import { nameOf, style } from "../ui/tones.js";
import { showDetail } from "./detail.js";
import { correctable, showFeedback, showRules } from "./feedback.js";
import { replay } from "./replay.js";
import { Scene } from "./scene.js";

export const board = byId("board", ToneBoard);
board.addEventListener("choose", (event) => {
  const index = /** @type {CustomEvent<number>} */ (event).detail;
  choose(index === chosen ? null : index);
});
export let scene = new Scene({ prompt: "", meaning: "" });
/** @type {number | null} */
let chosen = null;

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
  const { take, model, readings } = scene;
  const name = readings[index] ? nameOf(readings[index]) : `syllable ${index + 1}`;
  /** @param {string} label @param {Take | null} source @param {"said" | "right"} tones */
  const player = (label, source, tones) => {
    const syllable = source?.syllables[index];
    if (!source || syllable?.start == null || (tones === "right" && !correctable(syllable))) return [];
    const attributes = { class: tones === "right" ? "small soft" : "small", "aria-label": `${label}: ${name}` };
    return [button(attributes, (self) => toggle(self, replay(board, source, tones, index)), icon("play"), label)];
  };
  return [...player("Yours", take, "said"), ...player("Corrected", take, "right"), ...player("Model", model, "said")];
}

/** @param {number | null} index */
function choose(index) {
  const detail = byId("detail");
  chosen = index;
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
  detail.focus();
}

/** @param {Phase} phase */
export function showListening(phase) {
  const { take, prompt } = scene;
  const first = prompt ? "Press Speak, then say it." : "Press Speak, talk, then press Stop.";
  const cue = take?.heard.wasRead ? "Speak again, or choose a syllable to hear it alone." : first;
  showPhase(byId("speak"), byId("cue"), phase, byId("refusal").hidden ? cue : "");
}

/** Show a finished take, or wipe the last one. @param {Take | null} take */
export function showTake(take) {
  scene.take = take;
  choose(null);
  board.setTake(take?.heard ?? null);
  showFeedback(scene, players);
  hooks.onTake();
}

/** Write the scene out, as at first or after a change of script or notation. */
export function redraw() {
  board.writing = style();
  board.setPrompt(scene.prompt ? scene.readings : "free");
  board.setModel(scene.model?.heard ?? null);
  showRules(scene.readings);
  showTake(scene.take);
}

/** @param {SishengError | null} error why the item cannot be practised */
function showRefusal(error) {
  const refusal = byId("refusal");
  fill(refusal, error && el("q", {}, scene.prompt.slice(0, 200)), error && el("p", { role: "alert" }, error.message));
  refusal.hidden = !error;
  byId("board").hidden = byId("legend").hidden = buttonById("speak").disabled = Boolean(error);
  byId("model").hidden = byId("key-aim").hidden = buttonById("melody").disabled = Boolean(error) || !scene.prompt;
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
