// A board on which pieces are put anywhere: from a palette, by dragging, or by their letters on the keyboard.

import { setPressed } from "../../web/controls.js";
import { Diagram, pieceImage } from "../../web/diagram.js";
import { html, svg } from "../../web/dom.js";
import { Position, isWhitePiece, squareName } from "../../web/position.js";
import { START_FEN } from "./link.js";

/** @type {Record<string, string>} */
const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
/** @type {Record<string, number[] | undefined>} */
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {string} piece a FEN letter */
function pieceName(piece) {
  return `${isWhitePiece(piece) ? "White" : "Black"} ${PIECE_NAMES[piece.toLowerCase()]}`;
}

export class SetupBoard {
  diagram = new Diagram();
  #position = new Position(START_FEN);
  /** The piece that a click puts on a square. Without one, pieces are dragged. */
  #brush = "";
  /** @type {number | undefined} */
  #carried;
  /** The square that the keys act on. */
  #cursor = 0;
  #announcement = html("p", { class: "muted caption", role: "status" });
  #surface = html("div", { class: "board-frame", tabindex: 0, role: "application", "aria-label": "Board to set up" }, this.diagram.element);
  #brushes = [..."KQRBNPkqrbnp"].map((piece) => {
    const attributes = { type: "button", value: piece, "aria-label": pieceName(piece), title: pieceName(piece), onclick: () => this.#pick(piece) };
    return html("button", attributes, svg("svg", { viewBox: "0 0 100 100" }, pieceImage(piece)));
  });
  element = html("div", { class: "setup-board" }, this.#surface, html("div", { class: "palette" }, this.#brushes), this.#announcement);
  #onChange;

  /** @param {() => void} onChange called when the reader has changed the position's pieces */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#surface.addEventListener("pointerdown", (event) => this.#press(event));
    this.#surface.addEventListener("pointermove", (event) => this.#carried !== undefined && this.diagram.carry(this.#carried, event));
    this.#surface.addEventListener("pointerup", (event) => this.#drop(this.diagram.squareAt(event)));
    this.#surface.addEventListener("pointercancel", () => this.#drop(this.#carried));
    this.#surface.addEventListener("keydown", (event) => this.#type(event));
    for (const type of ["focus", "blur"]) this.#surface.addEventListener(type, () => this.#draw());
    this.#pick("");
  }

  /** @param {Position} position its pieces are changed in place */
  show(position) {
    this.#position = position;
    this.#draw();
  }

  #draw() {
    const [position, square] = [this.#position, this.#cursor];
    const hasCursor = this.#surface.matches(":focus-visible");
    this.diagram.draw({ position }, hasCursor ? { square, targets: [] } : undefined);
    const piece = position.pieces[square];
    const help = this.#brush ? "Click a square to put the piece there, or to take it away." : "Pick a piece, or drag one. Off the board it is gone.";
    this.#announcement.textContent = hasCursor ? `${squareName(square)}: ${piece ? pieceName(piece) : "empty"}. Type K Q R B N P, small for Black, or Delete.` : help;
  }

  /** @param {string} piece */
  #pick(piece) {
    this.#brush = piece === this.#brush ? "" : piece;
    for (const button of this.#brushes) setPressed(button, button.value === this.#brush);
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.diagram.squareAt(event);
    if (square === undefined || event.button !== 0) return;
    if (this.#brush) return this.#put(square, this.#position.pieces[square] === this.#brush ? "" : this.#brush);
    if (!this.#position.pieces[square]) return;
    this.#carried = square;
    this.#surface.setPointerCapture(event.pointerId);
  }

  /** @param {number | undefined} square */
  #drop(square) {
    const from = this.#carried;
    if (from === undefined) return;
    const { pieces } = this.#position;
    const piece = pieces[from];
    [this.#carried, pieces[from]] = [undefined, ""];
    if (square !== undefined) pieces[square] = piece;
    this.#onChange();
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const [{ key }, step] = [event, CURSOR_STEPS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) {
      const moved = (/** @type {number} */ index, /** @type {number} */ by) => Math.max(0, Math.min(7, index + (this.diagram.flipped ? -by : by)));
      this.#cursor = moved(this.#cursor % 8, step[0]) + 8 * moved(this.#cursor >> 3, step[1]);
      this.#draw();
    } else if (/^[kqrbnp]$/i.test(key)) this.#put(this.#cursor, key);
    else if (key === "Delete" || key === "Backspace") this.#put(this.#cursor, "");
    else return;
    event.preventDefault();
  }

  /**
   * @param {number} square
   * @param {string} piece
   */
  #put(square, piece) {
    this.#position.pieces[square] = piece;
    this.#onChange();
  }
}
