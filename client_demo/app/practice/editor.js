// A text or word list, new or edited: the server reads it, the learner sees what was understood, and saves.

/** @import { ListItem } from "../../sisheng.js" */
/** @import { Entry } from "../types.js" */
import { SishengError } from "../../sisheng.js";
import { itemsOfText, NEW_TEXT } from "../decks/decks.js";
import { assign } from "../homework/assign.js";
import { client } from "../speech/connection.js";
import { journal, merge, remove, stamped } from "../store/journal.js";
import { setting } from "../store/settings.js";
import { buttonById, byId, counted, el, fill } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { openDeck, PICKER, place, showEditor } from "./picker.js";

const TYPING_MS = 250;
const MOST_SHOWN = 200;
const MAX_FILE_MB = 100;

const field = byId("text", HTMLTextAreaElement);
/** @type {ListItem[]} The usable items on show. */
let usable = [];
let previews = 0;
let isFile = false;
/** @type {Entry<"texts"> | null} */
let edited = null;
const titleField = byId("text-title", HTMLInputElement);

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
export async function previewFile(file) {
  await openDeck("own", NEW_TEXT);
  await preview(file);
}

/** A new text that was left unsaved is still there. @param {Entry<"texts"> | null} text */
function open(text) {
  if (text || edited) void preview((field.value = text?.text ?? ""));
  if (text || edited) titleField.value = text?.title ?? "";
  edited = text;
  byId("text-heading").textContent = text ? "Edit this text" : "Paste a text or a word list";
  byId("delete-text").hidden = !text;
}

const understood = () => usable.map(({ prompt, meaning }) => ({ prompt, meaning }));

/** @param {string} id */
async function leaveFor(id) {
  await openDeck("own", id);
  byId(byId("bench").hidden ? "text" : "speak").focus({ preventScroll: true });
}

async function save() {
  const [before, title] = [edited, titleField.value.trim()];
  buttonById("save-text").disabled = true;
  try {
    // An item's history may be kept under an older name.
    const names = new Map((before ? await itemsOfText(before.id) : []).map(({ prompt, say }) => [say, prompt]));
    const items = understood().map((item) => {
      const name = names.get(item.prompt);
      return name && name !== item.prompt ? { ...item, prompt: name, say: item.prompt } : item;
    });
    const text = isFile ? usable.map(({ prompt, meaning }) => `${prompt}\t${meaning}`).join("\n") : field.value;
    const same = journal.texts.find((one) => one.text === text && one.items && (one.title ?? "") === title);
    const record =
      same ?? stamped({ text, items, ...(title && { title }), ...(before && { list: before.list ?? before.id }) });
    const clips = usable.flatMap(({ prompt, audio }) => (audio ? stamped({ item: prompt, file: audio }) : []));
    await merge({ texts: [record], clips });
    if (before && before.id !== record.id) await remove("texts", before);
    [edited, titleField.value] = [null, ""];
    void preview((field.value = ""));
    await leaveFor(record.id);
    notice.tell(`Saved ${counted(items.length, "item")}.`);
  } finally {
    buttonById("save-text").disabled = !usable.length;
  }
}

async function deleteText() {
  const text = edited;
  if (!text) return;
  open(null);
  const restore = await remove("texts", text);
  await leaveFor("");
  notice.tell("The text was deleted.", () => restore().then(() => openDeck("own", text.id), report));
}

export function startEditor() {
  field.oninput = () => preview(field.value.trim() && field.value, TYPING_MS);
  byId("open-list").onclick = () => chooseFile("", preview);
  byId("assign-list").onclick = () => assign(understood());
  byId("delete-text").onclick = () => deleteText().catch(report);
  byId("cancel-text").onclick = () => PICKER.again().then(() => byId("speak").focus({ preventScroll: true }));
  byId("edit-text").onclick = () => {
    const text = journal.texts.find(({ id }) => id === place().choice) ?? null;
    if (text !== edited) open(text);
    showEditor(true);
    field.focus();
  };
  byId("text-form").addEventListener("new", () => open(null));
  byId("text-form").onsubmit = (event) => (event.preventDefault(), save().catch(report));
}
