// The tactic behind an error, drawn on the board: rings on its victims and arrows for its attacks.

import { arrowsFor, sceneAfter } from "../../../web/moves.js";
import { parseSquare } from "../../../web/position.js";
import { linesFrom, parseMove } from "./model.js";

/** @import { Shape } from "../../../web/diagram.js" */
/** @import { EngineLine, GameNode } from "./model.js" */

/**
 * Such as "Back rank mate" for `backRankMate`.
 * @param {string} motif
 */
export function motifName(motif) {
  return motif[0].toUpperCase() + motif.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/**
 * The figure of a node's error: the marks, and the position that they belong to, which is `plies` into `line`.
 * An explanation may rest on a deeper search than the listed lines, and then has a line of its own.
 * @param {GameNode} node
 */
export function figureOf(node) {
  const figure = node.data.error?.figure;
  if (!figure || !node.arrival) return undefined;
  const start = figure.missed ? node.arrival.parent : node;
  const moves = figure.line.split(" ").filter(Boolean).map(parseMove).slice(figure.missed ? 0 : 1);
  const listed = linesFrom(start).find((line) => moves.every(({ uci }, ply) => uci === line.moves[ply]?.uci));
  /** @type {EngineLine} */
  const line = listed ?? { start, moves, score: "Why" };
  /** @type {Shape[]} */
  const shapes = [...figure.squares, ...figure.arrows].map((name) => ({ squares: (name.match(/../g) ?? []).map(parseSquare), kind: "motif" }));
  const { position } = sceneAfter(start.position, moves);
  return { line, isListed: Boolean(listed), plies: moves.length, position, victims: figure.squares.map(parseSquare), shapes };
}

/**
 * The figure as it can be drawn right after the error: if it is at most one move away, and its victims are in place.
 * @param {GameNode} node
 */
export function figurePreview(node) {
  const figure = figureOf(node);
  if (!figure || figure.plies > 1) return [];
  const { line, plies, position, victims, shapes } = figure;
  if (victims.some((square) => position.pieces[square] !== node.position.pieces[square])) return [];
  // A missed tactic begins with the better move, which has its arrow already.
  return [...(plies === 1 && line.start === node ? arrowsFor(node.position, line.moves[0], "motif") : []), ...shapes];
}
