// Walks an analysis tree: a board, the moves that have led to its position, and the moves from it.

import { Board } from "../../../web/board.js";
import { html, iconButton, readData, setChildren, themeButton } from "../../../web/dom.js";
import { Position } from "../../../web/position.js";

/**
 * @typedef {object} TreeMove
 * @property {string[][]} line the move and, beyond the tree, the rest of its search's line; each in UCI notation and SAN
 * @property {string} score from White's side
 * @property {string} effort in nodes
 * @property {number | null} target the index of the node that it leads to
 * @property {string} remark
 */

/**
 * A position on the way from the root.
 * @typedef {object} Stop
 * @property {Position} position
 * @property {TreeMove[]} moves best first
 * @property {number} chosen the index of the move that goes forward
 */

const PREVIEW_PLIES = 12;

/** @type {{name: string, fen: string, nodes: TreeMove[][]}} */
const tree = readData("tree")[0];
/** @type {Stop[]} */
const path = [{ position: new Position(tree.fen), moves: tree.nodes[0], chosen: 0 }];
const board = new Board();
const [pathView, moveRows, fenView] = [html("p", { class: "path" }), html("tbody"), html("p", { class: "fen muted" })];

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
function* bestLine(move) {
  const visited = new Set();
  for (; move && !visited.has(move); move = movesAfter(move)[0]) {
    visited.add(move);
    yield move;
  }
}

/**
 * @param {Position} position
 * @param {TreeMove} move
 * @param {boolean} isFirst
 */
function numbered(position, move, isFirst) {
  return (isFirst || position.whiteToMove ? `${position.moveNumber}\u00a0` : "") + move.line[0][1];
}

/**
 * The best line after a move, as text.
 * @param {Position} start
 * @param {TreeMove} first
 */
function preview(start, first) {
  let position = start.after(first.line[0][0]);
  const words = [...bestLine(first)].slice(1, PREVIEW_PLIES).map((move, ply) => {
    const word = numbered(position, move, ply === 0);
    position = position.after(move.line[0][0]);
    return word;
  });
  return words.join(" ");
}

function here() {
  return path[path.length - 1];
}

/** @param {number} index of a move of the current position */
function play(index) {
  const [stop, move] = [here(), here().moves[index]];
  if (!move) return;
  stop.chosen = index;
  path.push({ position: stop.position.after(move.line[0][0]), moves: movesAfter(move), chosen: 0 });
}

/** @param {number} step */
function choose(step) {
  here().chosen = Math.max(0, Math.min(here().moves.length - 1, here().chosen + step));
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  Home: () => path.splice(1),
  ArrowLeft: () => path.splice(Math.max(1, path.length - 1)),
  ArrowRight: () => play(here().chosen),
  End: () => [...bestLine(here().moves[here().chosen])].forEach(() => play(here().chosen)),
  ArrowUp: () => choose(-1),
  ArrowDown: () => choose(1),
  f: () => board.flip(),
};

/**
 * A listener that does `action` and redraws.
 * @param {() => void} action
 */
function act(action) {
  return () => {
    const plies = path.length;
    action();
    draw(path.length === plies + 1);
  };
}

/**
 * @param {TreeMove} move
 * @param {number} index
 */
function moveRow(move, index) {
  const { position, chosen } = here();
  return html(
    "tr",
    { class: index === chosen ? "chosen" : undefined, onclick: act(() => play(index)) },
    html("th", { scope: "row" }, html("button", { type: "button" }, move.line[0][1])),
    html("td", { class: "score" }, move.score),
    html("td", { class: "effort muted" }, move.effort),
    html("td", {}, move.remark && html("em", { class: "muted" }, `${move.remark} `), preview(position, move)),
  );
}

/** @param {boolean} slides whether the last move is animated */
function draw(slides) {
  const [{ position, moves, chosen }, previous] = [here(), path.at(-2)];
  const last = previous?.moves[previous.chosen].line[0];
  const arrows = moves.slice(chosen, chosen + 1).map(({ line }) => ({ squares: position.squaresOf(line[0][0]), kind: "engine" }));
  const lastMove = last && previous?.position.squaresOf(last[0]);
  board.show({ position, lastMove, arrows, inCheck: /[+#]/.test(last?.[1] ?? "") }, slides);

  const played = path.slice(0, -1).map((stop, ply) => numbered(stop.position, stop.moves[stop.chosen], ply === 0));
  const link = (/** @type {string} */ text, /** @type {number} */ ply) =>
    html("button", { type: "button", onclick: act(() => path.splice(ply + 1)) }, text);
  setChildren(pathView, ["Start", ...played].map(link));
  const ending = html("tr", {}, html("td", { class: "muted", colspan: 4 }, "The analysis ends here."));
  setChildren(moveRows, moves.length > 0 ? moves.map(moveRow) : ending);
  setChildren(fenView, position.fen);
}

/**
 * A click on a square plays the best of the tree's moves to it or, failing that, from it.
 * @param {MouseEvent} event
 */
function playOnBoard(event) {
  const [square, { position, moves }] = [board.squareAt(event), here()];
  const indices = [1, 0].map((end) => moves.findIndex(({ line }) => position.squaresOf(line[0][0])[end] === square));
  act(() => play(indices.find((index) => index >= 0) ?? -1))();
}

function controls() {
  return html(
    "div",
    { class: "controls" },
    iconButton("start", "Back to the start", act(ACTIONS.Home)),
    iconButton("back", "Back", act(ACTIONS.ArrowLeft)),
    iconButton("forward", "Forward", act(ACTIONS.ArrowRight)),
    iconButton("end", "To the end of the line", act(ACTIONS.End)),
    iconButton("flip", "Flip the board", act(ACTIONS.f)),
    themeButton(),
  );
}

function start() {
  const headings = ["Move", "Score", "Nodes", "Line"].map((text) => html("th", { scope: "col" }, text));
  const about = `${tree.nodes.length} positions. Scores are White's. The arrow keys choose and play moves.`;
  document.title = `${tree.name}: ${document.title}`;
  document.body.append(
    html("header", {}, html("h1", {}, tree.name), html("p", { class: "muted" }, about)),
    html(
      "main",
      {},
      html("div", {}, board.element, controls(), fenView),
      html("div", { class: "panel" }, pathView, html("table", {}, html("thead", {}, html("tr", {}, headings)), moveRows)),
    ),
  );
  board.flipped = !here().position.whiteToMove;
  board.element.addEventListener("click", playOnBoard);
  document.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(ACTIONS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act(ACTIONS[event.key])();
  });
  draw(false);
}

start();
