// The views live in one page, and the address's fragment names the one on show.

import { stopTurn } from "../audio/turns.js";
import { byId } from "./dom.js";

/** @type {Record<string, () => void>} What to do on entering each view. */
let views = {};
let current = "";
let home = "";

function route() {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(views, asked) ? asked : home;
  if (name === current) return;
  stopTurn();
  for (const other of Object.keys(views)) byId(`${other}-view`).hidden = other !== name;
  const view = byId(`${name}-view`);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${view.dataset.under ?? name}` ? "page" : null;
  }
  const heading = /** @type {HTMLElement} */ (view.querySelector("h1"));
  if (current) {
    heading.focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: "instant" });
  }
  current = name;
  views[name]();
  if (current === name) document.title = `${heading.textContent} · sisheng`;
}

/** @param {string} name */
export function goTo(name, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", `#${name}`);
  else location.hash = name;
  route();
}

/** @param {typeof views} all @param {string} first the view for an address that names none */
export function startRouter(all, first) {
  [views, home] = [all, first];
  addEventListener("hashchange", route);
  route();
}
