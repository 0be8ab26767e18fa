// The analysis tree's moves in the position on the board, and the button that grows it.

import { candidateFacts } from "../../web/candidate.js";
import { textButton } from "../../web/controls.js";
import { html, keepingFocus, setChildren, setText } from "../../web/dom.js";
import { capitalised, counted } from "../../web/text.js";
import { LineRow, PASS } from "./line-row.js";
import { compact } from "./quantities.js";
import { arrange, whenChanged } from "./redraw.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { TreeMove, TreeState } from "./protocol.js" */

/** @typedef {Pick<TreeMove, "moves" | "marks" | "isExcluded"> & Partial<TreeMove>} ListedMove */

export class TreeCard {
  #size = html("span", { class: "muted" });
  #effort = html("p", { class: "muted caption" });
  #grow = textButton("", () => this.toggleGrowth(), "primary");
  #list = html("div", { class: "tree-moves" });
  #empty = html("p", { class: "muted tree-empty" });
  element = html(
    "section",
    { class: "card tree-card", "aria-label": "Tree" },
    html("div", { class: "card-head" }, html("div", {}, html("h2", {}, "Tree ", this.#size), this.#effort), this.#grow),
    this.#list,
  );
  /**
   * By their first moves, so that a button stays with its move when the order changes.
   * @type {Map<string, TreeRow>}
   */
  #rows = new Map();
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    this.#server = server;
    this.#place = place;
  }

  /** The tree's state, if it is about the position on the board. */
  get here() {
    const { tree, place } = this.#server.state;
    return this.#place.isConfirmed && tree?.fen === place.fen ? tree : undefined;
  }

  get #growsHere() {
    const { engine, place } = this.#server.state;
    return engine.growth?.fen === place.fen;
  }

  toggleGrowth() {
    this.#server.send({ do: this.#growsHere ? "analyse" : "grow" });
  }

  /** @param {TreeState} tree */
  show(tree) {
    setText(this.#grow, this.#growsHere ? "Stop growing" : "Grow from here");
    // The last position's moves stay until the new ones come, since an empty list would flicker.
    this.element.ariaBusy = String(!this.here);
    setText(this.#effort, `${compact(tree.nodes)} nodes from here`);
    setText(this.#size, counted(tree.positions, "position"));
    setText(this.#empty, tree.error ? capitalised(tree.error) : "The tree has no moves here yet.");
    this.#empty.classList.toggle("blunder", Boolean(tree.error));
    /** @type {ListedMove[]} */
    const moves = [...tree.moves, ...tree.unsearched.map((move) => ({ moves: [move], marks: ["not searched yet"], isExcluded: false }))];
    const rows = new Map((tree.threat ? [tree.threat, ...moves] : moves).map((move) => {
      const first = move === tree.threat ? PASS : move.moves[0];
      const row = this.#rows.get(first.uci + first.san) ?? new TreeRow(this.#server, this.#place, first, () => Boolean(this.here));
      row.show(tree, move);
      return [first.uci + first.san, row];
    }));
    this.#rows = rows;
    arrange(this.#list, rows.size > 0 ? [...rows.values()].map(({ element }) => element) : [this.#empty]);
  }
}

/** A move with the buttons that steer it. A pass stands for the threat. */
class TreeRow {
  #buttons;
  #line;
  #move;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   * @param {Move} move
   * @param {() => boolean} isCurrent whether the row belongs to the position on the board, where an order would hold
   */
  constructor(server, place, move, isCurrent) {
    const button = (/** @type {string} */ label, /** @type {"try" | "exclude" | "release"} */ order) => {
      const steer = () => (move === PASS ? server.steer("releaseThreat") : server.steer(order, [move.uci]));
      return html("button", { class: "order", "aria-label": `${label} ${move === PASS ? "the threat" : move.san}`, onclick: () => isCurrent() && steer() }, label);
    };
    this.#move = move;
    this.#buttons = { try: button("Try", "try"), exclude: button("Exclude", "exclude"), release: button("Release", "release") };
    this.#line = new LineRow(place, Object.values(this.#buttons));
    this.element = this.#line.element;
    this.element.classList.toggle("threat", move === PASS);
  }

  /**
   * @param {TreeState} tree
   * @param {ListedMove} move
   */
  show(tree, { moves, score, depth, nodes, marks, isExcluded }) {
    const isThreat = this.#move === PASS;
    const isTried = tree.steering.some(({ kind, path, moves }) => kind === "try" && path.length === 0 && moves.length === 1 && moves[0].uci === this.#move.uci);
    const isSteered = isThreat || isTried || isExcluded;
    const facts = new Set([isThreat && "threat", nodes !== undefined && `${compact(nodes)} nodes`, ...marks]);
    this.#line.show(tree.fen, isThreat ? [PASS] : [], score?.text ?? "–", moves);
    this.#describe(depth, [...facts]);
    this.element.classList.toggle("excluded", isExcluded);
    this.element.querySelector(".line")?.classList.toggle("doubt", marks.includes("doubt"));

    const { try: attempt, exclude, release } = this.#buttons;
    keepingFocus(
      () => ([attempt.hidden, exclude.hidden, release.hidden] = [isSteered, isSteered, !isSteered]),
      () => (isSteered ? release : attempt),
    );
  }

  /** A mark's tooltip would vanish if the caption were written again. */
  #describe = whenChanged((/** @type {string | undefined} */ depth, /** @type {(string | false)[]} */ facts) => {
    setChildren(this.#line.caption, candidateFacts(depth, facts));
  });
}
