// What surrounds every view: the header with the switch between light and dark, the keys, and messages to the reader.

import { iconButton } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { Child } from "./dom.js" */

/**
 * Actions by the key's name in lower case.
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

  constructor() {
    document.documentElement.style.colorScheme = recall("theme");
    const brand = html("span", { class: "brand" }, "Rookery");
    document.body.append(html("header", {}, brand, this.#heading, iconButton("theme", "Light or dark", switchTheme)), this.#main, messageBox);
    for (const type of ["pointerdown", "keydown", "popstate"]) addEventListener(type, () => showMessage(""), { capture: true });
    addEventListener("keydown", (event) => this.#press(event));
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
    const owners = `input, select, textarea, dialog${event.key === " " ? ", button, summary" : ""}`;
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = this.view?.keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  remember("theme", style.colorScheme);
}
