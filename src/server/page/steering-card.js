// The orders that hold in the tree from the position on the board, and those that need not name one of the tree's moves.

import { setUseful, textButton } from "../../web/controls.js";
import { html, keepingFocus, setChildren } from "../../web/dom.js";
import { numberedMoves, sceneAfter } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { showMessage } from "../../web/shell.js";
import { prose } from "../../web/text.js";
import { lineFrom, movesTo } from "./game-tree.js";
import { bySan } from "./only-moves.js";
import { whenChanged } from "./redraw.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { TreeState } from "./protocol.js" */

const ORDER_NAMES = { exclude: "Excluded", try: "Trying", threat: "The threat" };

export class SteeringCard {
  #move = html("select", { "aria-label": "Move to steer" });
  #tryLine = textButton("Try my line", () => this.#steerLine());
  #releaseAll = textButton("Release all", () => this.#server.steer("releaseAll"));
  #toRoot = textButton("To the root", () => this.#goToRoot());
  #orders = html("ul", { class: "orders" });
  element = html(
    "section",
    { class: "card stack", "aria-label": "Steering" },
    html("h2", {}, "Steering"),
    this.#orders,
    html(
      "div",
      { class: "actions" },
      this.#move,
      textButton("Try", () => this.#server.steer("try", [this.#move.value])),
      textButton("Exclude", () => this.#server.steer("exclude", [this.#move.value])),
      this.#tryLine,
    ),
    html(
      "div",
      { class: "actions" },
      Object.assign(textButton("Threat", () => this.#server.steer("threat")), { title: "Have the tree analyse the threat" }),
      this.#toRoot,
      textButton("Set as root", () => this.#server.steer("root")),
      this.#releaseAll,
    ),
  );
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    this.#server = server;
    this.#place = place;
    this.#tryLine.title = "Try the moves that follow in the move list";
  }

  /** @param {TreeState} tree */
  show({ fen, steering, root }) {
    setUseful(this.#tryLine, this.#place.canGoForward);
    this.#toRoot.hidden = !root;
    this.#listMoves(this.#server.state.place.legal);
    this.#listOrders(fen, steering);
  }

  #listMoves = whenChanged((/** @type {Move[]} */ legal) => {
    setChildren(this.#move, bySan(legal).map(({ uci, san }) => html("option", { value: uci }, san)));
  });

  #listOrders = whenChanged((/** @type {string} */ fen, /** @type {TreeState["steering"]} */ steering) => {
    const start = new Position(fen);
    const items = steering.map(({ kind, path, moves }) => {
      const subject = numberedMoves(sceneAfter(start, path).position, kind === "threat" ? [] : moves).join(" ");
      const text = [ORDER_NAMES[kind], subject, path.length > 0 && `after ${numberedMoves(start, path).join(" ")}`].filter(Boolean).join(" ");
      const [lead, line] = [path, moves].map((list) => list.map(({ uci }) => uci));
      const onclick = () => (kind === "threat" ? this.#server.steer("releaseThreat", [], lead) : this.#server.steer("release", line, lead));
      return html("li", {}, html("span", {}, prose(text)), html("button", { class: "order", "aria-label": `Release: ${text}`, onclick }, "Release"));
    });
    const redraw = () => {
      setChildren(this.#orders, items);
      this.#releaseAll.hidden = items.length < 2;
    };
    keepingFocus(redraw, () => this.#orders.querySelector("button") ?? this.#move);
  });

  #steerLine() {
    const moves = movesTo(lineFrom(this.#place.node).slice(1));
    if (moves.length > 0) this.#server.steer("try", moves);
    else showMessage("Play the line on the board, and come back to where it starts.");
  }

  #goToRoot() {
    const root = this.#server.state.tree?.root;
    if (root) this.#server.send({ do: "goto", ...root });
  }
}
