// Choosing what to say: a deck and its next item, a typed phrase, or a pasted text.

/** @import { Item, Place } from "../types.js" */
import { SishengError } from "../../sisheng.js";
import { stopTurn, within } from "../audio/turns.js";
import { DECKS, NEW_TEXT } from "../decks/decks.js";
import { nextItem } from "../decks/schedule.js";
import { assignments } from "../store/homework.js";
import { journal, onJournal, remove } from "../store/journal.js";
import { saveSetting, setting } from "../store/settings.js";
import { button, buttonById, byId, el, fill } from "../ui/dom.js";
import { notice, report } from "../ui/notices.js";
import { act, present, showTake } from "./stage.js";

const choiceMenu = byId("choice", HTMLSelectElement);
const phraseField = byId("phrase", HTMLInputElement);
let [deck, choice] = ["pairs", ""];
/** @type {(Place & {item: Item})[]} The items of this visit, the one on show last. */
const trail = [];

const deckButtons = Object.entries(DECKS).map(([id, { name, emblem }]) => {
  const badge = el("span", { class: "hanzi", lang: "zh-Hans", "aria-hidden": "true" }, emblem);
  return button({ "data-deck": id }, () => openDeck(id), badge, name);
});

/** Show the deck and its choices, and settle on one that exists. @param {boolean} [typed] no deck is in use */
function showChoices(typed = false) {
  const { choices } = DECKS[deck];
  const options = choices?.options() ?? [];
  if (!options.some(([value]) => value === choice)) choice = options[0]?.[0] ?? "";
  fill(choiceMenu, ...options.map(([value, label]) => el("option", { value }, label)));
  Object.assign(choiceMenu, { value: choice, hidden: typed || !choices, ariaLabel: choices?.label });
  for (const each of deckButtons) each.ariaPressed = String(!typed && each.dataset.deck === deck);
  // On a phone the decks are a strip that scrolls sideways.
  const { offsetLeft, offsetWidth } = deckButtons[Object.keys(DECKS).indexOf(deck)];
  byId("decks").scrollLeft = offsetLeft - (innerWidth - offsetWidth) / 2;
  byId("delete-text").hidden = byId("assign-text").hidden = typed || deck !== "own";
  for (const each of deckButtons) each.hidden = each.dataset.deck === "homework" && !assignments.length;
}

/** @param {boolean} editing */
function showEditor(editing) {
  byId("text-form").hidden = !editing;
  for (const id of ["stage", "rules", "tools"]) byId(id).hidden = editing;
}

/** @param {Item} item */
function show(item) {
  item = { ...item, list: item.typed ? "typed" : DECKS[deck].ordered ? choice : deck };
  showEditor(false);
  showChoices(item.typed);
  if (!item.typed) phraseField.value = "";
  trail.push({ deck, choice, item });
  buttonById("previous").disabled = trail.length < 2;
  saveSetting("place", { deck, choice, item });
  return present(item);
}

/** @param {AbortSignal} signal */
export async function advance(signal) {
  showTake(null);
  if (choice === NEW_TEXT) {
    showChoices();
    showEditor(true);
    return stopTurn();
  }
  const items = await within(signal, Promise.resolve(DECKS[deck].items(choice)));
  if (!items.length) throw new SishengError("bad_input", "This text holds no Mandarin to practise.");
  const here = trail.filter((one) => one.deck === deck && one.choice === choice && !one.item.typed);
  const shown = here.map(({ item }) => item.prompt);
  // A first visit opens on the deck's first word, which is the friendliest.
  const ordered = DECKS[deck].ordered || (!trail.length && !journal.attempts.length);
  await show(nextItem(items, journal.attempts, { shown, ordered }));
}

/** @param {string} id @param {string} [narrower] a choice within the deck; by default the first */
export function openDeck(id, narrower = "") {
  [deck, choice] = [id, narrower];
  showChoices();
  void act(advance);
}

/** Put up the last item again: of this visit, else of the one before, else a first one. */
export function resume() {
  const place = trail.pop() ?? setting("place");
  const { item } = place;
  [deck, choice] = [Object.hasOwn(DECKS, place.deck) ? place.deck : "pairs", place.choice];
  showChoices();
  void act(item ? () => show(item) : advance);
}

/** Where the learner is, unless they have typed a phrase. */
export const place = () => (trail.at(-1)?.item.typed ? { deck: "", choice: "" } : { deck, choice });

/** @param {Item} item one of the deck that is open */
export const openItem = (item) => act(() => show(item));

async function deleteText() {
  const text = journal.texts.find(({ id }) => id === choice);
  if (!text) return;
  const restore = await remove("texts", text);
  openDeck("own");
  notice.tell("The text was deleted.", () => restore().then(() => openDeck("own", text.id), report));
}

export function startPicker() {
  fill(byId("decks"), ...deckButtons);
  onJournal((table) => table === "texts" && showChoices(trail.at(-1)?.item.typed));
  choiceMenu.onchange = () => openDeck(deck, choiceMenu.value);
  byId("next").onclick = () => act(advance);
  byId("previous").onclick = () => (trail.pop(), resume());
  byId("delete-text").onclick = () => deleteText().catch(report);
  byId("phrase-form").onsubmit = (event) => {
    event.preventDefault();
    const prompt = phraseField.value.trim();
    if (prompt)
      void act(async () => (await show({ prompt, meaning: "Your phrase", typed: true })) && byId("speak").focus());
  };
}
