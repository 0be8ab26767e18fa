// White's expected score over the main line. A click or a drag goes to that move.

import { setChildren, svg } from "../../../web/dom.js";

/** @import { GameNode } from "./model.js" */

export class Graph {
  element = svg("svg", { class: "graph", preserveAspectRatio: "none", role: "img", "aria-label": "White's winning chances" });
  #cursor = svg("path", { class: "cursor" });

  /**
   * @param {GameNode[]} mainLine
   * @param {(node: GameNode) => void} onSelect
   */
  constructor(mainLine, onSelect) {
    const last = mainLine.length - 1;
    const point = (/** @type {GameNode} */ { data }) => `${data.index} ${100 - (data.win ?? 50)}`;
    this.element.setAttribute("viewBox", `0 0 ${last} 100`);
    setChildren(
      this.element,
      svg("path", { class: "white-share", d: `M0 100L${mainLine.map(point).join("L")}V100z` }),
      svg("path", { class: "level", d: `M0 50H${last}` }),
      this.#cursor,
      mainLine.map((node) => node.data.error && svg("path", { class: `dot ${node.data.error.judgement}`, d: `M${point(node)}h0` })),
    );
    const select = (/** @type {MouseEvent} */ { clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      onSelect(mainLine[Math.round(last * Math.min(1, Math.max(0, (clientX - left) / width)))]);
    };
    this.element.addEventListener("click", select);
    this.element.addEventListener("mousemove", (event) => event.buttons === 1 && select(event));
  }

  /** @param {GameNode} node on the main line */
  select(node) {
    this.#cursor.setAttribute("d", `M${node.data.index} 0V100`);
  }
}
