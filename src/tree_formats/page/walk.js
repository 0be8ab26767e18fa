// The reader's place in the tree. Going back keeps the line that was walked, until another move is played.

import { MoveNode, arrowsFor } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { movesNamed } from "../../web/typed-move.js";
import { lineOf, moveOf, movesAfter, threatAt, tree } from "./model.js";

/** @import { TreeMove } from "./model.js" */

/**
 * @typedef {object} StopData
 * @property {number | null} node its index in the tree, if it is in it
 * @property {TreeMove} [via] the move that led to it
 * @property {TreeMove[]} moves
 * @property {TreeMove} [threat]
 * @property {number} chosen the index of the move that goes forward
 * @property {Stop} [repeats] the earlier stop with the same position
 */

/**
 * A position of the line that the reader has walked.
 * @typedef {MoveNode<StopData>} Stop
 */

export class Walk {
  /** @type {Stop} */
  root = new MoveNode(new Position(tree.fen), { node: 0, moves: tree.nodes[0], threat: threatAt(0), chosen: 0 });
  stop = this.root;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get link() {
    return `#${this.stop.path.flatMap(({ arrival }) => arrival?.move.uci ?? []).join("-")}`;
  }

  get moves() {
    return this.stop.data.moves.map(moveOf);
  }

  get scene() {
    const { scene, position, data: { chosen, threat } } = this.stop;
    const [pass, threatened] = this.lineOf(threat);
    const threatArrows = pass ? arrowsFor(position.after(pass.uci), threatened, "red") : [];
    return { ...scene, shapes: [...threatArrows, ...arrowsFor(position, this.moves[chosen], "engine")] };
  }

  get canGoBack() {
    return this.stop !== this.root;
  }

  get canGoForward() {
    return this.moves.length > 0;
  }

  /**
   * The best line that begins with a move from here.
   * @param {TreeMove | undefined} move
   */
  lineOf(move) {
    return lineOf(move, this.stop.path.map(({ data }) => data.node)).map(moveOf);
  }

  /**
   * Plays moves in UCI notation or SAN, as far as the tree has them.
   * @param {string[]} line
   * @returns {boolean} whether it has them all
   */
  play(line, from = this.stop) {
    this.stop = from;
    const isWhole = line.every((uci) => this.#step(uci));
    this.onChange();
    return isWhole;
  }

  /** @param {number} step */
  choose(step) {
    const { data } = this.stop;
    data.chosen = Math.max(0, Math.min(data.moves.length - 1, data.chosen + step));
    this.onChange();
  }

  toStart() {
    this.play([], this.root);
  }

  back() {
    this.play([], this.stop.arrival?.parent);
  }

  forward() {
    this.play(this.#chosenLine.slice(0, 1));
  }

  toEnd() {
    this.play(this.#chosenLine);
  }

  get #chosenLine() {
    const { moves, chosen } = this.stop.data;
    return this.lineOf(moves[chosen]).map(({ uci }) => uci);
  }

  /** @param {string} text */
  #step(text) {
    const { stop } = this;
    const { moves, threat, chosen } = stop.data;
    const named = movesNamed(text, stop.position, this.moves);
    const uci = named.length === 1 ? named[0].uci : text;
    const via = [...moves, threat].find((move) => move && moveOf(move).uci === uci);
    if (!via) return false;
    stop.data.chosen = via === threat ? chosen : moves.indexOf(via);
    stop.children = stop.children.filter(({ data }) => data.via === via);
    this.stop = stop.children[0] ?? stop.add(moveOf(via), this.#dataAfter(via));
    return true;
  }

  /**
   * A line ends where a position repeats, since the tree's scores there do not allow for the repetition.
   * @param {TreeMove} via
   * @returns {StopData}
   */
  #dataAfter(via) {
    const node = via.target;
    const repeats = this.stop.path.find(({ data }) => node !== null && data.node === node);
    return { node, via, chosen: 0, ...(repeats ? { moves: [], repeats } : { moves: movesAfter(via), threat: threatAt(node) }) };
  }
}
