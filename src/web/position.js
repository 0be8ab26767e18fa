// A position that can play moves known to be legal. It generates no moves: the engine has done that.
// Squares are numbered from a1 = 0 to h8 = 63, and pieces are FEN letters.

export const NULL_MOVE = "0000";
const FILES = "abcdefgh";

/** @param {string} name */
export function parseSquare(name) {
  return FILES.indexOf(name[0]) + 8 * (Number(name[1]) - 1);
}

/** @param {number} square */
export function squareName(square) {
  return FILES[square % 8] + (1 + (square >> 3));
}

/** @param {string} piece */
export function isWhitePiece(piece) {
  return piece < "a";
}

export class Position {
  /** @param {string} fen */
  constructor(fen) {
    const [board, turn, castling, enPassant, halfmoves, fullmoves] = fen.split(" ");
    const letters = board.split("/").reverse().join("").replace(/\d/g, (count) => ".".repeat(Number(count)));
    /** An empty square is an empty string. */
    this.pieces = [...letters].map((letter) => (letter === "." ? "" : letter));
    this.whiteToMove = turn === "w";
    this.castlingRights = [...castling.replace("-", "")].map((letter) => ({ letter, rook: this.#castlingRook(letter) }));
    this.enPassant = enPassant;
    this.halfmoves = Number(halfmoves);
    this.fullmoves = Number(fullmoves);
  }

  /** `12.` or `12...` */
  get moveNumber() {
    return this.fullmoves + (this.whiteToMove ? "." : "...");
  }

  get fen() {
    const ranks = [7, 6, 5, 4, 3, 2, 1, 0].map((rank) => this.pieces.slice(8 * rank, 8 * rank + 8));
    const board = ranks.map((rank) => rank.map((piece) => piece || ".").join("")).join("/");
    return [
      board.replace(/\.+/g, (empty) => String(empty.length)),
      this.whiteToMove ? "w" : "b",
      this.castlingRights.map(({ letter }) => letter).join("") || "-",
      this.enPassant,
      this.halfmoves,
      this.fullmoves,
    ].join(" ");
  }

  /**
   * The position after a move in UCI notation. Castling may be the king's move or the king taking its rook.
   * @param {string} uci
   */
  after(uci) {
    const next = new Position(this.fen);
    next.whiteToMove = !this.whiteToMove;
    next.fullmoves += this.whiteToMove ? 0 : 1;
    next.halfmoves += 1;
    next.enPassant = "-";
    if (uci === NULL_MOVE) return next;

    const [from, to] = [parseSquare(uci), parseSquare(uci.slice(2))];
    const castling = this.#castling(from, to);
    next.pieces[from] = "";
    if (castling) {
      next.pieces[castling.rook] = "";
      next.pieces[castling.kingTo] = this.#own("k");
      next.pieces[castling.rookTo] = this.#own("r");
    } else {
      next.pieces[to] = uci[4] ? this.#own(uci[4]) : this.pieces[from];
      if (this.pieces[to]) next.halfmoves = 0;
      if (this.pieces[from] === this.#own("p")) next.#finishPawnMove(from, to, !this.pieces[to]);
    }
    const losesRight = (/** @type {number} */ rook) =>
      rook === from || rook === to || (this.pieces[from] === this.#own("k") && rook >> 3 === from >> 3);
    next.castlingRights = this.castlingRights.filter(({ rook }) => !losesRight(rook));
    return next;
  }

  /**
   * The origin and destination by which to draw a move. Castling is the king's journey or, where the king
   * stays on its square in Chess960, the rook's.
   * @param {string} uci
   * @returns {number[]}
   */
  squaresOf(uci) {
    if (uci === NULL_MOVE) return [];
    const [from, to] = [parseSquare(uci), parseSquare(uci.slice(2))];
    const castling = this.#castling(from, to);
    if (!castling) return [from, to];
    return castling.kingTo === from ? [castling.rook, castling.rookTo] : [from, castling.kingTo];
  }

  /**
   * The squares to which a player takes the piece to make a move. To castle, the king goes onto its rook, or to
   * its new square unless an ordinary king's move could be meant by that.
   * @param {string} uci
   */
  targetsOf(uci) {
    const [from, to] = [parseSquare(uci), parseSquare(uci.slice(2))];
    const castling = this.#castling(from, to);
    if (!castling) return [to];
    return Math.abs(castling.kingTo - from) > 1 ? [castling.kingTo, castling.rook] : [castling.rook];
  }

  /**
   * Whether the side to move has a piece on the square.
   * @param {number} square
   */
  hasOwnPiece(square) {
    return this.pieces[square] !== "" && isWhitePiece(this.pieces[square]) === this.whiteToMove;
  }

  /** The square of the king of the side to move. */
  get king() {
    return this.pieces.indexOf(this.#own("k"));
  }

  /** @param {string} kind in lower case */
  #own(kind) {
    return this.whiteToMove ? kind.toUpperCase() : kind;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #castling(from, to) {
    const takesOwnRook = this.pieces[to] === this.#own("r");
    if (from !== this.king || !(takesOwnRook || Math.abs(to - from) === 2)) return undefined;
    const [corner, isShort] = [from & ~7, to > from];
    const rook = takesOwnRook ? to : corner + (isShort ? 7 : 0);
    return { rook, kingTo: corner + (isShort ? 6 : 2), rookTo: corner + (isShort ? 5 : 3) };
  }

  /**
   * Called on the new position, so that "own" pawns are those that could take en passant.
   * @param {number} from
   * @param {number} to
   * @param {boolean} wasEmpty
   */
  #finishPawnMove(from, to, wasEmpty) {
    this.halfmoves = 0;
    if (wasEmpty && from % 8 !== to % 8) this.pieces[(from & ~7) + (to % 8)] = "";
    const neighbours = [to - 1, to + 1].filter((square) => square >> 3 === to >> 3);
    if (Math.abs(to - from) === 16 && neighbours.some((square) => this.pieces[square] === this.#own("p"))) {
      this.enPassant = squareName((from + to) / 2);
    }
  }

  /** @param {string} letter K or Q for the outermost rook, or the rook's file */
  #castlingRook(letter) {
    const [corner, rook] = isWhitePiece(letter) ? [0, "R"] : [56, "r"];
    const rank = this.pieces.slice(corner, corner + 8);
    const side = letter.toLowerCase();
    return corner + (side === "k" ? rank.lastIndexOf(rook) : side === "q" ? rank.indexOf(rook) : FILES.indexOf(side));
  }
}
