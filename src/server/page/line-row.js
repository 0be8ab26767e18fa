// A line that keeps changing, with a caption. A click plays it up to a move, and the mouse on a move previews its position.

import { iconButton, setPressed } from "../../web/controls.js";
import { Diagram } from "../../web/diagram.js";
import { html } from "../../web/dom.js";
import { LineView } from "../../web/line-view.js";
import { sceneAfter } from "../../web/moves.js";
import { NULL_MOVE, Position } from "../../web/position.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { LivePlace } from "./place.js" */

export const PASS = { uci: NULL_MOVE, san: "--" };

export class LineRow {
  caption = html("p", { class: "muted caption" });
  #view = new LineView((plies) => this.#place.playFrom(this.#fen, this.#movesUpTo(plies)));
  #unfold = iconButton("unfold", "The whole line", () => this.#fold(!this.#isFolded));
  #isFolded = true;
  #preview = html("div", { class: "preview", hidden: true });
  #diagram = new Diagram();
  #fen = "";
  /** @type {Move[]} */
  #lead = [];
  /** @type {Move[]} */
  #moves = [];
  /** How many of the moves the preview shows. */
  #previewed = 0;
  #place;

  /**
   * @param {LivePlace} place
   * @param {HTMLElement[]} [buttons] they follow the caption
   */
  constructor(place, buttons = []) {
    this.#place = place;
    this.#unfold.classList.add("unfold");
    this.#preview.append(this.#diagram.element);
    const footer = html("div", { class: "line-footer" }, this.caption, buttons, this.#unfold);
    /** @type {HTMLElement} */
    this.element = html("div", { class: "candidate" }, this.#view.element, footer, this.#preview);
    this.#view.element.addEventListener("pointermove", ({ target, pointerType }) => {
      this.#showPreview(pointerType === "mouse" && target instanceof HTMLButtonElement ? Number(target.value) : 0);
    });
    for (const type of ["pointerleave", "click"]) this.#view.element.addEventListener(type, () => this.#showPreview(0), { capture: true });
  }

  /**
   * @param {string} fen
   * @param {Move[]} lead the moves from `fen` to where the line starts, which are played but not shown
   * @param {string} score
   * @param {Move[]} moves
   */
  show(fen, lead, score, moves) {
    [this.#fen, this.#lead, this.#moves] = [fen, lead, moves];
    this.#view.show(sceneAfter(new Position(fen), lead).position, { score, moves });
    this.element.classList.toggle("waiting", moves.length === 0);
    this.#view.element.classList.toggle("black-ahead", /^[≤≥]?#?[-−]/.test(score));
    this.#fold(this.#isFolded);
    this.#showPreview(Math.min(this.#previewed, moves.length));
  }

  /**
   * Tab passes over the later moves of a folded line, since there are dozens of them.
   * @param {boolean} isFolded
   */
  #fold(isFolded) {
    this.#isFolded = isFolded;
    this.element.classList.toggle("unfolded", !isFolded);
    setPressed(this.#unfold, !isFolded);
    this.#view.element.querySelectorAll("button").forEach((button, index) => (button.tabIndex = isFolded && index > 0 ? -1 : 0));
  }

  /** @param {number} plies */
  #movesUpTo(plies) {
    return [...this.#lead, ...this.#moves.slice(0, plies)];
  }

  /** @param {number} plies 0 for none */
  #showPreview(plies) {
    [this.#previewed, this.#preview.hidden] = [plies, plies === 0];
    if (plies === 0) return;
    this.#diagram.flipped = Boolean(document.querySelector(".stage.flipped"));
    this.#diagram.draw(sceneAfter(new Position(this.#fen), this.#movesUpTo(plies)));
    const [{ left, top, bottom, width }, { offsetWidth, offsetHeight }] = [this.element.getBoundingClientRect(), this.#preview];
    this.#preview.style.left = `${left + (width - offsetWidth) / 2}px`;
    this.#preview.style.top = `${bottom + offsetHeight > innerHeight ? top - offsetHeight : bottom}px`;
  }
}
