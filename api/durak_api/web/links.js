// Links to a game's screens. Only an invitation holds a secret.

import { button, download, el } from "./dom.js";
import { t } from "./i18n/translate.js";

export const linkTo = (screen, id) => `#/${screen}/${id}`;

export const fullUrl = (hash) => new URL(hash, location.href).href;

/** A button that copies a link or other text. The clipboard needs https, so elsewhere it shows it. */
export function copyButton(label, textOf, style = "plain") {
  const control = button(label, copy, style);
  control.setAttribute("aria-live", "polite");
  let shown;
  async function copy({ currentTarget: control }) {
    const text = await textOf();
    if (!text) return;
    const isLink = text.startsWith("#/");
    const value = isLink ? fullUrl(text) : text;
    try {
      await navigator.clipboard.writeText(value);
      control.textContent = t("Copied");
      setTimeout(() => (control.textContent = label), 2000);
    } catch {
      const beside = control.parentElement.querySelector("textarea[readonly]");
      if (beside?.value === value) return beside.select();
      shown?.remove();
      shown = isLink
        ? el("input", { readonly: true, value, "aria-label": t("Link to copy") })
        : el("textarea", { readonly: true, rows: 4, "aria-label": t("Text to copy") }, value);
      control.after(shown);
      shown.select();
    }
  }
  return control;
}

/** The record of a hidden game needs a player's token, which a plain link cannot send. */
export function recordLink({ guard }, client, { id, hidden }) {
  const [label, name] = [t("Download record"), `durak-${id}.json`];
  if (!hidden) return el("a.button.plain", { href: `v1/games/${id}/record`, download: name }, label);
  const save = async () => download(name, await client.slowly().getText(`games/${id}/record`));
  return button(label, guard(save));
}
