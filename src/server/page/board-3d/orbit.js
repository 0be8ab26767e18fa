// Lets the reader move the camera round the board, by dragging or with Shift and the arrow keys.

import { Camera } from "./camera.js";
import { clamp } from "./space.js";

const DEGREE = Math.PI / 180;
/** From this high, a king leaves the head of the pawn before it in view. */
const HOME_ELEVATION = 52 * DEGREE;
const LEAST_ELEVATION = 20 * DEGREE;
const MOST_ELEVATION = 90 * DEGREE;
/** A press that strays by fewer pixels is still a click or a tap. */
const CLICK_SLACK = 8;
/** @type {Record<string, number[]>} */
const KEY_STEPS = { ArrowLeft: [15, 0], ArrowRight: [-15, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };

/**
 * @typedef {object} OrbitListener
 * @property {() => boolean} isHoldingPiece
 * @property {() => void} onChange
 */

export class Orbit {
  camera = new Camera(0, HOME_ELEVATION);
  #homeAzimuth = 0;
  #elevation = HOME_ELEVATION;
  /** @type {{last: PointerEvent, isRotating: boolean} | undefined} */
  #drag;
  #element;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {OrbitListener} listener
   */
  constructor(element, listener) {
    this.#element = element;
    this.#listener = listener;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", (event) => this.#release(event));
    element.addEventListener("keydown", (event) => this.#pressKey(event));
  }

  /**
   * Looks from a player's seat, to which Shift and Home then return.
   * @param {number} azimuth
   */
  sitAt(azimuth) {
    this.#homeAzimuth = azimuth;
    this.#lookFrom(azimuth, HOME_ELEVATION);
  }

  /**
   * @param {number} azimuth
   * @param {number} elevation
   */
  #lookFrom(azimuth, elevation) {
    this.#elevation = clamp(elevation, LEAST_ELEVATION, MOST_ELEVATION);
    this.camera = new Camera(azimuth, this.#elevation);
    this.#listener.onChange();
  }

  /** @param {number[]} degrees of azimuth and of elevation */
  #rotateBy([round, up]) {
    this.#lookFrom(this.camera.azimuth + round * DEGREE, this.#elevation + up * DEGREE);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary) return;
    this.#drag = { last: event, isRotating: false };
    this.#element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    if (drag?.last.pointerId !== event.pointerId) return;
    if (event.buttons !== 1 || this.#listener.isHoldingPiece()) return this.#release(event);
    const [right, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
    if (!drag.isRotating && Math.hypot(right, down) < CLICK_SLACK) return;
    this.#drag = { last: event, isRotating: true };
    const width = this.#element.clientWidth;
    this.#rotateBy([(-180 * right) / width, (120 * down) / width]);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#drag?.last.pointerId !== event.pointerId) return;
    // Otherwise the selected piece would be played to the square on which the rotation ends.
    if (this.#drag.isRotating) event.stopImmediatePropagation();
    this.#drag = undefined;
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    // Without Shift, these keys step through the game.
    if (!event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Home") this.sitAt(this.#homeAzimuth);
    else if (event.key in KEY_STEPS) this.#rotateBy(KEY_STEPS[event.key]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
