// The big button that starts and stops listening, and the line of words under it.

/** @import { Phase } from "../speech/listen.js" */
import { fill, icon } from "./dom.js";

const CUES = { opening: "Starting the microphone…", listening: "Listening…" };

/** @param {HTMLElement} button @param {HTMLElement} cue @param {Phase} phase @param {string} idleCue */
export function showPhase(button, cue, phase, idleCue) {
  const idle = phase === "idle";
  button.toggleAttribute("data-listening", phase === "listening");
  fill(button, icon(idle ? "mic" : "stop"), idle ? "Speak" : "Stop");
  cue.textContent = idle ? idleCue : CUES[phase];
}
