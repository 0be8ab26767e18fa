// An error or a finding as a card that explains it and links to its move.

import { Diagram } from "../../../web/diagram.js";
import { html } from "../../../web/dom.js";
import { prose } from "../../../web/text.js";
import { motifName } from "./figure.js";
import { JUDGEMENT_MARKS, JUDGEMENT_NAMES, bestLine, linkTo, numberedMove, treeOf } from "./model.js";
import { errorArrows } from "./scenes.js";

/** @import { GameNode, Highlight } from "./model.js" */

/**
 * Such as `3... Nf6?? Blunder −0.31 → #1`, or the move alone. Beside our verdict stands our mark, and not the author's.
 * @param {GameNode} node
 */
export function moveHeading(node) {
  const { arrival, data: { error } } = node;
  return html(
    "p",
    { class: "move-heading" },
    html("strong", { class: error?.judgement }, prose(numberedMove(node, error && JUDGEMENT_MARKS[error.judgement])), " ", error && JUDGEMENT_NAMES[error.judgement]),
    error && arrival && html("span", { class: "muted unbroken" }, `${bestLine(arrival.parent)?.score} → ${bestLine(node)?.score}`),
  );
}

/** @param {GameNode} node */
export function explanationOf({ data: { finding, error } }) {
  return [finding?.text, error?.why, error?.better].filter(Boolean).join(" ");
}

/**
 * @param {Highlight} highlight
 * @param {boolean} standsAlone whether it has a diagram and names its game, as it must outside that game
 */
export function highlightCard({ game, index, data: { error, finding } }, standsAlone) {
  const node = treeOf(game)[index];
  const [mover, opponent] = node.position.whiteToMove ? game.sides.toReversed() : game.sides;
  const players = standsAlone ? `${mover.name} against ${opponent.name}, game ${game.number}` : mover.name;
  const about = [finding ? standsAlone && game.title : players, ...(error?.motifs ?? []).map(motifName)];
  return html(
    "a",
    { class: `card error-card ${error?.judgement ?? "muted"}`, href: linkTo(game, index) },
    standsAlone && cardDiagram(node),
    html("div", {}, moveHeading(node), html("p", { class: "muted who" }, about.filter(Boolean).join(" · ")), html("p", {}, prose(explanationOf(node)))),
  );
}

/**
 * The position before an error or after any other move, from the side of the player who has to choose there.
 * @param {GameNode} node
 */
function cardDiagram(node) {
  const diagram = new Diagram();
  const scene = node.data.error && node.arrival ? { position: node.arrival.parent.position, shapes: errorArrows(node) } : node.scene;
  diagram.flipped = !scene.position.whiteToMove;
  diagram.draw(scene);
  return diagram.element;
}
