// Walks an analysis tree: a board, the moves that have led to its position, and the lines from it. The address
// of a position is its moves from the root, as in #e2e4-c7c5.

import { followAddress, showAddress } from "../../web/address.js";
import { candidateFacts } from "../../web/candidate.js";
import { textButton } from "../../web/controls.js";
import { html, keepingFocus, setChildren } from "../../web/dom.js";
import { LineView } from "../../web/line-view.js";
import { MoveList } from "../../web/move-list.js";
import { Shell, showMessage } from "../../web/shell.js";
import { Stage } from "../../web/stage.js";
import { counted } from "../../web/text.js";
import { endingAt, tree } from "./model.js";
import { Walk } from "./walk.js";

/** @import { TreeMove } from "./model.js" */
/** @import { Stop } from "./walk.js" */

const PREVIEW_PLIES = 12;
const KEY_HELP = "Keys: ↑ ↓ choose a move, → plays it, ← Home End step, F flip. Scores are White's.";

class TreeView {
  #walk = new Walk(() => keepingFocus(() => this.#update(), () => this.#lines.querySelector(".chosen button") ?? this.#stage.buttons.back));
  #stage = new Stage(this.#walk, {
    onMove: ({ uci }) => this.#walk.play([uci]),
    onOtherMove: () => showMessage("The tree does not have that move here."),
  });
  #moves = new MoveList(annotationOfStop, (stop) => this.#walk.play([], stop));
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
    const { moves, threat, chosen } = stop.data;
    this.#stage.update();
    this.#moves.show(root);
    this.#moves.select(stop);
    this.#fen.textContent = stop.position.fen;
    const rows = moves.length > 0 ? moves.map((move, index) => this.#row(move, index === chosen ? "chosen" : "")) : [this.#ending()];
    setChildren(this.#lines, threat && this.#row(threat, "threat"), rows);
    if (chosen === 0) this.#lines.firstElementChild?.scrollIntoView({ block: "nearest" });
    rows[chosen].scrollIntoView({ block: "nearest" });
    showAddress(link, this.#isFollowingLink ? "replaceState" : "pushState");
  }

  /**
   * @param {TreeMove} move
   * @param {string} kind
   */
  #row(move, kind) {
    const moves = this.#walk.lineOf(move).slice(0, PREVIEW_PLIES);
    const play = (/** @type {number} */ plies) => this.#walk.play(moves.slice(0, plies).map(({ uci }) => uci));
    const line = new LineView(play, move.doubt ? "doubt" : "");
    line.show(this.#walk.stop.position, { score: move.score || "–", moves });
    return html("div", { class: `candidate ${kind}` }, line.element, html("p", { class: "muted caption" }, factsOf(move)));
  }

  #ending() {
    const { node, via, repeats } = this.#walk.stop.data;
    if (!repeats) return html("p", { class: "ending" }, endingAt(node, via));
    return html("p", { class: "ending" }, "The position repeats. ", textButton("Go to where it first stood", () => this.#walk.play([], repeats)));
  }
}

/** @param {Stop} stop */
function annotationOfStop({ arrival, children, data }) {
  return { score: data.via?.score, comment: arrival || children.length > 0 ? "" : "Play a move on the board, or click one in a line." };
}

/** @param {TreeMove} move */
function factsOf({ score, depth, effort, remark, cut, isBeyondTree }) {
  const nodes = score && effort && `${effort} nodes`;
  return candidateFacts(depth, [nodes, isBeyondTree && "beyond the tree", ...remark.split("; "), cut && "goes on outside this page"]);
}

const [shell, treeView] = [new Shell(), new TreeView()];
document.title = `${tree.name}: ${document.title}`;
shell.setHeading(html("h1", {}, tree.name), tree.partial && html("span", { class: "partial mistake" }, `Partial: ${counted(tree.nodes.length, "position")}`));
shell.show(treeView);
followAddress((fragment) => treeView.open(fragment));
