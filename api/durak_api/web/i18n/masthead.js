// @ts-check
// The masthead's links in the reader's language, and the switch.

import { el } from "../dom.js";
import { inBrowser } from "../saved.js";
import { LANGUAGES, language, t } from "./translate.js";
import { keepUnsentForm } from "./unsent-form.js";

export const rulesUrl = () => (language === "en" ? "rules" : `rules?lang=${language}`);

export function translateMasthead() {
  document.documentElement.lang = language;
  const nav = /** @type {HTMLElement} */ (document.querySelector(".masthead nav"));
  const [play, verify, rules] = nav.querySelectorAll("a");
  [play.textContent, verify.textContent, rules.textContent] = [t("Play"), t("Verify"), t("Rules")];
  rules.href = rulesUrl();
  nav.ariaLabel = t("Site");

  const options = Object.entries(LANGUAGES).map(([code, name]) =>
    el("option", { value: code, lang: code, selected: code === language }, name),
  );
  const choice = el("select", { "aria-label": t("Language") }, options);
  choice.addEventListener("change", () => {
    inBrowser.write("language", choice.value);
    keepUnsentForm();
    location.reload();
  });
  nav.append(el("span.language", el("span", { "aria-hidden": "true" }, language), choice));
}
