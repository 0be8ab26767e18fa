// A diagram on which the reader plays: by two clicks or taps, or by dragging with the left button or a finger.

import { Diagram, pieceImage } from "./diagram.js";
import { html, setChildren, svg } from "./dom.js";
import { parseSquare } from "./position.js";

/** @import { Scene } from "./diagram.js" */
/** @import { Move } from "./moves.js" */

/**
 * @typedef {object} BoardListener
 * @property {(move: Move) => void} onMove
 * @property {() => void} onOtherMove called when the reader takes a piece to a square that no offered move does
 */

const PROMOTIONS = { q: "Queen", n: "Knight", r: "Rook", b: "Bishop" };

export class Board {
  #diagram = new Diagram();
  #promotions = html("div", { class: "promotions", hidden: true });
  element = html("div", { class: "board-frame" }, this.#diagram.element, this.#promotions);
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Move[]} */
  #moves = [];
  /** @type {number | undefined} */
  #selected;
  /**
   * Present while the selected piece is held. Letting go of it on its square a second time puts it back.
   * @type {{wasSelected: boolean} | undefined}
   */
  #grip;
  /** A dropped piece is on its new square already, so it does not slide there. */
  #isDropping = false;
  #listener;

  /** @param {BoardListener} listener */
  constructor(listener) {
    this.#listener = listener;
    const surface = this.#diagram.element;
    surface.addEventListener("pointerdown", (event) => this.#press(event));
    surface.addEventListener("pointermove", (event) => this.#drag(event));
    surface.addEventListener("pointerup", (event) => this.#release(event));
    surface.addEventListener("pointercancel", () => this.#select(undefined));
    // Otherwise a tap ends in a click on the promotion's button that it has just put there, and a quick drag in a
    // fling, which swallows the next tap.
    surface.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.#promotions.addEventListener("pointerdown", ({ target }) => target === this.#promotions && this.#select(undefined));
    this.#promotions.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.#select(undefined);
    });
  }

  /** Whether Black is at the bottom. */
  get flipped() {
    return this.#diagram.flipped;
  }

  set flipped(flipped) {
    this.#diagram.flipped = flipped;
    this.#select(undefined);
  }

  /**
   * @param {Scene} scene
   * @param {Move[]} moves those that the reader may play
   */
  show(scene, moves) {
    const { last } = scene;
    const isNextMove = last && last.before.fen === this.#scene?.position.fen;
    [this.#scene, this.#moves] = [scene, moves];
    this.#select(undefined);
    const [from, to] = isNextMove && !this.#isDropping ? last.before.squaresOf(last.move.uci) : [];
    if (to !== undefined) this.#diagram.slide(from, to);
  }

  /**
   * Lets the reader choose among the promotions of one pawn on one square.
   * @param {Move[]} moves
   */
  askForPromotion(moves) {
    const { column, row } = this.#diagram.cellOf(parseSquare(moves[0].uci.slice(2)));
    const buttons = Object.entries(PROMOTIONS).flatMap(([kind, name]) => {
      const move = moves.find(({ uci }) => uci[4] === kind);
      const image = svg("svg", { viewBox: "0 0 100 100" }, pieceImage(this.#scene?.position.whiteToMove ? kind.toUpperCase() : kind));
      return move ? [html("button", { "aria-label": name, title: name, onclick: () => this.#listener.onMove(move) }, image)] : [];
    });
    setChildren(this.#promotions, html("div", { class: row === 0 ? "downwards" : "upwards", style: `--column: ${column}` }, buttons));
    this.#promotions.hidden = false;
    buttons[0].focus();
  }

  /** @param {number | undefined} square */
  #select(square) {
    [this.#selected, this.#grip, this.#promotions.hidden] = [square, undefined, true];
    if (!this.#scene) return;
    const { position } = this.#scene;
    const targets = new Set(this.#movesOfSelected.flatMap(({ uci }) => position.targetsOf(uci)));
    this.#diagram.draw(this.#scene, square === undefined ? undefined : { square, targets: [...targets] });
  }

  get #movesOfSelected() {
    return this.#moves.filter(({ uci }) => parseSquare(uci) === this.#selected);
  }

  /** @param {number} square */
  #movesTo(square) {
    return this.#movesOfSelected.filter(({ uci }) => this.#scene?.position.targetsOf(uci).includes(square));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#diagram.squareAt(event);
    // On a Mac, a click with Control is the right button.
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary || square === undefined) return this.#select(undefined);
    if (this.#movesTo(square).length === 0 && this.#scene?.position.hasOwnPiece(square)) {
      const wasSelected = square === this.#selected;
      this.#select(square);
      this.#grip = { wasSelected };
    }
    this.#diagram.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#grip || this.#selected === undefined) return;
    if (event.buttons === 1) this.#diagram.carry(this.#selected, event);
    else this.#select(undefined);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#selected === undefined) return;
    const square = this.#diagram.squareAt(event);
    if (square === undefined) return this.#select(undefined);
    if (square === this.#selected) return this.#select(this.#grip?.wasSelected ? undefined : square);

    const moves = this.#movesTo(square);
    this.#isDropping = this.#grip !== undefined;
    this.#select(undefined);
    if (moves.length === 0) this.#listener.onOtherMove();
    else if (moves[0].uci[4]) this.askForPromotion(moves);
    else this.#listener.onMove(moves[0]);
    this.#isDropping = false;
  }
}
