// The parts of a form.

import { html } from "../../web/dom.js";

/**
 * @param {string} value
 * @param {string} label
 */
export function choice(value, label) {
  return html("option", { value }, label);
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
export function labelled(name, control) {
  control.ariaLabel = name;
  return html("label", { class: "field" }, html("span", { class: "muted" }, name), control);
}
