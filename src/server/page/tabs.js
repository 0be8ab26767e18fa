// The tabs in the header, each of which shows some of the cards.

import { html, setCurrent } from "../../web/dom.js";
import { recall, remember } from "../../web/storage.js";

/** A tab's key is its number here, whether or not the page has them all. */
export const TAB_NAMES = ["Analysis", "Tree", "Review", "Play"];

export class Tabs {
  current = "";
  #buttons;
  #onChange;

  /**
   * @param {string[]} names
   * @param {string} usual the one that is open until the reader has chosen
   * @param {() => void} onChange
   */
  constructor(names, usual, onChange) {
    this.names = names;
    this.#onChange = onChange;
    this.#buttons = names.map((name) => html("button", { title: `${name} (${TAB_NAMES.indexOf(name) + 1})`, onclick: () => this.open(name) }, name));
    this.element = html("nav", {}, this.#buttons);
    this.select(names.includes(recall("tab")) ? recall("tab") : usual);
  }

  /** @param {string} name */
  select(name) {
    this.current = name;
    setCurrent(this.element, this.#buttons[this.names.indexOf(name)]);
  }

  /** @param {string} name one that the reader has chosen */
  open(name) {
    this.select(name);
    remember("tab", name);
    this.#onChange();
  }
}
