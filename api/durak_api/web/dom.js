// Building elements. Text only ever becomes text nodes, so a player's name cannot become markup.

import { t } from "./i18n/translate.js";

export const nodesOf = (children) =>
  children.flat(Infinity).filter((child) => child !== false && child != null);

/** `el("button.primary", {onclick}, "Play")`. The attributes may be left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodesOf(children));
  return element;
}

/** Replace an element's content, and keep the focus on the control with the same `data-key`. */
export function fill(element, ...children) {
  keepingFocus(element, () => element.replaceChildren(...nodesOf(children)));
}

export function keepingFocus(element, change) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused.dataset.key;
  change();
  if (!key || (focused === document.activeElement && focused.dataset.key === key)) return;
  element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, style = "plain", key = keyOf(label)) =>
  el(`button.${style}`, { type: "button", onclick, "data-key": key }, label);

const keyOf = (label) => String(label).replace(/[^\p{L}\p{N}]/gu, "");

export const linkButton = (label, href, style = "plain") =>
  el(`a.button.${style}`, { href }, label);

export const field = (label, control, hint = "") =>
  el("label.field", el("span", label), control, hint !== "" && el("small", hint));

/** `choices` are `[value, label]` pairs. */
export function select(choices, chosen, attributes = {}) {
  const options = choices.map(([value, label]) =>
    el("option", { value: String(value), selected: value === chosen }, label),
  );
  return el("select", attributes, options);
}

/**
 * Asks in a modal dialog. Resolves to the chosen value, or to null on Go back or Escape. With the
 * style `danger`, the focus starts on Go back.
 */
export function ask(question, choices, signal, style = "primary") {
  return new Promise((resolve) => {
    let answer = null;
    const close = () => dialog.close();
    const choose = (value) => () => {
      answer = value;
      close();
    };
    const dialog = el(
      "dialog",
      { "aria-labelledby": "question" },
      el("p", { id: "question" }, question),
      el(
        "div.row",
        choices.map(([value, label]) => button(label, choose(value), style)),
        Object.assign(button(t("Go back"), close), { autofocus: style === "danger" }),
      ),
    );
    dialog.addEventListener("close", () => {
      signal.removeEventListener("abort", close);
      dialog.remove();
      resolve(answer);
    });
    signal.addEventListener("abort", close);
    document.body.append(dialog);
    dialog.showModal();
  });
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
