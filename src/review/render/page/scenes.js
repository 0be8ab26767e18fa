// What the board shows: the position, the last move, and the arrows for the played and the better move.

import { parseSquare } from "../../../web/position.js";
import { JUDGEMENT_MARKS, bestLine } from "./model.js";

/** @import { Scene } from "../../../web/board.js" */
/** @import { Position } from "../../../web/position.js" */
/** @import { Move, TreeNode } from "./model.js" */

/** @type {Record<string, string>} */
const SHAPE_COLOURS = { G: "green", R: "red", Y: "yellow", B: "blue" };

/**
 * @param {Position} before
 * @param {Move} move
 * @returns {Scene}
 */
export function sceneAfter(before, move) {
  return { position: before.after(move.uci), lastMove: before.squaresOf(move.uci), inCheck: /[+#]/.test(move.san) };
}

/**
 * @param {Position} position
 * @param {Move | undefined} move
 * @param {string} kind
 */
export function arrowsFor(position, move, kind) {
  return move ? [{ squares: position.squaresOf(move.uci), kind }] : [];
}

/**
 * The played and the better move, if the node's move is an error.
 * @param {TreeNode} node
 */
export function errorArrows({ arrival, data: { error } }) {
  if (!arrival || !error) return [];
  const { parent, move } = arrival;
  return [
    ...arrowsFor(parent.position, move, error.judgement),
    ...arrowsFor(parent.position, bestLine(parent)?.moves[0], "better"),
  ];
}

/**
 * @param {TreeNode} node
 * @returns {Scene}
 */
export function sceneOf(node) {
  const { arrival, position, data: { error, shapes = [] } } = node;
  const authors = shapes.map((shape) => ({
    squares: (shape.match(/[a-h][1-8]/g) ?? []).map(parseSquare),
    kind: SHAPE_COLOURS[shape[0]] ?? "green",
  }));
  return {
    ...(arrival ? sceneAfter(arrival.parent.position, arrival.move) : { position }),
    arrows: [...authors, ...(error ? errorArrows(node) : arrowsFor(position, bestLine(node)?.moves[0], "engine"))],
    badge: error && { text: JUDGEMENT_MARKS[error.judgement], kind: error.judgement },
  };
}
