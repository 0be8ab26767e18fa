// The place in a game that the board shows: one of its nodes, or some moves into an engine line that it offers.

import { figureOf } from "./figure.js";
import { bestLine, betterLine, linesFrom } from "./model.js";
import { sceneInLine, sceneOf } from "./scenes.js";

/** @import { Move } from "../../../web/moves.js" */
/** @import { EngineLine, GameNode } from "./model.js" */

export class Cursor {
  /**
   * The line being stepped through. Leaving it returns to `node`.
   * @type {EngineLine | undefined}
   */
  line;
  /** How many of the line's moves are on the board. */
  plies = 0;

  /**
   * @param {GameNode[]} nodes
   * @param {() => void} onChange
   */
  constructor(nodes, onChange) {
    this.nodes = nodes;
    this.node = nodes[0];
    this.onChange = onChange;
  }

  /** The place as parts of a link: the node's index, and the line's moves that are on the board. */
  get place() {
    return [String(this.node.data.index), ...(this.line?.moves.slice(0, this.plies) ?? []).map(({ uci }) => uci)];
  }

  /**
   * Goes to a `place`, or as near to it as there is.
   * @param {string[]} place
   * @returns {boolean} whether it was found
   */
  open([index = "0", ...played]) {
    const node = /^\d+$/.test(index) ? this.nodes[Number(index)] : undefined;
    // The better line starts with the other side's move, so the moves alone tell a node's lines apart.
    const lines = node ? [betterLine(node), ...linesFrom(node), figureOf(node)?.line] : [];
    const matches = lines.map((line) => [...played, "end"].findIndex((uci, ply) => uci !== line?.moves[ply]?.uci));
    const plies = Math.max(0, ...matches);
    this.node = node ?? this.nodes[0];
    this.enter(lines[matches.indexOf(plies)], plies);
    return node !== undefined && plies === played.length;
  }

  /** The node, or the last one of the main line before its variation. */
  get mainLineNode() {
    return this.node.path.findLast(({ data }) => !data.variation) ?? this.node;
  }

  get isOnMainLine() {
    return !this.line && !this.node.data.variation;
  }

  get canGoBack() {
    return Boolean(this.line ?? this.node.arrival);
  }

  get canGoForward() {
    if (this.line) return this.plies < this.line.moves.length;
    return this.node.children.length > 0 || (this.nodes.length === 1 && this.moves.length > 0);
  }

  get scene() {
    return this.line ? sceneInLine(this.node, this.line, this.plies) : sceneOf(this.node);
  }

  /** The moves that the report knows from the position on the board: the author's, and the engine's. */
  get moves() {
    if (this.line) return this.line.moves.slice(this.plies, this.plies + 1);
    const authors = this.node.children.flatMap(({ arrival }) => arrival?.move ?? []);
    return [...authors, ...linesFrom(this.node).flatMap(({ moves }) => moves.slice(0, 1))];
  }

  /** After an error this is the better line, which starts one move earlier. */
  get recommendedLine() {
    const line = betterLine(this.node) ?? bestLine(this.node);
    return line?.moves.length ? line : undefined;
  }

  /** @param {GameNode | undefined} node */
  goTo(node) {
    if (!node) return;
    this.node = node;
    this.enter(undefined, 0);
  }

  /**
   * @param {EngineLine | undefined} line
   * @param {number} plies
   */
  enter(line, plies) {
    this.plies = Math.min(plies, line?.moves.length ?? 0);
    this.line = this.plies > 0 ? line : undefined;
    this.onChange();
  }

  /** @param {Move} move one of `moves` */
  play({ uci }) {
    if (this.line) return this.forward();
    const child = this.node.children.find(({ arrival }) => arrival?.move.uci === uci);
    if (child) this.goTo(child);
    else this.enter(linesFrom(this.node).find(({ moves }) => moves[0]?.uci === uci), 1);
  }

  /** A position without a game steps into its best line. */
  forward() {
    if (this.line) this.enter(this.line, this.plies + 1);
    else if (this.nodes.length === 1) this.enterRecommendedLine();
    else this.goTo(this.node.children[0]);
  }

  back() {
    if (this.line) this.enter(this.line, this.plies - 1);
    else this.goTo(this.node.arrival?.parent);
  }

  toStart() {
    this.goTo(this.nodes[0]);
  }

  toEnd() {
    if (this.line || this.nodes.length === 1) return this.enter(this.line ?? this.recommendedLine, Infinity);
    let { node } = this;
    while (node.children.length > 0) node = node.children[0];
    this.goTo(node);
  }

  enterRecommendedLine() {
    this.enter(this.recommendedLine, 1);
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

  /** Where `toNextHighlight` stops: a repertoire's findings by rank, or else the errors of the main line. */
  get highlights() {
    const findings = this.nodes.filter(({ data }) => data.finding);
    findings.sort((first, second) => (first.data.finding?.rank ?? 0) - (second.data.finding?.rank ?? 0));
    return findings.length > 0 ? findings : this.nodes.filter(({ data }) => data.error && !data.variation);
  }

  /** Goes round to the first after the last. */
  toNextHighlight() {
    const [{ highlights }, { index }] = [this, this.mainLineNode.data];
    const next = highlights[0]?.data.finding ? highlights[highlights.indexOf(this.node) + 1] : highlights.find(({ data }) => data.index > index);
    this.goTo(next ?? highlights[0]);
  }
}
