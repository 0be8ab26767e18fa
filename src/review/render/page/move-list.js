// A game's moves in two columns, with the author's comments and variations between the rows.

import { html, setChildren } from "../../../web/dom.js";
import { bestLine, markedMove, numberedMove } from "./model.js";

/** @import { Child } from "../../../web/dom.js" */
/** @import { TreeNode } from "./model.js" */

export class MoveList {
  element = html("div", { class: "moves" });
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();
  #onSelect;

  /**
   * @param {TreeNode} root
   * @param {(node: TreeNode) => void} onSelect
   */
  constructor(root, onSelect) {
    this.#onSelect = onSelect;
    /** @type {Child[]} */
    const cells = [this.#comment(root.data.comment)];
    let isRowOpen = false;
    for (let parent = root; parent.children.length > 0; parent = parent.children[0]) {
      const [node, ...alternatives] = parent.children;
      const { whiteToMove, fullmoves } = parent.position;
      if (!isRowOpen) cells.push(html("span", { class: "number" }, fullmoves), !whiteToMove && this.#gap());
      const score = html("span", { class: "score" }, bestLine(node)?.score);
      cells.push(this.#button(node, html("span", {}, markedMove(node)), score));
      const notes = [this.#comment(node.data.comment), ...alternatives.map((first) => this.#variation(first))].filter(Boolean);
      cells.push(whiteToMove && notes.length > 0 && this.#gap(), ...notes);
      isRowOpen = whiteToMove && notes.length === 0;
    }
    setChildren(this.element, cells);
  }

  /**
   * Marks the move, and scrolls the list to it without moving the page.
   * @param {TreeNode} node
   */
  select(node) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(node);
    button?.setAttribute("aria-current", "true");
    const { scrollTop, clientHeight } = this.element;
    const [top, height] = [button?.offsetTop ?? 0, button?.offsetHeight ?? 0];
    if (top < scrollTop || top + 2 * height > scrollTop + clientHeight) this.element.scrollTop = top - clientHeight / 2;
  }

  #gap() {
    return html("span", { class: "gap" }, "…");
  }

  /** @param {string | undefined} text */
  #comment(text) {
    return text && html("span", { class: "comment" }, text);
  }

  /**
   * @param {TreeNode} node
   * @param {Child[]} label
   */
  #button(node, ...label) {
    const button = html("button", { class: node.data.error?.judgement, onclick: () => this.#onSelect(node) }, label);
    this.#buttons.set(node, button);
    return button;
  }

  /** @param {TreeNode} first */
  #variation(first) {
    /** @type {Child[]} */
    const parts = [];
    this.#addLine(first, parts);
    return html("div", { class: "variation" }, parts);
  }

  /**
   * Inner variations go into the same list in parentheses, so that the DOM stays flat.
   * @param {TreeNode} first
   * @param {Child[]} parts
   */
  #addLine(first, parts) {
    let needsNumber = true;
    for (let [node, ...alternatives] = /** @type {TreeNode[]} */ ([first]); node; [node, ...alternatives] = node.children) {
      const label = needsNumber || !node.position.whiteToMove ? numberedMove(node) : markedMove(node);
      parts.push(this.#comment(node.data.intro), this.#button(node, label), this.#comment(node.data.comment));
      for (const alternative of alternatives) {
        parts.push("(");
        this.#addLine(alternative, parts);
        parts.push(")");
      }
      needsNumber = alternatives.length > 0 || Boolean(node.data.comment);
    }
  }
}
