// Scores and totals with the teacher's overrules, by the rules of score.py and totals.py.

/** @param {Said} said */
const verdictOf = (said) => said.overruled ?? said.verdict;
/** @param {Said} said */
const nameOf = (said) => `${said.hanzi} ${said.pinyin}`.trim();
/** @param {Mark | ""} mark */
const wordsFor = (mark) => (typeof mark === "number" ? `${mark}%` : mark || "no score");
/** @param {Mark} mark */
const merit = (mark) => (typeof mark === "number" ? mark : -1 - ["not graded", "not read", "missing"].indexOf(mark));

/** @param {Work} work @returns {Mark} */
function markOf({ syllables, mark }) {
  if (!syllables.some((said) => said.overruled)) return mark;
  const judged = syllables.map(verdictOf).filter((verdict) => verdict !== "close" && verdict !== "unsure");
  if (2 * judged.length < syllables.length) return "not graded";
  return Math.floor(Math.round((1000 * judged.filter((verdict) => verdict === "correct").length) / judged.length) / 10);
}

/** How much a recording needs the teacher's ear. @param {Work} work */
function doubtOf({ mark, problem, syllables }) {
  const share = (/** @type {string[]} */ ...kinds) =>
    syllables.filter(({ verdict }) => kinds.includes(verdict)).length / (syllables.length || 1);
  const unclear = share("close", "unsure", "missed");
  return 8 * +(typeof mark !== "number") + 4 * +!!problem + (unclear && 1 + unclear) + share("wrong");
}

/** @param {Student} student */
function totalsOf({ works }) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const work of works) {
    const mark = markOf(work);
    for (const item of work.items) if (merit(mark) >= merit(marks.get(item) ?? "missing")) marks.set(item, mark);
  }
  const counted = [...marks.values()].filter((mark) => mark !== "not graded").map((mark) => Math.max(merit(mark), 0));
  const sum = counted.reduce((a, b) => a + b, 0);
  return {
    marks,
    percent: marks.size && 2 * counted.length >= marks.size ? Math.floor(sum / counted.length) : /** @type {""} */ (""),
    missing: [...marks.values()].filter((mark) => mark === "missing").length,
    toCheck: works.map(markOf).filter((mark) => mark === "not read" || mark === "not graded").length,
  };
}

/** @param {Student[]} students */
const allSaid = (students) =>
  students.flatMap(({ works }) => works.flatMap((work) => (markOf(work) === "not read" ? [] : work.syllables)));

/** Groups of the same key, the largest first. @template T @param {T[]} things @param {(one: T) => string} keyOf */
function commonest(things, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const one of things) groups.get(keyOf(one))?.push(one) ?? groups.set(keyOf(one), [one]);
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** Which tone was said for which, in the whole class. */
function confusions() {
  const all = allSaid(data.students);
  const wrong = all.filter((said) => verdictOf(said) === "wrong" && said.tone && said.tone !== said.asked);
  return commonest(wrong, (said) => `${said.asked} ${said.tone}`).map((errors) => ({
    errors,
    chances: all.filter((said) => said.asked === errors[0].asked).length,
    places: commonest(errors, nameOf),
  }));
}

/** Syllables by their hint: first the hints that would mend the most wrong tones. @param {Said[]} syllables */
function advice(syllables) {
  const hinted = syllables.filter((said) => said.hint && verdictOf(said) !== "correct");
  const wrong = (/** @type {Said[]} */ group) => group.filter((said) => verdictOf(said) === "wrong").length;
  return commonest(hinted, (said) => said.hint).sort((a, b) => wrong(b) - wrong(a));
}
