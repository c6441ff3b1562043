// What outlasts the open report: the overrules, the totals and the students' pages.

const everySaid = () => data.students.flatMap(({ works }) => works.flatMap((work) => work.syllables));
const storeKey = `sisheng-overrules-1-${data.key}`;

function keepOverrules() {
  const overrules = everySaid().flatMap(({ overruled }, index) => (overruled ? [[index, overruled]] : []));
  try {
    localStorage.setItem(storeKey, JSON.stringify(overrules));
  } catch {
    complain("This browser cannot keep your changes: save the report before you close it.");
  }
}

function recallOverrules() {
  try {
    const kept = localStorage.getItem(storeKey);
    const overrules = new Map(JSON.parse(kept ?? "[]"));
    if (kept) everySaid().forEach((said, index) => (said.overruled = overrules.get(index)));
  } catch {
    // Keeping a change says so.
  }
}

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** As grade_table.py writes a cell. @param {string | number} value */
function csvCell(value) {
  // eslint-disable-next-line no-control-regex
  const line = String(value).replace(/[\x00-\x1f]+/g, " ");
  const inert = line.replace(/(^|[,;])(?=[\s"]*[-=+@－＝＋＠])/g, "$1'");
  return inert.includes('"') || inert.includes(data.delimiter ?? ",") ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function saveTotals() {
  const items = data.items ?? [];
  const rows = data.students.map((student) => {
    const { percent, marks, missing, toCheck } = totalsOf(student);
    return [student.name, percent, marks.size, missing, toCheck, ...items.map((item) => marks.get(item) ?? "")];
  });
  const all = [["student", "percent", "assigned", "missing", "to_check", ...items], ...rows];
  download("totals.csv", `\ufeff${all.map((row) => `${row.map(csvCell).join(data.delimiter)}\r\n`).join("")}`);
}

/** This page, emptied, with other data. @param {string} name @param {Data} held */
function saveAs(name, held) {
  const page = /** @type {Document} */ (document.cloneNode(true));
  for (const element of page.querySelectorAll("main, #trouble, title")) element.replaceChildren();
  for (const element of page.querySelectorAll("script[src]")) element.remove();
  page.getElementById("data")?.replaceChildren(JSON.stringify(held).replaceAll("<", "\\u003c"));
  download(name, `<!doctype html>\n${page.documentElement.outerHTML}`);
}

/** @param {Student} student */
async function savePage(student) {
  const { name, page, works } = student;
  saveAs(page, {
    title: data.title,
    signs: data.signs,
    students: [{ name, page, works, media: await mediaOf(student) }],
  });
}

function saveReport() {
  saveAs(decodeURIComponent(location.pathname.split("/").pop() ?? ""), data);
}
