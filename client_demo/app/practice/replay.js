// What can be played on the stage. Each is a task for a turn.

/** @import { Task } from "../audio/turns.js" */
/** @import { ToneBoard as Board } from "../../board/board.js" */
/** @import { Rendition, Take } from "../speech/take.js" */
/** @import { Scene } from "./scene.js" */
import { play, playbackSpeed } from "../audio/player.js";
import { within } from "../audio/turns.js";
import { byId } from "../ui/dom.js";

const MARGIN_S = { whole: 0.15, syllable: 0.02 };

/**
 * Play from the first syllable to the last, or only one, and mark each on the board as it sounds.
 * @param {Board} board @param {Rendition} rendition @param {AbortSignal} signal @param {number} [only]
 */
async function perform(board, { sound, spans }, signal, only) {
  const parts = spans.flatMap((span, index) => (span && index === (only ?? index) ? { index, span } : []));
  if (!parts.length) return;
  const margin = only === undefined ? MARGIN_S.whole : MARGIN_S.syllable;
  const times = parts.flatMap(({ span }) => span);
  const [from, to] = [Math.max(0, Math.min(...times) - margin), Math.max(...times) + margin];
  const timers = parts.map(({ index, span }) => setTimeout(() => board.setPlaying(index), 1000 * (span[0] - from)));
  await within(signal, play(sound, signal, [from, to]), () => {
    timers.forEach(clearTimeout);
    board.setPlaying(null);
  });
}

/** @param {Board} board @param {Take} take @param {"said" | "right"} tones @param {number} [only] @returns {Task} */
export const replay = (board, take, tones, only) => async (signal) =>
  perform(board, await within(signal, take.render({ tones, speed: playbackSpeed() })), signal, only);

/** A native's recording if there is one, or else the synthetic voice. @param {Board} board @param {Scene} scene @param {number} [only] @returns {Task} */
export const playModel = (board, scene, only) => async (signal) => {
  if (!scene.prompt || !(await within(signal, scene.ready))) return;
  await within(signal, scene.modelSought);
  if (scene.model) return replay(board, scene.model, "said", only)(signal);
  const [tones, speed] = [scene.readings.map(({ spoken }) => spoken), playbackSpeed()];
  scene.modelHeard = await within(signal, scene.synthetic.hearing(tones, speed));
  drawModel(board, scene);
  await perform(board, await within(signal, scene.synthetic.render({ speed })), signal, only);
};

/** @param {Board} board @param {Scene} scene */
export function drawModel(board, { modelHeard, model }) {
  board.setModel(modelHeard);
  byId("key-model").hidden = !modelHeard;
  byId("key-model-name").textContent = model ? "Native model" : "Synthetic model";
}
