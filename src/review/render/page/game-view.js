// One game or position: the board and its controls, the worst mistakes, the notes, the moves and the tags.

import { Board } from "../../../web/board.js";
import { html, iconButton, setChildren } from "../../../web/dom.js";
import { errorCard } from "./cards.js";
import { Cursor } from "./cursor.js";
import { Graph } from "./graph.js";
import { JUDGEMENTS, JUDGEMENT_PLURALS, linkTo, tagValue, treeOf, worstErrors } from "./model.js";
import { MoveList } from "./move-list.js";
import { notesAt } from "./notes.js";

/** @import { GameData, TreeNode } from "./model.js" */

const ERRORS_SHOWN_AT_FIRST = 3;
const KEY_HELP = "Keys: ← → Home End step, ↑ ↓ variations, N next mistake, B best line, Esc back to the game, F flip.";

export class GameView {
  #board = new Board();
  #evalBar = html("div", { class: "eval-bar" }, html("div"));
  #players = [html("p", { class: "player top" }), html("p", { class: "player bottom" })];
  #notes = html("section", { class: "card notes", "aria-live": "polite" });
  #fen = html("dd", { class: "fen" });
  #cursor;
  #moves;
  #graph;
  #buttons;

  /** @param {GameData} game */
  constructor(game) {
    this.game = game;
    const nodes = treeOf(game);
    const cursor = (this.#cursor = new Cursor(nodes, (isStepForward) => this.#update(isStepForward)));
    const select = (/** @type {TreeNode} */ node) => cursor.goTo(node);
    this.#moves = new MoveList(nodes[0], select);
    this.#graph = new Graph(nodes.filter(({ data }) => !data.variation), select);
    this.#board.flipped = game.sides.length > 0 ? game.player === 1 : !nodes[0].position.whiteToMove;
    this.#buttons = {
      start: iconButton("start", "Start", () => cursor.toStart()),
      back: iconButton("back", "Back", () => cursor.back()),
      forward: iconButton("forward", "Forward", () => cursor.forward()),
      end: iconButton("end", "End", () => cursor.toEnd()),
      error: iconButton("warning", "Next mistake", () => cursor.toNextError()),
      leave: html("button", { class: "button leave", onclick: () => cursor.leave() }, nodes.length > 1 ? "Back to the game" : "Leave the line"),
      flip: iconButton("flip", "Flip the board", () => this.#flip()),
    };
    this.#buttons.error.disabled = worstErrors([game]).length === 0;
    this.element = this.#layOut(nodes.length > 1);
  }

  /** @param {number} index */
  open(index) {
    this.#cursor.goTo(this.#cursor.nodes[index] ?? this.#cursor.nodes[0]);
  }

  /** @returns {Record<string, () => void>} */
  get keys() {
    const cursor = this.#cursor;
    const hasAlternatives = (cursor.node.arrival?.parent.children.length ?? 0) > 1;
    return {
      arrowleft: () => cursor.back(),
      arrowright: () => cursor.forward(),
      home: () => cursor.toStart(),
      end: () => cursor.toEnd(),
      escape: () => cursor.leave(),
      n: () => cursor.toNextError(),
      b: () => cursor.enterBestLine(),
      f: () => this.#flip(),
      // Elsewhere these two scroll the page as usual.
      ...(hasAlternatives && { arrowdown: () => cursor.switchVariation(1), arrowup: () => cursor.switchVariation(-1) }),
    };
  }

  /** @param {boolean} hasMoves */
  #layOut(hasMoves) {
    const [top, bottom] = this.#players;
    return html(
      "div",
      { class: "game" },
      html(
        "section",
        { class: "stage" },
        top,
        html("div", { class: "board-row" }, this.#evalBar, this.#board.element),
        bottom,
        html("div", { class: "controls" }, Object.values(this.#buttons)),
      ),
      html(
        "div",
        { class: "beside" },
        html("div", { class: "analysis" }, this.#notes, hasMoves && [this.#moves.element, this.#graph.element]),
        html("div", { class: "summary" }, hasMoves && [errorList(this.game), accuracyTable(this.game)], this.#details()),
      ),
    );
  }

  #details() {
    const tags = this.game.tags.filter(([name]) => tagValue(this.game, name));
    const rows = tags.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
    return html(
      "section",
      { class: "card details" },
      html("dl", {}, rows, html("dt", {}, "On the board"), this.#fen),
      html("p", { class: "muted caption key-help" }, KEY_HELP),
    );
  }

  #flip() {
    this.#board.flip();
    this.#update(false);
  }

  /** @param {boolean} isStepForward */
  #update(isStepForward) {
    const { node, line, scene, isOnMainLine, canGoForward, mainLineNode } = this.#cursor;
    this.#board.show(scene, isStepForward);
    this.element.classList.toggle("flipped", this.#board.flipped);
    this.element.classList.toggle("off-game", !isOnMainLine);
    this.element.classList.toggle("at-start", node.index === 0 && !line);
    this.#evalBar.style.setProperty("--win", `${(line?.start ?? node).data.win ?? 50}%`);
    this.#fen.textContent = scene.position.fen;
    this.#showPlayers();
    setChildren(this.#notes, notesAt(this.#cursor));
    const current = this.#notes.querySelector("[aria-current]");
    if (current instanceof HTMLElement) current.parentElement?.scrollTo({ left: current.offsetLeft - 100 });
    this.#moves.select(node);
    this.#graph.select(mainLineNode);

    const { start, back, forward, end, error, leave } = this.#buttons;
    start.disabled = back.disabled = node.index === 0 && !line;
    forward.disabled = end.disabled = !canGoForward;
    end.hidden = error.hidden = !isOnMainLine;
    leave.hidden = isOnMainLine;
    showAddress(linkTo(this.game, node.index));
  }

  #showPlayers() {
    this.#players.forEach((element, place) => {
      const side = this.#board.flipped ? place : 1 - place;
      const { node } = this.#cursor;
      const lastMove = node.position.whiteToMove === (side === 1) ? node : node.arrival?.parent;
      const isToMove = this.game.sides.length === 0 && node.position.whiteToMove === (side === 0);
      setChildren(
        element,
        html("strong", {}, this.game.sides[side]?.name, isToMove && `${side === 0 ? "White" : "Black"} to move`),
        html("span", { class: "muted" }, tagValue(this.game, side === 0 ? "WhiteElo" : "BlackElo")),
        lastMove?.data.clock && html("span", { class: "clock" }, lastMove.data.clock),
      );
    });
  }
}

/**
 * Keeps the address bar at the current move, without adding to the history.
 * @param {string} address
 */
function showAddress(address) {
  try {
    history.replaceState(null, "", address);
  } catch {
    // Safari refuses frequent changes, as when a key is held down. The next move that it accepts catches up.
  }
}

/** @param {GameData} game */
function errorList(game) {
  const cards = worstErrors([game]).map((error) => errorCard(error, false));
  const rest = cards.splice(ERRORS_SHOWN_AT_FIRST);
  return html(
    "section",
    { class: "errors" },
    html("h2", {}, "Worst mistakes"),
    cards.length > 0 ? cards : html("p", { class: "card muted" }, "The engine found no mistake in this game."),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), rest),
  );
}

/** @param {GameData} game */
function accuracyTable({ sides }) {
  const row = (/** @type {string} */ name, /** @type {(string | number)[]} */ values, kind = "") =>
    html("tr", {}, html("th", { class: kind }, name), values.map((value) => html("td", {}, value)));
  return html(
    "table",
    { class: "card accuracy" },
    html("tr", {}, html("td"), sides.map(({ name }) => html("th", {}, name))),
    row("Accuracy", sides.map(({ accuracy }) => (accuracy === null ? "–" : `${accuracy.toFixed(1)}%`))),
    JUDGEMENTS.map((kind, index) => row(JUDGEMENT_PLURALS[kind], sides.map(({ errors }) => errors[index]), kind)),
  );
}
