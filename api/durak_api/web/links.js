// Links to a game's screens. None of them holds a token.

import { button, el } from "./dom.js";

export const linkTo = (screen, id) => `#/${screen}/${id}`;

export const fullUrl = (hash) => new URL(hash, location.href).href;

/** A button that copies a link. The clipboard needs https, so elsewhere it shows the link. */
export function copyButton(label, hashOf, style) {
  const control = button(label, copy, style);
  control.setAttribute("aria-live", "polite");
  let shown;
  async function copy() {
    const url = fullUrl(hashOf());
    try {
      await navigator.clipboard.writeText(url);
      control.textContent = "Copied";
      setTimeout(() => (control.textContent = label), 2000);
    } catch {
      shown?.remove();
      shown = el("input", { readonly: true, value: url, "aria-label": "Link to copy" });
      control.after(shown);
      shown.select();
    }
  }
  return control;
}

export const recordLink = (id) =>
  el(
    "a.button.plain",
    { href: `v1/games/${id}/record`, download: `durak-${id}.json` },
    "Download record",
  );
