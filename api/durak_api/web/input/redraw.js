// @ts-check
// Redrawing under a finger. A browser drops a press if its button is replaced before the release,
// so what is drawn again keeps its elements.

import { keepingFocus, nodesOf } from "../dom.js";

const HANDLERS = /** @type {const} */ (["onclick", "onfocus"]);

/**
 * As `fill`, but an element stays if it has the same place, tag and `data-key` as before. It takes
 * over the new one's attributes, content, `onclick` and `onfocus`. Do not keep the new one.
 * @param {Element} element
 * @param {unknown[]} children
 */
export function redraw(element, ...children) {
  /** @type {unknown[]} */
  const wanted = nodesOf(children);
  const nodes = wanted.map((child) => (child instanceof Node ? child : new Text(String(child))));
  keepingFocus(element, () => updateChildren(element, nodes));
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function updateChildren(parent, wanted) {
  for (const [place, node] of wanted.entries()) {
    const old = parent.childNodes[place];
    if (old === node) continue;
    if (!old) parent.append(node);
    else if (old instanceof HTMLElement && standsFor(old, node)) updateElement(old, node);
    else if (old instanceof HTMLElement || !old.isEqualNode(node)) old.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {HTMLElement} old
 * @param {Node} node
 * @returns {node is HTMLElement}
 */
const standsFor = (old, node) =>
  node instanceof HTMLElement &&
  old.tagName === node.tagName &&
  old.dataset.key === node.dataset.key;

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} wanted
 */
function updateElement(old, wanted) {
  for (const name of old.getAttributeNames())
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    // The page's security policy forbids setting a style as an attribute.
    if (name === "style") old.style.cssText = value;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, wanted[name]);
  updateChildren(old, [...wanted.childNodes]);
}
