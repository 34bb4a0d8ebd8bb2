// @ts-check
// A change of language reloads the page. What has been chosen in its named controls comes back.

import { inTab } from "../saved.js";

/** @typedef {{ name: string, value: string, checked: boolean }} Entered */

/** @returns {HTMLInputElement[]} menus too, which have the same `name` and `value` */
const controls = () => Array.from(document.querySelectorAll("main :is(input, select)[name]"));
/** @returns {HTMLDetailsElement[]} */
const folds = () => Array.from(document.querySelectorAll("main details"));
/** @param {HTMLInputElement} control */
const isTicked = ({ type }) => type === "radio" || type === "checkbox";

export function keepUnsentForm() {
  inTab.write("unsent", {
    address: location.hash,
    entered: controls().map(({ name, value, checked }) => ({ name, value, checked })),
    open: folds().map(({ open }) => open),
  });
}

/** In the page's order, so that a rule set is chosen before the options that differ from it. */
export function restoreUnsentForm() {
  /** @type {{ address: string, entered: Entered[], open: boolean[] } | null} */
  const unsent = inTab.read("unsent");
  inTab.write("unsent", null);
  if (unsent?.address !== location.hash) return;
  for (const { name, value, checked } of unsent.entered) {
    const control = controls().find(
      (each) => each.name === name && (!isTicked(each) || each.value === value),
    );
    if (!control || (control.type === "radio" && !checked)) continue;
    Object.assign(control, isTicked(control) ? { checked } : { value });
    control.dispatchEvent(new Event("change"));
  }
  for (const [place, fold] of folds().entries()) fold.open = Boolean(unsent.open[place]);
}
