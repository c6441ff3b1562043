// Keyboard shortcuts. Each presses a button of the view on show, so it does what a click does.

import { setting } from "../store/settings.js";
import { stopTurn } from "../audio/turns.js";
import { byId, el, fill } from "./dom.js";

/** @type {{keys: string[], label: string, does: string, target: (key: string) => string}[]} */
const SHORTCUTS = [
  { keys: [" "], label: "Space", does: "Speak, or stop", target: () => "#speak, .quiz-play, #begin, #today, #finish" },
  { keys: ["n", "arrowright"], label: "N", does: "Next", target: () => "#next, .quiz-skip, #begin" },
  { keys: ["p", "arrowleft"], label: "P", does: "Previous", target: () => "#previous" },
  { keys: ["l", "m", "o"], label: "L", does: "Listen to the model", target: () => "#listen" },
  { keys: ["y"], label: "Y", does: "Play yours", target: () => "#play-yours" },
  { keys: ["c"], label: "C", does: "Play corrected", target: () => "#play-corrected" },
  { keys: ["s"], label: "S", does: "Play slowly", target: () => "[data-setting=slow]" },
  { keys: ["w"], label: "W", does: "Shadow", target: () => "#shadow" },
  { keys: ["h"], label: "H", does: "Hands-free", target: () => "#hands-free" },
  { keys: ["/"], label: "/", does: "Type a phrase", target: () => "#phrase" },
  {
    keys: [..."1234"],
    label: "1–4",
    does: "Pick a tone by ear",
    target: (key) => `.quiz-choices > :nth-child(${key})`,
  },
];

/** @param {string} selector */
const shown = (selector) =>
  /** @type {HTMLElement | undefined} */ (
    [...document.querySelectorAll(selector)].find((one) => !one.closest("[hidden], [inert]"))
  );

/** After a button that changes the page, a double click's second half would land on something else. */
function ignoreEchoes() {
  let once = false;
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (once && event.detail > 1) return (event.stopPropagation(), event.preventDefault());
    once = Boolean(/** @type {Element} */ (event.target).closest("[data-once], .path button"));
  };
  document.addEventListener("click", onClick, { capture: true });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const focus = /** @type {Element} */ (event.target);
  if (event.key === "Escape") return (stopTurn(), focus.closest("dialog") || shown("[data-escape]")?.click());
  const ownKey = focus.matches(
    event.key === " " ? "button, input, textarea, select" : "input:not([type]), textarea, select, dialog *",
  );
  if (ownKey || event.ctrlKey || event.metaKey || event.altKey || !setting("shortcuts")) return;
  const key = event.key.toLowerCase();
  const selector = SHORTCUTS.find(({ keys }) => keys.includes(key))?.target(key);
  const target = selector && shown(selector);
  if (!target) return;
  event.preventDefault();
  if (target.id === "phrase") target.focus();
  else if (!event.repeat) target.click();
}

export function startKeys() {
  document.addEventListener("keydown", onKey);
  ignoreEchoes();
  // A clicked control would keep the focus, and Space would then press it again instead of Speak.
  document.addEventListener("pointerup", ({ target }) =>
    setTimeout(() => {
      const focus = document.activeElement;
      if (
        focus instanceof HTMLElement &&
        focus.matches("button, [role=switch]") &&
        /** @type {Element} */ (target).closest("button, label")?.contains(focus)
      )
        focus.blur();
    }),
  );
  const rows = [...SHORTCUTS, { label: "Esc", does: "Stop, or close" }].map(({ label, does }) =>
    el("div", {}, el("dt", {}, el("kbd", {}, label)), el("dd", {}, does)),
  );
  fill(byId("shortcuts"), ...rows);
}
