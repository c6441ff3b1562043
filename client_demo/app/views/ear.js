// Ear training: the learner's own syllable, resynthesised in each tone, so that pitch is the only clue.

/** @import { Task } from "../audio/turns.js" */
/** @import { Phase } from "../speech/listen.js" */
/** @import { Take } from "../speech/take.js" */
import { SishengError } from "../../sisheng.js";
import { play } from "../audio/player.js";
import { pause, stopTurn, takeTurn, within } from "../audio/turns.js";
import { finishListening, isListening, listen } from "../speech/listen.js";
import { add } from "../store/journal.js";
import { saveSetting, setting } from "../store/settings.js";
import { button, byId, el, fill, icon } from "../ui/dom.js";
import { announce, report } from "../ui/notices.js";
import { showPhase } from "../ui/speak-button.js";
import { glyph, soundOf, TONE_WORDS, toneInFull, TONES } from "../ui/tones.js";

// Voiced throughout, and real syllables in all four tones.
const SYLLABLES = Object.entries({
  ma: "ㄇㄚ",
  yi: "ㄧ",
  wu: "ㄨ",
  ya: "ㄧㄚ",
  wen: "ㄨㄣ",
  yu: "ㄩ",
  mao: "ㄇㄠ",
  ni: "ㄋㄧ",
}).map(([pinyin, zhuyin]) => ({ pinyin, zhuyin }));
const MARGIN_S = 0.08;
const PAUSE_MS = { betweenTones: 250, afterRight: 900 };

let syllable = SYLLABLES[0];
/** @type {Take | null} */
let take = null;
/** @type {{tone: number, picked: number | null}} */
let round = { tone: 1, picked: null };
const score = { right: 0, total: 0 };

const choices = TONES.map((tone) => button({}, () => pick(tone)));

/** @param {Phase} phase */
function show(phase = "idle") {
  const { tone, picked } = round;
  const outcome =
    picked === tone ? `Right: ${toneInFull(tone)}.` : `That was ${toneInFull(tone)}. Press any tone to compare.`;
  const cue = !take ? "Press Speak, then say it slowly." : picked ? outcome : "Which tone was that?";
  showPhase(byId("ear-speak"), byId("ear-cue"), phase, cue);
  byId("ear-speak").hidden = Boolean(take);
  byId("ear-play").hidden = !take;
  fill(byId("ear-play"), icon(picked ? "next" : "play"), picked ? "Next" : "Hear it again");
  byId("ear-syllable").textContent = take && !picked ? "?" : soundOf(syllable, take ? tone : 1);
  byId("ear-score").textContent = score.total ? `${score.right} of ${score.total} right` : "";
  choices.forEach((choice, i) => {
    const own = TONES[i];
    const verdict = picked !== null && (own === tone ? "correct" : own === picked ? "wrong" : null);
    if (verdict) choice.dataset.verdict = verdict;
    else delete choice.dataset.verdict;
    choice.disabled = !take;
    fill(
      choice,
      glyph(own),
      soundOf(syllable, own),
      el("small", {}, `${own} · ${TONE_WORDS[own]}`),
      verdict && icon(verdict),
    );
  });
}

/** @param {number} tone @returns {Task} */
const sound = (tone) => async (signal) => {
  if (!take) return;
  const { sound, spans } = await within(signal, take.render({ tones: [tone] }));
  await play(sound, signal, spans[0] ? [spans[0][0] - MARGIN_S, spans[0][1] + MARGIN_S] : undefined);
};

/** @type {Task} */
async function ask(signal) {
  round = { tone: TONES[Math.floor(Math.random() * TONES.length)], picked: null };
  show();
  await sound(round.tone)(signal);
}

/** @param {number} picked */
function pick(picked) {
  if (round.picked) return void takeTurn(sound(picked));
  const { tone } = Object.assign(round, { picked });
  const right = picked === tone;
  score.total++;
  score.right += Number(right);
  show();
  announce(byId("ear-cue").textContent ?? "");
  const mark = { written: tone, expected: tone, heard: picked, pause: false };
  add("attempts", {
    item: syllable.pinyin,
    kind: "ear",
    syllables: [{ ...mark, verdict: right ? "correct" : "wrong" }],
  }).catch(report);
  void takeTurn(async (signal) => {
    if (right) return pause(signal, PAUSE_MS.afterRight).then(() => ask(signal));
    await sound(picked)(signal);
    await pause(signal, PAUSE_MS.betweenTones);
    await sound(tone)(signal);
  });
}

/** @type {Task} */
async function record(signal) {
  const said = await listen({ prompt: `${syllable.pinyin}1`, voice: setting("voice"), onPhase: show }, signal);
  if (said.syllables[0]?.start == null || said.syllables[0].reason === "no_pitch") {
    throw new SishengError("bad_audio", "That syllable was not heard clearly: say it again, a little longer.");
  }
  saveSetting("voice", said.result?.voice ?? null);
  take = said;
  const asked = ask(signal);
  byId("ear-play").focus();
  await asked;
}

export function startEar() {
  fill(byId("ear-choices"), ...choices);
  byId("ear-speak").onclick = () => (isListening() ? finishListening() : takeTurn(record));
  byId("ear-play").onclick = () => takeTurn(round.picked ? ask : sound(round.tone));
  byId("ear-other").onclick = () => {
    stopTurn();
    syllable = SYLLABLES[(SYLLABLES.indexOf(syllable) + 1) % SYLLABLES.length];
    take = round.picked = null;
    show();
  };
  return () => show();
}
