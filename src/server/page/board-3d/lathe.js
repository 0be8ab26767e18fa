// Makes meshes by sweeping a profile: round an axis for the pieces, and round a square for the board.

import { Mesh, opennessAt } from "./mesh.js";
import { distanceToOutline, roundOff } from "./outline.js";
import { QUARTER_TURN, add, normalize, rotate } from "./space.js";

/** @import { Corner } from "./outline.js" */
/** @import { Vector } from "./space.js" */

const STEPS_PER_QUARTER = 9;

/**
 * Adds the surface that a profile sweeps. The profile gives radii and heights, from the bottom upwards.
 * @param {Mesh} mesh
 * @param {Corner[]} profile
 * @param {{centre: Vector, angle: number}[]} stations where the profile's axis stands, and which way it faces
 */
function sweep(mesh, profile, stations) {
  const outline = roundOff(profile);
  const rings = outline.map(({ point: [radius, height], tangent: [outwards, upwards] }) => {
    const [point, normal] = [[radius, 0, height], normalize([upwards, 0, -outwards])];
    const openness = opennessAt((x, _, z) => distanceToOutline(outline, Math.abs(x), z), point, normal);
    return stations.map(({ centre, angle }) => mesh.addVertex(add(centre, rotate(point, angle)), rotate(normal, angle), openness));
  });
  rings.slice(1).forEach((upper, index) => {
    const lower = rings[index];
    stations.forEach((_, station) => {
      const next = (station + 1) % stations.length;
      mesh.addQuad([lower[station], lower[next], upper[next], upper[station]]);
    });
  });
  return mesh;
}

/**
 * A body turned on the lathe.
 * @param {Corner[]} profile
 */
export function turned(profile) {
  const stations = Array.from({ length: 4 * STEPS_PER_QUARTER }, (_, step) => ({ centre: [0, 0, 0], angle: (QUARTER_TURN * step) / STEPS_PER_QUARTER }));
  return sweep(new Mesh(), profile, stations);
}

/** @param {number} reach */
const cornersAt = (reach) => [0, 1, 2, 3].map((quarter) => rotate([reach, reach, 0], quarter * QUARTER_TURN));

/**
 * A flat square that faces upwards.
 * @param {number} reach half of its width
 */
export function tile(reach) {
  const mesh = new Mesh();
  mesh.addQuad(cornersAt(reach).map((corner) => mesh.addVertex(corner, [0, 0, 1], 1)));
  return mesh;
}

/**
 * A tile with a moulding round its edge.
 * @param {number} reach
 * @param {Corner[]} moulding
 */
export function slab(reach, moulding) {
  const stations = cornersAt(reach).flatMap((centre, quarter) =>
    Array.from({ length: STEPS_PER_QUARTER + 1 }, (_, step) => ({ centre, angle: QUARTER_TURN * (quarter + step / STEPS_PER_QUARTER) })),
  );
  return sweep(tile(reach), moulding, stations);
}
