// The board's space. A square is one unit wide, x runs towards the h-file, y towards Black and z upwards.
// The origin is the middle of the playing surface.

/** @typedef {number[]} Vector */
/** @typedef {{origin: Vector, direction: Vector}} Ray */

/** From the middle of the board to the outside of its frame. */
export const BOARD_REACH = 4.5;
export const BOARD_THICKNESS = 0.3;
export const QUARTER_TURN = Math.PI / 2;

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => Vector} */
export const normalize = (a) => add([0, 0, 0], a, 1 / (Math.sqrt(dot(a, a)) || 1));
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Rotates anticlockwise, as seen from above.
 * @param {Vector} vector
 * @param {number} angle
 */
export function rotate([x, y, z], angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos, z];
}

/** @param {number} square */
export function centreOf(square) {
  return [(square % 8) - 3.5, (square >> 3) - 3.5, 0];
}

/** @param {Vector} point */
export function squareUnder([x, y]) {
  return Math.max(Math.abs(x), Math.abs(y)) < 4 ? Math.floor(x + 4) + 8 * Math.floor(y + 4) : undefined;
}

/**
 * Where a falling ray reaches a height.
 * @param {Ray} ray
 * @param {number} height
 */
export function pointAtHeight({ origin, direction }, height) {
  // A level ray never gets there, and a rising one did so behind its origin. Both give a point far ahead instead.
  return add(origin, direction, (height - origin[2]) / Math.min(direction[2], -0.001));
}
