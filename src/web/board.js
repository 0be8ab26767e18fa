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

/**
 * What draws the board: a diagram, or anything that can stand in for one.
 * @typedef {Pick<Diagram, "flipped" | "draw" | "slide" | "carry" | "squareAt" | "cellOf"> & {element: Element & GlobalEventHandlers}} BoardView
 */

/** A drawing would cut a slide short, so for this long after one begins, `refresh` waits. */
const SETTLING_MILLISECONDS = 300;
const PROMOTIONS = { q: "Queen", n: "Knight", r: "Rook", b: "Bishop" };

export class Board {
  /** @type {BoardView} */
  #view = new Diagram();
  #viewListeners = new AbortController();
  #promotions = html("div", { class: "promotions", hidden: true });
  element = html("div", { class: "board-frame" }, this.#view.element, this.#promotions);
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Move[]} */
  #moves = [];
  /** @type {number | undefined} */
  #selected;
  /**
   * Present while the selected piece is held. Letting go of it on its square a second time puts it back.
   * @type {{wasSelected: boolean, pointer?: PointerEvent} | undefined}
   */
  #grip;
  /** A dropped piece is on its new square already, so it does not slide there. */
  #isDropping = false;
  #settledAt = 0;
  #refreshTimer = 0;
  #listener;

  /** @param {BoardListener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#listenToView();
    this.#promotions.addEventListener("pointerdown", ({ target }) => target === this.#promotions && this.#select(undefined));
    this.#promotions.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.#select(undefined);
    });
  }

  get view() {
    return this.#view;
  }

  set view(view) {
    view.flipped = this.flipped;
    this.#view.element.replaceWith(view.element);
    this.#view = view;
    this.#listenToView();
    this.#select(undefined);
  }

  /** Whether Black is at the bottom. */
  get flipped() {
    return this.#view.flipped;
  }

  set flipped(flipped) {
    this.#view.flipped = flipped;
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
    if (to === undefined) return;
    this.#view.slide(from, to);
    this.#settledAt = performance.now() + SETTLING_MILLISECONDS;
  }

  /**
   * Shows more about the position that is on the board, and leaves the reader's unfinished move as it is.
   * @param {Scene} scene
   * @param {Move[]} moves
   */
  refresh(scene, moves) {
    [this.#scene, this.#moves] = [scene, moves];
    clearTimeout(this.#refreshTimer);
    const wait = this.#settledAt - performance.now();
    if (wait > 0) this.#refreshTimer = setTimeout(() => this.#draw(), wait);
    else this.#draw();
  }

  /**
   * Lets the reader choose among the promotions of one pawn on one square.
   * @param {Move[]} moves
   */
  askForPromotion(moves) {
    const { column, row } = this.#view.cellOf(parseSquare(moves[0].uci.slice(2)));
    const buttons = Object.entries(PROMOTIONS).flatMap(([kind, name]) => {
      const move = moves.find(({ uci }) => uci[4] === kind);
      const image = svg("svg", { viewBox: "0 0 100 100" }, pieceImage(this.#scene?.position.whiteToMove ? kind.toUpperCase() : kind));
      return move ? [html("button", { "aria-label": name, title: name, onclick: () => this.#listener.onMove(move) }, image)] : [];
    });
    setChildren(this.#promotions, html("div", { class: row < 4 ? "downwards" : "upwards", style: `--column: ${column}` }, buttons));
    this.#promotions.hidden = false;
    buttons[0].focus();
  }

  #listenToView() {
    this.#viewListeners.abort();
    this.#viewListeners = new AbortController();
    /** @type {GlobalEventHandlers} */
    const surface = this.#view.element;
    const { signal } = this.#viewListeners;
    surface.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    surface.addEventListener("pointermove", (event) => this.#drag(event), { signal });
    surface.addEventListener("pointerup", (event) => this.#release(event), { signal });
    surface.addEventListener("pointercancel", () => this.#select(undefined), { signal });
    // Otherwise a tap ends in a click on the promotion's button that it has just put there, and a quick drag in a
    // fling, which swallows the next tap.
    surface.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false, signal });
  }

  /** @param {number | undefined} square */
  #select(square) {
    [this.#selected, this.#grip, this.#promotions.hidden] = [square, undefined, true];
    this.#draw();
  }

  #draw() {
    clearTimeout(this.#refreshTimer);
    if (!this.#scene) return;
    const [{ position }, square] = [this.#scene, this.#selected];
    if (square === undefined) return this.#view.draw(this.#scene);
    const targets = new Set(this.#movesOfSelected.flatMap(({ uci }) => position.targetsOf(uci)));
    this.#view.draw(this.#scene, { square, targets: [...targets] });
    if (this.#grip?.pointer) this.#view.carry(square, this.#grip.pointer);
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
    const square = this.#view.squareAt(event);
    // On a Mac, a click with Control is the right button.
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary || square === undefined) return this.#select(undefined);
    if (this.#movesTo(square).length === 0 && this.#scene?.position.hasOwnPiece(square)) {
      const wasSelected = square === this.#selected;
      this.#select(square);
      this.#grip = { wasSelected };
    }
    this.#view.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#grip || this.#selected === undefined) return;
    this.#grip.pointer = event;
    if (event.buttons === 1) this.#view.carry(this.#selected, event);
    else this.#select(undefined);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#selected === undefined) return;
    const square = this.#view.squareAt(event);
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
