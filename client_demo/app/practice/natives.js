// The offer to download native speakers' recordings, in Settings.

import { SishengError } from "../../sisheng.js";
import { client } from "../speech/connection.js";
import { buttonById, byId } from "../ui/dom.js";

const start = buttonById("get-natives");
const bar = byId("natives-progress", HTMLProgressElement);
/** @param {string} text */
const tell = (text) => (byId("natives-state").textContent = text);

export async function showNatives() {
  const { credit, licence, megabytes, complete, may_download } = await (await client.request("v1/recordings")).json();
  byId("natives-offer").textContent = `${credit}. ${megabytes} MB, under the licence ${licence}.`;
  start.hidden = complete || !may_download;
  byId("offer-natives").hidden = start.hidden;
  if (complete) tell("They are here. Listen plays them wherever there is one.");
  else if (!may_download) tell("Whoever runs this server can fetch them, with “sisheng recordings get”.");
  return complete;
}

async function download() {
  const { body } = await client.request("v1/recordings", " ");
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part; !(part = await reader.read()).done;) {
    text += part.value;
    const { percent, problem } = JSON.parse(text.split("\n").at(-2) ?? "{}");
    if (problem) throw new SishengError("download", problem);
    tell(`Downloading: ${(bar.value = percent ?? 0)}%. You can practise meanwhile.`);
  }
  if (!(await showNatives())) throw new Error();
}

/** @param {() => void} onDone */
export function startNatives(onDone) {
  start.onclick = async () => {
    if (!bar.hidden) return;
    bar.hidden = false;
    tell("Asking for the list of recordings…");
    await download().then(onDone, (error) => {
      tell(error instanceof SishengError ? error.message : "The download was cut off. What has come is kept.");
      start.textContent = "Try again";
    });
    bar.hidden = true;
  };
  showNatives().catch(() => {}); // a lost connection has its own notice
}
