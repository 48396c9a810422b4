"use strict";
// The page's scripts are served as one. This is the first, and `actions.js` the last.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Gives a node attributes and children. Strings become text nodes, never markup.
 * @template {Element} T
 * @param {T} node @param {Record<string, string | number>} attributes @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Record<string, string | number>} attributes @param {...Child} children
 */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Record<string, string>} attributes @param {() => unknown} onclick @param {...Child} children */
function button(attributes, onclick, ...children) {
  return Object.assign(html("button", { type: "button", ...attributes }, ...children), { onclick });
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} label */
function focusOn(label) {
  const node = /** @type {HTMLElement | null} */ (document.querySelector(`[aria-label="${CSS.escape(label)}"]`));
  node?.focus({ preventScroll: true });
  return node;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Gives a node new children only if what they are made from has changed, so that a selection, a
 * scroll position and an open list outlast the answers that bring nothing new.
 * @param {Element} node @param {unknown} source @param {() => Child[]} children
 */
function update(node, source, children) {
  const signature = JSON.stringify(source);
  if (drawnFrom.get(node) === signature) return false;
  drawnFrom.set(node, signature);
  fill(node, {}, children());
  return true;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
