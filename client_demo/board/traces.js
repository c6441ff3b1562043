// A take's pitch, cut into syllables and put on the five-level scale. Each syllable is stretched
// to the width of its cell, so that it lies over the expected shape however fast it was said.

/** @import { Hearing, Syllable } from "../sisheng.js" */
/** @import { Scale } from "./shapes.js" */
import { framePath } from "./paths.js";
import { KNOWN_VOICE_S, scaleOf, USUAL_STEP_ST } from "./shapes.js";

/** @typedef {[first: number, end: number]} Frames */

// The usual mean level of tones 1 to 5.
const TONE_LEVELS = [0, 4.8, 3.2, 1.6, 3.4, 2.4];
const ANCHOR_SYLLABLES = 12;
// A syllable that is still being said is drawn as if it will last this long.
const USUAL_SYLLABLE_S = 0.35;
// Sound before a silence this long was a cough or a false start, since no syllable came of it.
const FALSE_START_S = 0.3;
// No voice moves this far in one frame: the tracker changed octave.
const JUMP_ST = 5;
// Where along a syllable its smooth lines are sampled.
const SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** @param {Hearing} take @param {number} first @param {number} end @returns {Frames | null} */
function voicedPart({ pitchSt }, first, end) {
  while (first < end && !pitchSt[first]) first++;
  while (first < end && !pitchSt[end - 1]) end--;
  return first < end ? [first, end] : null;
}

/** The final carries the tone. @param {Hearing} take @param {Syllable} syllable */
function framesOf(take, { start, rime_start, end }) {
  if (start === null || end === null) return null;
  return voicedPart(take, Math.round((rime_start ?? start) / take.step), Math.round(end / take.step));
}

/** @param {Hearing} take @param {Frames | null} frames */
function medianSt({ pitchSt }, frames) {
  const voiced = frames ? pitchSt.slice(...frames).flatMap((st) => st ?? []) : [];
  return voiced.sort((a, b) => a - b).at(voiced.length >> 1);
}

/**
 * The speaker's scale. Until the voice is known, a word's mean pitch tells of its tones, not of the
 * speaker; so the scale is placed to fit the tones that were heard.
 * @param {Hearing} take @returns {Scale}
 */
export function scaleFor(take) {
  const known = [take.voice, take.result?.voice].find((voice) => voice && voice.seconds >= KNOWN_VOICE_S);
  if (known) return scaleOf(known);
  const middles = take.syllables.slice(0, ANCHOR_SYLLABLES).flatMap((syllable) => {
    const st = medianSt(take, framesOf(take, syllable));
    return st && syllable.tone ? st - (TONE_LEVELS[syllable.tone] - 3) * USUAL_STEP_ST : [];
  });
  const middleSt = middles.length
    ? middles.reduce((sum, st) => sum + st) / middles.length
    : ((take.voice ?? take.result?.voice)?.mean_st ?? medianSt(take, liveFrames(take)) ?? 0);
  return { middleSt, stepSt: USUAL_STEP_ST };
}

/** @param {Scale} scale @param {number} st */
const levelOf = ({ middleSt, stepSt }, st) => 3 + (st - middleSt) / stepSt;

/** Lightly smoothed levels. @param {Hearing} take @param {Frames} frames @param {Scale} scale */
function levels({ pitchSt }, [first, end], scale) {
  return Array.from(pitchSt.slice(first, end), (st, i) => {
    if (!st) return null;
    const [before, after] = [-1, 1].map((side) => pitchSt[first + i + side] ?? st);
    if (Math.abs(st - before) > JUMP_ST || Math.abs(st - after) > JUMP_ST) return null;
    return levelOf(scale, (before + st + after) / 3);
  });
}

/** The sound since the last syllable ended. @param {Hearing} take @returns {Frames | null} */
function liveFrames(take) {
  const since = Math.round((take.latest?.end ?? 0) / take.step);
  if (take.voicedAt === null) return null;
  const end = Math.round(take.voicedAt / take.step) + 1;
  let first = end;
  for (let i = end - 1; i >= since && (first - i) * take.step < FALSE_START_S; i--) if (take.pitchSt[i]) first = i;
  return first < end ? [first, end] : null;
}

/** @param {Hearing} take @param {Scale} scale */
export function livePath(take, scale) {
  const frames = liveFrames(take);
  if (!frames) return "";
  return framePath(levels(take, frames, scale), Math.max(frames[1] - frames[0], USUAL_SYLLABLE_S / take.step));
}

/** The target over the final, where there is no pitch to draw. @param {Syllable} syllable @param {Scale} scale */
function fittedPath({ target, start, rime_start, end }, scale) {
  if (!target || start === null || end === null) return "";
  const heights = [rime_start ?? start, end].map((time) => target.offset + target.slope * (time - start));
  return framePath(heights.map((st) => levelOf(scale, st)));
}

/** What is drawn for a syllable that has ended. @param {Hearing} take @param {Syllable} syllable @param {Scale} scale */
export function syllablePaths(take, syllable, scale) {
  const frames = framesOf(take, syllable);
  if (!frames) return { contour: take.pitchSt.length ? "" : fittedPath(syllable, scale), target: "", phrase: "" };
  const times = SHARES.map((share) => (frames[0] + share * (frames[1] - 1 - frames[0])) * take.step);
  const { target, start } = syllable;
  const curve = take.result?.phrasing;
  const aims = times.map((time) => target && levelOf(scale, target.offset + target.slope * (time - (start ?? 0))));
  const phrase = times.map((time) => {
    const hz = curve?.hz[Math.round((time - curve.start) / curve.step)];
    return hz ? levelOf(scale, 12 * Math.log2(hz)) : null;
  });
  return { contour: framePath(levels(take, frames, scale)), target: framePath(aims), phrase: framePath(phrase) };
}
