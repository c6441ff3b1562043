// What can be played in the practice view. Each is a task for a turn.

/** @import { Task } from "../audio/turns.js" */
/** @import { ToneBoard as Board } from "../../board/board.js" */
/** @import { Rendition, Take } from "../speech/take.js" */
import { decode } from "../audio/decode.js";
import { play } from "../audio/player.js";
import { within } from "../audio/turns.js";
import { client } from "../speech/connection.js";
import { setting } from "../store/settings.js";
import { byId } from "../ui/dom.js";

const SLOW_SPEED = 0.6;
const MARGIN_S = { whole: 0.15, syllable: 0.02 };

const speed = () => (byId("slow", HTMLInputElement).checked ? SLOW_SPEED : 1);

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
  perform(board, await within(signal, take.render({ tones, speed: speed() })), signal, only);

/** @param {Board} board @param {string} prompt @returns {Task} */
export const hum = (board, prompt) => async (signal) => {
  const options = { region: setting("region"), voice: setting("voice"), speed: speed() };
  const { wav, spans } = await within(signal, client.melody(prompt, options));
  await perform(board, { sound: await within(signal, decode(wav)), spans }, signal);
};
