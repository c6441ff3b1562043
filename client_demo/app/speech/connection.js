// The link to the server, and what the learner is told about it.

import { tokenIn } from "../../sisheng.base.js";
import { Client, SishengError } from "../../sisheng.js";
import { saveSetting, setting } from "../store/settings.js";
import { byId } from "../ui/dom.js";
import { connectionNotice, withdrawLoss } from "../ui/notices.js";

// A token arrives in the fragment. It is taken out of the address bar, and replaces a stored one
// only once the server has accepted it.
const linked = tokenIn(location.hash);
const token = linked || setting("token");
if (linked !== null) history.replaceState(null, "", location.href.split("#token=")[0]);
if (linked && !setting("token")) saveSetting("token", linked);
addEventListener("hashchange", () => tokenIn(location.hash) !== null && location.reload());

export const newClient = () => new Client(undefined, { token });
export const client = newClient();

/** @type {(() => void)[]} */
const returnListeners = [];
let lost = false;

/** @param {() => void} listener called when the server is back after a loss */
export const onReturn = (listener) => returnListeners.push(listener);

export const PATIENCE_MS = 12_000;
export const notAnswering = () =>
  new SishengError("disconnected", "The server is not answering: try again in a moment.");

/** A server that hangs keeps its connection open. @template T @param {Promise<T>} answer @returns {Promise<T>} */
export const patiently = (answer) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(notAnswering()), PATIENCE_MS);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });

function askForToken() {
  if (token !== setting("token")) return location.reload(); // the stored one may still be right
  const typed = byId("token", HTMLInputElement);
  byId("token-refused").hidden = !token;
  byId("token-form").onsubmit = (event) => {
    event.preventDefault();
    // People paste the whole link as often as the token.
    saveSetting("token", tokenIn(typed.value.trim()) ?? typed.value.trim());
    location.hash = `${location.hash.slice(1)}#token=${encodeURIComponent(setting("token"))}`;
  };
  byId("token-dialog", HTMLDialogElement).showModal();
}

/** A first start compiles before it takes connections. */
async function sayIfCompiling() {
  const answer = await fetch("healthz").catch(() => null);
  const refusal = answer?.status === 503 ? await answer.json().catch(() => null) : null;
  if (refusal?.code !== "compiling" || client.state === "open") return;
  connectionNotice.warn(`${refusal.message} This page carries on by itself.`, "unsure");
  // A press of Speak would otherwise wait, and open the microphone when it is least expected.
  const views = document.querySelectorAll("#practice-view, #ear-view, #learn-view, #guide-view");
  for (const view of views) view.toggleAttribute("inert", true);
  const stop = client.on("status", ({ state }) => {
    if (state !== "open") return;
    stop();
    for (const view of views) view.removeAttribute("inert");
    connectionNotice.tell("Ready.");
  });
}

void sayIfCompiling();

client.on("status", ({ state, error }) => {
  if (state === "open" && token !== setting("token")) saveSetting("token", token);
  if (error?.code === "unauthorized") askForToken();
  else if (state === "closed") connectionNotice.warn(error?.message ?? "The connection is closed.");
  if (state === "reconnecting" && !lost) {
    lost = true;
    connectionNotice.warn("Not connected to the server. Reconnecting…", "unsure");
  }
  if (state === "open" && lost) {
    lost = false;
    withdrawLoss();
    connectionNotice.tell("Reconnected. Carry on where you were.");
    for (const listener of returnListeners) listener();
  }
});
