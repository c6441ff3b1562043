// One cell a syllable, each a five-level plot above its text. Cells wrap like words.
// The element brings these with it, so that a page needs no stylesheet of ours.

/** Each in the light and in the dark. */
const COLOURS = Object.entries({
  accent: ["#2b4590", "#a7bcff"],
  quiet: ["#5d6270", "#a5a9b5"],
  line: ["#e3dfd6", "#30343e"],
  target: ["#b96a00", "#f0b05a"],
  model: ["#9b3aa6", "#e59cf0"],
  correct: ["#146c4b", "#72d6a8"],
  wrong: ["#b0301f", "#ff9d8d"],
  unsure: ["#7d5900", "#e8c265"],
});

export const STYLES = String.raw`
/* Safari before 17.5 has no light-dark(), and would draw no lines at all. */
sisheng-board {
  ${COLOURS.map(([name, [light]]) => `--own-${name}: ${light};`).join("")}
}
@supports (color: light-dark(#000, #fff)) {
  sisheng-board {
    ${COLOURS.map(([name, both]) => `--own-${name}: light-dark(${both});`).join("")}
  }
}

sisheng-board {
  --accent: var(--sisheng-accent, var(--own-accent));
  --quiet: var(--sisheng-quiet, var(--own-quiet));
  --line: var(--sisheng-line, var(--own-line));
  --aim: color-mix(in srgb, var(--accent) 14%, transparent);
  --target: var(--own-target);
  --model: var(--own-model);
  --plot: 168px;
  --hanzi-size: 3rem;
  display: grid;
  grid-template-columns: repeat(var(--columns, 1), minmax(0, 1fr));
  row-gap: 8px;
  min-height: 290px;
  padding-left: 16px;
  scroll-margin-top: 64px;
}
sisheng-board[data-size="medium"] {
  --hanzi-size: 2rem;
}
sisheng-board[data-size="small"] {
  --plot: 84px;
  --hanzi-size: 1.625rem;
  min-height: 0;
}

sisheng-board .cell {
  position: relative;
  display: flex;
  flex-direction: column;
  gap: 0;
  justify-content: start;
  align-items: center;
  min-width: 0;
  padding: 0 0 6px;
  border: solid transparent;
  border-width: 0 1px;
  border-radius: 12px;
  background: var(--wash, none);
  scroll-margin-block: 24px calc(var(--plot) + 260px);
  background-clip: padding-box;
  color: inherit;
  font: inherit;
  line-height: 1.25;
  cursor: pointer;
}
sisheng-board [data-verdict] {
  --verdict: var(--accent);
  --wash: color-mix(in srgb, var(--verdict) 8%, transparent);
}
sisheng-board [data-verdict="correct"] {
  --verdict: var(--sisheng-correct, var(--own-correct));
}
sisheng-board [data-verdict="wrong"] {
  --verdict: var(--sisheng-wrong, var(--own-wrong));
}
sisheng-board :is([data-verdict="close"], [data-verdict="unsure"]) {
  --verdict: var(--sisheng-unsure, var(--own-unsure));
}
sisheng-board [data-verdict="missed"] {
  --verdict: var(--quiet);
}
sisheng-board .visually-hidden {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
}
sisheng-board[hidden] {
  display: none;
}
sisheng-board .cell:disabled {
  opacity: 1;
}
sisheng-board .cell:focus-visible {
  outline-offset: -2px;
}
sisheng-board .cell[aria-expanded="true"],
sisheng-board .cell[data-playing] {
  box-shadow: inset 0 0 0 2px var(--accent);
}

sisheng-board .cell[data-next] {
  box-shadow: inset 0 -3px var(--accent);
}

/* The plot spans levels 0 to 6, so its five rules lie at sixths of the height. */
sisheng-board .plot {
  position: relative;
  display: flex;
  justify-content: center;
  width: 100%;
  height: var(--plot);
}
sisheng-board .plot::before {
  position: absolute;
  inset: calc(100% / 6) -1px calc(100% / 6 - 1px);
  background: linear-gradient(var(--line) 1px, transparent 1px) 0 0 / 100% calc(var(--plot) / 6);
  content: "";
}
sisheng-board .cell[data-row-start] .plot::after {
  position: absolute;
  top: calc(100% / 12);
  left: -16px;
  color: var(--quiet);
  content: "5\A 4\A 3\A 2\A 1";
  font-size: min(11px, var(--plot) / 6);
  line-height: calc(var(--plot) / 6);
  white-space: pre;
}
sisheng-board .plot svg {
  position: relative;
  width: min(68%, 210px);
  height: 100%;
  overflow: visible;
}
sisheng-board .plot path {
  fill: none;
  stroke-linecap: round;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
sisheng-board .plot .expected {
  stroke: var(--aim);
  stroke-width: calc(var(--plot) / 7);
}
sisheng-board .plot .contour {
  stroke: var(--verdict, var(--accent));
  stroke-width: 4;
}
sisheng-board .plot .target {
  stroke: var(--target);
  stroke-width: 1.5;
  stroke-dasharray: 5 5;
}
sisheng-board .plot .model {
  stroke: var(--model);
  stroke-width: 3.5;
  stroke-dasharray: 0 6.5;
}
sisheng-board .plot .phrase {
  stroke: var(--quiet);
  stroke-width: 1.25;
}
sisheng-board[data-size="small"] .contour {
  stroke-width: 3;
}

sisheng-board .cell .written {
  position: relative;
  font-size: var(--hanzi-size);
}
sisheng-board .cell .written:not(.hanzi) {
  font-size: calc(var(--hanzi-size) * 0.7);
  line-height: 1.6;
}
sisheng-board .cell .punctuation {
  position: absolute;
  bottom: 0.1em;
  left: 100%;
  width: 0;
  color: var(--quiet);
  font-size: 0.7em;
}
sisheng-board .cell :is(.foreign, .choice) {
  max-width: 100%;
  overflow: hidden;
  color: var(--quiet);
  font-size: 0.8125rem;
  font-style: italic;
  text-overflow: ellipsis;
}
sisheng-board .cell .sound {
  font-size: max(0.9375rem, var(--hanzi-size) * 0.42);
}
sisheng-board .cell mark {
  border-radius: 4px;
  background: color-mix(in srgb, var(--target) 22%, transparent);
  color: inherit;
  text-decoration: underline wavy var(--target) 1.5px;
  text-underline-offset: 4px;
}
sisheng-board .cell .citation {
  color: var(--quiet);
  font-size: 0.75em;
}
sisheng-board[data-size="large"] .citation::after {
  content: " → ";
}
sisheng-board:not([data-size="large"]) .citation::before {
  content: "from ";
}
sisheng-board:not([data-size="large"]) .sound {
  display: flex;
  flex-direction: column-reverse;
}
sisheng-board .cell[data-polyphone] .spoken {
  text-decoration: underline dotted var(--quiet) 1.5px;
  text-underline-offset: 4px;
}
sisheng-board .cell .verdict {
  display: flex;
  gap: 2px;
  align-items: center;
  height: 24px;
  margin-top: auto;
  color: var(--verdict);
  font-size: 0.875rem;
  font-weight: 700;
}
sisheng-board:not([data-size="large"]) .verdict {
  font-size: 0.75rem;
}
sisheng-board .cell .verdict .icon {
  width: 1.1em;
  height: 1.1em;
  fill: none;
  stroke: currentColor;
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 3;
}

@media (max-width: 820px) {
  sisheng-board {
    --plot: 132px;
    --hanzi-size: 2.5rem;
    min-height: 238px;
  }
  sisheng-board[data-size="medium"] {
    --hanzi-size: 1.875rem;
  }
}
@media (max-height: 700px) {
  sisheng-board,
  sisheng-board[data-size] {
    --plot: clamp(78px, 18vh, 120px);
    --hanzi-size: 1.875rem;
    min-height: 0;
  }
  sisheng-board[data-size="small"] {
    --plot: 54px;
    --hanzi-size: 1.375rem;
    row-gap: 2px;
  }
}
`;
