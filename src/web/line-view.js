// An engine's line: its score, and its moves as buttons that play it up to there.

import { html, setCurrent, setText } from "./dom.js";
import { numberedMoves } from "./moves.js";

/** @import { Move } from "./moves.js" */
/** @import { Position } from "./position.js" */

export class LineView {
  #score = html("span", { class: "line-score" });
  #moves = html("div", { class: "line-moves" });
  #onSelect;

  /** @param {(plies: number) => void} onSelect */
  constructor(onSelect, kind = "") {
    this.#onSelect = onSelect;
    this.element = html("div", { class: `line ${kind}` }, this.#score, this.#moves);
  }

  /**
   * Buttons are reused, so that a line which keeps changing loses neither a click nor the focus.
   * @param {Position} start
   * @param {{score: string, moves: Move[]}} line
   */
  show(start, { score, moves }) {
    const buttons = this.#moves.children;
    setText(this.#score, score);
    while (buttons.length > moves.length) buttons[moves.length].remove();
    numberedMoves(start, moves).forEach((name, index) => {
      if (!buttons[index]) this.#moves.append(html("button", { value: index + 1, onclick: () => this.#onSelect(index + 1) }));
      setText(buttons[index], name);
    });
  }

  /**
   * Marks the last of the moves that are on the board, and scrolls sideways to it.
   * @param {number} plies 0 if the board is not in this line
   */
  select(plies) {
    const button = this.#moves.querySelectorAll("button")[plies - 1];
    setCurrent(this.#moves, button);
    if (button) this.#moves.scrollLeft = button.offsetLeft - (this.#moves.clientWidth - button.offsetWidth) / 2;
  }
}
