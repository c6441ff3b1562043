// The practice view, put together from ../practice/.

import { stopTurn } from "../audio/turns.js";
import { startAssigning } from "../homework/assign.js";
import { startHomework } from "../homework/hand-in.js";
import { previewFile, startEditor } from "../practice/editor.js";
import { AUDIO_FILES, startModelTools } from "../practice/model-tools.js";
import { resume, startPicker } from "../practice/picker.js";
import { hum, replay } from "../practice/replay.js";
import { checkFile, startSpeaking } from "../practice/speaking.js";
import { board, redraw, scene, toggle } from "../practice/stage.js";
import { onReturn } from "../speech/connection.js";
import { onSetting } from "../store/settings.js";
import { byId } from "../ui/dom.js";
import { acceptDrops, chooseFile } from "../ui/files.js";
import { goTo } from "../ui/router.js";

const LIST_FILES = /\.(txt|csv|tsv|xlsx|xml|apkg|colpkg)$/i;

export async function startPractice() {
  startPicker();
  startEditor();
  startSpeaking();
  startModelTools();

  const [melody, yours, corrected] = ["melody", "play-yours", "play-corrected"].map((id) => byId(id));
  melody.onclick = () => toggle(melody, hum(board, scene.prompt));
  yours.onclick = () => scene.take && toggle(yours, replay(board, scene.take, "said"));
  corrected.onclick = () => scene.take && toggle(corrected, replay(board, scene.take, "right"));
  byId("open-recording").onclick = () => chooseFile(AUDIO_FILES, checkFile);
  acceptDrops((file) => {
    goTo("practice");
    if (LIST_FILES.test(file.name)) return previewFile(file);
    if (byId("stage").hidden) resume();
    checkFile(file);
  });

  onSetting((name) => {
    if (name === "region") resume();
    if (name !== "script" && name !== "notation") return;
    stopTurn();
    redraw();
  });
  onReturn(async () => (await scene.ready) || resume());
  startAssigning();
  if (!(await startHomework())) resume();
}
