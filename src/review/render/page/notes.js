// What there is to say about the current move: its error in words, the author's comment and the engine's lines.

import { html } from "../../../web/dom.js";
import { errorHeading } from "./cards.js";
import { numberedMove, parseLine } from "./model.js";

/** @import { Cursor, EngineLine } from "./cursor.js" */

/** @param {Cursor} cursor */
export function notesAt(cursor) {
  const { node } = cursor;
  const { error, comment, depth, lines = [] } = node.data;
  const label = error ? "After the move played" : "Engine";
  return [
    error ? errorHeading(node) : node.arrival && html("p", {}, html("strong", {}, numberedMove(node))),
    error && html("p", {}, error.why, " ", error.better),
    error && node.arrival && html("div", { class: "better" }, lineRow(cursor, { start: node.arrival.parent, rank: 0 })),
    comment && html("p", { class: "comment" }, comment),
    html("p", { class: "muted caption" }, depth ? `${label}, depth ${depth}` : lines.length > 0 ? "The game is over." : "Not analysed: --variations would do that."),
    ...(depth ? lines.map((_, rank) => lineRow(cursor, { start: node, rank })) : []),
  ];
}

/**
 * A line's score and its moves, each a button that plays the line up to there.
 * @param {Cursor} cursor
 * @param {EngineLine} line
 */
function lineRow(cursor, line) {
  const { score, moves } = parseLine(line.start.data.lines?.[line.rank] ?? "");
  const shown = cursor.line?.start === line.start && cursor.line.rank === line.rank ? cursor.line.plies : 0;
  const { fullmoves, whiteToMove, moveNumber } = line.start.position;
  const buttons = moves.map(({ san }, index) => {
    const ply = index + (whiteToMove ? 0 : 1);
    const number = index === 0 ? `${moveNumber} ` : ply % 2 === 0 ? `${fullmoves + ply / 2}. ` : "";
    const onclick = () => cursor.enter(line, index + 1);
    return html("button", { "aria-current": index + 1 === shown && "true", onclick }, number + san);
  });
  return html("div", { class: "line" }, html("span", { class: "line-score" }, score), html("div", {}, buttons));
}
