// Finds the move that a reader has typed, among moves that the page knows.

import { parseSquare } from "./position.js";

/** @import { Move } from "./moves.js" */
/** @import { Position } from "./position.js" */

/** The move number, `e.p.`, an evaluation such as `+/-`, and every sign that does not tell one move from another. */
const DECORATION = /^\s*\d+\s*\.+|e\.?\s?p\b|x|[^\p{L}\d]/giu;
const FIGURINES = /[♔-♟]/g;
const MOVE_PARTS = /^(?<piece>[kqrbnp])?(?<file>[a-h])?(?<rank>[1-8])?(?<target>[a-h][1-8]?)(?<promotion>[qrbn])?$/;
const PAWN_MOVE_PARTS = /^(?<file>b)(?<rank>[1-8])?(?<target>[a-h][1-8]?)(?<promotion>[qrbn])?$/;

/**
 * The moves that `text` may mean, in SAN, long algebraic or UCI notation, with letters or figurines. There are
 * several if it is ambiguous or names no piece to promote to. Capitals count only where they tell `bxc3` from `Bxc3`.
 * @param {string} text
 * @param {Position} position
 * @param {Move[]} moves
 */
export function movesNamed(text, position, moves) {
  const letter = (/** @type {string} */ figurine) => "KQRBNP"[(figurine.charCodeAt(0) - "♔".charCodeAt(0)) % 6];
  const typed = text.normalize("NFKC").replace(FIGURINES, letter).replace(DECORATION, "");
  if (/^[o0]{2,3}$/i.test(typed)) return moves.filter(({ san }) => san.match(/O/g)?.length === typed.length);

  const patterns = /^(b|B\d[A-H])/.test(typed) ? [PAWN_MOVE_PARTS, MOVE_PARTS] : [MOVE_PARTS, PAWN_MOVE_PARTS];
  const readings = patterns.map((pattern) => {
    const parts = typed.toLowerCase().match(pattern)?.groups;
    return parts ? moves.filter((move) => fitsParts(move, position, parts)) : [];
  });
  return readings.find((found) => found.length > 0) ?? [];
}

/**
 * @param {Move} move
 * @param {Position} position
 * @param {Record<string, string | undefined>} parts
 */
function fitsParts({ uci }, position, { piece, file, rank, target = "", promotion }) {
  const mover = position.pieces[parseSquare(uci)].toLowerCase();
  // Only a pawn's capture may be written by its files alone, as in `ed`.
  const fitsTarget = target.length === 2 ? position.targetsOf(uci).includes(parseSquare(target)) : file && mover === "p" && uci[2] === target;
  const fitsPiece = piece ? mover === piece : (file && rank) || (mover === "p" && uci[0] === (file ?? uci[2]));
  return fitsTarget && fitsPiece && uci[0] === (file ?? uci[0]) && uci[1] === (rank ?? uci[1]) && uci[4] === (promotion ?? uci[4]);
}

/**
 * Whether the moves that a text may mean differ only in the piece that they promote to.
 * @param {Move[]} moves
 */
export function lacksPromotion(moves) {
  return moves.length > 1 && new Set(moves.map(({ uci }) => uci.slice(0, 4))).size === 1;
}

/**
 * Why `text` names no single move.
 * @param {string} text
 * @param {Move[]} moves those that it may mean
 */
export function typingFault(text, moves) {
  return moves.length > 0 ? `“${text}” could be ${moves.map(({ san }) => san).join(" or ")}.` : `“${text}” is not a legal move.`;
}
