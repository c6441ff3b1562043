// An assignment as the fragment of a link, which a browser never sends to a server: its JSON,
// deflated, in URL-safe base64. The engine's classroom/assignment.py reads the same.

/** @import { Assignment } from "../types.js" */
import { fromBase64, toBase64 } from "../../sisheng.base.js";
import { SishengError } from "../../sisheng.js";
import { isItem } from "../store/format.js";

const VERSION = 1;
const MAX_ITEMS = 200;
const MAX_CODE_CHARACTERS = 30_000;

/** @param {BlobPart} data @param {GenericTransformStream} transform */
const through = (data, transform) => new Response(new Blob([data]).stream().pipeThrough(transform));

/** @param {Assignment} assignment */
export async function encode(assignment) {
  const packed = through(JSON.stringify({ version: VERSION, ...assignment }), new CompressionStream("deflate"));
  const text = toBase64(new Uint8Array(await packed.arrayBuffer()));
  if (assignment.items.length > MAX_ITEMS || text.length > MAX_CODE_CHARACTERS)
    throw new SishengError("bad_input", `An assignment holds ${MAX_ITEMS} short items at most: divide this one.`);
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} link */
export const codeIn = (link) => /#assignment=([\w-]*)/.exec(link)?.[1] ?? null;

/** @param {string} code @returns {Promise<Assignment>} */
export async function decode(code) {
  let found;
  try {
    const bytes = fromBase64(code.slice(0, MAX_CODE_CHARACTERS).replaceAll("-", "+").replaceAll("_", "/"));
    found = await through(bytes, new DecompressionStream("deflate")).json();
  } catch {
    found = null;
  }
  if (found?.version > VERSION)
    throw new SishengError("bad_input", "The assignment comes from a newer sisheng, so update this one first.");
  const { title, region, items } = found ?? {};
  if (typeof title !== "string" || !Array.isArray(items) || items.length > MAX_ITEMS || !items.every(isItem))
    throw new SishengError("bad_input", "The assignment's link is cut short or damaged: ask for it again.");
  return { title, region: region === "taiwan" ? region : "mainland", items };
}
