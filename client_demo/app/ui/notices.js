// Messages to the learner: banners, and announcements that only screen readers get.

import { SishengError } from "../../sisheng.js";
import { button, byId, el, fill, icon } from "./dom.js";

const PASSING_MS = 8000;

/** A place for one banner at a time. */
class Banner {
  #slot;

  /** @param {string} id */
  constructor(id) {
    this.#slot = byId(id);
  }

  /** Stays until it is dismissed or cleared. @param {string} text @param {"wrong" | "unsure"} [colour] */
  warn(text, colour = "wrong") {
    return this.#show(text, colour);
  }

  /** Leaves by itself, unless it offers to undo something. @param {string} text @param {() => void} [undo] */
  tell(text, undo) {
    const undoOnce = () => (this.clear(), undo?.());
    const notice = this.#show(text, "correct", undo && button({ class: "small" }, undoOnce, "Undo"));
    if (!undo) setTimeout(() => notice.remove(), PASSING_MS);
  }

  /** Show `text` for as long as `work` takes. @template T @param {string} text @param {Promise<T>} work */
  during(text, work) {
    const notice = this.#show(text, "heard", el("progress", { "aria-hidden": "true" }));
    return work.finally(() => notice.remove());
  }

  clear() {
    fill(this.#slot);
  }

  /** @param {string} text @param {string} colour @param {Node} [action] */
  #show(text, colour, action) {
    const dismiss = button({ class: "bare", "aria-label": "Dismiss" }, () => this.clear(), icon("wrong"));
    const notice = el("div", { class: "notice", "data-verdict": colour }, el("span", {}, text), action, dismiss);
    fill(this.#slot, notice);
    return notice;
  }
}

export const notice = new Banner("notice");
export const connectionNotice = new Banner("connection");

/** @param {unknown} error */
export function report(error) {
  if (error instanceof SishengError) return void (notice.warn(error.message).dataset.code = error.code);
  console.error(error);
  notice.warn("Something went wrong in this page: try again, or reload it.");
}

/** What was said of a lost connection no longer holds. */
export const withdrawLoss = () => byId("notice").querySelector("[data-code=disconnected]")?.remove();

/** A new node is read out even when its text repeats the last. @param {string} text */
export const announce = (text) => fill(byId("announcement"), el("span", {}, text));
