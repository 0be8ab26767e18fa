// A perspective view of the board, which fits it into a square picture from any side.

import { BOARD_REACH, BOARD_THICKNESS, QUARTER_TURN, add, cross, dot, rotate, subtract } from "./space.js";

/** @import { Ray, Vector } from "./space.js" */

export const EYE_DISTANCE = 21;
const PICTURE_FILLED = 0.98;
/** The corners of the frame, and the heads of kings on the corner squares. */
const EXTREMES = [0, 1, 2, 3].flatMap((quarter) =>
  [[BOARD_REACH, BOARD_REACH, 0], [BOARD_REACH, BOARD_REACH, -BOARD_THICKNESS], [3.7, 3.7, 1.7]].map((point) => rotate(point, quarter * QUARTER_TURN)),
);

/**
 * The directions right, up and ahead for one who looks at the board.
 * @param {number} azimuth zero from White's side
 * @param {number} elevation
 */
export function axesFrom(azimuth, elevation) {
  const [right, ahead] = [rotate([1, 0, 0], azimuth), rotate([0, Math.cos(elevation), -Math.sin(elevation)], azimuth)];
  return [right, cross(right, ahead), ahead];
}

export class Camera {
  /**
   * @param {number} azimuth
   * @param {number} elevation
   */
  constructor(azimuth, elevation) {
    this.azimuth = azimuth;
    this.axes = axesFrom(azimuth, elevation);
    this.eye = add([0, 0, 0], this.axes[2], -EYE_DISTANCE);
    const slopes = EXTREMES.map((point) => this.#slopesTo(point));
    const ranges = [0, 1].map((axis) => slopes.map((slope) => slope[axis])).map((all) => [Math.min(...all), Math.max(...all)]);
    /** The slopes of the ray through the middle of the picture. */
    this.middle = ranges.map(([least, most]) => (least + most) / 2);
    /** The difference in slope from one edge of the picture to the other. */
    this.field = Math.max(...ranges.map(([least, most]) => most - least)) / PICTURE_FILLED;
  }

  /** The azimuth of the nearest side of the board. */
  get side() {
    return QUARTER_TURN * Math.round(this.azimuth / QUARTER_TURN);
  }

  /**
   * The place of a point in the picture, from 0 at the left and the top to 1.
   * @param {Vector} point
   */
  project(point) {
    const [right, up] = this.#slopesTo(point);
    return [0.5 + (right - this.middle[0]) / this.field, 0.5 - (up - this.middle[1]) / this.field];
  }

  /**
   * The ray through a place in the picture.
   * @param {number} x
   * @param {number} y
   * @returns {Ray}
   */
  rayThrough(x, y) {
    const [right, up, ahead] = this.axes;
    const level = add(ahead, right, this.middle[0] + (x - 0.5) * this.field);
    return { origin: this.eye, direction: add(level, up, this.middle[1] - (y - 0.5) * this.field) };
  }

  /** @param {Vector} point */
  #slopesTo(point) {
    const [right, up, ahead] = this.axes.map((axis) => dot(axis, subtract(point, this.eye)));
    return [right / ahead, up / ahead];
  }
}
