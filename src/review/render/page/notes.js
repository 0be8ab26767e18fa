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
    for (const { line, view } of this.#lines) view.select(played.every(({ uci }, ply) => uci === line.moves[ply]?.uci) ? plies : 0);
  }

  /** @param {GameNode} node */
  #describe(node) {
    [this.#node, this.#lines] = [node, []];
    const [{ error, comment, depth }, better, lines] = [node.data, betterLine(node), linesFrom(node)];
    const [explanation, isLast] = [explanationOf(node), !node.data.variation && node.children.every(({ data }) => data.variation)];
    const withoutSearch = lines.length > 0 ? "The game is over." : "Not analysed: --variations would do that.";
    setChildren(
      this.element,
      node.arrival && moveHeading(node),
      isLast && this.#cutShort && html("p", { class: "blunder" }, prose(`The review ends here: ${this.#cutShort}.`)),
      explanation && html("p", { class: "explanation" }, this.#motifs(node), prose(explanation)),
      better && this.#lineRow(better, "better"),
      comment && html("p", { class: "comment" }, prose(comment)),
      html("p", { class: "muted caption" }, depth ? `${error ? "After the move played" : "Engine"}, depth ${depth}` : withoutSearch),
      depth ? lines.map((line) => this.#lineRow(line)) : [],
    );
  }

  /**
   * The error's motifs, as a button that puts them on the board if they have a figure.
   * @param {GameNode} node
   */
  #motifs(node) {
    const [names, figure] = [node.data.error?.motifs?.map(motifName).join(", "), figureOf(node)];
    if (!figure) return names && html("span", { class: "motifs" }, names);
    const onclick = () => this.#cursor.enter(figure.line, figure.plies);
    return html("button", { class: "motifs", title: "Show it on the board", onclick }, names || "Show");
  }

  /** @param {EngineLine} line */
  #lineRow(line, kind = "") {
    const view = new LineView(line.start.position, line, (plies) => this.#cursor.enter(line, plies), kind);
    this.#lines.push({ line, view });
    return view.element;
  }
}
