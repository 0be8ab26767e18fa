// The growth of the tree: how far it has come, and the position in hand with its line.

import { Diagram } from "../../web/diagram.js";
import { html, setChildren, setText } from "../../web/dom.js";
import { arrowsFor, numberedMoves, sceneAfter } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { counted, prose } from "../../web/text.js";
import { LineRow } from "./line-row.js";
import { compact, duration } from "./quantities.js";
import { whenChanged } from "./redraw.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { Growth } from "./protocol.js" */

export class GrowthCard {
  #diagram = new Diagram();
  #path = html("p");
  #totals = html("p", { class: "muted caption" });
  /** @type {{fen: string, path: Move[]}} */
  #inHand = { fen: "", path: [] };
  #row;

  /** @param {LivePlace} place */
  constructor(place) {
    this.#row = new LineRow(place);
    const onclick = () => place.playFrom(this.#inHand.fen, this.#inHand.path);
    const picture = html("button", { "aria-label": "Go to the position in hand", title: "Go to the position in hand", onclick }, this.#diagram.element);
    const words = html("div", {}, html("h2", {}, "In hand"), this.#path, this.#totals);
    this.element = html("section", { class: "card growth", hidden: true }, html("div", { class: "in-hand" }, picture, words), this.#row.element);
  }

  /**
   * @param {Growth | null} growth
   * @param {boolean} flipped
   */
  show(growth, flipped) {
    this.element.hidden = !growth;
    if (!growth) return;
    const { inHand, searches, nodes, time } = growth;
    const [fen, path] = inHand && !inHand.path ? [inHand.fen, []] : [growth.fen, inHand?.path ?? []];
    this.#inHand = { fen, path };
    this.#draw(fen, path, inHand?.moves[0], flipped);
    const elsewhere = fen === growth.fen ? "The position that growth started from" : "A position elsewhere in the tree";
    setChildren(this.#path, path.length > 0 ? prose(numberedMoves(new Position(fen), path).join(" ")) : elsewhere);
    setText(this.#totals, `${duration(time)} · ${counted(searches, "search", "searches")} · ${compact(nodes)} nodes`);
    this.#row.show(fen, path, inHand?.score.text ?? "…", inHand?.moves ?? []);
    setText(this.#row.caption, inHand ? `depth ${inHand.depth}` : "");
  }

  #draw = whenChanged((/** @type {string} */ fen, /** @type {Move[]} */ path, /** @type {Move | undefined} */ best, /** @type {boolean} */ flipped) => {
    const scene = sceneAfter(new Position(fen), path);
    this.#diagram.flipped = flipped;
    this.#diagram.draw({ ...scene, shapes: arrowsFor(scene.position, best, "engine") });
  });
}
