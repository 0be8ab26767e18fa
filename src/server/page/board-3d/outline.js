// Flat outlines with rounded corners, from which the pieces are turned and carved.

import { clamp, mix } from "./space.js";

/**
 * Across, up, and how far along its two sides the rounding may reach. Without that, it reaches their middles.
 * @typedef {number[]} Corner
 */
/** @typedef {{point: number[], tangent: number[]}[]} Outline */

/** How far a step may stray from its curve, in hundredths of a square. */
const TOLERANCE = 0.06;

/**
 * Replaces each corner between the two ends by a quadratic Bézier curve.
 * @param {Corner[]} corners
 * @returns {Outline}
 */
export function roundOff(corners) {
  const points = corners.map(([across, up]) => [across, up]);
  const outline = points.slice(1, -1).flatMap((corner, index) => {
    const reach = corners[index + 1][2] ?? Infinity;
    const [start, end] = [points[index], points[index + 2]].map((neighbour) =>
      mix(corner, neighbour, Math.min(0.5, reach / Math.hypot(...sideOf(corner, neighbour)))),
    );
    const [[ax, ay], [bx, by]] = [sideOf(start, corner), sideOf(start, end)];
    const bulge = Math.abs(ax * by - ay * bx) / Math.hypot(bx, by) / 2;
    const steps = Math.ceil(Math.sqrt(bulge / TOLERANCE)) || 1;
    return Array.from({ length: steps + 1 }, (_, step) => {
      const [from, to] = [mix(start, corner, step / steps), mix(corner, end, step / steps)];
      return { point: mix(from, to, step / steps), tangent: sideOf(from, to) };
    });
  });
  outline.unshift({ point: points[0], tangent: outline[0].tangent });
  outline.push({ point: points[points.length - 1], tangent: outline[outline.length - 1].tangent });
  return outline.filter(({ point }, index) => index === 0 || Math.hypot(...sideOf(outline[index - 1].point, point)) > 1e-6);
}

/** @type {(from: number[], to: number[]) => number[]} */
const sideOf = (from, to) => [to[0] - from[0], to[1] - from[1]];

/**
 * The distance from a point to an outline, negative if the outline crosses the point's level an odd number of times
 * to its right. That is the inside of a closed outline, and of a profile that begins and ends on the lathe's axis.
 * @param {Outline} outline
 * @param {number} across
 * @param {number} up
 */
export function distanceToOutline(outline, across, up) {
  let [least, sign] = [Infinity, 1];
  for (let index = 1; index < outline.length; index++) {
    const from = outline[index - 1].point;
    const to = outline[index].point;
    const sideX = to[0] - from[0];
    const sideY = to[1] - from[1];
    const x = across - from[0];
    const y = up - from[1];
    const share = clamp((x * sideX + y * sideY) / (sideX * sideX + sideY * sideY), 0, 1);
    least = Math.min(least, (x - share * sideX) ** 2 + (y - share * sideY) ** 2);
    if (from[1] > up !== to[1] > up && x < (sideX * y) / sideY) sign = -sign;
  }
  return sign * Math.sqrt(least);
}
