// One spoken attempt, from opening the microphone to the result.

/** @import { Microphone, Voice } from "../../sisheng.js" */
import { SishengError } from "../../sisheng.js";
import { withMicrophone } from "../audio/microphone.js";
import { silence } from "../audio/player.js";
import { stopTurn, within } from "../audio/turns.js";
import { notice } from "../ui/notices.js";
import { client, notAnswering, PATIENCE_MS } from "./connection.js";
import { Take } from "./take.js";

/** @typedef {"idle" | "opening" | "listening"} Phase */
/** @typedef {{prompt: string, voice: Voice | null, onPhase: (phase: Phase) => void, onStart?: (take: Take) => void}} Request */

// The server ends an attempt after the prompt's last syllable. These end one that never gets there.
const PATIENCE_S = { prompt: 20, word: 5, free: 30 };
const WORD_SYLLABLES = 4;
const RESULT_MS = 4000;

/** @type {(() => void) | null} */
let finishEarly = null;

/** Grade what has been said so far, or give up if that is nothing. */
export function finishListening() {
  (finishEarly ?? stopTurn)();
}

export const isListening = () => document.body.dataset.phase !== "idle";

/** @param {Microphone} microphone @param {Request} request @param {AbortSignal} signal */
function record(microphone, { prompt, voice, onStart }, signal) {
  const take = new Take(prompt, voice, microphone.sampleRate);
  const attempt = client.listen(microphone, { ...take.options, autoEnd: Boolean(prompt) });
  const stopRecording = attempt.on("audio", (samples) => take.add(samples));
  const followed = take.follow(attempt);
  let isWord = false;
  attempt.on("ready", ({ syllables }) => (isWord = syllables.length > 0 && syllables.length <= WORD_SYLLABLES));
  attempt.on("pitch", () => {
    const patience = prompt ? PATIENCE_S.prompt : PATIENCE_S.free;
    if (isWord && take.heard.seconds > (take.heard.voicedAt ?? Infinity) + PATIENCE_S.word) {
      take.stoppedBecause = `Listening stopped after ${PATIENCE_S.word} seconds of silence.`;
    } else if (take.heard.seconds > (take.heard.latest?.end ?? 0) + patience) {
      take.stoppedBecause = `Listening stopped after ${patience} seconds without a syllable.`;
    }
    if (take.stoppedBecause) void attempt.end();
  });
  // The server answers each piece of sound with its pitch, so a long silence is the server's.
  let watch = 0;
  const rewatch = (ms = PATIENCE_MS) => (
    clearTimeout(watch),
    (watch = setTimeout(() => attempt.cancel(notAnswering()), ms))
  );
  rewatch();
  take.heard.on("change", () => rewatch());
  finishEarly = () => {
    if (take.heard.voicedAt === null) return stopTurn();
    void attempt.end();
    rewatch(RESULT_MS);
    finishEarly = null; // a second press gives up at once
  };
  onStart?.(take);
  return within(signal, followed, () => {
    finishEarly = null;
    clearTimeout(watch);
    stopRecording();
    attempt.cancel();
  });
}

/** @param {Request} request @param {AbortSignal} signal */
export async function listen(request, signal) {
  signal.throwIfAborted();
  /** @param {Phase} phase */
  const enter = (phase) => request.onPhase((document.body.dataset.phase = phase));
  if (client.state === "reconnecting")
    throw new SishengError("disconnected", "The server cannot be reached: is it still running?");
  notice.clear();
  enter("opening");
  const recorded = withMicrophone(signal, async (microphone) => {
    await silence(signal);
    enter("listening");
    return record(microphone, request, signal);
  });
  return within(signal, recorded, () => enter("idle")).catch((error) => {
    if (error.code !== "disconnected" || client.state === "open") throw error;
    throw new SishengError(error.code, "The connection was lost, so that attempt was not graded.");
  });
}
