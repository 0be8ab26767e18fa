// What there is to say about the current move: its error in words, the author's comment and the engine's lines.

import { html, setChildren } from "../../../web/dom.js";
import { LineView } from "../../../web/line-view.js";
import { prose } from "../../../web/text.js";
import { explanationOf, moveHeading } from "./cards.js";
import { figureOf, motifName } from "./figure.js";
import { betterLine, linesFrom } from "./model.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { EngineLine, GameNode } from "./model.js" */

export class Notes {
  element = html("section", { class: "card notes", "aria-live": "polite" });
  /** @type {GameNode | undefined} */
  #node;
  /** @type {{line: EngineLine, view: LineView}[]} */
  #lines = [];
  #cursor;
  #cutShort;

  /**
   * @param {Cursor} cursor
   * @param {string} [cutShort] why the main line ends early
   */
  constructor(cursor, cutShort) {
    this.#cursor = cursor;
    this.#cutShort = cutShort;
  }

  /** Whether there is more to read than the engine's lines, or the board is in one of them. */
  get hasNews() {
    return Boolean(this.#cursor.line ?? this.element.querySelector(".explanation, .comment, .blunder"));
  }

  /** Steps within one node's lines only move the mark, so that the buttons keep their focus. */
  update() {
    const { node, line: current, plies } = this.#cursor;
    const played = current?.moves.slice(0, plies) ?? [];
    if (node !== this.#node) this.#describe(node);
    // The figure's own line may begin like a listed one. Their score labels tell them apart.
    const fitting = this.#lines.filter(({ line }) => played.every(({ uci }, ply) => uci === line.moves[ply]?.uci));
    const shown = fitting.find(({ line }) => line.score === current?.score) ?? fitting[0];
    for (const row of this.#lines) row.view.select(row === shown ? plies : 0);
  }

  /** @param {GameNode} node */
  #describe(node) {
    [this.#node, this.#lines] = [node, []];
    const [{ error, comment, depth, leastDepth }, better, lines, figure] = [node.data, betterLine(node), linesFrom(node), figureOf(node)];
    const [explanation, isLast] = [explanationOf(node), !node.data.variation && node.children.every(({ data }) => data.variation)];
    const withoutSearch = lines.length > 0 ? "The game is over." : "Not analysed: --variations would do that.";
    setChildren(
      this.element,
      node.arrival && moveHeading(node),
      isLast && this.#cutShort && html("p", { class: "blunder" }, prose(`The review ends here: ${this.#cutShort}.`)),
      explanation && html("p", { class: "explanation" }, this.#figureButton(node), prose(explanation)),
      figure && !figure.isListed && this.#lineRow(figure.line, "why"),
      better && this.#lineRow(better, "better"),
      comment && html("p", { class: "comment" }, prose(comment)),
      html("p", { class: "muted caption" }, depth ? `${error ? "After the move played" : "Engine"}, depth ${leastDepth ? `${leastDepth} to ` : ""}${depth}` : withoutSearch),
      depth ? lines.map((line) => this.#lineRow(line)) : [],
    );
  }

  /**
   * A button that puts the error's figure on the board, named by its first motif.
   * @param {GameNode} node
   */
  #figureButton(node) {
    const [motif, figure] = [node.data.error?.motifs?.[0], figureOf(node)];
    const attributes = figure && { class: "figure", title: "Show it on the board", onclick: () => this.#cursor.enter(figure.line, figure.plies) };
    return attributes && html("button", attributes, motif ? motifName(motif) : "Show");
  }

  /** @param {EngineLine} line */
  #lineRow(line, kind = "") {
    const view = new LineView((plies) => this.#cursor.enter(line, plies), kind);
    view.show(line.start.position, line);
    this.#lines.push({ line, view });
    return view.element;
  }
}
