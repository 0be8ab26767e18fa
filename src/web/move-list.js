// A tree of moves: its main line in two columns, with comments and variations between the rows.

import { html, setChildren, setCurrent } from "./dom.js";
import { prose } from "./text.js";

/** @import { Child } from "./dom.js" */
/** @import { MoveNode } from "./moves.js" */

/**
 * What a page has to say about a move.
 * @typedef {object} Annotation
 * @property {string} [marks] follow the move's name
 * @property {string} [kind] a colour class
 * @property {string} [score]
 * @property {string} [intro] a comment before the first move of a variation
 * @property {string} [comment]
 */

/** @template Data */
export class MoveList {
  element = html("div", { class: "moves" });
  /** @type {Map<MoveNode<Data>, HTMLElement>} */
  #buttons = new Map();
  #annotate;
  #onSelect;

  /**
   * @param {(node: MoveNode<Data>) => Annotation} annotate
   * @param {(node: MoveNode<Data>) => void} onSelect
   */
  constructor(annotate, onSelect) {
    this.#annotate = annotate;
    this.#onSelect = onSelect;
  }

  /**
   * Lists the moves, and must be called again when they change.
   * @param {MoveNode<Data>} root
   */
  show(root) {
    this.#buttons.clear();
    /** @type {Child[]} */
    const cells = [this.#comment(this.#annotate(root).comment)];
    let isRowOpen = false;
    for (let parent = root; parent.children.length > 0; parent = parent.children[0]) {
      const [node, ...alternatives] = parent.children;
      const [{ whiteToMove, fullmoves }, { score, comment }] = [parent.position, this.#annotate(node)];
      if (!isRowOpen) cells.push(html("span", { class: "number" }, fullmoves), !whiteToMove && this.#gap());
      cells.push(this.#button(node, "", score));
      const notes = [this.#comment(comment), ...alternatives.map((first) => this.#variation(first))].filter(Boolean);
      cells.push(whiteToMove && notes.length > 0 && this.#gap(), ...notes);
      isRowOpen = whiteToMove && notes.length === 0;
    }
    setChildren(this.element, cells);
  }

  /**
   * Marks the move, and scrolls the list to it without moving anything else.
   * @param {MoveNode<Data>} node
   */
  select(node) {
    const button = this.#buttons.get(node);
    setCurrent(this.element, button);
    // The arrow keys reach every move, so Tab stops only at this one.
    this.element.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    button?.setAttribute("tabindex", "0");
    const { scrollTop, clientHeight } = this.element;
    const [top, height] = [button?.offsetTop ?? 0, button?.offsetHeight ?? 0];
    if (top < scrollTop || top + 2 * height > scrollTop + clientHeight) this.element.scrollTop = top - (clientHeight - height) / 2;
  }

  #gap() {
    return html("span", { class: "gap" }, "…");
  }

  /** @param {string | undefined} text */
  #comment(text) {
    return text && html("span", { class: "comment" }, prose(text));
  }

  /**
   * @param {MoveNode<Data>} node
   * @param {string} number
   * @param {string} [score]
   */
  #button(node, number, score) {
    const { marks = "", kind } = this.#annotate(node);
    const name = html("span", {}, number, node.arrival?.move.san, marks);
    const attributes = { class: kind, tabindex: -1, onclick: () => this.#onSelect(node) };
    const button = html("button", attributes, name, score && html("span", { class: "score" }, score));
    this.#buttons.set(node, button);
    return button;
  }

  /** @param {MoveNode<Data>} first */
  #variation(first) {
    /** @type {Child[]} */
    const parts = [];
    this.#addLine(first, parts);
    return html("div", { class: "variation" }, parts);
  }

  /**
   * Inner variations go into the same list in parentheses, so that the DOM stays flat.
   * @param {MoveNode<Data>} first
   * @param {Child[]} parts
   */
  #addLine(first, parts) {
    let needsNumber = true;
    for (let [node, ...alternatives] = /** @type {MoveNode<Data>[]} */ ([first]); node; [node, ...alternatives] = node.children) {
      const [before, { intro, comment }] = [node.arrival?.parent.position, this.#annotate(node)];
      const number = needsNumber || before?.whiteToMove ? `${before?.moveNumber} ` : "";
      parts.push(this.#comment(intro), this.#button(node, number), this.#comment(comment));
      for (const alternative of alternatives) {
        parts.push("(");
        this.#addLine(alternative, parts);
        parts.push(")");
      }
      needsNumber = alternatives.length > 0 || Boolean(comment);
    }
  }
}
