// Lets the reader make a move on a board: by two clicks or taps, by dragging, or by typing it.

import { html, setChildren } from "../../../web/dom.js";
import { parseSquare } from "../../../web/position.js";

/** @import { Board, Scene } from "../../../web/board.js" */
/** @import { Move } from "./model.js" */

/** @type {Record<string, string>} */
const PROMOTION_NAMES = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

export class MoveInput {
  /** The buttons that ask which of several moves between two squares is meant. */
  choices = html("div", { class: "choices" });
  /** @type {Move[]} */
  #legal = [];
  /** @type {Scene | undefined} */
  #scene;
  /** @type {number | undefined} */
  #selected;
  #board;
  #onMove;

  /**
   * @param {Board} board
   * @param {(move: Move) => void} onMove
   */
  constructor(board, onMove) {
    this.#board = board;
    this.#onMove = onMove;
    board.element.classList.add("playable");
    board.element.addEventListener("pointerdown", (event) => this.#touch(board.squareAt(event)));
    board.element.addEventListener("pointerup", (event) => {
      const square = board.squareAt(event);
      if (this.#selected !== undefined && square !== this.#selected) this.#touch(square);
    });
  }

  /**
   * @param {Scene} scene
   * @param {Move[]} legal none to only show the scene
   * @param {number} [selected]
   */
  offer(scene, legal, selected) {
    [this.#scene, this.#legal, this.#selected] = [scene, legal, selected];
    setChildren(this.choices);
    const targets = this.#movesFrom(selected).flatMap((move) => this.#destinations(move));
    this.#board.show({ ...scene, selected, targets });
  }

  /**
   * The legal move that `text` names in SAN or in coordinates. Signs are optional, and so are capitals
   * except where they tell `bxc3` from `Bxc3`.
   * @param {string} text
   */
  parse(text) {
    const bare = (/** @type {string} */ name) => name.replace(/^\d+\.+|[\s+#!?x=-]/g, "").replaceAll("0", "O");
    const typed = bare(text);
    const exact = this.#legal.find(({ san }) => bare(san) === typed);
    return exact ?? this.#legal.find(({ san, uci }) => [bare(san).toLowerCase(), uci].includes(typed.toLowerCase()));
  }

  /** @param {number | undefined} square */
  #movesFrom(square) {
    return this.#legal.filter(({ uci }) => parseSquare(uci) === square);
  }

  /**
   * To castle, the king goes to its rook or to its new square.
   * @param {Move} move
   */
  #destinations({ uci }) {
    const [from, to] = this.#scene?.position.squaresOf(uci) ?? [];
    return [...new Set([parseSquare(uci.slice(2)), ...(from === parseSquare(uci) ? [to] : [])])];
  }

  /** @param {number | undefined} square */
  #touch(square) {
    if (!this.#scene || this.#legal.length === 0 || square === undefined) return;
    const meant = this.#movesFrom(this.#selected).filter((move) => this.#destinations(move).includes(square));
    this.offer(this.#scene, this.#legal, meant.length === 0 && this.#movesFrom(square).length > 0 ? square : undefined);
    if (meant.length === 1) return this.#onMove(meant[0]);
    const choice = (/** @type {Move} */ move) =>
      html("button", { class: "button", onclick: () => this.#onMove(move) }, PROMOTION_NAMES[move.uci[4]] ?? move.san);
    setChildren(this.choices, meant.map(choice));
  }
}
