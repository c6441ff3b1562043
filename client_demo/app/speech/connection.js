// The link to the server, and what the learner is told about it.

import { Client } from "../../sisheng.js";
import { saveSetting, setting } from "../store/settings.js";
import { connectionNotice } from "../ui/notices.js";

/** A token arrives in the fragment. It is kept for later visits, and taken out of the address bar. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  saveSetting("token", token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

export const newClient = () => new Client(undefined, { token: setting("token") });
export const client = newClient();

/** @type {(() => void)[]} */
const returnListeners = [];
let lost = false;

/** @param {() => void} listener called when the server is back after a loss */
export const onReturn = (listener) => returnListeners.push(listener);

client.on("status", ({ state, error }) => {
  if (state === "closed") connectionNotice.warn(error?.message ?? "The connection is closed.");
  if (state === "reconnecting" && !lost) {
    lost = true;
    connectionNotice.warn("Not connected to the server. Reconnecting…", "unsure");
  }
  if (state === "open" && lost) {
    lost = false;
    connectionNotice.tell("Reconnected. Carry on where you were.");
    for (const listener of returnListeners) listener();
  }
});
