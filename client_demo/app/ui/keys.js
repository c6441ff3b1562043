// Keyboard shortcuts. Each presses a button of the view on show, so it does what a click does.

import { setting } from "../store/settings.js";
import { stopTurn } from "../audio/turns.js";
import { byId, el, fill } from "./dom.js";

/** @type {{keys: string[], label: string, does: string, target: (key: string) => string}[]} */
const SHORTCUTS = [
  { keys: [" "], label: "Space", does: "Speak, or stop", target: () => "#speak, #ear-speak, #ear-play" },
  { keys: ["n", "arrowright"], label: "N", does: "Next", target: () => "#next, #ear-other" },
  { keys: ["p", "arrowleft"], label: "P", does: "Previous", target: () => "#previous" },
  { keys: ["m"], label: "M", does: "Melody", target: () => "#melody" },
  { keys: ["y"], label: "Y", does: "Play yours", target: () => "#play-yours" },
  { keys: ["c"], label: "C", does: "Play corrected", target: () => "#play-corrected" },
  { keys: ["o"], label: "O", does: "Play the model", target: () => "#play-model" },
  { keys: ["s"], label: "S", does: "Play slowly", target: () => "#slow" },
  { keys: ["h"], label: "H", does: "Hands-free", target: () => "#hands-free" },
  { keys: ["/"], label: "/", does: "Type a phrase", target: () => "#phrase" },
  { keys: [..."1234"], label: "1–4", does: "Pick a tone by ear", target: (key) => `#ear-choices > :nth-child(${key})` },
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape") return stopTurn();
  const focus = /** @type {Element} */ (event.target);
  const ownKey = focus.matches(
    event.key === " " ? "button, input, textarea, select" : "input:not([type]), textarea, select, dialog *",
  );
  if (ownKey || event.ctrlKey || event.metaKey || event.altKey || !setting("shortcuts")) return;
  const key = event.key.toLowerCase();
  const selector = SHORTCUTS.find(({ keys }) => keys.includes(key))?.target(key);
  const target = selector && [...document.querySelectorAll(selector)].find((each) => !each.closest("[hidden]"));
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  if (target.id === "phrase") target.focus();
  else if (!event.repeat) target.click();
}

export function startKeys() {
  document.addEventListener("keydown", onKey);
  // A clicked control would keep the focus, and Space would then press it again instead of Speak.
  document.addEventListener("pointerup", () =>
    setTimeout(() => {
      const focus = document.activeElement;
      if (focus instanceof HTMLElement && focus.matches("button, [role=switch]")) focus.blur();
    }),
  );
  const rows = [...SHORTCUTS, { label: "Esc", does: "Stop everything" }].map(({ label, does }) =>
    el("div", {}, el("dt", {}, el("kbd", {}, label)), el("dd", {}, does)),
  );
  fill(byId("shortcuts"), ...rows);
}
