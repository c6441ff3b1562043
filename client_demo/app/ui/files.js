// Files in and out of the page.

import { byId, el } from "./dom.js";

/** @param {string} accept @param {(file: File) => void} onFile */
export function chooseFile(accept, onFile) {
  // iOS may collect an input that is not in the page while its chooser is open.
  const input = Object.assign(byId("chooser", HTMLInputElement), { accept, value: "" });
  input.onchange = () => input.files?.[0] && onFile(input.files[0]);
  input.click();
}

/** @param {(file: File) => void} onFile */
export function acceptDrops(onFile) {
  /** @param {boolean} on */
  const invite = (on) => document.body.toggleAttribute("data-dropping", on);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    invite(true);
  });
  document.addEventListener("dragleave", () => invite(false));
  document.addEventListener("drop", (event) => {
    invite(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
}

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
