// The progress view: totals, what is due, pairs, confusions, the trend, and export and import.

/** @import { Attempts, Score } from "../store/stats.js" */
import { SishengError } from "../../sisheng.js";
import { NEUTRAL } from "../../board/shapes.js";
import { dueItems } from "../course/due.js";
import { today } from "../course/plans.js";
import { CONTRASTS } from "../decks/sounds.js";
import { openDeck } from "../practice/picker.js";
import { fromFile, TABLES, toFile } from "../store/format.js";
import { journal, merge, onJournal, readTables } from "../store/journal.js";
import { confusions, dailyScores, pairMoves, patternScores, soundSlips, spoken } from "../store/stats.js";
import { setting } from "../store/settings.js";
import { button, byId, counted, el, fill, tiles } from "../ui/dom.js";
import { chooseFile, download } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { goTo } from "../ui/router.js";
import { glyph, toneName, TONES } from "../ui/tones.js";
import { itemLine } from "../ui/written.js";
import { begin } from "./guide.js";

const HEAT_STEPS = [0.5, 0.7, 0.9];
const SHOWN = { days: 10, confusions: 5, due: 8 };
// Just under the longest string that browsers can hold.
const MAX_IMPORT_MB = 500;

/** @param {Score} score */
const percent = ({ right, total }) => `${Math.round((100 * right) / total)}%`;

/** @param {Score} score */
function bar(score) {
  const element = el("span", { class: "bar" });
  element.style.setProperty("--share", percent(score));
  return element;
}

/** @param {string} id @param {HTMLElement[]} items @param {string} otherwise */
const fillList = (id, items, otherwise) =>
  fill(byId(id), ...items, !items.length && el("li", { class: "empty" }, otherwise));

/** @param {Attempts} said @param {Attempts} picked */
function showTotals(said, picked) {
  /** @param {Attempts} attempts */
  const lately = (attempts) => {
    const days = dailyScores(attempts.slice(-100)).map(([, score]) => score);
    const sum = days.reduce((a, b) => ({ right: a.right + b.right, total: a.total + b.total }), { right: 0, total: 0 });
    return sum.total ? percent(sum) : "–";
  };
  const totals = [
    ["Attempts", said.length.toLocaleString("en")],
    ["Tones right lately", lately(said)],
    ["Right by ear lately", lately(picked)],
    ["Items due for review", "…"],
  ];
  fill(byId("totals"), ...tiles(totals));
}

async function showDue() {
  const tile = byId("totals").querySelector(":scope > :last-child dd");
  byId("due").querySelector(".empty")?.remove();
  const due = await dueItems();
  if (!tile?.isConnected) return;
  tile.textContent = due.length.toLocaleString("en");
  const rows = due.slice(0, SHOWN.due).map((item) => el("li", {}, ...itemLine(item)));
  if (due.length > SHOWN.due) rows.push(el("li", { class: "quiet" }, `And ${due.length - SHOWN.due} more.`));
  fillList("due", rows, "Nothing is due.");
  byId("review").hidden = !due.length;
}

/** @param {Attempts} said */
function showMoves(said) {
  /** @param {Score} score */
  const sized = (score) => `${percent(score)} of ${score.total}`;
  const rows = pairMoves(said)
    .sort((a, b) => a.pair.localeCompare(b.pair))
    .map(({ pair, before, now }) =>
      el(
        "li",
        {},
        el("b", {}, `Tone ${pair[0]} + ${toneName(Number(pair[2]))}`),
        el("span", {}, `${sized(before)} → ${sized(now)}`),
        bar(now),
      ),
    );
  fillList("moves", rows, "A pair shows here after six tries.");
}

/** @param {Attempts} said */
function showSounds(said) {
  byId("sounds-card").hidden = !setting("sounds");
  const rows = soundSlips(said).map(({ part, expected, heard, group, count, total }) => {
    /** @param {string} sound */
    const name = (sound) => el("b", {}, (part === "final" ? "-" : "") + sound.replace("v", "ü"));
    const practise = () => (goTo("practice"), openDeck("sounds", Object.hasOwn(CONTRASTS, group) ? group : ""));
    return el(
      "li",
      {},
      el(
        "span",
        {},
        "Meant ",
        name(expected),
        ", said ",
        name(heard),
        el("span", { class: "quiet" }, ` · ${count} of ${total}`),
      ),
      button({ class: "small" }, practise, "Drill"),
      bar({ right: count, total }),
    );
  });
  fillList("sound-slips", rows.slice(0, SHOWN.confusions), "No mix-ups so far.");
}

/** @param {Attempts} said */
function showHeatMap(said) {
  const scores = patternScores(said);
  const seconds = [...TONES, NEUTRAL];
  /** @param {string} scope @param {number} tone */
  const heading = (scope, tone) =>
    el("th", { scope }, el("span", {}, ...(tone === NEUTRAL ? ["neutral"] : [`${tone}`, glyph(tone)])));
  /** @param {number} first @param {number} second */
  const cell = (first, second) => {
    const pair = `${first}-${second}`;
    const score = scores.get(pair);
    const outcome = score ? `${percent(score)} of ${score.total} right` : "not tried yet";
    const title = `Tone ${first} then ${toneName(second)}: ${outcome}`;
    const heat = score && `${HEAT_STEPS.filter((step) => score.right / score.total >= step).length}`;
    const practise = () => (goTo("practice"), openDeck("pairs", pair));
    return el(
      "td",
      {},
      button(
        { title, "aria-label": title, "data-pair": pair, "data-heat": heat },
        practise,
        score ? percent(score) : "–",
        score && el("small", {}, ` of ${score.total}`),
      ),
    );
  };
  fill(
    byId("heat-map"),
    el("tr", {}, el("td"), ...seconds.map((tone) => heading("col", tone))),
    ...TONES.map((first) => el("tr", {}, heading("row", first), ...seconds.map((second) => cell(first, second)))),
  );
}

/** @param {Attempts} said */
function showConfusions(said) {
  const rows = confusions(said)
    .slice(0, SHOWN.confusions)
    .map(({ expected, heard, count, total }) =>
      el(
        "li",
        {},
        el("span", {}, "Meant ", el("b", {}, toneName(expected)), ", said ", el("b", {}, toneName(heard))),
        el("span", { class: "quiet" }, `${count} of ${total}`),
        bar({ right: count, total }),
      ),
    );
  fillList("confusions", rows, "No mix-ups so far.");
}

/** @param {Attempts} said */
function showTrend(said) {
  const days = dailyScores(said)
    .slice(-SHOWN.days)
    .map(([day, score]) => {
      /** @param {Intl.DateTimeFormatOptions} part */
      const date = (part) => el("span", {}, new Date(day).toLocaleDateString("en", part));
      return el("li", {}, el("b", {}, percent(score)), bar(score), date({ day: "numeric" }), date({ month: "short" }));
    });
  fillList("trend", days, "Your first day will show here.");
}

function show() {
  const said = spoken(journal.attempts);
  byId("progress-lead").textContent = said.length
    ? "Practice favours your weak pairs, and brings items back when they are due."
    : "Nothing here yet: begin under Learn.";
  showTotals(
    said,
    journal.attempts.filter(({ kind }) => kind === "ear"),
  );
  showDue().catch(() => {}); // a lost connection has its own notice
  showHeatMap(said);
  showMoves(said);
  showSounds(said);
  showConfusions(said);
  showTrend(said);
}

async function exportAll() {
  const file = new Blob([toFile(await readTables(TABLES))], { type: "application/json" });
  // Swedish writes the local date as year-month-day.
  download(`sisheng-progress-${new Date().toLocaleDateString("sv")}.json`, file);
}

/** @param {File} file */
async function importAll(file) {
  if (file.size > MAX_IMPORT_MB * 1e6)
    throw new SishengError("bad_input", `Nothing was imported: the file is over ${MAX_IMPORT_MB} MB.`);
  const added = (await merge(fromFile(await file.text()))).map(({ table, count }) =>
    counted(count, table.slice(0, -1)),
  );
  notice.tell(
    added.length
      ? `Imported ${new Intl.ListFormat("en-GB").format(added)}.`
      : "Everything in that file is here already.",
  );
}

/** @param {File} file */
export const importFile = (file) => notice.during(`Reading “${file.name}”…`, importAll(file)).catch(report);

export function startProgress() {
  byId("export").onclick = () => exportAll().catch(report);
  byId("import").onclick = () => chooseFile(".json,application/json", importFile);
  byId("review").onclick = () => begin(today);
  onJournal(() => byId("progress-view").hidden || show());
  return show;
}
