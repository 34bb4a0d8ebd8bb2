// @ts-check
// The page's words in the reader's language. The English text is the key in each catalogue.
// The server makes the catalogues, such as ./ru.js, from the .po files in http/locale.

import { inBrowser } from "../saved.js";

/** @typedef {Record<string, string | string[]>} Catalogue */

export const LANGUAGES = { en: "English", ru: "Русский", ms: "Bahasa Melayu" };
const PLURAL_FORMS = ["one", "few", "many"];

function chosenLanguage() {
  if (typeof document === "undefined") return "en"; // the verifier also runs in Node
  const wanted = [inBrowser.read("language"), ...navigator.languages];
  const codes = wanted.map((tag) => String(tag).split("-")[0].toLowerCase());
  return codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

export const language = chosenLanguage();

/** @type {Catalogue} */
const catalogue = language === "en" ? {} : (await import(`./${language}.js`)).default;

/**
 * A sentence whose `{gaps}` are filled with text or elements, as a list of children.
 * @param {string} english
 * @param {Record<string, unknown>} gaps
 */
export function tn(english, gaps) {
  return withGaps(String(catalogue[english] ?? english), gaps);
}

/**
 * The same as plain text.
 * @param {string} english
 * @param {Record<string, string | number>} gaps
 */
export const t = (english, gaps = {}) => tn(english, gaps).join("");

/**
 * @param {number} count
 * @param {string} noun in English, singular
 */
export function counted(count, noun) {
  const forms = catalogue[`{count} ${noun}`] ?? `{count} ${noun}${count === 1 ? "" : "s"}`;
  const place = PLURAL_FORMS.indexOf(new Intl.PluralRules(language).select(count));
  return withGaps(Array.isArray(forms) ? (forms.at(place) ?? "") : forms, { count }).join("");
}

/**
 * @param {string} text
 * @param {Record<string, unknown>} gaps
 */
const withGaps = (text, gaps) =>
  text.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? gaps[piece] : piece));
