// The learner's tries: one at a time, hands-free, or from a file.

import { decodeFile } from "../audio/decode.js";
import { onStop, pause, stopTurn, takeTurn, within } from "../audio/turns.js";
import { patiently } from "../speech/connection.js";
import { finishListening, isListening, listen } from "../speech/listen.js";
import { Take } from "../speech/take.js";
import { add } from "../store/journal.js";
import { saveSetting, setting } from "../store/settings.js";
import { marksOf } from "../store/stats.js";
import { byId } from "../ui/dom.js";
import { notice, report } from "../ui/notices.js";
import { showPhase } from "../ui/speak-button.js";
import { ADVICE_ON_SILENCE } from "./feedback.js";
import { playModel, replay } from "./replay.js";
import { withNotes } from "./sound-notes.js";
import { board, hooks, leader, scene, showListening, showTake } from "./stage.js";

const MAX_FILE_S = 300;
const TRIES_PER_ITEM = 3;
const PAUSE_MS = { beforeCorrection: 900, beforeRetry: 900, beforeNext: 1800 };

const handsFree = byId("hands-free", HTMLInputElement);
/** Whether hands-free practice is under way: a switch left on from the last visit opens no microphone. */
let running = false;
let shadowing = false;

/** @param {AbortSignal} signal */
const isReady = (signal) => within(signal, patiently(scene.ready));

/** The last result stays up until the learner speaks, and comes back if nothing comes of that. @param {AbortSignal} signal */
async function tryOnce(signal) {
  const { prompt, readings, item, take: last } = scene;
  let shown = false;
  board.rewind();
  if (setting("shadow") && prompt) {
    showPhase(byId("speak"), byId("cue"), "opening", "");
    byId("cue").textContent = "Listen, then say it the same way…";
    shadowing = true;
    await within(signal, playModel(board, scene)(signal), () => ((shadowing = false), showListening("idle")));
  }
  /** @param {Take} take */
  const onStart = (take) => {
    const stop = take.heard.on("change", ({ type }) => {
      if (signal.aborted || (take.heard.voicedAt === null && type !== "syllable")) return;
      stop();
      shown = true;
      showTake(null);
      board.setTake(take.heard);
    });
  };
  // Verdicts of an attempt that was cut off are not final, so they go with it.
  const take = await within(
    signal,
    listen({ prompt, voice: setting("voice"), onPhase: showListening, onStart }, signal),
    () => {
      if (shown) showTake(last);
    },
  );
  if (last && take.result?.problem?.code === "no_speech")
    notice.warn(`Nothing was heard. ${ADVICE_ON_SILENCE}`, "unsure");
  else showTake(take);
  showListening("idle");
  if (!take.heard.wasRead) return take;
  saveSetting("voice", take.result?.voice ?? null);
  if (typeof take.result?.score !== "number") return take;
  const syllables = marksOf(readings, take.syllables);
  add("attempts", { item: item.prompt, kind: "speak", syllables, ...(item.typed && { typed: true }) }).catch(report);
  return take;
}

/** Listen, play the correction of a wrong try, and go on after a right one. @param {AbortSignal} signal */
async function carryOn(signal) {
  let tries = 0;
  while (running && (await isReady(signal))) {
    const take = await tryOnce(signal);
    if (!running) return;
    if (!take.heard.wasRead || !scene.prompt) break;
    const done = (take.result?.passed && !withNotes(take.syllables).length) || ++tries === TRIES_PER_ITEM;
    showPhase(byId("speak"), byId("cue"), "opening", "");
    byId("cue").textContent = done ? "On to the next…" : "Try again in a moment…";
    if (take.syllables.some(({ verdict }) => verdict === "wrong")) {
      await pause(signal, PAUSE_MS.beforeCorrection);
      await replay(board, take, "right")(signal);
    }
    await pause(signal, done ? PAUSE_MS.beforeNext : PAUSE_MS.beforeRetry);
    if (!done) continue;
    tries = 0;
    await leader?.advance(signal);
  }
  if (running) stopTurn();
}

function onSpeak() {
  const wasRunning = running;
  running = false;
  if (isListening()) return finishListening();
  if (wasRunning || shadowing) return stopTurn();
  running = handsFree.checked;
  void takeTurn(running ? carryOn : async (signal) => (await isReady(signal)) && tryOnce(signal));
}

/** It may be anyone's voice, so it changes neither the learned voice nor the progress. @param {File} file */
export function checkFile(file) {
  stopTurn();
  showTake(null);
  /** @param {AbortSignal} signal */
  const check = async (signal) => {
    const sound = await within(signal, decodeFile(file, file.name, MAX_FILE_S));
    if (await isReady(signal)) showTake(await within(signal, Take.of(scene.prompt, sound)));
    showListening("idle");
  };
  void takeTurn((signal) => notice.during(`Checking “${file.name}”…`, check(signal)));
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
