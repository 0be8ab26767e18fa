// What the board shows: the position, the last move, the arrows for the played and the better move, and the tactic.

import { arrowsFor, sceneAfter } from "../../../web/moves.js";
import { parseSquare } from "../../../web/position.js";
import { figureOf, figurePreview } from "./figure.js";
import { JUDGEMENT_MARKS, bestLine, betterLine } from "./model.js";

/** @import { Scene } from "../../../web/diagram.js" */
/** @import { EngineLine, GameNode } from "./model.js" */

/** @type {Record<string, string>} */
const SHAPE_COLOURS = { G: "green", R: "red", Y: "yellow", B: "blue" };

/**
 * The played and the better move, if the node's move is an error.
 * @param {GameNode} node
 */
export function errorArrows(node) {
  const { arrival, data: { error } } = node;
  if (!arrival || !error) return [];
  const { position } = arrival.parent;
  return [...arrowsFor(position, arrival.move, error.judgement), ...arrowsFor(position, betterLine(node)?.moves[0], "better")];
}

/**
 * @param {GameNode} node
 * @returns {Scene}
 */
export function sceneOf(node) {
  const { error, shapes = [] } = node.data;
  const authors = shapes.map((shape) => ({
    squares: (shape.match(/[a-h][1-8]/g) ?? []).map(parseSquare),
    kind: SHAPE_COLOURS[shape[0]] ?? "green",
  }));
  return {
    ...node.scene,
    shapes: [...authors, ...(error ? [...errorArrows(node), ...figurePreview(node)] : arrowsFor(node.position, bestLine(node)?.moves[0], "engine"))],
    badge: error && { text: JUDGEMENT_MARKS[error.judgement], kind: error.judgement },
  };
}

/**
 * A position of a line that `node` offers.
 * @param {GameNode} node
 * @param {EngineLine} line
 * @param {number} plies
 * @returns {Scene}
 */
export function sceneInLine(node, { start, moves }, plies) {
  const [scene, figure] = [sceneAfter(start.position, moves.slice(0, plies)), figureOf(node)];
  return { ...scene, shapes: figure?.position.fen === scene.position.fen ? figure.shapes : arrowsFor(scene.position, moves[plies], "engine") };
}
