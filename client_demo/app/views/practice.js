// The practice view, put together from ../practice/.

import { stopTurn } from "../audio/turns.js";
import { startAssigning } from "../homework/assign.js";
import { startHomework } from "../homework/hand-in.js";
import { previewFile, startEditor } from "../practice/editor.js";
import { AUDIO_FILES, loadModel, startModelTools } from "../practice/model-tools.js";
import { startNatives } from "../practice/natives.js";
import { PICKER, showChoices, startPicker } from "../practice/picker.js";
import { playModel, replay } from "../practice/replay.js";
import { checkFile, startSpeaking } from "../practice/speaking.js";
import { act, board, isLeading, lead, leader, redraw, scene, toggle } from "../practice/stage.js";
import { onReturn } from "../speech/connection.js";
import { onSetting } from "../store/settings.js";
import { byId } from "../ui/dom.js";
import { acceptDrops, chooseFile } from "../ui/files.js";
import { goTo } from "../ui/router.js";
import { importFile } from "./progress.js";

const LIST_FILES = /\.(txt|csv|tsv|xlsx|xml|apkg|colpkg)$/i;
let started = false;

export function enterPractice() {
  if (isLeading(PICKER)) return;
  lead(PICKER, byId("practice-stage"));
  if (started) void PICKER.again();
}

/** @param {File} file */
async function takeDrop(file) {
  if (/\.json$/i.test(file.name)) return (goTo("progress"), importFile(file));
  if (LIST_FILES.test(file.name)) return (goTo("practice"), previewFile(file));
  if (byId("bench").closest("[hidden]")) {
    goTo("practice");
    await PICKER.again();
  }
  checkFile(file);
}

export async function startPractice() {
  startPicker();
  startEditor();
  startSpeaking();
  startModelTools();
  startNatives(loadModel);

  const [listen, yours, corrected] = ["listen", "play-yours", "play-corrected"].map((id) => byId(id));
  listen.onclick = () => toggle(listen, playModel(board, scene));
  yours.onclick = () => scene.take && toggle(yours, replay(board, scene.take, "said"));
  corrected.onclick = () => scene.take && toggle(corrected, replay(board, scene.take, "right"));
  byId("next").onclick = () => act((signal) => leader?.advance(signal) ?? Promise.resolve());
  byId("previous").onclick = () => leader?.back();
  byId("open-recording").onclick = () => chooseFile(AUDIO_FILES, checkFile);
  acceptDrops(takeDrop);

  onSetting((name) => {
    if (name === "region" || name === "ownRange") leader?.again();
    if (name !== "script" && name !== "notation" && name !== "sounds") return;
    stopTurn();
    showChoices();
    redraw();
  });
  onReturn(async () => (await scene.ready) || leader?.again());
  startAssigning();
  const hasHomework = await startHomework();
  started = true;
  if (!hasHomework && isLeading(PICKER)) void PICKER.again();
}
