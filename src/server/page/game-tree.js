// The server's game as a tree of positions.

import { MoveNode } from "../../web/moves.js";
import { Position } from "../../web/position.js";

/** @import { LiveGame, LiveMove } from "./protocol.js" */

/**
 * A node has no id while the server has not yet confirmed its move.
 * @typedef {MoveNode<Partial<LiveMove>>} LiveNode
 */

/**
 * The nodes by their ids.
 * @param {LiveGame} game
 */
export function nodesOf({ fen, comment, moves }) {
  /** @type {Map<number | undefined, LiveNode>} */
  const nodes = new Map([[0, new MoveNode(new Position(fen), { id: 0, comment })]]);
  for (const move of moves) {
    const node = nodes.get(move.parent)?.add(move, move);
    if (node) nodes.set(move.id, node);
  }
  return nodes;
}

/**
 * The node and those that continue its line.
 * @param {LiveNode} node
 */
export function lineFrom(node) {
  const line = [node];
  for (let next = node.children[0]; next; next = next.children[0]) line.push(next);
  return line;
}

/**
 * The moves that lead to the nodes, in UCI notation.
 * @param {LiveNode[]} nodes
 */
export function movesTo(nodes) {
  return nodes.flatMap(({ arrival }) => arrival?.move.uci ?? []);
}

/**
 * The node that the moves lead to, if the game has them.
 * @param {LiveNode} start
 * @param {string[]} moves
 */
export function nodeAfter(start, moves) {
  /** @type {LiveNode | undefined} */
  let node = start;
  for (const uci of moves) node = node?.children.find(({ arrival }) => arrival?.move.uci === uci);
  return node;
}

/**
 * The move that leads to the node, as in `2. Nf3`.
 * @param {LiveNode} node
 */
export function nameOf({ arrival }) {
  return arrival ? `${arrival.parent.position.moveNumber} ${arrival.move.san}` : "";
}

/**
 * The first node on the way to this one that is off the main line.
 * @param {LiveNode} node
 */
export function branchOf(node) {
  return node.path.find(startsVariation);
}

/** @param {LiveNode} node */
export function startsVariation(node) {
  return (node.arrival?.parent.children.indexOf(node) ?? 0) > 0;
}

/**
 * Whether the position is that of the FEN. Castling and en passant are not compared, since there are several ways to write them.
 * @param {Position} position
 * @param {string} fen
 */
export function isPositionOf(position, fen) {
  const essence = (/** @type {string} */ text) => text.split(" ").toSpliced(2, 2).join(" ");
  return essence(position.fen) === essence(fen);
}
