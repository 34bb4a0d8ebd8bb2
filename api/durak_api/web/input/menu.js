// @ts-check
// A closed menu cuts a long value off. So the value is shown as text, under a transparent menu.

import { el } from "../dom.js";

/**
 * Code that sets the menu's value must send it a `change` event.
 * @param {HTMLSelectElement} menu
 */
export function withWholeValue(menu) {
  const shown = el("span", { "aria-hidden": "true" });
  function show() {
    shown.textContent = menu.selectedOptions[0]?.text;
  }
  menu.addEventListener("change", show);
  show();
  return el("div.menu", shown, menu);
}
