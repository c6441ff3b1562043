// Ear training: tones and pairs in several voices. It needs no microphone.

import { takeTurn } from "../audio/turns.js";
import { TONE_PAIRS } from "../decks/words.js";
import { LONE_SYLLABLES, weakItem } from "../ear/questions.js";
import { Quiz } from "../ear/quiz.js";
import { byId } from "../ui/dom.js";

export function startEar() {
  const score = { right: 0, total: 0 };
  const pairs = byId("ear-pairs", HTMLInputElement);
  /** @param {AbortSignal} signal @returns {Promise<void>} */
  const next = (signal) => quiz.ask(weakItem(pairs.checked ? TONE_PAIRS : LONE_SYLLABLES), signal);
  const quiz = new Quiz(byId("ear-quiz"), next, (right) => {
    score.right += Number(right);
    byId("ear-score").textContent = `${score.right} of ${++score.total} right`;
  });
  byId("ear-kind").onchange = () => takeTurn(next);
  return () => quiz.show();
}
