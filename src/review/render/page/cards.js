// The cards that sum up a review: each error or finding, explained and linked to its move, and the sides' accuracy.

import { Diagram } from "../../../web/diagram.js";
import { html } from "../../../web/dom.js";
import { prose } from "../../../web/text.js";
import { motifName } from "./figure.js";
import { JUDGEMENTS, JUDGEMENT_MARKS, JUDGEMENT_NAMES, JUDGEMENT_PLURALS, bestLine, hasFindings, highlightsOf, linkTo, numberedMove, treeOf } from "./model.js";
import { errorArrows } from "./scenes.js";

/** @import { GameData, GameNode, Highlight } from "./model.js" */

const ERRORS_SHOWN_AT_FIRST = 3;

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
export function highlightCard({ game, index, data: { error, finding } }, standsAlone, href = linkTo(game, index)) {
  const node = treeOf(game)[index];
  const [mover, opponent] = node.position.whiteToMove ? game.sides.toReversed() : game.sides;
  const players = standsAlone ? `${mover.name} against ${opponent.name}, game ${game.number}` : mover.name;
  const about = [finding ? standsAlone && game.title : players, ...(error?.motifs ?? []).map(motifName)];
  return html(
    "a",
    { class: `card error-card ${error?.judgement ?? "muted"}`, href },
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

/**
 * @param {GameData} game
 * @param {(index: number) => string} [linkOf] the address of a move, on a page that is not the report
 */
export function highlightList(game, linkOf) {
  const cards = highlightsOf([game]).map((highlight) => highlightCard(highlight, false, linkOf?.(highlight.index)));
  const rest = cards.splice(ERRORS_SHOWN_AT_FIRST);
  return html(
    "section",
    { class: "errors" },
    html("h2", {}, hasFindings([game]) ? "Findings" : "Worst mistakes"),
    game.cutShort && html("p", { class: "card blunder" }, prose(`Reviewed only in part: ${game.cutShort}.`)),
    cards.length > 0 ? cards : html("p", { class: "card muted" }, "The engine found no mistake in this game."),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), rest),
  );
}

/** @param {GameData} game */
export function accuracyTable({ sides }) {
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
