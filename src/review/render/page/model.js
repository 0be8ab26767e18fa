// The data that html.rs writes, and a game's moves as a tree of positions.

import { MoveNode } from "../../../web/moves.js";
import { NULL_MOVE, Position } from "../../../web/position.js";

/** @import { Move } from "../../../web/moves.js" */

/** @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement */

/**
 * @typedef {object} ErrorData
 * @property {Judgement} judgement
 * @property {number} loss
 * @property {string} why never names the better move
 * @property {string} better
 * @property {string[]} [motifs]
 * @property {FigureData} [figure]
 */

/**
 * @typedef {object} FigureData
 * @property {true} [missed] whether the tactic is in the better line
 * @property {string} line the moves to its position, from the one before the error
 * @property {string[]} squares the victims
 * @property {string[]} arrows the attacks
 */

/**
 * A position, and the move that led to it.
 * @typedef {object} NodeData
 * @property {number} [parent] the index of the position before, unless that is the previous one
 * @property {true} [variation] absent on the main line
 * @property {string} [move] its origin and its SAN, `g1Nf3`; castling has the rook too, `e1h1O-O`
 * @property {number} [depth]
 * @property {number} [leastDepth] the depth of the shallowest line, if one lags behind
 * @property {number} [win] White's expected score in percent
 * @property {string[]} [lines] each a score from White's side, then moves
 * @property {string} [marks] the author's, as symbols
 * @property {string} [intro] the author's comment before the move
 * @property {string} [comment]
 * @property {string} [clock]
 * @property {string[]} [shapes] the author's arrows and rings, as in `Ge2e4` and `Rd5`
 * @property {ErrorData} [error]
 * @property {{rank: number, text: string}} [finding] a repertoire's hole or gap; rank 1 is the most urgent
 * @property {{legal: string, pgn: string}} [exercise] to find the better move in the position before
 */

/**
 * @typedef {object} GameData
 * @property {number} number
 * @property {string} title
 * @property {string} [fault] why it could not be read, in which case it has no nodes
 * @property {string} [cutShort] why its main line ends before the file's does
 * @property {[string, string][]} tags or the operations of an EPD position
 * @property {string} fen
 * @property {{name: string, accuracy: number | null, errors: number[]}[]} sides White and Black, or none for a position
 * @property {number} [player] the side that `--player` had
 * @property {NodeData[]} nodes the start, the main line and then the variations
 */

/** @typedef {MoveNode<NodeData & {index: number}>} GameNode */

/** @typedef {{start: GameNode, score: string, moves: Move[]}} EngineLine */

/**
 * A move that deserves a card: an error or a finding.
 * @typedef {{game: GameData, index: number, data: NodeData}} Highlight
 */

/** @type {Judgement[]} */
export const JUDGEMENTS = ["inaccuracy", "mistake", "blunder"];
export const JUDGEMENT_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
export const JUDGEMENT_NAMES = { inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };
export const JUDGEMENT_PLURALS = { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" };

/**
 * @param {string} text
 * @returns {Move}
 */
export function parseMove(text) {
  const squares = text.match(/[a-h][1-8]/g);
  if (!squares) return { uci: NULL_MOVE, san: text };
  const promotion = text.match(/=(.)/)?.[1].toLowerCase() ?? "";
  return { uci: squares[0] + squares.at(-1) + promotion, san: text.slice(text.includes("O-O") ? 4 : 2) };
}

/** @param {string} text */
export function parseLine(text) {
  const [score, ...moves] = text.split(" ");
  return { score, moves: moves.map(parseMove) };
}

/**
 * The engine's lines from a node, the best first.
 * @param {GameNode} start
 * @returns {EngineLine[]}
 */
export function linesFrom(start) {
  return (start.data.lines ?? []).map((text) => ({ start, ...parseLine(text) }));
}

/**
 * @param {GameNode} node
 * @returns {EngineLine | undefined}
 */
export function bestLine(node) {
  return linesFrom(node)[0];
}

/**
 * If the node's move is an error, the line that should have been played instead.
 * @param {GameNode} node
 */
export function betterLine({ arrival, data: { error } }) {
  return error && arrival && bestLine(arrival.parent);
}

/** @type {WeakMap<GameData, GameNode[]>} */
const trees = new WeakMap();

/**
 * Built when a game is first shown, so that a page of many games opens quickly.
 * @param {GameData} game
 */
export function treeOf(game) {
  const nodes = trees.get(game) ?? [];
  trees.set(game, nodes);
  for (let index = nodes.length; index < game.nodes.length; index++) {
    const data = { ...game.nodes[index], index };
    nodes.push(data.move ? nodes[data.parent ?? index - 1].add(parseMove(data.move), data) : new MoveNode(new Position(game.fen), data));
  }
  return nodes;
}

/**
 * What the move list shows of a move. Our mark is left out where the author has judged the move.
 * @param {GameNode} node
 */
export function annotationOf(node) {
  const { marks = "", error, intro, comment } = node.data;
  const ours = error && !/[!?]/.test(marks) ? JUDGEMENT_MARKS[error.judgement] : "";
  return { marks: ours + marks, kind: error?.judgement, score: bestLine(node)?.score, intro, comment };
}

/**
 * `3... Nf6??`
 * @param {GameNode} node
 * @param {string} marks
 */
export function numberedMove(node, marks = annotationOf(node).marks) {
  const { arrival } = node;
  return arrival ? `${arrival.parent.position.moveNumber} ${arrival.move.san}${marks}` : "Start";
}

/**
 * The side that made a move of the main line: 0 for White and 1 for Black.
 * @param {GameData} game
 * @param {number} index
 */
export function sideOfMove(game, index) {
  return (index + (game.fen.includes(" w ") ? 1 : 0)) % 2;
}

/**
 * The errors of the games' main lines, the worst first, or a repertoire's findings, the most urgent first.
 * @param {GameData[]} games
 * @param {(game: GameData) => number[]} [sidesOf] the sides whose errors count
 * @returns {Highlight[]}
 */
export function highlightsOf(games, sidesOf = () => [0, 1]) {
  const showsFindings = hasFindings(games);
  const highlights = games.flatMap((game) => {
    const sides = sidesOf(game);
    const counts = (/** @type {NodeData} */ { error, variation, finding }, /** @type {number} */ index) =>
      showsFindings ? finding : error && !variation && sides.includes(sideOfMove(game, index));
    return game.nodes.flatMap((data, index) => (counts(data, index) ? [{ game, index, data }] : []));
  });
  const rank = (/** @type {Highlight} */ { data }) => data.finding?.rank ?? -(data.error?.loss ?? 0);
  return highlights.sort((first, second) => rank(first) - rank(second));
}

/** @param {GameData[]} games */
export function hasFindings(games) {
  return games.some(({ nodes }) => nodes.some(({ finding }) => finding));
}

/**
 * A tag's value, or nothing if it is missing or unknown.
 * @param {GameData} game
 * @param {string} name
 */
export function tagValue(game, name) {
  const value = game.tags.find(([tag]) => tag.toLowerCase() === name.toLowerCase())?.[1] ?? "";
  return value.replace(/(\.\?\?)+$/, "").replace(/^[?*-]*$/, "");
}

/**
 * The address of a game, or of one of its moves. On the main line, `index` is the ply.
 * @param {GameData} game
 * @param {number} [index]
 */
export function linkTo(game, index = 0) {
  return `#game-${game.number}${index > 0 ? `-${index}` : ""}`;
}
