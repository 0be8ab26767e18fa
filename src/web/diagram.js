// Draws a position as SVG, with the pieces of pieces.svg. board.js lets the reader play on it.

import { setChildren, svg } from "./dom.js";
import { isWhitePiece, squareName } from "./position.js";

/** @import { Move } from "./moves.js" */
/** @import { Position } from "./position.js" */

/**
 * Two squares give an arrow, and one gives a ring. `kind` is a colour class of board.css.
 * `weight` makes an arrow thinner, from 1 towards 0.
 * @typedef {{squares: number[], kind: string, weight?: number}} Shape
 */

/**
 * @typedef {object} Scene
 * @property {Position} position
 * @property {{before: Position, move: Move}} [last] the move that led to the position
 * @property {Shape[]} [shapes]
 * @property {{text: string, kind: string}} [badge] a mark such as ?? on the last move's destination
 */

/**
 * The piece that the reader has picked, and where it may go.
 * @typedef {{square: number, targets: number[]}} Selection
 */

const SQUARE = 100;
const SLIDE_MILLISECONDS = 130;

/**
 * @param {string} piece a FEN letter
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function pieceImage(piece, attributes) {
  return svg("use", { class: `piece ${isWhitePiece(piece) ? "white" : "black"}`, href: `#piece-${piece.toLowerCase()}`, ...attributes });
}

export class Diagram {
  element = svg("svg", { class: "board", viewBox: `0 0 ${8 * SQUARE} ${8 * SQUARE}`, role: "img" });
  /** Whether Black is at the bottom. */
  flipped = false;

  /**
   * @param {Scene} scene
   * @param {Selection} [selection]
   */
  draw({ position, last, shapes = [], badge }, selection) {
    const lastSquares = last?.before.squaresOf(last.move.uci) ?? [];
    const target = (/** @type {number} */ square) =>
      position.pieces[square] ? this.#circle(square, 45, "target occupied") : this.#circle(square, 15, "target");
    this.element.setAttribute("aria-label", `Position ${position.fen}`);
    setChildren(
      this.element,
      this.#darkSquares(),
      lastSquares.map((square) => this.#highlight(square, "last")),
      selection && this.#highlight(selection.square, "selected"),
      last && /[+#]/.test(last.move.san) && this.#circle(position.king, 46, "check"),
      this.#coordinates(),
      position.pieces.map((piece, square) => piece && pieceImage(piece, { "data-square": squareName(square), ...this.#corner(square) })),
      selection?.targets.map(target),
      shapes.map((shape) => this.#shape(shape)),
      badge && lastSquares.length > 0 && this.#badge(lastSquares[1], badge),
    );
  }

  /**
   * Animates the piece that has just been drawn on `to`.
   * @param {number} from
   * @param {number} to
   */
  slide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [start, end] = [this.#corner(from), this.#corner(to)];
    this.#pieceOn(to)?.animate({ translate: [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"] }, SLIDE_MILLISECONDS);
  }

  /**
   * Puts a square's piece under the pointer and above all others, until the next drawing.
   * @param {number} square
   * @param {MouseEvent} event
   */
  carry(square, event) {
    const [piece, { x, y }] = [this.#pieceOn(square), this.#pointAt(event)];
    if (!piece) return;
    piece.setAttribute("x", String(x - SQUARE / 2));
    piece.setAttribute("y", String(y - SQUARE / 2));
    if (piece.nextSibling) this.element.append(piece);
  }

  /**
   * The square under the pointer, if any.
   * @param {MouseEvent} event
   */
  squareAt(event) {
    const { x, y } = this.#pointAt(event);
    const [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return undefined;
    return this.flipped ? 8 * row + 7 - column : 8 * (7 - row) + column;
  }

  /**
   * The square's column and row, counted from the top left.
   * @param {number} square
   */
  cellOf(square) {
    const shown = this.flipped ? 63 - square : square;
    return { column: shown % 8, row: 7 - (shown >> 3) };
  }

  /** @param {MouseEvent} event */
  #pointAt({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = (8 * SQUARE) / width;
    return { x: scale * (clientX - left), y: scale * (clientY - top) };
  }

  /**
   * The square's top left corner.
   * @param {number} square
   */
  #corner(square) {
    const { column, row } = this.cellOf(square);
    return { x: SQUARE * column, y: SQUARE * row };
  }

  /** @param {number} square */
  #pieceOn(square) {
    return this.element.querySelector(`.piece[data-square=${squareName(square)}]`);
  }

  #darkSquares() {
    const squares = Array.from({ length: 64 }, (_, square) => square).filter((square) => (square + (square >> 3)) % 2 === 0);
    const outlines = squares.map((square) => this.#corner(square)).map(({ x, y }) => `M${x} ${y}h${SQUARE}v${SQUARE}H${x}z`);
    return svg("path", { class: "dark", d: outlines.join("") });
  }

  #coordinates() {
    return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((index) => {
      const [file, rank] = squareName(9 * (this.flipped ? 7 - index : index));
      return [
        svg("text", { class: "coordinate", x: SQUARE * index + 96, y: 8 * SQUARE - 6, "text-anchor": "end" }, file),
        svg("text", { class: "coordinate", x: 3, y: SQUARE * (7 - index) + 20 }, rank),
      ];
    });
  }

  /**
   * @param {number} square
   * @param {string} kind
   */
  #highlight(square, kind) {
    return svg("rect", { class: kind, width: SQUARE, height: SQUARE, ...this.#corner(square) });
  }

  /**
   * @param {number} square
   * @param {number} radius
   * @param {string} kind
   */
  #circle(square, radius, kind) {
    const { x, y } = this.#corner(square);
    return svg("circle", { class: kind, "data-square": squareName(square), cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: radius });
  }

  /** @param {Shape} shape */
  #shape({ squares, kind, weight = 1 }) {
    if (squares.length < 2) return squares.length > 0 && this.#circle(squares[0], 44, `ring ${kind}`);
    const [from, to] = squares.map((square) => this.#corner(square));
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const tip = Math.hypot(dx, dy) - 12;
    const [shaft, barb, neck] = [8 * weight, 8 + 15 * weight, tip - 12 - 24 * weight];
    return svg("path", {
      class: `arrow ${kind}`,
      d: `M22 ${-shaft}H${neck}V${-barb}L${tip} 0L${neck} ${barb}V${shaft}H22z`,
      transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
      "data-move": squares.map(squareName).join(""),
    });
  }

  /**
   * @param {number} square
   * @param {{text: string, kind: string}} badge
   */
  #badge(square, { text, kind }) {
    const { x, y } = this.#corner(square);
    const transform = `translate(${Math.min(x + 90, 8 * SQUARE - 24)} ${Math.max(y + 10, 24)})`;
    return svg("g", { class: `badge ${kind}`, transform }, svg("circle", { r: 22 }), svg("text", { y: 9 }, text));
  }
}
