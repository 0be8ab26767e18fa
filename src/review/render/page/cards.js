// An error as a card that explains it and links to its move.

import { Board } from "../../../web/board.js";
import { html } from "../../../web/dom.js";
import { JUDGEMENT_NAMES, bestLine, linkTo, numberedMove, sideOfMove, treeOf } from "./model.js";
import { errorArrows } from "./scenes.js";

/** @import { GameError, TreeNode } from "./model.js" */

/**
 * Such as `3... Nf6?? Blunder −0.31 → #1`.
 * @param {TreeNode} node
 */
export function errorHeading(node) {
  const { arrival, data: { error } } = node;
  return html(
    "p",
    { class: "error-heading" },
    html("strong", { class: error?.judgement }, numberedMove(node), " ", error && JUDGEMENT_NAMES[error.judgement]),
    html("span", { class: "muted" }, arrival && `${bestLine(arrival.parent)?.score} → ${bestLine(node)?.score}`),
  );
}

/**
 * @param {GameError} gameError
 * @param {boolean} standsAlone whether it has a diagram and names its game, as it must outside that game
 */
export function errorCard({ game, index, error }, standsAlone) {
  const [node, side] = [treeOf(game)[index], sideOfMove(game, index)];
  const opponent = standsAlone ? ` against ${game.sides[1 - side].name}, game ${game.number}` : "";
  return html(
    "a",
    { class: `card error-card ${error.judgement}`, href: linkTo(game, index) },
    standsAlone && diagram(node),
    html(
      "div",
      {},
      errorHeading(node),
      html("p", { class: "muted who" }, game.sides[side].name, opponent),
      html("p", {}, error.why, " ", error.better),
    ),
  );
}

/**
 * The position before the error, from the side of the player who made it.
 * @param {TreeNode} node
 */
function diagram(node) {
  const [board, { position }] = [new Board(), node.arrival?.parent ?? node];
  board.flipped = !position.whiteToMove;
  board.show({ position, arrows: errorArrows(node) });
  return board.element;
}
