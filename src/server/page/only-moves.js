// The legal moves as switches, which restrict the search to those that are on.

import { setPressed } from "../../web/controls.js";
import { html, setChildren } from "../../web/dom.js";
import { whenChanged } from "./redraw.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { Connection } from "./connection.js" */

export class OnlyMoves {
  #switches = html("div", { class: "switches" });
  element = html(
    "div",
    { class: "only-moves", role: "group", "aria-label": "Only these moves", hidden: true },
    html("p", { class: "muted caption" }, "Search only these moves:"),
    this.#switches,
  );
  /**
   * A click changes them at once, so that the next one need not wait for the server.
   * @type {string[]}
   */
  #chosen = [];
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
  }

  update() {
    const { place, engine } = this.#server.state;
    this.#list(place.fen, place.legal);
    this.#adopt(place.fen, engine.only);
  }

  toggle() {
    if (!this.element.hidden && this.#chosen.length > 0) this.#choose([]);
    this.element.hidden = !this.element.hidden;
  }

  #list = whenChanged((/** @type {string} */ _fen, /** @type {Move[]} */ legal) => {
    const switchFor = (/** @type {Move} */ { uci, san }) => {
      const onclick = () => this.#choose(this.#chosen.includes(uci) ? this.#chosen.filter((other) => other !== uci) : [...this.#chosen, uci]);
      return html("button", { value: uci, onclick }, san);
    };
    setChildren(this.#switches, bySan(legal).map(switchFor));
    this.element.hidden = true;
  });

  #adopt = whenChanged((/** @type {string} */ _fen, /** @type {string[]} */ only) => {
    this.#mark(only);
    if (only.length > 0) this.element.hidden = false;
  });

  /** @param {string[]} moves */
  #choose(moves) {
    if (this.#server.send({ do: "only", moves })) this.#mark(moves);
  }

  /** @param {string[]} moves */
  #mark(moves) {
    this.#chosen = moves;
    for (const button of this.#switches.querySelectorAll("button")) setPressed(button, moves.includes(button.value));
  }
}

/**
 * The pieces' moves by their letters, and then the pawns'.
 * @param {Move[]} moves
 */
export function bySan(moves) {
  return moves.toSorted((first, second) => (first.san < second.san ? -1 : 1));
}
