// The data that html.rs writes, and a game's moves as a tree of positions.

import { NULL_MOVE, Position } from "../../../web/position.js";

/** @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement */

/**
 * A position, and the move that led to it.
 * @typedef {object} NodeData
 * @property {number} [parent] the index of the position before, unless that is the previous one
 * @property {true} [variation] absent on the main line
 * @property {string} [move] its origin and its SAN, `g1Nf3`; castling has the rook too, `e1h1O-O`
 * @property {number} [depth]
 * @property {number} [win] White's expected score in percent
 * @property {string[]} [lines] each a score from White's side, then moves
 * @property {string} [marks] the author's, as symbols
 * @property {string} [intro] the author's comment before the move
 * @property {string} [comment]
 * @property {string} [clock]
 * @property {string[]} [shapes] the author's arrows and rings, as in `Ge2e4` and `Rd5`
 * @property {{judgement: Judgement, loss: number, why: string, better: string}} [error]
 * @property {{legal: string, pgn: string}} [exercise] to find the better move in the position before
 */

/**
 * @typedef {object} GameData
 * @property {number} number
 * @property {string} title
 * @property {string} [fault] why it could not be read, in which case it has no nodes
 * @property {[string, string][]} tags or the operations of an EPD position
 * @property {string} fen
 * @property {{name: string, accuracy: number | null, errors: number[]}[]} sides White and Black, or none for a position
 * @property {number} [player] the side that `--player` had
 * @property {NodeData[]} nodes the start, the main line and then the variations
 */

/** @typedef {{uci: string, san: string}} Move */

/**
 * @typedef {object} TreeNode
 * @property {number} index
 * @property {NodeData} data
 * @property {Position} position
 * @property {{move: Move, parent: TreeNode}} [arrival] absent at the start
 * @property {TreeNode[]} children the first continues the line
 */

/** @typedef {{game: GameData, index: number, error: NonNullable<NodeData["error"]>}} GameError */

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

/** @param {TreeNode} node */
export function bestLine(node) {
  return node.data.lines && parseLine(node.data.lines[0]);
}

/** @type {WeakMap<GameData, TreeNode[]>} */
const trees = new WeakMap();

/**
 * Built when a game is first shown, so that a page of many games opens quickly.
 * @param {GameData} game
 */
export function treeOf(game) {
  const nodes = trees.get(game) ?? [];
  trees.set(game, nodes);
  for (const data of game.nodes.slice(nodes.length)) {
    const index = nodes.length;
    if (data.move) {
      const [move, parent] = [parseMove(data.move), nodes[data.parent ?? index - 1]];
      nodes.push({ index, data, position: parent.position.after(move.uci), arrival: { move, parent }, children: [] });
      parent.children.push(nodes[index]);
    } else {
      nodes.push({ index, data, position: new Position(game.fen), children: [] });
    }
  }
  return nodes;
}

/**
 * The move with the author's marks and, unless the author has judged it, ours: `Nf6??`.
 * @param {TreeNode} node
 */
export function markedMove({ arrival, data: { marks = "", error } }) {
  const ours = error && !/[!?]/.test(marks) ? JUDGEMENT_MARKS[error.judgement] : "";
  return (arrival?.move.san ?? "") + ours + marks;
}

/**
 * `3... Nf6??`
 * @param {TreeNode} node
 */
export function numberedMove(node) {
  return node.arrival ? `${node.arrival.parent.position.moveNumber} ${markedMove(node)}` : "Start";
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
 * The errors of the games' main lines, the worst first.
 * @param {GameData[]} games
 * @param {boolean} [playerOnly] whether to keep only those of `--player`
 * @returns {GameError[]}
 */
export function worstErrors(games, playerOnly = false) {
  const errors = games.flatMap((game) =>
    game.nodes.flatMap(({ error, variation }, index) => {
      const counts = error && !variation && (!playerOnly || sideOfMove(game, index) === game.player);
      return counts ? [{ game, index, error }] : [];
    }),
  );
  return errors.sort((first, second) => second.error.loss - first.error.loss);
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

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
