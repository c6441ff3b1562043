// Choosing what to say: a deck and its next item, a typed phrase, or a pasted text.

/** @import { Item, Place } from "../types.js" */
import { SishengError } from "../../sisheng.js";
import { stopTurn, within } from "../audio/turns.js";
import { DECKS, listOf, NEW_TEXT } from "../decks/decks.js";
import { nextInOrder, nextItem } from "../decks/schedule.js";
import { assignments } from "../store/homework.js";
import { journal, onJournal } from "../store/journal.js";
import { saveSetting, setting } from "../store/settings.js";
import { button, buttonById, byId, el, fill } from "../ui/dom.js";
import { hanziLanguage } from "../ui/tones.js";
import { inScript } from "../ui/written.js";
import { act, isLeading, present, showTake } from "./stage.js";

const choiceMenu = byId("choice", HTMLSelectElement);
const phraseField = byId("phrase", HTMLInputElement);
let [deck, choice] = ["pairs", ""];
/** @type {(Place & {item: Item})[]} The items of this visit, the one on show last. */
let trail = [];

const deckButtons = Object.entries(DECKS).map(([id, { name }]) => {
  // Space would otherwise press this button again, and not Speak.
  const open = () => openDeck(id).then(() => byId(byId("bench").hidden ? "text" : "speak").focus());
  return button({ "data-deck": id }, open, el("span", { class: "hanzi", "aria-hidden": "true" }), name);
});

/** Show the deck and its choices, and settle on one that exists. @param {boolean} [typed] no deck is in use */
export function showChoices(typed = trail.at(-1)?.item.typed) {
  const { choices } = DECKS[deck];
  const options = choices?.options() ?? [];
  if (!options.some(([value]) => value === choice)) choice = options[0]?.[0] ?? "";
  const entries = options.map(([value, label, opening]) =>
    label ? el("option", { value }, label) : inScript(el("option", { value }), opening ?? "", 8),
  );
  fill(choiceMenu, ...entries);
  Object.assign(choiceMenu, { value: choice, hidden: typed || !choices, ariaLabel: choices?.label });
  for (const each of deckButtons) {
    const id = each.dataset.deck ?? "";
    each.ariaPressed = String(!typed && id === deck);
    each.hidden = id === "homework" && !assignments.length;
    const textContent = DECKS[id].emblem.at(setting("script") === "traditional" ? -1 : 0);
    Object.assign(each.children[0], { textContent, lang: hanziLanguage() });
  }
  // On a phone the decks are a strip that scrolls sideways.
  const { offsetLeft, offsetWidth } = deckButtons[Object.keys(DECKS).indexOf(deck)];
  byId("decks").scrollLeft = offsetLeft - (innerWidth - offsetWidth) / 2;
  byId("edit-text").hidden = typed || deck !== "own";
}

/** @param {boolean} editing */
export function showEditor(editing) {
  byId("text-form").hidden = !editing;
  for (const id of ["bench", "tools"]) byId(id).hidden = editing;
  if (editing) stopTurn();
}

/** @param {Item} item */
function show(item) {
  item = { ...item, list: item.typed ? "typed" : listOf(deck, choice) };
  showEditor(false);
  showChoices(Boolean(item.typed));
  if (!item.typed) phraseField.value = "";
  trail.push({ deck, choice, item });
  buttonById("previous").disabled = trail.length < 2;
  saveSetting("place", { deck, choice, item });
  return present(item);
}

/** @param {AbortSignal} signal @param {boolean} [afresh] a text begins at its first line */
async function advance(signal, afresh = false) {
  showTake(null);
  if (choice === NEW_TEXT) {
    showChoices(false);
    byId("text-form").dispatchEvent(new Event("new"));
    return showEditor(true);
  }
  const items = await within(signal, Promise.resolve(DECKS[deck].items(choice)));
  if (!items.length) throw new SishengError("bad_input", "This text holds no Mandarin to practise.");
  const here = trail.filter((one) => one.deck === deck && one.choice === choice && !one.item.typed);
  const shown = afresh && DECKS[deck].ordered ? [] : here.map(({ item }) => item);
  // A first visit opens on the deck's first word, which is the friendliest.
  if (DECKS[deck].ordered || (!trail.length && !journal.attempts.length))
    await show(nextInOrder(items, deck === "own" ? journal.attempts : [], shown));
  else await show(nextItem(items, journal.attempts, { shown: shown.map(({ prompt }) => prompt) }));
}

/** @param {string} id @param {string} [narrower] a choice within the deck; by default the first */
export function openDeck(id, narrower = "") {
  [deck, choice] = [id, narrower];
  showChoices(false);
  return act((signal) => advance(signal, true));
}

/** A deleted text is no place to go back to. @param {Place} place */
const exists = (place) =>
  Object.hasOwn(DECKS, place.deck) &&
  (place.item?.typed ||
    !DECKS[place.deck].ordered ||
    DECKS[place.deck].choices?.options().some(([id]) => id === place.choice));

/** Put up the last item again: of this visit, else of the one before, else a first one. */
function resume() {
  trail = trail.filter(exists);
  const last = trail.pop() ?? setting("place");
  const { item, ...rest } = exists(last) ? last : { deck: "pairs", choice: "", item: null };
  ({ deck, choice } = rest);
  showChoices(false);
  return act(item ? () => show(item) : advance);
}

export const PICKER = { advance, back: () => (trail.pop(), resume()), again: resume };

/** Where the learner is, unless they have typed a phrase or are in the guide. */
export const place = () =>
  trail.at(-1)?.item.typed || !isLeading(PICKER) ? { deck: "", choice: "" } : { deck, choice };

/** @param {Item} item one of the deck that is open */
export const openItem = (item) => act(() => show(item));

export function startPicker() {
  fill(byId("decks"), ...deckButtons);
  onJournal((table) => table === "texts" && showChoices());
  choiceMenu.onchange = () => openDeck(deck, choiceMenu.value);
  byId("phrase-form").onsubmit = (event) => {
    event.preventDefault();
    const prompt = phraseField.value.trim();
    if (prompt)
      void act(async () => (await show({ prompt, meaning: "Your phrase", typed: true })) && byId("speak").focus());
  };
}
