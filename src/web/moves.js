// Moves, lines and trees of them, and the scenes that show them on a board.

/** @import { Scene, Shape } from "./diagram.js" */
/** @import { Position } from "./position.js" */

/** @typedef {{uci: string, san: string}} Move */

/**
 * A position in a tree of moves, with whatever its page knows about it.
 * @template Data
 */
export class MoveNode {
  /**
   * The first continues the line, and the others begin variations.
   * @type {MoveNode<Data>[]}
   */
  children = [];

  /**
   * @param {Position} position
   * @param {Data} data
   * @param {{parent: MoveNode<Data>, move: Move}} [arrival] absent at the root
   */
  constructor(position, data, arrival) {
    this.position = position;
    this.data = data;
    this.arrival = arrival;
  }

  /**
   * @param {Move} move
   * @param {Data} data
   * @returns {MoveNode<Data>}
   */
  add(move, data) {
    const child = new MoveNode(this.position.after(move.uci), data, { parent: this, move });
    this.children.push(child);
    return child;
  }

  /**
   * The nodes from the root to this one.
   * @returns {MoveNode<Data>[]}
   */
  get path() {
    /** @type {MoveNode<Data>[]} */
    const nodes = [this];
    for (let { arrival } = this; arrival; { arrival } = arrival.parent) nodes.push(arrival.parent);
    return nodes.reverse();
  }

  /** @returns {Scene} */
  get scene() {
    const { position, arrival } = this;
    return { position, last: arrival && { before: arrival.parent.position, move: arrival.move } };
  }
}

/**
 * @param {Position} start
 * @param {Move[]} moves
 */
export function sceneAfter(start, moves) {
  /** @type {Scene} */
  let scene = { position: start };
  for (const move of moves) scene = { position: scene.position.after(move.uci), last: { before: scene.position, move } };
  return scene;
}

/**
 * The moves of a line as they are written: `12... Nf6`, `13. e5`, `Nd5`.
 * @param {Position} start
 * @param {Move[]} moves
 */
export function numberedMoves(start, moves) {
  return moves.map(({ san }, index) => {
    const ply = index + (start.whiteToMove ? 0 : 1);
    return (index === 0 ? `${start.moveNumber} ` : ply % 2 === 0 ? `${start.fullmoves + ply / 2}. ` : "") + san;
  });
}

/**
 * @param {Position} position
 * @param {Move | undefined} move
 * @param {string} kind
 * @returns {Shape[]}
 */
export function arrowsFor(position, move, kind) {
  return move ? [{ squares: position.squaresOf(move.uci), kind }] : [];
}
