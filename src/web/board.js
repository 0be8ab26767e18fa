// Draws a position as SVG, with the pieces of pieces.svg.

import { setChildren, svg } from "./dom.js";
import { isWhitePiece, squareName } from "./position.js";

/**
 * @typedef {object} Scene
 * @property {import("./position.js").Position} position
 * @property {number[]} [lastMove] origin and destination
 * @property {boolean} [inCheck]
 * @property {{squares: number[], kind: string}[]} [arrows] one square gives a ring; `kind` is a class of board.css
 * @property {{text: string, kind: string}} [badge] a mark such as ?? on the last move's destination
 * @property {number} [selected]
 * @property {number[]} [targets] where the selected piece may go
 */

const SQUARE = 100;
const SLIDE_MILLISECONDS = 130;

export class Board {
  element = svg("svg", { class: "board", viewBox: `0 0 ${8 * SQUARE} ${8 * SQUARE}`, role: "img" });
  /** Whether Black is at the bottom. */
  flipped = false;
  /** @type {Scene | undefined} */
  #scene;

  /**
   * @param {Scene} scene
   * @param {boolean} [slides] whether the last move is animated
   */
  show(scene, slides = false) {
    this.#scene = scene;
    const { position, lastMove = [], arrows = [], targets = [] } = scene;
    this.element.setAttribute("aria-label", `Position ${position.fen}`);
    setChildren(
      this.element,
      this.#darkSquares(),
      lastMove.map((square) => this.#highlight(square, "last")),
      scene.selected !== undefined && this.#highlight(scene.selected, "selected"),
      scene.inCheck && this.#circle(position.king, 46, "check"),
      position.pieces.map((piece, square) => piece && this.#piece(piece, square)),
      this.#coordinates(),
      targets.map((square) => this.#circle(square, 15, "target")),
      arrows.map(({ squares, kind }) => this.#arrow(squares, kind)),
      scene.badge && lastMove.length > 0 && this.#badge(lastMove[1], scene.badge),
    );
    if (slides && lastMove.length > 0) this.#slide(lastMove[0], lastMove[1]);
  }

  flip() {
    this.flipped = !this.flipped;
    if (this.#scene) this.show(this.#scene);
  }

  /**
   * The square under the pointer, if any.
   * @param {MouseEvent} event
   */
  squareAt({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((offset) => Math.floor((8 * offset) / width));
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return undefined;
    return this.flipped ? 8 * row + 7 - column : 8 * (7 - row) + column;
  }

  /**
   * The square's top left corner.
   * @param {number} square
   */
  #corner(square) {
    const shown = this.flipped ? 63 - square : square;
    return { x: SQUARE * (shown % 8), y: SQUARE * (7 - (shown >> 3)) };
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
   * @param {string} piece
   * @param {number} square
   */
  #piece(piece, square) {
    return svg("use", {
      class: `piece ${isWhitePiece(piece) ? "white" : "black"}`,
      href: `#piece-${piece.toLowerCase()}`,
      "data-square": squareName(square),
      ...this.#corner(square),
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
    return svg("circle", { class: kind, cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: radius });
  }

  /**
   * @param {number[]} squares
   * @param {string} kind
   */
  #arrow(squares, kind) {
    if (squares.length < 2) return squares.length > 0 && this.#circle(squares[0], 44, `ring ${kind}`);
    const [from, to] = squares.map((square) => this.#corner(square));
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const tip = Math.hypot(dx, dy) - 12;
    return svg("path", {
      class: `arrow ${kind}`,
      d: `M22 -8H${tip - 36}v-15L${tip} 0l-36 23v-15H22z`,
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

  /**
   * @param {number} from
   * @param {number} to
   */
  #slide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [start, end] = [this.#corner(from), this.#corner(to)];
    const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
    this.element.querySelector(`[data-square=${squareName(to)}]`)?.animate({ translate }, SLIDE_MILLISECONDS);
  }
}
