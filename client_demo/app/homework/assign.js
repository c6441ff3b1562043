// The teacher's side: a list becomes a link and a QR code. Nothing is kept on the server.

/** @import { Item } from "../types.js" */
import { client } from "../speech/connection.js";
import { saveSetting, setting } from "../store/settings.js";
import { buttonById, byId, counted, fill, svg } from "../ui/dom.js";
import { download } from "../ui/files.js";
import { report } from "../ui/notices.js";
import { encode } from "./link.js";

const QUIET_MODULES = 4;
const [title, address, link] = ["title", "address", "link"].map((name) => byId(`assign-${name}`, HTMLInputElement));
/** @type {Item[]} */
let items = [];
let drawings = 0;
/** This server's own addresses. Its token goes into a link to these alone. */
const ours = [new URL(".", location.href).href];

/** @param {number[][]} rows */
function picture(rows) {
  const d = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const viewBox = [-QUIET_MODULES, -QUIET_MODULES, ...Array(2).fill(rows.length + 2 * QUIET_MODULES)].join(" ");
  const attributes = { viewBox, role: "img", "aria-label": "QR code of the link", "shape-rendering": "crispEdges" };
  return svg("svg", attributes, svg("path", { d }));
}

async function draw() {
  const mine = ++drawings;
  const notes = [`${counted(items.length, "item")}.`];
  link.value = "";
  fill(byId("assign-code"));
  try {
    if (!/^https?:\/\/\S+$/.test(address.value.trim())) throw new Error("The address must begin with https://.");
    const home = new URL(address.value.trim().replace(/\/?(#.*)?$/, "/"));
    const code = await encode({ title: title.value.trim() || "Homework", region: setting("region"), items });
    const token = ours.includes(home.href) && setting("token");
    if (mine !== drawings) return;
    link.value = `${home}#assignment=${code}${token ? `#token=${encodeURIComponent(token)}` : ""}`;
    if (token) notes.push("The link lets anyone who has it use this server.");
    if (/^(127\.|localhost$)/.test(home.hostname))
      notes.push("This address suits students who run sisheng themselves. For others, use sisheng serve --share.");
    const rows = await (await client.request("v1/qr", link.value)).json();
    if (mine === drawings) fill(byId("assign-code"), picture(rows));
  } catch (error) {
    notes.push(/** @type {Error} */ (error).message);
  }
  if (mine !== drawings) return;
  byId("assign-note").textContent = notes.join(" ");
  byId("copy-link").textContent = "Copy the link";
  buttonById("copy-link").disabled = buttonById("save-link").disabled = !link.value;
}

/** @param {Item[]} chosen */
export async function assign(chosen) {
  items = chosen;
  const about = await client.request("v1/about").then((answer) => answer.json(), report);
  if (about?.address) ours.push(new URL(about.address).href);
  title.value = `Homework ${new Date().toLocaleDateString("sv")}`;
  address.value = about?.address ?? (setting("studentsAddress") || ours[0]);
  byId("assign-dialog", HTMLDialogElement).showModal();
  await draw();
}

export function startAssigning() {
  title.oninput = address.oninput = draw;
  address.onchange = () => saveSetting("studentsAddress", address.value);
  link.onfocus = () => link.select();
  byId("copy-link").onclick = async () => {
    link.select();
    await navigator.clipboard?.writeText(link.value).then(() => (byId("copy-link").textContent = "Copied"), report);
  };
  byId("save-link").onclick = () => download(`${title.value || "Homework"}.txt`, new Blob([link.value + "\n"]));
}
