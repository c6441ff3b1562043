// One recording: its sounds, and each syllable's pitch and verdict.

/** @param {number | null} tone */
const toneName = (tone) => (tone === 5 ? "neutral" : `tone ${tone}`);

/** @param {Said[]} group */
const places = (group) => [...new Set(group.map(nameOf))].slice(0, 8).join(", ");

/** @param {Said[]} syllables */
function soundNotes(syllables) {
  const noted = syllables.filter(({ sound }) => sound);
  return commonest(noted, ({ sound }) => sound).map((group) => `Sound in ${places(group)}. ${group[0].sound}`);
}

/** @param {Said[][]} groups @param {string[]} [remarks] */
function hintList(groups, remarks = []) {
  const hints = groups.map((group) => el("li", {}, el("b", { lang: "zh" }, `${places(group)}: `), group[0].hint));
  return el("ul", { className: "notes" }, ...hints, ...remarks.map((remark) => el("li", {}, remark)));
}

/** In the box that sketches.py draws in. @param {[string, string]} paths */
function sketch([heard, expected]) {
  const make = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const picture = make("svg");
  picture.setAttribute("viewBox", "0 0 64 52");
  for (const [name, d] of Object.entries({ expected, heard })) {
    const path = picture.appendChild(make("path"));
    path.setAttribute("class", name);
    path.setAttribute("d", d);
  }
  return picture;
}

/** @param {Said} said @param {() => void} changed */
function overruling(said, changed) {
  const options = [...new Set([said.verdict, "correct", "wrong", "unsure"])].map((value) =>
    el("option", { value, selected: value === verdictOf(said) }, `${data.signs[value]} ${value}`),
  );
  const select = el("select", {}, ...options);
  select.ariaLabel = `Verdict on ${nameOf(said)}`;
  select.onchange = () => {
    said.overruled = select.value === said.verdict ? undefined : select.value;
    changed();
  };
  return select;
}

/** @param {Student} student @param {Work} work @param {() => void} onOverrule */
function card(student, work, onOverrule) {
  const media = async () => /** @type {Media} */ ((await mediaOf(student))[student.works.indexOf(work)]);
  const [score, hints, sounds] = [el("b", { className: "score" }), el("div"), el("div", { className: "row" })];
  const changed = () => (show(), onOverrule());
  const cells = work.syllables.map((said) => {
    const picture = button(sketch(["", ""]), async () => play((await media()).said, said.span));
    Object.assign(picture, { ariaLabel: `Play ${nameOf(said)}`, disabled: !said.span });
    const [heard, select] = [el("span", { className: "verdict" }), isReport && overruling(said, changed)];
    const hanzi = said.hanzi && el("span", { className: "name hanzi", lang: "zh" }, said.hanzi);
    const cell = el("li", {}, picture, hanzi, el("span", { className: "name" }, said.pinyin), heard, select);
    return { said, cell, picture, heard, select };
  });

  function show() {
    score.textContent = wordsFor(markOf(work));
    const remarks = [...soundNotes(work.syllables), ...work.remarks];
    hints.replaceChildren(markOf(work) === "not read" ? "" : hintList(advice(work.syllables), remarks));
    for (const { said, cell, heard, select } of cells) {
      const words = said.overruled
        ? "by the teacher"
        : said.tone
          ? toneName(said.tone)
          : said.span
            ? "no tone"
            : "missed";
      heard.textContent = `${data.signs[verdictOf(said)]} ${words}`;
      cell.className = verdictOf(said) + (said.overruled ? " overruled" : "");
      if (select) select.value = verdictOf(said);
    }
  }

  /** @param {Media} found */
  function showMedia({ said, corrected, model, sketches }) {
    cells.forEach(({ picture }, i) => picture.replaceChildren(sketch(sketches[i])));
    const named = Object.entries({ Recording: said, Corrected: corrected, "Model (synthetic)": model });
    sounds.prepend(...named.flatMap(([name, mp3]) => (mp3 ? button(`▶ ${name}`, () => play(mp3)) : [])));
  }

  const acceptAll = () => {
    for (const said of work.syllables) said.overruled = said.verdict === "correct" ? undefined : "correct";
    changed();
  };
  if (cells.length) media().then(showMedia, (error) => complain(error.message));
  if (cells.length && isReport) sounds.append(button("Mark all correct", acceptAll));
  show();
  const source = [work.row && `row ${work.row}`, work.file].filter(Boolean).join(", ");
  const heading = isReport ? [`${student.name} `, el("span", { className: "soft" }, source)] : [work.items.join(" ")];
  return el(
    "article",
    {},
    el("header", {}, el("h3", {}, ...heading), score),
    isReport && !cells.length && el("p", { lang: "zh" }, work.items.join(" ")),
    work.problem && el("p", {}, work.problem),
    sounds,
    el("ol", { className: "syllables" }, ...cells.map(({ cell }) => cell)),
    hints,
  );
}
