// An engine's line: its score, and its moves as buttons that play it up to there.

import { html, setCurrent } from "./dom.js";

/** @import { Move } from "./moves.js" */
/** @import { Position } from "./position.js" */

export class LineView {
  #moves;

  /**
   * @param {Position} start
   * @param {{score: string, moves: Move[]}} line
   * @param {(plies: number) => void} onSelect
   */
  constructor(start, { score, moves }, onSelect, kind = "") {
    const buttons = moves.map(({ san }, index) => {
      const ply = index + (start.whiteToMove ? 0 : 1);
      const number = index === 0 ? `${start.moveNumber} ` : ply % 2 === 0 ? `${start.fullmoves + ply / 2}. ` : "";
      return html("button", { onclick: () => onSelect(index + 1) }, number + san);
    });
    this.#moves = html("div", { class: "line-moves" }, buttons);
    this.element = html("div", { class: `line ${kind}` }, html("span", { class: "line-score" }, score), this.#moves);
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
