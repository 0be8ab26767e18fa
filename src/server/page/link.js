// The fragment that names a position: where its game starts, and the moves from there. It is `#start:e2e4-c7c5`, or
// has a FEN with underscores in the place of `start`.

import { movesTo } from "./game-tree.js";

/** @import { LiveNode } from "./game-tree.js" */

export const START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** @param {LiveNode} node */
export function linkOfNode({ path }) {
  const [{ fen }, moves] = [path[0].position, movesTo(path)];
  return `#${fen === START_FEN ? "start" : fen.replaceAll(" ", "_")}${moves.length > 0 ? ":" : ""}${moves.join("-")}`;
}

/** @param {string} fragment without its `#` */
export function parseLink(fragment) {
  const [start, moves = ""] = fragment.split(":");
  return { fen: start === "start" ? "" : start.replace(/_|%20/g, " "), moves: moves.split("-").filter(Boolean) };
}
