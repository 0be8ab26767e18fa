// What surrounds every view: the header with the switch between light and dark, the keys, and messages to the reader.

import { iconButton } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { Child } from "./dom.js" */

/**
 * Actions by the key's name in lower case, such as `home` or `ctrl+z`.
 * @typedef {Record<string, () => void>} Keys
 */

/** @typedef {{element: HTMLElement, keys: Keys}} View */

const messageBox = html("p", { class: "message", role: "alert" });

/**
 * Shows a message above everything else, until the reader does something.
 * @param {string} text
 */
export function showMessage(text) {
  messageBox.textContent = text;
}

export class Shell {
  /** @type {View | undefined} */
  view;
  #heading = html("div", { class: "heading" });
  #main = html("main");
  /** Whether the reader has used the pointer since the last key. */
  #isPointing = false;

  constructor() {
    document.documentElement.style.colorScheme = recall("theme");
    const brand = html("span", { class: "brand" }, "Rookery");
    document.body.append(html("header", {}, brand, this.#heading, iconButton("theme", "Light or dark", switchTheme)), this.#main, messageBox);
    for (const type of ["pointerdown", "keydown", "popstate"]) addEventListener(type, () => showMessage(""), { capture: true });
    addEventListener("keydown", (event) => this.#press(event));
    // A control that is used by the pointer does not keep the focus, or it would take the keys that are meant for the view.
    addEventListener("pointerdown", () => (this.#isPointing = true));
    addEventListener("change", (event) => this.#isPointing && controlOf(event, "select")?.blur());
    addEventListener("mousedown", (event) => {
      if (!controlOf(event, "button, summary")) return;
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
  }

  /** @param {View} view */
  show(view) {
    if (view !== this.view) setChildren(this.#main, view.element);
    this.view = view;
  }

  /** @param {Child[]} parts */
  setHeading(...parts) {
    setChildren(this.#heading, parts);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    this.#isPointing = false;
    const { key, target, altKey, shiftKey } = event;
    const hasControl = event.ctrlKey || event.metaKey;
    // A list needs only the up and down arrows, which leaves the other two to step through the moves.
    const isStep = key === "ArrowLeft" || key === "ArrowRight";
    const owners = `input, textarea, dialog${isStep ? "" : ", select"}${key === " " ? ", button, summary" : ""}`;
    if ((target instanceof Element && target.closest(owners)) || altKey || (hasControl && shiftKey)) return;
    const action = this.view?.keys[(hasControl ? "ctrl+" : "") + key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // The list lets go of the focus, since the reader has turned to the board.
    controlOf(event, "select")?.blur();
    action();
  }
}

/**
 * The control that the event is for, unless it is in a dialog, which must keep the focus.
 * @param {Event} event
 * @param {string} selector
 */
function controlOf({ target }, selector) {
  const control = target instanceof Element && !target.closest("dialog") && target.closest(selector);
  return control instanceof HTMLElement ? control : undefined;
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  remember("theme", style.colorScheme);
}
