// A new text or word list: the server reads it, the learner sees what was understood, and saves.

/** @import { ListItem } from "../../sisheng.js" */
import { SishengError } from "../../sisheng.js";
import { NEW_TEXT } from "../decks/decks.js";
import { assign } from "../homework/assign.js";
import { client } from "../speech/connection.js";
import { journal, merge, stamped } from "../store/journal.js";
import { setting } from "../store/settings.js";
import { buttonById, byId, counted, el, fill } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { openDeck } from "./picker.js";

const TYPING_MS = 250;
const MOST_SHOWN = 200;
const MAX_FILE_MB = 100;

const field = byId("text", HTMLTextAreaElement);
/** @type {ListItem[]} The usable items on show. */
let usable = [];
let previews = 0;
let isFile = false;

/** @param {ListItem} item */
function row({ prompt, meaning, problem, line, audio }) {
  const note = problem ? `Line ${line}: ${problem}` : [meaning, audio && "with sound"].filter(Boolean).join(" · ");
  const said = el("span", { class: "hanzi", lang: "zh" }, prompt.slice(0, 200));
  return el("li", { "data-verdict": problem ? "wrong" : undefined }, said, el("span", { class: "quiet" }, note));
}

/** Every line with a problem is named, first. @param {ListItem[]} items @param {string} summary */
function show(items, summary) {
  usable = items.filter(({ problem }) => !problem);
  const more = usable.length > MOST_SHOWN && el("li", { class: "quiet" }, `And ${usable.length - MOST_SHOWN} more.`);
  fill(byId("preview"), ...[...items.filter(({ problem }) => problem), ...usable.slice(0, MOST_SHOWN)].map(row), more);
  byId("preview-summary").textContent = summary;
  buttonById("save-text").disabled = buttonById("assign-list").disabled = !usable.length;
}

/** @param {File | string} source @param {number} [waitMs] */
async function preview(source, waitMs = 0) {
  const mine = ++previews;
  isFile = source instanceof File;
  show([], source ? "Reading…" : "");
  await new Promise((resolve) => setTimeout(resolve, waitMs));
  if (mine !== previews || !source) return;
  try {
    if (source instanceof File && source.size > MAX_FILE_MB * 2 ** 20)
      throw new SishengError("bad_input", `The file is over ${MAX_FILE_MB} MB: export a part, or leave out the media.`);
    const items = await client.readList(source, { region: setting("region") });
    const bad = items.filter(({ problem }) => problem).length;
    const found = items.length > bad ? counted(items.length - bad, "item") : "No Mandarin was found";
    const where = source instanceof File ? ` in ${source.name}` : "";
    if (mine === previews) show(items, `${found}${where}.${bad ? ` ${counted(bad, "line")} cannot be used.` : ""}`);
  } catch (error) {
    if (mine === previews) show([], /** @type {Error} */ (error).message);
  }
}

/** @param {File} file */
export function previewFile(file) {
  openDeck("own", NEW_TEXT);
  void preview(file);
}

const understood = () => usable.map(({ prompt, meaning }) => ({ prompt, meaning }));

async function save() {
  const items = understood();
  const text = isFile ? items.map(({ prompt, meaning }) => `${prompt}\t${meaning}`).join("\n") : field.value;
  const record = journal.texts.find((one) => one.text === text && one.items) ?? stamped({ text, items });
  const clips = usable.flatMap(({ prompt, audio }) => (audio ? stamped({ item: prompt, file: audio }) : []));
  buttonById("save-text").disabled = true;
  try {
    await merge({ texts: [record], clips });
  } finally {
    buttonById("save-text").disabled = false;
  }
  openDeck("own", record.id);
  void preview((field.value = ""));
  notice.tell(`Saved ${counted(items.length, "item")}.`);
}

export function startEditor() {
  field.oninput = () => preview(field.value.trim() && field.value, TYPING_MS);
  byId("open-list").onclick = () => chooseFile("", preview);
  byId("assign-list").onclick = () => assign(understood());
  byId("text-form").onsubmit = (event) => (event.preventDefault(), save().catch(report));
}
