// Finding elements, and the app's own kinds of them.

/** @import { Child } from "../../board/dom.js" */
import { el, fill, svg } from "../../board/dom.js";

export { el, fill, svg };

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] tells the type checker what the element is
 */
export const byId = (id, _kind) => /** @type {T} */ (document.getElementById(id));

/** @param {string} id */
export const buttonById = (id) => byId(id, HTMLButtonElement);

/** One of the symbols at the top of index.html. @param {string} name */
export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

/**
 * @param {Record<string, string | false | undefined>} attributes
 * @param {(button: HTMLButtonElement) => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.onclick = () => onClick(element);
  return element;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Figures for a `dl` of the class "totals". @param {string[][]} figures each a name and its value */
export const tiles = (figures) =>
  figures.map(([name, value]) => el("div", { class: "card" }, el("dt", { class: "quiet" }, name), el("dd", {}, value)));
