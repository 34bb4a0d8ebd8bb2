// @ts-check
// A text area with numbered lines, one of which can be marked.

import { el, fill } from "../dom.js";

export class NumberedText {
  /** @type {HTMLTextAreaElement} */
  area;
  element;
  #numbers = el("div.line-numbers", { "aria-hidden": "true" });

  /**
   * @param {string} text
   * @param {Record<string, unknown>} attributes
   */
  constructor(text, attributes) {
    // Lines do not wrap, so that each number stands beside its own.
    this.area = el("textarea", { ...attributes, wrap: "off", spellcheck: "false" }, text);
    this.element = el("div.numbered", this.#numbers, this.area);
    this.area.addEventListener("input", () => this.#drawNumbers());
    this.area.addEventListener("scroll", () => this.#scrollNumbers());
    this.#drawNumbers();
  }

  /** @param {number} line counted from 1 */
  select(line) {
    const { area } = this;
    const lines = area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
    area.focus({ preventScroll: true });
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#drawNumbers(line);
    const top = this.#numbers.querySelector("mark")?.offsetTop ?? 0;
    area.scrollTo(0, top - area.clientHeight / 2);
    this.#scrollNumbers();
  }

  /** @param {number} [marked] */
  #drawNumbers(marked) {
    const numbers = this.area.value.split("\n").map((_, place) => `${place + 1}\n`);
    const at = (marked ?? numbers.length + 1) - 1;
    const mark = numbers[at] && el("mark", numbers[at]);
    fill(this.#numbers, numbers.slice(0, at).join(""), mark, numbers.slice(at + 1).join(""));
  }

  #scrollNumbers() {
    this.#numbers.scrollTop = this.area.scrollTop;
  }
}
