// A complete review, in the report's parts. The report's cursor follows the board, and the board follows the cursor
// when the reader moves that.

import { accuracyTable, highlightList } from "../../review/render/page/cards.js";
import { Cursor } from "../../review/render/page/cursor.js";
import { Graph } from "../../review/render/page/graph.js";
import { annotationOf, treeOf } from "../../review/render/page/model.js";
import { Notes } from "../../review/render/page/notes.js";
import { setUseful, textButton } from "../../web/controls.js";
import { html, setText } from "../../web/dom.js";
import { lineFrom, movesTo } from "./game-tree.js";
import { linkOfNode } from "./link.js";

/** @import { GameData } from "../../review/render/page/model.js" */
/** @import { LiveNode } from "./game-tree.js" */
/** @import { LivePlace } from "./place.js" */

export class ReviewView {
  /** Whether the cursor has the position on the board, and not only one on the way to it. */
  #isExact = false;
  #isFollowingBoard = false;
  /** @type {LiveNode | undefined} */
  #followed;
  #back = textButton("Back to the game", () => this.cursor.goTo(this.cursor.node), "primary");
  #better = textButton("Better line", () => this.cursor.enterRecommendedLine());
  #ids;
  #place;
  #notes;
  #graph;

  /**
   * @param {GameData} data
   * @param {number[]} ids the live node of each of the data's nodes
   * @param {LivePlace} place
   */
  constructor(data, ids, place) {
    this.data = data;
    this.#place = place;
    const nodes = treeOf(data).filter((node) => !node.data.variation);
    this.#ids = ids.slice(0, nodes.length);
    /** @type {Cursor} */
    this.cursor = new Cursor(nodes, () => this.#isFollowingBoard || this.#moveBoard());
    this.#notes = new Notes(this.cursor, data.cutShort);
    this.#graph = new Graph(nodes, (node) => this.cursor.goTo(node));
    const next = textButton("Next mistake", () => this.cursor.toNextHighlight());
    setUseful(next, this.cursor.highlights.length > 0);
    const actions = html("div", { class: "actions" }, next, this.#better, this.#back);
    this.parts = [this.#graph.element, actions, this.#notes.element, accuracyTable(data), highlightList(data, (index) => linkOfNode(nodes[index]))];
  }

  get coversMainLine() {
    return lineFrom(this.#place.root).map(({ data }) => data.id).join() === this.#ids.join();
  }

  /** What the report draws on the position on the board. */
  get scene() {
    return this.#isExact ? this.cursor.scene : undefined;
  }

  /** White's expected score in the position on the board, if the review has searched it. */
  get win() {
    return this.#isExact && !this.cursor.line ? this.cursor.node.data.win : undefined;
  }

  /** @param {LiveNode} node */
  annotationOf({ data: { id = -1 } }) {
    const reviewed = this.cursor.nodes[this.#ids.indexOf(id)];
    return reviewed && annotationOf(reviewed);
  }

  update() {
    const { node } = this.#place;
    if (node === this.#followed) return;
    this.#followed = node;
    const { path } = node;
    const index = path.findLastIndex(({ data }, ply) => data.id !== undefined && data.id === this.#ids[ply]);
    const played = movesTo(path.slice(index + 1));
    // A move that leaves the game instead of an error may begin the error's better line.
    const isInsteadOfError = played.length > 0 && this.cursor.nodes[index + 1]?.data.error;
    this.#isFollowingBoard = true;
    this.#isExact = this.cursor.open([String(isInsteadOfError ? index + 1 : index), ...played]);
    this.#isFollowingBoard = false;

    this.#notes.update();
    this.#notes.element.classList.toggle("left-behind", !this.#isExact);
    this.#graph.select(this.cursor.node);
    [this.#back.hidden, this.#better.hidden] = [played.length === 0, played.length > 0];
    setText(this.#better, this.cursor.node.data.error ? "Better line" : "Best line");
    setUseful(this.#better, Boolean(this.cursor.recommendedLine));
  }

  /** The moves are played from the start, which brings back any that have been deleted since the review. */
  #moveBoard() {
    const { node, line, plies } = this.cursor;
    const moves = (line?.start ?? node).path.flatMap(({ arrival }) => arrival?.move ?? []);
    this.#place.play([...moves, ...(line?.moves.slice(0, plies) ?? [])], this.#place.root);
  }
}
