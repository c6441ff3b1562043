// The two kinds of page.

const CARDS_AT_ONCE = 25;
const HOW_SCORED = `Only tones are graded, not consonants or vowels. A score is the share correct among the correct,
  wrong and missed. “Close” lay between two tones, and “unsure” was hidden by the recording: neither counts against
  anyone. In a total, an item that is missing or was not read counts as 0.`;
const HOW_DRAWN = `Each box shows the pitch of a syllable, over the expected shape in grey: press it to listen. Under it
  are the syllable to say and the tone heard.`;

/** @param {string} words */
const note = (words) => el("p", { className: "soft" }, words);

/** @param {Student} student @returns {Child[]} */
function studentPage(student) {
  const { percent, missing } = totalsOf(student);
  const hints = advice(allSaid([student])).slice(0, 2);
  return [
    el("h1", {}, `${student.name}: ${data.title}`),
    el("p", { id: "total" }, `Your total: ${wordsFor(percent)}${missing ? `, with ${missing} missing` : ""}.`),
    note(HOW_SCORED),
    hints.length > 0 && el("section", { id: "hints" }, el("h2", {}, "What to work on"), hintList(hints)),
    el("h2", {}, "Your recordings"),
    note(`${HOW_DRAWN} “Corrected” is your own voice with the right tones.`),
    ...student.works.map((work) => card(student, work, () => {})),
  ];
}

function errorTable() {
  const rows = confusions().map(({ errors, chances, places }) => [
    toneName(errors[0].asked),
    toneName(errors[0].tone),
    `${errors.length} of ${chances}`,
    places
      .slice(0, 5)
      .map((group) => nameOf(group[0]) + (group.length > 1 ? ` ×${group.length}` : ""))
      .join(", "),
  ]);
  if (!rows.length) return el("p", {}, "No tone was heard as wrong.");
  return table("errors", ["Expected", "Heard", "Times", "Most often in"], rows.slice(0, 8));
}

/** @returns {Child[]} */
function report() {
  recallOverrules();
  const handed = data.students
    .flatMap((student) => student.works.map((work) => ({ student, work, doubt: doubtOf(work) })))
    .filter(({ work }) => work.mark !== "missing" || work.problem)
    .sort((a, b) => b.doubt - a.doubt);
  const [totals, errors, cards] = [el("div"), el("div"), el("div", { id: "cards" })];
  const names = data.students.map(({ name }) => el("option", {}, name));
  const whose = el("select", { ariaLabel: "Whose recordings" }, el("option", {}, "Everyone, doubtful first"), ...names);
  const more = el("div", { className: "row" });

  /** @param {number} count */
  function addCards(count) {
    const student = data.students[whose.selectedIndex - 1];
    const wanted = student ? student.works.map((work) => ({ student, work })) : handed;
    for (const one of wanted.slice(cards.childElementCount, cards.childElementCount + count))
      cards.append(card(one.student, one.work, () => (keepOverrules(), showSums())));
    const left = wanted.length - cards.childElementCount;
    const buttons = [
      button("Show more", () => addCards(CARDS_AT_ONCE)),
      button(`Show all ${left}`, () => addCards(left)),
    ];
    more.replaceChildren(...(left ? buttons : []));
  }

  /** @param {number} index in the menu */
  function choose(index) {
    whose.selectedIndex = index;
    cards.replaceChildren();
    addCards(CARDS_AT_ONCE);
  }

  function showSums() {
    const rows = data.students.map((student, index) => {
      const { percent, missing, toCheck } = totalsOf(student);
      const link = el("a", { href: "#recordings", onclick: () => choose(index + 1) }, student.name);
      return [link, wordsFor(percent), `${missing || ""}`, `${toCheck || ""}`, button("Save", () => savePage(student))];
    });
    totals.replaceChildren(table("totals", ["Student", "Total", "Missing", "To check", "Own page"], rows));
    errors.replaceChildren(errorTable());
  }

  whose.onchange = () => choose(whose.selectedIndex);
  showSums();
  choose(0);
  const graded = handed.filter(({ work }) => typeof work.mark === "number").length;
  return [
    el("h1", {}, `Tone report: ${data.title}`),
    el("p", {}, `${graded} of ${handed.length} recordings graded. This report shows everyone’s marks: do not send it.`),
    note(HOW_SCORED),
    !!data.unused?.length && el("p", {}, `Files that were not used: ${data.unused.join(", ")}`),
    el("h2", {}, "Totals"),
    totals,
    el("div", { className: "row" }, button("Export the totals", saveTotals), button("Save the report", saveReport)),
    note("What you save here follows your changes below. The files that the command wrote do not."),
    el("h2", {}, "Commonest errors"),
    errors,
    el("h2", { id: "recordings" }, "Recordings"),
    note(`${HOW_DRAWN} If you hear it otherwise, change the verdict.`),
    el("div", { className: "row" }, whose),
    cards,
    more,
  ];
}

document.title = `${isReport ? "Tone report" : data.students[0].name}: ${data.title}`;
document.querySelector("main")?.replaceWith(el("main", {}, ...(isReport ? report() : studentPage(data.students[0]))));
