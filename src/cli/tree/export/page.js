// Walks an analysis tree: a board, the moves that have led to its position, and the lines from it. The address
// of a position is its moves from the root, as in #e2e4-c7c5.

import { followAddress, showAddress } from "../../../web/address.js";
import { html, keepingFocus, readData, setChildren } from "../../../web/dom.js";
import { LineView } from "../../../web/line-view.js";
import { MoveList } from "../../../web/move-list.js";
import { MoveNode, arrowsFor } from "../../../web/moves.js";
import { Position } from "../../../web/position.js";
import { Shell, showMessage } from "../../../web/shell.js";
import { Stage } from "../../../web/stage.js";
import { counted } from "../../../web/text.js";

/** @import { Move } from "../../../web/moves.js" */

/**
 * @typedef {object} TreeMove
 * @property {string[][]} line the move and, beyond the tree, the rest of its search's line; each in UCI notation and SAN
 * @property {string} score from White's side
 * @property {string} effort in nodes
 * @property {number | null} target the index of the node that it leads to
 * @property {string} remark
 */

/**
 * A position of the line that the reader has walked: the move that led to it, its moves with the best first, and
 * the index of the one that goes forward.
 * @typedef {MoveNode<{via?: TreeMove, moves: TreeMove[], chosen: number}>} Stop
 */

const PREVIEW_PLIES = 12;
const KEY_HELP = "Keys: ↑ ↓ choose a move, → plays it, ← Home End step, F flip. Scores are White's.";

/** @type {{name: string, fen: string, nodes: TreeMove[][]}} */
const tree = readData("tree")[0];

/**
 * @param {TreeMove} treeMove
 * @returns {Move}
 */
function moveOf({ line: [[uci, san]] }) {
  return { uci, san };
}

/**
 * The moves of the position after `move`. Beyond the tree there is only the next move of the line.
 * @param {TreeMove} move
 * @returns {TreeMove[]}
 */
function movesAfter(move) {
  if (move.target !== null) return tree.nodes[move.target];
  return move.line.length > 1 ? [{ ...move, line: move.line.slice(1), effort: "", remark: "beyond the tree" }] : [];
}

/**
 * A move and the best moves after it, as far as the line ends or comes round again.
 * @param {TreeMove | undefined} move
 */
function lineOf(move) {
  /** @type {Set<TreeMove>} */
  const line = new Set();
  for (; move && !line.has(move); move = movesAfter(move)[0]) line.add(move);
  return [...line];
}

/** The reader's place. Going back keeps the line walked, until another move is played. */
class Walk {
  /** @type {Stop} */
  root = new MoveNode(new Position(tree.fen), { moves: tree.nodes[0], chosen: 0 });
  stop = this.root;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get link() {
    return `#${this.stop.path.flatMap(({ arrival }) => arrival?.move.uci ?? []).join("-")}`;
  }

  get moves() {
    return this.stop.data.moves.map(moveOf);
  }

  get scene() {
    const { scene, position, data } = this.stop;
    return { ...scene, shapes: arrowsFor(position, this.moves[data.chosen], "engine") };
  }

  get canGoBack() {
    return this.stop !== this.root;
  }

  get canGoForward() {
    return this.moves.length > 0;
  }

  /**
   * Plays moves in UCI notation, as far as the tree has them.
   * @param {string[]} line
   * @returns {boolean} whether it has them all
   */
  play(line, from = this.stop) {
    this.stop = from;
    const isWhole = line.every((uci) => this.#step(uci));
    this.onChange();
    return isWhole;
  }

  /** @param {number} step */
  choose(step) {
    const { data } = this.stop;
    data.chosen = Math.max(0, Math.min(data.moves.length - 1, data.chosen + step));
    this.onChange();
  }

  toStart() {
    this.play([], this.root);
  }

  back() {
    this.play([], this.stop.arrival?.parent);
  }

  forward() {
    this.play(this.#chosenLine.slice(0, 1));
  }

  toEnd() {
    this.play(this.#chosenLine);
  }

  get #chosenLine() {
    const { moves, chosen } = this.stop.data;
    return lineOf(moves[chosen]).map((move) => moveOf(move).uci);
  }

  /** @param {string} uci */
  #step(uci) {
    const { stop } = this;
    const index = this.moves.findIndex((move) => move.uci === uci);
    if (index < 0) return false;
    const via = stop.data.moves[index];
    stop.data.chosen = index;
    stop.children = stop.children.filter(({ data }) => data.via === via);
    this.stop = stop.children[0] ?? stop.add(moveOf(via), { via, moves: movesAfter(via), chosen: 0 });
    return true;
  }
}

class TreeView {
  #walk = new Walk(() => keepingFocus(() => this.#update(), () => this.#lines.querySelector(".chosen button") ?? this.#stage.buttons.back));
  #stage = new Stage(this.#walk, {
    onMove: ({ uci }) => this.#walk.play([uci]),
    onOtherMove: () => showMessage("The tree does not have that move here."),
  });
  #moves = new MoveList((/** @type {Stop} */ { data }) => ({ score: data.via?.score }), (stop) => this.#walk.play([], stop));
  #lines = html("section", { class: "card candidates" });
  #fen = html("dd", { class: "fen" });
  /** Back returns to each position that the reader went to, but not to a link that led nowhere. */
  #isFollowingLink = false;

  constructor() {
    const facts = [html("dt", {}, "In this page"), html("dd", {}, counted(tree.nodes.length, "position")), html("dt", {}, "On the board"), this.#fen];
    const details = html("section", { class: "card details" }, html("dl", {}, facts), html("p", { class: "muted caption key-help" }, KEY_HELP));
    this.#stage.orient("tree", !this.#walk.root.position.whiteToMove);
    this.element = this.#stage.layOut([this.#lines], [this.#moves.element, details], "tree");
    this.keys = { ...this.#stage.keys, arrowup: () => this.#walk.choose(-1), arrowdown: () => this.#walk.choose(1) };
  }

  /** @param {string} fragment */
  open(fragment) {
    this.#isFollowingLink = true;
    const isFound = this.#walk.play(fragment.split("-").filter(Boolean), this.#walk.root);
    this.#isFollowingLink = false;
    if (!isFound) showMessage("The link's position is not in this page. This is the nearest one.");
  }

  #update() {
    const { root, stop, link } = this.#walk;
    this.#stage.update();
    this.#moves.show(root);
    this.#moves.select(stop);
    this.#fen.textContent = stop.position.fen;
    const rows = stop.data.moves.map((move, index) => this.#row(move, index === stop.data.chosen));
    setChildren(this.#lines, rows.length > 0 ? rows : html("p", { class: "muted ending" }, "The analysis ends here."));
    (rows[stop.data.chosen] ?? this.#lines).scrollIntoView({ block: "nearest" });
    showAddress(link, this.#isFollowingLink ? "replaceState" : "pushState");
  }

  /**
   * @param {TreeMove} move
   * @param {boolean} isChosen
   */
  #row(move, isChosen) {
    const moves = lineOf(move).slice(0, PREVIEW_PLIES).map(moveOf);
    const play = (/** @type {number} */ plies) => this.#walk.play(moves.slice(0, plies).map(({ uci }) => uci));
    const facts = [move.effort && `${move.effort} nodes`, move.remark].filter(Boolean).join(" · ");
    const line = new LineView(this.#walk.stop.position, { score: move.score || "–", moves }, play);
    return html("div", { class: `candidate ${isChosen ? "chosen" : ""}` }, line.element, html("p", { class: "muted caption" }, facts));
  }
}

const [shell, treeView] = [new Shell(), new TreeView()];
document.title = `${tree.name}: ${document.title}`;
shell.setHeading(html("h1", {}, tree.name));
shell.show(treeView);
followAddress((fragment) => treeView.open(fragment));
