// The controls for an item's native model.

/** @import { Entry } from "../types.js" */
import { decodeFile } from "../audio/decode.js";
import { stopTurn, takeTurn, within } from "../audio/turns.js";
import { finishListening, isListening, listen } from "../speech/listen.js";
import { onJournal, remove } from "../store/journal.js";
import { byId } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { analyse, findModel, keepModel, MAX_CLIP_S } from "./models.js";
import { replay } from "./replay.js";
import { board, hooks, scene, showListening, toggle } from "./stage.js";

export const AUDIO_FILES = "audio/*,.m4a,.webm,.ogg,.opus,.flac";

/** @type {Entry<"clips"> | undefined} */
let stored;
let searches = 0;

/** @param {Awaited<ReturnType<typeof findModel>>} found */
function showModel(found) {
  stored = found.stored;
  scene.model = found.model;
  board.setModel(found.model?.heard ?? null);
  byId("play-model").hidden = byId("key-model").hidden = !found.model;
  byId("remove-model").hidden = !stored;
}

async function loadModel() {
  const search = ++searches;
  showModel({ model: null });

  if (!scene.readings.length) return;
  try {
    const found = await findModel(scene);
    if (search === searches) showModel(found);
  } catch (error) {
    if (search === searches) report(error);
  }
}

/** @param {AbortSignal} signal */
async function record(signal) {
  const mine = scene;
  if (!(await within(signal, mine.ready))) return;
  /** @type {typeof showListening} */
  const onPhase = (phase) => {
    showListening(phase);
    byId("record-model").textContent = phase === "idle" ? "Record" : "Stop";
    if (phase === "listening") byId("cue").textContent = "Recording the model: let a native speaker say it.";
  };
  await keepModel(mine, await listen({ prompt: mine.prompt, voice: null, onPhase }, signal));
}

/** @param {File} file */
async function importClip(file) {
  const mine = scene;
  notice.clear();
  await keepModel(mine, await analyse(mine.prompt, await decodeFile(file, file.name, MAX_CLIP_S)));
}

async function removeClip() {
  if (!stored) return;
  const restore = await remove("clips", stored);
  notice.tell("The model clip was removed.", () => restore().catch(report));
}

export function startModelTools() {
  hooks.onScene = loadModel;
  onJournal((table) => table === "clips" && loadModel());
  const playButton = byId("play-model");
  playButton.onclick = () => scene.model && toggle(playButton, replay(board, scene.model, "said"));
  byId("record-model").onclick = () => (isListening() ? finishListening() : (stopTurn(), takeTurn(record)));
  byId("import-model").onclick = () => chooseFile(AUDIO_FILES, (file) => importClip(file).catch(report));
  byId("remove-model").onclick = () => removeClip().catch(report);
}
