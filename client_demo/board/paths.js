// SVG paths in a box of 100 by 100, which spans one syllable across and levels 0 to 6 upwards.

/** @import { Shape } from "./shapes.js" */

const MARGIN_LEVELS = 0.7;

/** Pitch far outside the scale is squeezed into the margin: cut off, a fall would look level. @param {number} level */
function squeezed(level) {
  const inside = Math.min(Math.max(level, 0.05 + MARGIN_LEVELS), 5.95 - MARGIN_LEVELS);
  const beyond = level - inside;
  return inside + (MARGIN_LEVELS * beyond) / (MARGIN_LEVELS + Math.abs(beyond));
}

/** @param {number} share @param {number} level */
const point = (share, level) => `${(100 * share).toFixed(1)} ${(100 - (100 * squeezed(level)) / 6).toFixed(1)}`;

/** A shape with its corners rounded. @param {Shape} shape */
export function levelPath(shape) {
  const curves = shape.slice(1, -1).map(([share, level], i) => {
    const [nextShare, nextLevel] = shape[i + 2];
    const reach = i + 3 === shape.length ? 1 : 0.5;
    return `Q${point(share, level)} ${point(share + reach * (nextShare - share), level + reach * (nextLevel - level))}`;
  });
  return `M${point(...shape[0])}${curves.join("") || `L${point(...shape[1])}`}`;
}

/** Evenly spaced levels. The line breaks where one is null. @param {(number | null)[]} levels @param {number} [slots] frames that fill the width */
export function framePath(levels, slots = levels.length) {
  let path = "";
  levels.forEach((level, i) => {
    if (level !== null) path += (levels[i - 1] == null ? "M" : "L") + point(i / Math.max(slots - 1, 1), level);
  });
  return path;
}
