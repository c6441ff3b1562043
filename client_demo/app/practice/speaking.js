// The learner's tries: one at a time, hands-free, or from a file.

import { decodeFile } from "../audio/decode.js";
import { onStop, pause, stopTurn, takeTurn, within } from "../audio/turns.js";
import { finishListening, isListening, listen } from "../speech/listen.js";
import { Take } from "../speech/take.js";
import { add } from "../store/journal.js";
import { saveSetting, setting } from "../store/settings.js";
import { marksOf } from "../store/stats.js";
import { byId } from "../ui/dom.js";
import { notice, report } from "../ui/notices.js";
import { showPhase } from "../ui/speak-button.js";
import { advance } from "./picker.js";
import { replay } from "./replay.js";
import { board, hooks, scene, showListening, showTake } from "./stage.js";

const MAX_FILE_S = 300;
const TRIES_PER_ITEM = 3;
const PAUSE_MS = { beforeCorrection: 900, beforeRetry: 900, beforeNext: 1800 };

const handsFree = byId("hands-free", HTMLInputElement);
/** Whether hands-free practice is under way: a switch left on from the last visit opens no microphone. */
let running = false;

/** @param {AbortSignal} signal @param {boolean} keepLast leave the last result up until the learner speaks */
async function tryOnce(signal, keepLast) {
  const { prompt, readings, item } = scene;
  let shown = false;
  board.rewind();
  /** @param {Take} take */
  const onStart = (take) => {
    if (!keepLast) showTake(null);
    const stop = take.heard.on("change", ({ type }) => {
      if (signal.aborted || (take.heard.voicedAt === null && type !== "syllable")) return;
      stop();
      shown = true;
      showTake(null);
      board.setTake(take.heard);
    });
  };
  // Verdicts of an attempt that was cut off are not final, so they go with it.
  const wipe = () => shown && showTake(null);
  const take = await within(
    signal,
    listen({ prompt, voice: setting("voice"), onPhase: showListening, onStart }, signal),
    wipe,
  );
  showTake(take);
  showListening("idle");
  if (!take.heard.wasRead) return take;
  saveSetting("voice", take.result?.voice ?? null);
  if (typeof take.result?.score !== "number") return take;
  add("attempts", { item: item.prompt, kind: "speak", syllables: marksOf(readings, take.syllables) }).catch(report);
  return take;
}

/** Listen, play the correction of a wrong try, and go on after a right one. @param {AbortSignal} signal */
async function carryOn(signal) {
  let tries = 0;
  while (running && (await within(signal, scene.ready))) {
    const take = await tryOnce(signal, true);
    if (!running) return;
    if (!take.heard.wasRead || !scene.prompt) break;
    const done = take.result?.passed || ++tries === TRIES_PER_ITEM;
    showPhase(byId("speak"), byId("cue"), "opening", "");
    byId("cue").textContent = done ? "On to the next…" : "Try again in a moment…";
    if (take.syllables.some(({ verdict }) => verdict === "wrong")) {
      await pause(signal, PAUSE_MS.beforeCorrection);
      await replay(board, take, "right")(signal);
    }
    await pause(signal, done ? PAUSE_MS.beforeNext : PAUSE_MS.beforeRetry);
    if (!done) continue;
    tries = 0;
    await advance(signal);
  }
  if (running) stopTurn();
}

function onSpeak() {
  const wasRunning = running;
  running = false;
  if (isListening()) return finishListening();
  if (wasRunning) return stopTurn();
  running = handsFree.checked;
  void takeTurn(running ? carryOn : async (signal) => (await within(signal, scene.ready)) && tryOnce(signal, false));
}

/** It may be anyone's voice, so it changes neither the learned voice nor the progress. @param {File} file */
export function checkFile(file) {
  stopTurn();
  notice.clear();
  showTake(null);
  void takeTurn(async (signal) => {
    const sound = await within(signal, decodeFile(file, file.name, MAX_FILE_S));
    if (await within(signal, scene.ready)) showTake(await within(signal, Take.of(scene.prompt, sound)));
    showListening("idle");
  });
}

export function startSpeaking() {
  hooks.afterwards = carryOn;
  onStop(() => {
    running = false;
    showListening("idle");
  });
  byId("speak").onclick = onSpeak;
  handsFree.checked = setting("handsFree");
  handsFree.onchange = () => {
    saveSetting("handsFree", handsFree.checked);
    if (running) stopTurn();
    else if (handsFree.checked && !isListening()) onSpeak();
  };
}
