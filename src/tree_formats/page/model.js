// The data that html.rs writes, and what it says about a line.

import { readData } from "../../web/dom.js";
import { NULL_MOVE } from "../../web/position.js";

/** @import { Move } from "../../web/moves.js" */

/**
 * @typedef {object} TreeMove
 * @property {string[][]} line the move and, beyond the tree, the rest of its search's line; each in UCI notation and SAN
 * @property {string} score from White's side, and empty if the move has not been searched
 * @property {string} [depth] a number, or "solved"
 * @property {string} [effort] in nodes
 * @property {number | null} target the index of the node that it leads to
 * @property {string} remark the marks of `tree show`, with "; " between them
 * @property {boolean} [doubt]
 * @property {boolean} [cut] whether the tree goes on after it, but the page does not
 * @property {true} [isBeyondTree] set here, on the later moves of `line`
 */

/**
 * @typedef {object} TreeData
 * @property {string} name
 * @property {string} fen
 * @property {TreeMove[][]} nodes each position's moves, the best first
 * @property {Record<number, {line: string[][], score: string} | undefined>} threats each from the position after a pass
 * @property {Record<number, string | undefined>} ends why the game is over at a node
 * @property {boolean} partial whether `--limit` has left positions out
 */

/** @type {TreeData} */
export const tree = readData("tree")[0];

/** @type {Record<string, string | undefined>} */
const GAME_ENDS = {
  mate: "Checkmate.",
  stalemate: "Stalemate.",
  "insufficient material": "A draw by insufficient material.",
  "fifty moves": "A draw by the fifty-move rule.",
};

/**
 * @param {TreeMove} treeMove
 * @returns {Move}
 */
export function moveOf({ line: [[uci, san]] }) {
  return { uci, san };
}

/**
 * The moves of the position after `move`. Beyond the tree there is only the next move of the line.
 * @param {TreeMove} move
 * @returns {TreeMove[]}
 */
export function movesAfter({ target, line, score, remark }) {
  if (target !== null) return tree.nodes[target];
  return line.length > 1 ? [{ line: line.slice(1), score, remark, target, isBeyondTree: true }] : [];
}

/**
 * A move and the best moves after it, as far as the line ends or a position comes again.
 * @param {TreeMove | undefined} move
 * @param {(number | null)[]} earlier the nodes on the way to it
 */
export function lineOf(move, earlier) {
  const [line, seen] = [/** @type {TreeMove[]} */ ([]), new Set(earlier)];
  for (; move; move = movesAfter(move)[0]) {
    line.push(move);
    if (move.target !== null && seen.has(move.target)) break;
    seen.add(move.target);
  }
  return line;
}

/**
 * The threat at a node, as a line that begins with a pass.
 * @param {number | null} node
 * @returns {TreeMove | undefined}
 */
export function threatAt(node) {
  const threat = node === null ? undefined : tree.threats[node];
  return threat && { line: [[NULL_MOVE, "--"], ...threat.line], score: threat.score, remark: "threat", target: null };
}

/**
 * Why a position has no moves.
 * @param {number | null} node
 * @param {TreeMove | undefined} via the move that led to it
 */
export function endingAt(node, via) {
  if (node !== null || !via) return GAME_ENDS[tree.ends[node ?? 0] ?? ""] ?? "No move has been searched here yet.";
  if (moveOf(via).san.endsWith("#")) return GAME_ENDS.mate;
  if (via.cut) return "The tree goes on, but this page has only a part of it. Export it from here, or with a higher --limit.";
  const gameEnd = via.remark.split("; ").map((mark) => GAME_ENDS[mark]).find(Boolean);
  return gameEnd ?? "The search's line ends here.";
}
