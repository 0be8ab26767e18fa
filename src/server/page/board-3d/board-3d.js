// Draws a position in three dimensions. It stands in for the flat diagram, so board.js lets the reader play on it.

import { html, setChildren, svg } from "../../../web/dom.js";
import { isWhitePiece } from "../../../web/position.js";
import { Marks } from "./marks.js";
import { Orbit } from "./orbit.js";
import { meshOf } from "./pieces.js";
import { Renderer } from "./renderer.js";
import { BOARD_REACH, add, centreOf, clamp, mix, pointAtHeight, rotate, squareUnder, subtract } from "./space.js";

/** @import { Scene, Selection } from "../../../web/diagram.js" */
/** @import { Figure } from "./renderer.js" */
/** @import { Vector } from "./space.js" */

const SLIDE_MILLISECONDS = 200;
/** How high a knight jumps, and how high a piece is carried. */
const LIFTS = { jump: 0.7, carry: 0.06 };
/** Knights and bishops look to their player's left and a little ahead, so that both players see their profiles. */
const PROFILE_FACING = 2.85;
const MOST_PIXELS = 2048;
/** The overlay has the flat diagram's units, for which board.css sizes the badge. */
const OVERLAY_UNITS = 800;
/** Black pieces would be lost against the dark theme's page. */
const BACKDROP = "radial-gradient(light-dark(#e9e5dd, #7a756d), light-dark(#d3cec4, #45423d))";
const FILL_PARENT = "position: absolute; inset: 0; width: 100%; height: 100%";

export class Board3d {
  #canvas = html("canvas", { style: FILL_PARENT });
  #overlay = svg("svg", { viewBox: `0 0 ${OVERLAY_UNITS} ${OVERLAY_UNITS}`, style: `${FILL_PARENT}; overflow: visible` });
  element = html(
    "div",
    {
      class: "board board-3d",
      style: `position: relative; background: ${BACKDROP}`,
      role: "img",
      tabindex: 0,
      "aria-description": "Shift and the arrow keys rotate the board. Shift and Home put it back.",
    },
    this.#canvas,
    this.#overlay,
  );
  #orbit = new Orbit(this.element, {
    isHoldingPiece: () => this.#selection !== undefined && this.#selection.square === this.#pressed?.square,
    onChange: () => this.#requestFrame(),
  });
  #marks = new Marks(this.#overlay);
  #renderer;
  #flipped = false;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Selection | undefined} */
  #selection;
  /** The scene and the selection as JSON, by which a drawing that changes nothing is skipped. */
  #drawing = "";
  /**
   * What the latest press touched.
   * @type {{square: number | undefined, point: Vector} | undefined}
   */
  #pressed;
  /** @type {{square: number, place: Vector} | undefined} */
  #carried;
  /** @type {{from: number, to: number, start: number} | undefined} */
  #sliding;
  #areMarksStale = true;
  #isFrameRequested = false;

  constructor() {
    const gl = this.#canvas.getContext("webgl2");
    if (!gl) throw new Error("The 3D board needs WebGL 2, which this browser lacks or has switched off.");
    this.#renderer = new Renderer(gl);
    // A laptop that sleeps may lose the context. The browser restores it only if the loss is cancelled.
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      [this.#renderer, this.#areMarksStale] = [new Renderer(gl), true];
      this.#requestFrame();
    });
    this.element.addEventListener("pointerdown", (event) => (this.#pressed = this.#pick(event)));
    new ResizeObserver(() => this.#requestFrame()).observe(this.element);
  }

  /** Whether the reader sits on Black's side. A change undoes any rotation. */
  get flipped() {
    return this.#flipped;
  }

  set flipped(flipped) {
    if (flipped !== this.#flipped) this.#orbit.sitAt(flipped ? Math.PI : 0);
    this.#flipped = flipped;
  }

  /**
   * @param {Scene} scene
   * @param {Selection} [selection]
   */
  draw(scene, selection) {
    const drawing = JSON.stringify([scene, selection]);
    if (drawing === this.#drawing && !this.#carried) return;
    this.#drawing = drawing;
    if (scene.position.fen !== this.#scene?.position.fen) this.#sliding = undefined;
    [this.#scene, this.#selection, this.#carried, this.#areMarksStale] = [scene, selection, undefined, true];
    this.element.setAttribute("aria-label", `Position ${scene.position.fen}`);
    this.#requestFrame();
  }

  /**
   * Animates the piece that has just been drawn on `to`.
   * @param {number} from
   * @param {number} to
   */
  slide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.#sliding = { from, to, start: performance.now() };
    this.#requestFrame();
  }

  /**
   * Moves a square's piece with the pointer, until the next drawing.
   * @param {number} square
   * @param {MouseEvent} event
   */
  carry(square, event) {
    const landing = this.#landing;
    this.#carried = { square, place: this.#carriedPlace(square, event) };
    this.#areMarksStale ||= landing !== this.#landing;
    this.#requestFrame();
  }

  /**
   * The square under the carried piece, or else that of the piece or the square under the pointer, if any.
   * @param {MouseEvent} event
   */
  squareAt(event) {
    return this.#carried ? squareUnder(this.#carriedPlace(this.#carried.square, event)) : this.#pick(event).square;
  }

  /**
   * The square's column and row, counted from the top left as seen from the nearest side.
   * @param {number} square
   */
  cellOf(square) {
    const [x, y] = rotate(centreOf(square), -this.#orbit.camera.side);
    return { column: Math.floor(4 + x), row: Math.floor(4 - y) };
  }

  /** @param {MouseEvent} event */
  #rayAt({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return this.#orbit.camera.rayThrough((clientX - left) / width, (clientY - top) / height);
  }

  /**
   * The nearest point under the pointer, on a piece or else on the board, and the square to which it belongs.
   * @param {MouseEvent} event
   */
  #pick(event) {
    const ray = this.#rayAt(event);
    const hits = this.#figures().map(({ piece, square, place, facing }) => {
      const [origin, direction] = [subtract(ray.origin, place), ray.direction].map((vector) => rotate(vector, -facing));
      return { square, distance: meshOf(piece).distanceAlong({ origin, direction }) };
    });
    const [nearest] = hits.filter(({ distance }) => distance < Infinity).sort((a, b) => a.distance - b.distance);
    const point = nearest ? add(ray.origin, ray.direction, nearest.distance) : pointAtHeight(ray, 0);
    return { square: nearest?.square ?? squareUnder(point), point };
  }

  /**
   * The point by which the piece was taken stays under the pointer. Otherwise the slightest drag on a king's
   * head would play it to the square behind.
   * @param {number} square
   * @param {MouseEvent} event
   */
  #carriedPlace(square, event) {
    const grip = this.#pressed?.point ?? centreOf(square);
    const [x, y] = add(centreOf(square), subtract(pointAtHeight(this.#rayAt(event), grip[2]), grip));
    return [clamp(x, -BOARD_REACH, BOARD_REACH), clamp(y, -BOARD_REACH, BOARD_REACH), LIFTS.carry];
  }

  get #landing() {
    return this.#carried && squareUnder(this.#carried.place);
  }

  /** @returns {Figure[]} */
  #figures() {
    return (this.#scene?.position.pieces ?? []).flatMap((piece, square) => {
      const facing = (/[nb]/i.test(piece) ? PROFILE_FACING : 0) + (isWhitePiece(piece) ? 0 : Math.PI);
      return piece ? [{ piece, square, facing, place: this.#placeOf(piece, square) }] : [];
    });
  }

  /**
   * @param {string} piece
   * @param {number} square
   */
  #placeOf(piece, square) {
    if (this.#carried?.square === square) return this.#carried.place;
    if (this.#sliding?.to !== square) return centreOf(square);
    const time = Math.min((performance.now() - this.#sliding.start) / SLIDE_MILLISECONDS, 1);
    const [x, y] = mix(centreOf(this.#sliding.from), centreOf(square), time * time * (3 - 2 * time));
    return [x, y, /n/i.test(piece) ? LIFTS.jump * Math.sin(Math.PI * time) : 0];
  }

  #requestFrame() {
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    requestAnimationFrame(() => {
      this.#isFrameRequested = false;
      this.#render();
    });
  }

  #render() {
    // Multisampling smooths only the edges. Twice the pixels smooth the highlights and the fine rings too.
    const pixels = Math.min(Math.round(this.element.clientWidth * Math.max(devicePixelRatio, 2)), MOST_PIXELS);
    if (!this.#scene || pixels === 0) return;
    if (this.#canvas.width !== pixels || this.#canvas.height !== pixels) this.#canvas.width = this.#canvas.height = pixels;
    if (this.#areMarksStale) {
      this.#marks.paint(this.#scene, this.#selection, this.#landing);
      this.#renderer.setMarks(this.#marks);
      this.#areMarksStale = false;
    }
    if (this.#sliding && performance.now() >= this.#sliding.start + SLIDE_MILLISECONDS) this.#sliding = undefined;
    this.#renderer.render(this.#orbit.camera, this.#figures());
    setChildren(this.#overlay, this.#badge(this.#scene));
    if (this.#sliding) this.#requestFrame();
  }

  /**
   * The badge floats beside the head of the piece that has moved.
   * @param {Scene} scene
   */
  #badge({ position, last, badge }) {
    const square = last?.before.squaresOf(last.move.uci)[1];
    if (!badge || square === undefined) return undefined;
    const head = centreOf(square).with(2, meshOf(position.pieces[square]).height);
    const [x, y] = this.#orbit.camera.project(head).map((share) => share * OVERLAY_UNITS);
    const transform = `translate(${Math.min(x + 30, OVERLAY_UNITS - 24)} ${Math.max(y, 24)})`;
    return svg("g", { class: `badge ${badge.kind}`, transform }, svg("circle", { r: 22 }), svg("text", { y: 9 }, badge.text));
  }
}
