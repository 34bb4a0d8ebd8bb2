// @ts-check
// A message over a live table. It stays long enough to be read, however fast the others move, and
// then goes by itself.

import { el, fill } from "../dom.js";

const READING_MS = 4000;
const LINGERING_MS = 6000;
const SLOW_MS = 700;

export class Notice {
  element = el("p.notice", { role: "alert" });
  #readAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #next;

  /**
   * @param {unknown} words
   * @param {number} readingMs
   */
  say(words, readingMs = READING_MS) {
    clearTimeout(this.#next);
    fill(this.element, words);
    this.#readAt = performance.now() + readingMs;
    if (Number.isFinite(readingMs))
      this.#next = setTimeout(() => fill(this.element), readingMs + LINGERING_MS);
  }

  /**
   * For what is worth saying only if it goes on.
   * @param {unknown} words
   */
  sayUnlessCleared(words) {
    this.clear();
    this.#next = setTimeout(() => this.say(words, Number.POSITIVE_INFINITY), SLOW_MS);
  }

  clear() {
    clearTimeout(this.#next);
    fill(this.element);
  }

  clearIfRead() {
    if (performance.now() >= this.#readAt) fill(this.element);
  }
}
