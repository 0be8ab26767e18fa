// One game or position: the board and its controls, the worst mistakes, the notes, the moves and the tags.

import { showAddress } from "../../../web/address.js";
import { iconButton, setUseful, textButton } from "../../../web/controls.js";
import { html, keepingFocus } from "../../../web/dom.js";
import { MoveList } from "../../../web/move-list.js";
import { showMessage } from "../../../web/shell.js";
import { Stage } from "../../../web/stage.js";
import { accuracyTable, highlightList } from "./cards.js";
import { Cursor } from "./cursor.js";
import { Graph } from "./graph.js";
import { annotationOf, hasFindings, linkTo, tagValue, treeOf } from "./model.js";
import { Notes } from "./notes.js";

/** @import { Keys } from "../../../web/shell.js" */
/** @import { GameData, GameNode } from "./model.js" */

const KEY_HELP = "Keys: ← → Home End step, ↑ ↓ variations, N next mistake, B better line, Esc back to the game, F flip.";
export const NO_SUCH_MOVE = "The report has only the moves of the game and of the engine's lines.";
export const NO_SUCH_PLACE = "The link's position is not in this report. This is the nearest one.";

export class GameView {
  #fen = html("dd", { class: "fen" });
  #cursor;
  #stage;
  #notes;
  #moves;
  #graph;
  #buttons;
  #isRepertoire;

  /** @param {GameData} game */
  constructor(game) {
    this.game = game;
    this.#isRepertoire = hasFindings([game]);
    const nodes = treeOf(game);
    const cursor = (this.#cursor = new Cursor(nodes, () => keepingFocus(() => this.#update(), () => this.#stage.buttons.forward)));
    const [select, hasMoves] = [(/** @type {GameNode} */ node) => cursor.goTo(node), nodes.length > 1];
    this.#notes = new Notes(cursor, game.cutShort);
    this.#moves = new MoveList(annotationOf, select);
    this.#moves.show(nodes[0]);
    this.#graph = new Graph(nodes.filter(({ data }) => !data.variation), select);
    this.#buttons = {
      error: iconButton("warning", this.#isRepertoire ? "Next finding" : "Next mistake", () => cursor.toNextHighlight()),
      leave: textButton(hasMoves ? "Back to the game" : "Leave the line", () => cursor.leave(), "primary leave"),
      better: iconButton("idea", "Better line", () => cursor.enterRecommendedLine()),
    };
    setUseful(this.#buttons.error, cursor.highlights.length > 0);
    this.#stage = new Stage(cursor, { onMove: (move) => cursor.play(move), onOtherMove: () => showMessage(NO_SUCH_MOVE) }, Object.values(this.#buttons));
    this.#stage.orient(linkTo(game), game.sides.length > 0 ? game.player === 1 : !nodes[0].position.whiteToMove);
    this.element = this.#stage.layOut(
      [this.#notes.element, ...(hasMoves ? [this.#moves.element, this.#graph.element] : [])],
      [...(hasMoves ? [highlightList(game), !this.#isRepertoire && accuracyTable(game)] : []), this.#details()],
    );
  }

  /** @param {string[]} place */
  open(place) {
    if (!this.#cursor.open(place)) showMessage(NO_SUCH_PLACE);
  }

  /** @returns {Keys} */
  get keys() {
    const cursor = this.#cursor;
    const hasAlternatives = (cursor.node.arrival?.parent.children.length ?? 0) > 1;
    return {
      ...this.#stage.keys,
      escape: () => cursor.leave(),
      n: () => cursor.toNextHighlight(),
      b: () => cursor.enterRecommendedLine(),
      // Elsewhere these two scroll as usual.
      ...(hasAlternatives && { arrowdown: () => cursor.switchVariation(1), arrowup: () => cursor.switchVariation(-1) }),
    };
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

  #update() {
    const { node, line, place, scene, isOnMainLine, canGoBack, mainLineNode, recommendedLine } = this.#cursor;
    this.#stage.update(scene);
    this.#stage.showEvaluation((line?.start ?? node).data.win ?? 50);
    this.#stage.showSides(sideCaptions(this.game, node));
    // A repertoire's variations count as much as its main line.
    const isOffGame = this.#isRepertoire ? Boolean(line) : !isOnMainLine;
    this.element.classList.toggle("off-game", isOffGame);
    this.element.classList.toggle("at-start", !canGoBack);
    this.#fen.textContent = scene.position.fen;
    this.#notes.update();
    this.#moves.select(node);
    this.#graph.select(mainLineNode);
    // Where the notes share their panel with the moves, they come back into view when they have something to say.
    if (!canGoBack) this.element.querySelector(".panel")?.scrollTo(0, 0);
    else if (this.#notes.hasNews) this.#notes.element.scrollIntoView({ block: line ? "nearest" : "start" });

    const { error, leave, better } = this.#buttons;
    this.#stage.buttons.end.hidden = error.hidden = isOffGame;
    leave.hidden = !isOffGame;
    better.title = better.ariaLabel = node.data.error ? "Better line" : "Best line";
    better.classList.toggle("primary", Boolean(node.data.error) && !line);
    setUseful(better, Boolean(recommendedLine));
    showAddress(canGoBack ? [linkTo(this.game), ...place].join("-") : linkTo(this.game));
  }
}

/**
 * White's and Black's name, rating and clock at a node. A position without players says whose turn it is.
 * @param {GameData} game
 * @param {GameNode} node
 */
export function sideCaptions(game, node) {
  return ["White", "Black"].map((colour, side) => {
    const isToMove = node.position.whiteToMove === (side === 0);
    const clock = (isToMove ? node.arrival?.parent : node)?.data.clock;
    return [
      html("strong", {}, game.sides[side]?.name ?? (isToMove ? `${colour} to move` : colour)),
      html("span", { class: "muted" }, tagValue(game, `${colour}Elo`)),
      clock && html("span", { class: "clock" }, clock),
    ];
  });
}
