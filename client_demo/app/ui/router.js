// The views live in one page, and the address's fragment names the one on show.

import { stopTurn } from "../audio/turns.js";
import { byId } from "./dom.js";

/** @type {Record<string, () => void>} What to do on entering each view. The first is the default. */
let views = {};
let current = "";

function route() {
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(views, asked) ? asked : Object.keys(views)[0];
  if (name === current) return;
  stopTurn();
  for (const other of Object.keys(views)) byId(`${other}-view`).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  const heading = /** @type {HTMLElement} */ (byId(`${name}-view`).querySelector("h1"));
  document.title = `${heading.textContent} · sisheng`;
  if (current) {
    heading.focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: "instant" });
  }
  current = name;
  views[name]();
}

/** @param {string} name */
export function goTo(name) {
  location.hash = name;
  route();
}

/** @param {typeof views} all */
export function startRouter(all) {
  views = all;
  addEventListener("hashchange", route);
  route();
}
