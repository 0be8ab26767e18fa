// Keeps the parts of the page still while the server's messages, several a second, say nothing new about them.

import { keepingFocus } from "../../web/dom.js";

/**
 * Returns a function that calls `draw` only with values other than the last ones.
 * @template {unknown[]} Values
 * @param {(...values: Values) => void} draw
 * @returns {(...values: Values) => void}
 */
export function whenChanged(draw) {
  let drawn = "";
  return (...values) => {
    const text = JSON.stringify(values);
    if (text === drawn) return;
    drawn = text;
    draw(...values);
  };
}

/**
 * Makes these the container's children. Those that are in their place stay untouched, and one that moves keeps the focus.
 * @param {Element} container
 * @param {Element[]} children
 */
export function arrange(container, children) {
  const focused = document.activeElement;
  keepingFocus(
    () => {
      for (const child of [...container.children]) if (!children.includes(child)) child.remove();
      children.forEach((child, index) => container.children[index] !== child && container.insertBefore(child, container.children[index] ?? null));
    },
    () => container.querySelector("button"),
  );
  if (focused instanceof HTMLElement && container.contains(focused)) focused.focus({ preventScroll: true });
}
