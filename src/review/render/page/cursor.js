// The place in a game that the board shows: one of its nodes, or some moves into an engine line from one.

import { bestLine, parseLine } from "./model.js";
import { arrowsFor, sceneAfter, sceneOf } from "./scenes.js";

/** @import { TreeNode } from "./model.js" */

/**
 * An engine line: the node that it starts from, and its rank among that node's lines.
 * @typedef {{start: TreeNode, rank: number}} EngineLine
 */

/** @param {EngineLine} line */
export function movesOf({ start, rank }) {
  return parseLine(start.data.lines?.[rank] ?? "").moves;
}

export class Cursor {
  /**
   * The line being stepped through, and how many of its moves are on the board. Leaving it returns to `node`.
   * @type {EngineLine & {plies: number} | undefined}
   */
  line;

  /**
   * @param {TreeNode[]} nodes
   * @param {(isStepForward: boolean) => void} onChange
   */
  constructor(nodes, onChange) {
    this.nodes = nodes;
    this.node = nodes[0];
    this.onChange = onChange;
  }

  /** The node, or the last one of the main line before its variation. */
  get mainLineNode() {
    let { node } = this;
    while (node.data.variation && node.arrival) node = node.arrival.parent;
    return node;
  }

  get isOnMainLine() {
    return !this.line && !this.node.data.variation;
  }

  get canGoForward() {
    if (this.line) return this.line.plies < movesOf(this.line).length;
    return this.node.children.length > 0 || (this.nodes.length === 1 && Boolean(bestLine(this.node)?.moves.length));
  }

  get scene() {
    if (!this.line) return sceneOf(this.node);
    const [moves, { start, plies }] = [movesOf(this.line), this.line];
    const before = moves.slice(0, plies - 1).reduce((position, move) => position.after(move.uci), start.position);
    const scene = sceneAfter(before, moves[plies - 1]);
    return { ...scene, arrows: arrowsFor(scene.position, moves[plies], "engine") };
  }

  /** @param {TreeNode | undefined} node */
  goTo(node) {
    if (!node) return;
    const isStepForward = !this.line && node.arrival?.parent === this.node;
    [this.node, this.line] = [node, undefined];
    this.onChange(isStepForward);
  }

  /**
   * @param {EngineLine} line
   * @param {number} plies
   */
  enter(line, plies) {
    if (plies > movesOf(line).length) return;
    const isStepForward = plies > (this.line?.plies ?? 0);
    this.line = plies > 0 ? { ...line, plies } : undefined;
    this.onChange(isStepForward);
  }

  /** A position without a game steps into its best line. */
  forward() {
    if (this.line) this.enter(this.line, this.line.plies + 1);
    else if (this.nodes.length === 1) this.enterBestLine();
    else this.goTo(this.node.children[0]);
  }

  back() {
    if (this.line) this.enter(this.line, this.line.plies - 1);
    else this.goTo(this.node.arrival?.parent);
  }

  toStart() {
    this.goTo(this.nodes[0]);
  }

  toEnd() {
    if (this.line) return this.enter(this.line, movesOf(this.line).length);
    let { node } = this;
    while (node.children.length > 0) node = node.children[0];
    this.goTo(node);
  }

  /** After an error this is the better line, which starts one move earlier. */
  enterBestLine() {
    const { node } = this;
    this.enter({ start: node.data.error && node.arrival ? node.arrival.parent : node, rank: 0 }, 1);
  }

  /** Leaves an engine line for the move that it was entered from, or a variation for the move that it replaces. */
  leave() {
    if (this.line) this.goTo(this.node);
    else if (this.node.data.variation) this.goTo(this.mainLineNode.children[0]);
  }

  /**
   * Goes to the next or the previous of the author's alternatives to this move.
   * @param {1 | -1} direction
   */
  switchVariation(direction) {
    const siblings = this.node.arrival?.parent.children ?? [];
    this.goTo(siblings[siblings.indexOf(this.node) + direction]);
  }

  /** Goes round to the first error after the last. */
  toNextError() {
    const errors = this.nodes.filter(({ data }) => data.error && !data.variation);
    this.goTo(errors.find(({ index }) => index > this.mainLineNode.index) ?? errors[0]);
  }
}
