// The line through the board's position in one row, for a screen that is too small to have the move list in view.

import { html, setChildren, setCurrent } from "../../web/dom.js";
import { lineFrom, nameOf } from "./game-tree.js";

/** @import { LiveNode } from "./game-tree.js" */
/** @import { LivePlace } from "./place.js" */

export class MoveStrip {
  element = html("div", { class: "move-strip" });
  /** @type {LiveNode[]} */
  #line = [];
  /** @type {LiveNode | undefined} */
  #shown;
  #place;

  /** @param {LivePlace} place */
  constructor(place) {
    this.#place = place;
  }

  update() {
    const { node } = this.#place;
    if (node === this.#shown || !this.element.checkVisibility()) return;
    this.#shown = node;
    const line = [...node.path, ...lineFrom(node).slice(1)].slice(1);
    if (line.at(-1) !== this.#line.at(-1)) setChildren(this.element, line.map((step, index) => this.#button(step, index === 0)));
    this.#line = line;
    const current = this.element.querySelectorAll("button")[line.indexOf(node)];
    setCurrent(this.element, current);
    this.element.scrollLeft = current ? current.offsetLeft - (this.element.clientWidth - current.offsetWidth) / 2 : 0;
  }

  /**
   * @param {LiveNode} node
   * @param {boolean} isFirst
   */
  #button(node, isFirst) {
    const name = isFirst || !node.position.whiteToMove ? nameOf(node) : node.arrival?.move.san;
    return html("button", { tabindex: -1, onclick: () => this.#place.visit(node) }, name);
  }
}
