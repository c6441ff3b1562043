// The controls for an item's native model.

import { decodeFile } from "../audio/decode.js";
import { playbackSpeed } from "../audio/player.js";
import { stopTurn, takeTurn, within } from "../audio/turns.js";
import { finishListening, isListening, listen } from "../speech/listen.js";
import { clipsOf, onJournal, remove } from "../store/journal.js";
import { byId } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { analyse, findModel, keepModel, MAX_CLIP_S } from "./models.js";
import { drawModel } from "./replay.js";
import { board, hooks, scene, showListening } from "./stage.js";

export const AUDIO_FILES = "audio/*,.m4a,.webm,.ogg,.opus,.flac";
const SAID_AHEAD_SYLLABLES = 20;

let searches = 0;

/** @param {Awaited<ReturnType<typeof findModel>>} found */
function showModel({ model, source, isOwn }) {
  Object.assign(scene, { model, modelHeard: model?.heard ?? null });
  drawModel(board, scene);
  byId("model-source").textContent = source && `Listen plays ${source}.`;
  byId("remove-model").hidden = !isOwn;
}

export function loadModel() {
  const search = ++searches;
  showModel({ model: null, source: "" });
  if (!scene.readings.length) return;
  // It is then ready at the first press. If it fails, that press says why.
  if (scene.readings.length <= SAID_AHEAD_SYLLABLES) scene.synthetic.render({ speed: playbackSpeed() }).catch(() => {});
  scene.modelSought = findModel(scene).then(
    (found) => void (search === searches && showModel(found)),
    (error) => void (search === searches && report(error)),
  );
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
  const decoded = decodeFile(file, file.name, MAX_CLIP_S);
  await keepModel(
    mine,
    await notice.during(
      `Reading “${file.name}”…`,
      decoded.then((sound) => analyse(mine.prompt, sound)),
    ),
  );
}

async function removeClips() {
  const restore = await remove("clips", ...(await clipsOf(scene.item.prompt)));
  byId("import-model").focus();
  notice.tell("The model clip was removed.", () => restore().catch(report));
}

export function startModelTools() {
  hooks.onScene = loadModel;
  onJournal((table) => table === "clips" && loadModel());
  byId("record-model").onclick = () => (isListening() ? finishListening() : (stopTurn(), takeTurn(record)));
  byId("import-model").onclick = () => chooseFile(AUDIO_FILES, (file) => importClip(file).catch(report));
  byId("remove-model").onclick = () => removeClips().catch(report);
}
