// The progress view: totals, the heat map, confusions, the trend, and export and import.

/** @import { Attempts, Score } from "../store/stats.js" */
import { SishengError } from "../../sisheng.js";
import { NEUTRAL } from "../../board/shapes.js";
import { dueTimes } from "../decks/schedule.js";
import { openDeck } from "../practice/picker.js";
import { fromFile, TABLES, toFile } from "../store/format.js";
import { journal, merge, onJournal, readTables } from "../store/journal.js";
import { confusions, dailyScores, patternScores, spoken } from "../store/stats.js";
import { button, byId, counted, el, fill } from "../ui/dom.js";
import { chooseFile, download } from "../ui/files.js";
import { notice, report } from "../ui/notices.js";
import { goTo } from "../ui/router.js";
import { glyph, toneName, TONES } from "../ui/tones.js";

const HEAT_STEPS = [0.5, 0.7, 0.9];
const SHOWN = { days: 10, confusions: 5 };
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
  const due = [...dueTimes(said).values()].filter(({ due }) => due <= Date.now()).length;
  const totals = [
    ["Attempts", said.length.toLocaleString("en")],
    ["Tones right lately", lately(said)],
    ["Right by ear lately", lately(picked)],
    ["Items due for review", due.toLocaleString("en")],
  ];
  const tiles = totals.map(([name, value]) =>
    el("div", { class: "card" }, el("dt", { class: "quiet" }, name), el("dd", {}, value)),
  );
  fill(byId("totals"), ...tiles);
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
    const outcome = score ? `${percent(score)} right in ${counted(score.total, "attempt")}` : "not tried yet";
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
    : "Nothing here yet: say a few words under Practise.";
  showTotals(
    said,
    journal.attempts.filter(({ kind }) => kind === "ear"),
  );
  showHeatMap(said);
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

export function startProgress() {
  byId("export").onclick = () => exportAll().catch(report);
  byId("import").onclick = () => chooseFile(".json,application/json", (file) => importAll(file).catch(report));
  onJournal(() => byId("progress-view").hidden || show());
  return show;
}
