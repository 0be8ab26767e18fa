// Makes the parts that a lathe cannot. Each is a signed distance field, which surface nets turn into triangles.

import { opennessAt } from "./mesh.js";
import { add, clamp, mix, normalize } from "./space.js";

/** @import { Mesh, Solid } from "./mesh.js" */
/** @import { Vector } from "./space.js" */

/**
 * @typedef {object} Carving
 * @property {Solid} solid
 * @property {Vector} from the least corner of a block that holds the solid with room to spare
 * @property {Vector} to the greatest corner
 */

const CELL = 1.6;
const GRADIENT_STEP = 0.7;
const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/**
 * Math.hypot does the same several times more slowly.
 * @type {(x: number, y: number, z?: number) => number}
 */
export const norm = (x, y, z = 0) => Math.sqrt(x * x + y * y + z * z);

/**
 * The union of two solids, with a fillet where they meet.
 * @type {(a: number, b: number, fillet: number) => number}
 */
export const unite = (a, b, fillet) => Math.min(a, b) - Math.max(fillet - Math.abs(a - b), 0) ** 2 / (4 * fillet);

/**
 * The first solid without the second, and with the edges of the cut eased.
 * @type {(a: number, b: number, easing: number) => number}
 */
export const cut = (a, b, easing) => -unite(-a, b, easing);

/**
 * A flat shape given a thickness and rounded edges.
 * @param {number} outside the distance from the shape in its plane
 * @param {number} beyond the distance from the nearer face
 * @param {number} rounding
 */
export function extrude(outside, beyond, rounding) {
  const a = outside + rounding;
  const b = beyond + rounding;
  return Math.min(Math.max(a, b), 0) + norm(Math.max(a, 0), Math.max(b, 0)) - rounding;
}

/**
 * A rod with round ends, each given as x, y, z and radius.
 * @param {number[]} start
 * @param {number[]} end
 * @returns {Solid}
 */
export function rod([x0, y0, z0, radius], end) {
  const [dx, dy, dz, widening] = [end[0] - x0, end[1] - y0, end[2] - z0, end[3] - radius];
  return (x, y, z) => {
    const share = clamp(((x - x0) * dx + (y - y0) * dy + (z - z0) * dz) / (dx * dx + dy * dy + dz * dz), 0, 1);
    return norm(x - x0 - share * dx, y - y0 - share * dy, z - z0 - share * dz) - radius - share * widening;
  };
}

/**
 * Adds a carving's surface to a mesh. Each edge of a grid that crosses the surface gives a quad, whose corners
 * lie in the four cells round that edge.
 * @param {Mesh} mesh
 * @param {Carving} carving
 */
export function carve(mesh, { solid, from, to }) {
  const [columns, rows, layers] = from.map((least, axis) => Math.ceil((to[axis] - least) / CELL) + 1);
  const strides = [1, columns, columns * rows];
  const pointOf = (/** @type {number} */ node) => add(from, [node % columns, Math.floor(node / columns) % rows, Math.floor(node / strides[2])], CELL);
  const distanceAt = (/** @type {Vector} */ point) => solid(point[0], point[1], point[2]);
  const distances = new Float32Array(strides[2] * layers).map((_, node) => distanceAt(pointOf(node)));

  /** @type {Map<number, Vector[]>} */
  const crossingsOfCell = new Map();
  /** @type {number[][]} */
  const quads = [];
  strides.forEach((stride, axis) => {
    const [across, along] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
    for (let node = 0; node + stride < distances.length; node++) {
      const here = distances[node];
      const there = distances[node + stride];
      if (here < 0 === there < 0) continue;
      const crossing = mix(pointOf(node), pointOf(node + stride), here / (here - there));
      const cells = [node, node - across, node - across - along, node - along];
      for (const cell of cells) crossingsOfCell.set(cell, [...(crossingsOfCell.get(cell) ?? []), crossing]);
      quads.push(here < 0 ? cells : cells.reverse());
    }
  });

  const vertexOfCell = new Uint32Array(distances.length);
  for (const [cell, crossings] of crossingsOfCell) {
    const mean = crossings.reduce((sum, crossing) => add(sum, crossing, 1 / crossings.length), [0, 0, 0]);
    const normal = normalize(AXES.map((axis) => distanceAt(add(mean, axis, GRADIENT_STEP)) - distanceAt(add(mean, axis, -GRADIENT_STEP))));
    const point = add(mean, normal, -distanceAt(mean));
    vertexOfCell[cell] = mesh.addVertex(point, normal, opennessAt(solid, point, normal));
  }
  for (const cells of quads) mesh.addQuad(cells.map((cell) => vertexOfCell[cell]));
}
