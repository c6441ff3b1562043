// These files are joined into one script, since a page on the disk cannot import modules.
"use strict";

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const isReport = data.key !== undefined;

/**
 * Strings always become text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {Child[]} children @returns {HTMLElementTagNameMap[Tag]}
 */
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} words */
function complain(words) {
  document.getElementById("trouble")?.replaceChildren(words);
}

/** @param {Child} label @param {() => unknown} action */
function button(label, action) {
  const act = async () => (complain(""), action());
  return el("button", { onclick: () => act().catch((error) => complain(error.message)) }, label);
}

/** @param {string} id @param {string[]} headings @param {Child[][]} rows */
function table(id, headings, rows) {
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const row = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return el("div", { className: "scroll" }, el("table", { id }, el("thead", {}, row("th", headings)), body));
}
