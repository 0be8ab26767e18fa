// The knight's neck and head, in hundredths of a square. It looks along x.

import { cut, extrude, norm, rod, unite } from "./carving.js";
import { distanceToOutline, roundOff } from "./outline.js";
import { clamp } from "./space.js";

/** @import { Carving } from "./carving.js" */

const SILHOUETTE = roundOff([
  ...[[0, 12], [20, 12, 1], [30, 38], [22, 55], [6, 69], [3, 79]], // chest and throat
  ...[[15, 78], [27, 74], [35, 64], [47, 70], [46, 81]], // jaw and muzzle
  ...[[32, 96], [19, 112], [2, 117]], // forehead
  ...[[-15, 108], [-27, 82], [-25, 50], [-19, 30], [-23, 12, 1], [0, 12]], // back
]);
const EAR = rod([5, 5.5, 109, 5.5], [6, 8.5, 126, 1.5]);
const EAR_HOLLOW = rod([10, 8.5, 114, 2], [8.5, 9.5, 123, 1]);
const BROW = rod([15, 7.5, 103, 3.5], [25, 6, 98, 2.5]);
const MOUTH = rod([45, 0, 67, 2], [32, 0, 78, 1]);
const LOCKS_PER_RADIAN = 34;

/**
 * One who looks at the horse from its side sees x across and z up, so each part is the same for y and -y.
 * @type {import("./mesh.js").Solid}
 */
function horse(x, signedY, z) {
  const y = Math.abs(signedY);
  const outside = distanceToOutline(SILHOUETTE, x, z);
  const halfWidth = 18 - 7 * clamp((z - 25) / 70, 0, 1) - 5 * clamp((x - 8) / 36, 0, 1) * clamp((z - 45) / 20, 0, 1);
  let body = extrude(outside, y - halfWidth, 0.9 * halfWidth);

  const cheek = 0.6 * (norm(x - 12, (y - 6) / 0.6, z - 88) - 13);
  body = unite(body, cheek, 1.5);
  body = unite(body, cut(EAR(x, y, z), EAR_HOLLOW(x, y, z), 1), 3);
  body = unite(body, BROW(x, y, z), 3);
  const eye = norm(x - 21, y - 8.5, z - 97) - 3;
  body = unite(cut(body, norm(x - 21.5, y - 11.5, z - 97) - 4, 1.5), eye, 0.5);
  const nostril = norm(x - 42, y - 5.5, z - 79);
  body = cut(unite(body, norm(x - 40.5, y - 3.5, z - 79) - 4.2, 2), nostril - 2.4, 1);
  body = cut(body, MOUTH(x, 0, z), 1.5);

  const locks = Math.cos(LOCKS_PER_RADIAN * Math.atan2(z - 66, 22 - x) - 0.3 * outside);
  const crest = Math.max(outside - 8 * clamp((z - 14) / 30, 0, 1) - 0.25 * locks, x - 3);
  return unite(body, extrude(crest, y - 5 - 0.55 * locks, 2.5), 0.5);
}

/** @type {Carving} */
export const KNIGHT_HEAD = { solid: horse, from: [-39, -21, 9], to: [50, 21, 131] };
