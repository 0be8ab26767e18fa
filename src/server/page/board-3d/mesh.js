// Triangles, as the renderer draws them and the pointer picks them.

import { add, clamp, cross, dot, subtract } from "./space.js";

/** @import { Ray, Vector } from "./space.js" */

/**
 * A signed distance field: how far a point is outside a body, in hundredths of a square.
 * @typedef {(x: number, y: number, z: number) => number} Solid
 */

/** Models are measured in hundredths of a square, like the flat diagram. */
export const MODEL_UNIT = 0.01;
const OCCLUSION_PROBES = [2.5, 7];

/**
 * The share of the surrounding light that reaches a point of a surface. It darkens grooves and hollows.
 * @param {Solid} solid
 * @param {Vector} point
 * @param {Vector} normal
 */
export function opennessAt(solid, point, normal) {
  const shares = OCCLUSION_PROBES.map((distance) => {
    const [x, y, z] = add(point, normal, distance);
    return clamp(solid(x, y, z) / distance, 0, 1);
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

export class Mesh {
  /** @type {{point: Vector, normal: Vector, openness: number}[]} */
  vertices = [];
  /**
   * Three vertices for each triangle, anticlockwise from outside.
   * @type {number[]}
   */
  indices = [];
  height = 0;
  /** The greatest distance from the upright axis. */
  radius = 0;

  /**
   * Returns the new vertex's index.
   * @param {Vector} modelPoint in hundredths of a square
   * @param {Vector} normal
   * @param {number} openness
   */
  addVertex(modelPoint, normal, openness) {
    const point = modelPoint.map((value) => value * MODEL_UNIT);
    this.height = Math.max(this.height, point[2]);
    this.radius = Math.max(this.radius, Math.hypot(point[0], point[1]));
    return this.vertices.push({ point, normal, openness }) - 1;
  }

  /** @param {number[]} corners anticlockwise from outside */
  addQuad([a, b, c, d]) {
    this.indices.push(a, b, c, a, c, d);
  }

  /**
   * How many times its direction the ray travels to the first triangle, or Infinity.
   * @param {Ray} ray
   */
  distanceAlong(ray) {
    const offset = subtract([0, 0, this.height / 2], ray.origin);
    const miss = add(offset, ray.direction, -dot(offset, ray.direction) / dot(ray.direction, ray.direction));
    if (Math.hypot(...miss) > Math.hypot(this.radius, this.height / 2)) return Infinity;
    let nearest = Infinity;
    for (let first = 0; first < this.indices.length; first += 3) nearest = Math.min(nearest, this.#distanceToTriangle(ray, first));
    return nearest;
  }

  /**
   * The Möller–Trumbore test.
   * @param {Ray} ray
   * @param {number} first the place of the triangle in `indices`
   */
  #distanceToTriangle({ origin, direction }, first) {
    const cornerAt = (/** @type {number} */ index) => this.vertices[this.indices[first + index]].point;
    const corner = cornerAt(0);
    const [side, otherSide, offset] = [subtract(cornerAt(1), corner), subtract(cornerAt(2), corner), subtract(origin, corner)];
    const [p, q] = [cross(direction, otherSide), cross(offset, side)];
    const [determinant, u, v] = [dot(side, p), dot(offset, p), dot(direction, q)];
    return determinant > 0 && u >= 0 && v >= 0 && u + v <= determinant ? dot(otherSide, q) / determinant : Infinity;
  }
}
