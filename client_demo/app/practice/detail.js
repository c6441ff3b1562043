// The card for a chosen syllable: its tones, its other readings, and its sound alone.

/** @import { Players } from "./feedback.js" */
/** @import { Scene } from "./scene.js" */
import { button, byId, el, fill, icon } from "../ui/dom.js";
import { hanziLanguage, hanziOf, ruleOf, soundOf, toneInFull, toneName } from "../ui/tones.js";
import { spelled } from "../ui/written.js";

/** @param {string} term @param {Node | string | false | null | undefined} value */
const fact = (term, value) => (value ? [el("dt", {}, term), el("dd", {}, value)] : []);

/**
 * @param {Scene} scene
 * @param {number} index
 * @param {{players: Players, onReading: (numbered: string) => void, onClose: () => void}} actions
 */
export function showDetail({ readings, take }, index, { players, onReading, onClose }) {
  const reading = readings.at(index);
  const syllable = take?.syllables[index];
  const facts = [];
  if (reading) {
    const others = reading.accepted.filter((tone) => tone !== reading.spoken).map(toneName);
    /** @param {number} tone */
    const inTone = (tone) => `${soundOf(reading, tone)}, ${toneInFull(tone)}`;
    const alternatives = reading.alternatives.map((numbered) =>
      button({ class: "small" }, () => onReading(numbered), spelled(numbered)),
    );
    facts.push(
      ...fact("Dictionary", inTone(reading.citation)),
      ...fact("Spoken here", inTone(reading.spoken) + (others.length ? `; ${others.join(" or ")} is also right` : "")),
      ...fact("Rule", ruleOf(reading)),
      ...fact("Read it as", alternatives.length > 0 && el("div", { class: "row" }, ...alternatives)),
    );
  }
  const buttons = players(index);
  facts.push(
    ...fact(
      "You said",
      syllable?.reason === "no_tone"
        ? "no clear tone"
        : syllable?.tone
          ? `${syllable.verdict === "unsure" ? "perhaps " : ""}${toneInFull(syllable.tone)}`
          : "",
    ),
    ...fact("Play", buttons.length > 0 && el("div", { class: "row" }, ...buttons)),
  );
  const title = reading
    ? el(
        "h2",
        { lang: hanziLanguage() },
        el("span", { class: "hanzi" }, hanziOf(reading)),
        ` ${soundOf(reading, reading.spoken)}`,
      )
    : el("h2", {}, `Syllable ${index + 1}`);
  const close = button({ class: "bare", "aria-label": "Close", "data-escape": "" }, onClose, icon("wrong"));
  fill(byId("detail"), el("header", {}, title, close), el("dl", {}, ...facts));
}
