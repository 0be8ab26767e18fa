// Buttons.

import { html, svg } from "./dom.js";

const ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  end: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  warning: "M12 3L2 20h20zM12 10v4M12 17v0",
  idea: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  threat: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 2v6M12 16v6M2 12h6M16 12h6",
  filter: "M4 5h16l-6 8v6l-4-2v-4z",
  unfold: "M7 10l5 5 5-5",
  promote: "M12 20V8M7 13l5-5 5 5M6 4h12",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-4",
  dismiss: "M7 7l10 10M17 7L7 17",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
};

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function textButton(label, onclick, kind = "") {
  return html("button", { class: `button ${kind}`, type: "button", onclick }, label);
}

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(icon, label, onclick) {
  const image = svg("svg", { class: "icon", viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  return html("button", { class: "button", type: "button", "aria-label": label, title: label, onclick }, image);
}

/**
 * Dims a button that would do nothing. The `disabled` attribute would also take the keyboard's focus from it.
 * @param {HTMLElement} button
 * @param {boolean} isUseful
 */
export function setUseful(button, isUseful) {
  button.setAttribute("aria-disabled", String(!isUseful));
}

/**
 * Shows whether a button that switches something has it on.
 * @param {HTMLElement} button
 * @param {boolean} isPressed
 */
export function setPressed(button, isPressed) {
  button.setAttribute("aria-pressed", String(isPressed));
}
