// The pieces, after the Staunton pattern, in hundredths of a square. Each is turned, and most have a carved top.

import { carve, cut, extrude, norm, unite } from "./carving.js";
import { KNIGHT_HEAD } from "./knight.js";
import { turned } from "./lathe.js";
import { MODEL_UNIT } from "./mesh.js";
import { distanceToOutline, roundOff } from "./outline.js";

/** @import { Carving } from "./carving.js" */
/** @import { Mesh } from "./mesh.js" */
/** @import { Corner } from "./outline.js" */

/** The rounding of an edge that is to look sharp. */
const CRISP = 0.7;

/**
 * A plinth, a swelling and a step, all in proportion to the radius.
 * @param {number} radius
 * @returns {Corner[]}
 */
function foot(radius) {
  const shape = [[0, 0], [1, 0, CRISP], [1, 0.15, 1.5], [0.92, 0.19, CRISP], [1.01, 0.27], [0.95, 0.42], [0.72, 0.52, CRISP], [0.74, 0.61, 1.5], [0.6, 0.64, CRISP]];
  return shape.map(([across, up, ...rounding]) => [across * radius, up * radius, ...rounding]);
}

/**
 * A ring that stands out from the stem.
 * @param {number} stem the stem's radius
 * @param {number} radius
 * @param {number} bottom
 * @param {number} top
 * @returns {Corner[]}
 */
function collar(stem, radius, bottom, top) {
  return [[stem, bottom, CRISP], [radius, bottom + 0.8], [radius, top - 1.2], [stem, top, CRISP]];
}

/**
 * A ball that ends the profile.
 * @param {number} radius
 * @param {number} height of its centre
 * @returns {Corner[]}
 */
function ball(radius, height) {
  const reach = radius / Math.cos(Math.PI / 12);
  const corners = [-3, -1, 1, 3, 5].map((step) => (step * Math.PI) / 12).map((angle) => [reach * Math.cos(angle), height + reach * Math.sin(angle)]);
  return [...corners, [0, height + radius]];
}

/**
 * The distance from the nearest of several upright planes that fan out evenly from the axis.
 * @type {(x: number, y: number, count: number) => number}
 */
const fromSpokes = (x, y, count) => norm(x, y) * Math.sin(Math.acos(Math.cos(count * Math.atan2(y, x))) / count);

/** @type {Carving} */
const BATTLEMENTS = {
  solid: (x, y, z) => {
    const wall = extrude(Math.abs(norm(x, y) - 21.5) - 4.5, Math.abs(z - 92) - 9, 1.6);
    return cut(wall, Math.max(fromSpokes(x, y, 6) - 3.8, 91 - z), 2);
  },
  from: [-29, -29, 80],
  to: [29, 29, 104],
};

const MITRE_PROFILE = roundOff([[0, 82], [9, 82], [19, 92], [17.5, 106], [9, 119], [2.5, 125, CRISP], ...ball(5.2, 129)]);
/** @type {Carving} */
const MITRE = {
  solid: (x, y, z) => {
    const slit = Math.max(Math.abs(0.77 * x - 0.64 * (z - 103)) - 2, -0.64 * x - 0.77 * (z - 103));
    return cut(distanceToOutline(MITRE_PROFILE, norm(x, y), z), slit, 1.5);
  },
  from: [-22, -22, 79],
  to: [22, 22, 137],
};

const CORONET_PROFILE = roundOff([[0, 107], [12, 107, 1], [13, 119], [19, 131], [26, 139, 2], [22, 142, 2], [14, 132, 2], [0, 132]]);
/** @type {Carving} */
const CORONET = {
  solid: (x, y, z) => cut(distanceToOutline(CORONET_PROFILE, norm(x, y), z), norm(fromSpokes(x, y, 10), z - 140.5) - 5.6, 1.5),
  from: [-29, -29, 104],
  to: [29, 29, 145],
};

/** @type {Carving} */
const CROSS = {
  solid: (x, y, z) => {
    const [across, up] = [Math.abs(x), Math.abs(z - 160)];
    const upright = Math.max(across - 2.6 - 0.22 * up, up - 13);
    const arms = Math.max(up - 2.6 - 0.22 * across, across - 12);
    return extrude(unite(upright, arms, 1), Math.abs(y) - 3.6, 1.6);
  },
  from: [-15, -7, 144],
  to: [15, 7, 176],
};

/**
 * The radius of the foot, and the profile above it.
 * @type {Record<string, {radius: number, profile: Corner[], top?: Carving}>}
 */
const MODELS = {
  p: { radius: 28, profile: [[10, 28], [7.5, 48], ...collar(8.5, 17.5, 51, 57), ...ball(15, 69.5)] },
  n: { radius: 34, profile: [[0, 22]], top: KNIGHT_HEAD },
  b: {
    radius: 33,
    profile: [[11, 35], [7.5, 64], ...collar(9, 21, 69, 75), ...collar(10, 15, 76, 80.5), [9, 84, CRISP], [0, 84]],
    top: MITRE,
  },
  r: {
    radius: 34,
    profile: [[18, 34], [16, 64], ...collar(17.5, 22, 69, 74), [19, 77], [25.5, 79, 1.5], [26, 86, CRISP], [20, 88, CRISP], [0, 88]],
    top: BATTLEMENTS,
  },
  q: {
    radius: 36,
    profile: [[13, 41], [8.5, 84], ...collar(10.5, 24, 92, 98), ...collar(12, 18, 99.5, 104), ...collar(11, 15.5, 105, 109), [11, 130], [16, 133, CRISP], [11, 141], [3, 143, CRISP], ...ball(5.2, 148)],
    top: CORONET,
  },
  k: {
    radius: 37,
    profile: [[14, 42], [9.5, 87], ...collar(11.5, 25, 95, 101), ...collar(13, 19, 102.5, 107), ...collar(12, 16.5, 108, 112), [14, 122], [23.5, 138, 2.5], [17, 141, CRISP], [12, 145], ...collar(5, 8, 145.5, 149.5), [0, 150]],
    top: CROSS,
  },
};

/** @type {Record<string, Mesh>} */
const meshOfKind = {};

/** @param {string} piece a FEN letter */
export function meshOf(piece) {
  const kind = piece.toLowerCase();
  if (!meshOfKind[kind]) {
    const { radius, profile, top } = MODELS[kind];
    meshOfKind[kind] = turned([...foot(radius), ...profile]);
    if (top) carve(meshOfKind[kind], top);
  }
  return meshOfKind[kind];
}

/** @param {string} piece a FEN letter */
export function footRadiusOf(piece) {
  return MODELS[piece.toLowerCase()].radius * MODEL_UNIT;
}
