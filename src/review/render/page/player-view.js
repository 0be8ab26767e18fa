// The report of `--player`: accuracy and mistakes by motif, phase, colour, time left and opening, and game by game.

import { html, svg } from "../../../web/dom.js";
import { counted, prose } from "../../../web/text.js";
import { JUDGEMENTS, JUDGEMENT_PLURALS, linkTo } from "./model.js";

/** @import { GameData } from "./model.js" */

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {number} games
 * @property {number} moves
 * @property {number} accuracy
 * @property {number} inaccuracies
 * @property {number} mistakes
 * @property {number} blunders
 * @property {boolean} too_few_moves whether it says too little to be called a weakness
 */

/**
 * @typedef {object} PlayerData
 * @property {string} player
 * @property {string[]} names the spellings in the games that matched
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} unfinished
 * @property {Group} total
 * @property {{motif: string, name: string, allowed: number, missed: number}[]} motifs the most frequent first
 * @property {Record<"phase" | "colour" | "time_left" | "opening", Group[]>} by
 */

/** In points of accuracy. */
const CLEAR_DIFFERENCE = 1;
const MOVING_AVERAGE_GAMES = 10;

/**
 * @param {PlayerData} report
 * @param {GameData[]} games
 */
export function playerView(report, games) {
  const { total, by } = report;
  const element = html(
    "div",
    { class: "player-report" },
    html("h2", {}, report.names.join(" / ")),
    html(
      "div",
      { class: "tiles" },
      tile(`${total.accuracy.toFixed(1)}%`, `accuracy over ${counted(total.moves, "move")}${total.too_few_moves ? ", too few to judge" : ""}`),
      tile(`+${report.wins} =${report.draws} −${report.losses}`, `in ${counted(total.games, "game")}${report.unfinished > 0 ? `, ${report.unfinished} unfinished` : ""}`),
      errorCounts(total).map((count, rank) => tile(count, count === 1 ? JUDGEMENTS[rank] : JUDGEMENT_PLURALS[JUDGEMENTS[rank]].toLowerCase(), JUDGEMENTS[rank])),
    ),
    accuracyPlot(games),
    html(
      "div",
      { class: "charts" },
      motifChart(report.motifs, games.length > 1),
      barChart("By phase", by.phase),
      barChart("By colour", by.colour),
      barChart("By time left", by.time_left, "These games have no clock times."),
      barChart("By opening", by.opening, "These games have no openings."),
    ),
  );
  return { element, keys: {} };
}

/** @param {Group} group */
function errorCounts({ inaccuracies, mistakes, blunders }) {
  return [inaccuracies, mistakes, blunders];
}

/**
 * @param {string | number} figure
 * @param {string} label
 */
function tile(figure, label, kind = "") {
  return html("p", { class: "card tile" }, html("strong", { class: kind }, figure), html("span", { class: "muted" }, label));
}

/**
 * For each group, a bar for its accuracy and a stacked bar for its errors per 100 moves.
 * @param {string} title
 * @param {Group[]} groups
 */
function barChart(title, groups, whenEmpty = "") {
  const rate = (/** @type {Group} */ group) => (100 * (group.inaccuracies + group.mistakes + group.blunders)) / group.moves;
  const highestRate = Math.max(1, ...groups.map(rate));
  const rows = groups.map((group) => {
    const errorBars = errorCounts(group).map((count, rank) =>
      barPart((10_000 * count) / group.moves / highestRate, JUDGEMENTS[rank], `${JUDGEMENT_PLURALS[JUDGEMENTS[rank]]}: ${count}`),
    );
    const size = `${counted(group.games, "game")}, ${counted(group.moves, "move")}${group.too_few_moves ? ": too few to judge" : ""}`;
    return html(
      "tr",
      { class: group.too_few_moves && "too-few" },
      html("th", {}, prose(group.name), html("span", { class: "muted caption" }, size)),
      html("td", {}, `${group.accuracy.toFixed(1)}%`, html("div", { class: "bar" }, barPart(group.accuracy))),
      html("td", {}, rate(group).toFixed(1), html("div", { class: "bar" }, errorBars)),
    );
  });
  return tableChart(title, groups.length > 0 ? verdict(groups) : whenEmpty, ["Accuracy", "Errors per 100 moves"], rows);
}

/**
 * How often the player allowed each motif, and how often they missed it.
 * @param {PlayerData["motifs"]} motifs
 * @param {boolean} hasOverview whether there is a list of games, in which to show a motif's mistakes
 */
function motifChart(motifs, hasOverview) {
  const most = Math.max(...motifs.flatMap(({ allowed, missed }) => [allowed, missed]));
  const cell = (/** @type {number} */ count, /** @type {string} */ kind) => html("td", {}, count, html("div", { class: "bar" }, barPart((100 * count) / most, kind)));
  const rows = motifs.map(({ motif, name, allowed, missed }) =>
    html("tr", {}, html("th", {}, hasOverview ? html("a", { href: `#games?motif=${motif}` }, name) : name), cell(allowed, "blunder"), cell(missed, "mistake")),
  );
  return tableChart("By motif", rows.length > 0 ? "The tactics behind the mistakes and blunders." : "No mistake has a tactical motif.", ["Allowed", "Missed"], rows);
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {string[]} columns
 * @param {HTMLElement[]} rows
 */
function tableChart(title, caption, columns, rows) {
  const headings = ["", ...columns].map((name) => html("th", { class: "muted caption" }, name));
  const table = rows.length > 0 && html("table", {}, html("tr", {}, headings), rows);
  return html("section", { class: "card chart" }, html("h3", {}, title), html("p", { class: "muted" }, caption), table);
}

/** @param {number} percent */
function barPart(percent, kind = "", title = "") {
  return html("span", { class: kind, style: `width: ${percent}%`, title });
}

/** @param {Group[]} groups */
function verdict(groups) {
  const large = groups.filter((group) => !group.too_few_moves).sort((first, second) => first.accuracy - second.accuracy);
  if (large.length < 2) return groups.length > 1 ? "There are too few moves to compare these." : "";
  const among = large.length < groups.length ? " of those with enough moves" : "";
  const isClear = large[1].accuracy - large[0].accuracy >= CLEAR_DIFFERENCE;
  return isClear ? `Least accurate${among}: ${large[0].name}.` : `None${among} is clearly the least accurate.`;
}

/**
 * A dot for each game, which links to it, and a moving average.
 * @param {GameData[]} games
 */
function accuracyPlot(games) {
  const points = games.flatMap((game) => {
    const accuracy = game.player === undefined ? null : game.sides[game.player].accuracy;
    return accuracy === null ? [] : [{ game, accuracy }];
  });
  if (points.length < 2) return undefined;
  const floor = Math.min(80, 10 * Math.floor(points.reduce((least, { accuracy }) => Math.min(least, accuracy), 100) / 10));
  const x = (/** @type {number} */ index) => `${(100 * (index + 0.5)) / points.length}%`;
  const y = (/** @type {number} */ accuracy) => `${(100 * (100 - accuracy)) / (100 - floor)}%`;
  const means = points.map((_, index) => {
    const recent = points.slice(Math.max(0, index + 1 - MOVING_AVERAGE_GAMES), index + 1);
    return recent.reduce((sum, { accuracy }) => sum + accuracy, 0) / recent.length;
  });
  const plot = svg(
    "svg",
    { class: "plot", role: "img", "aria-label": "Accuracy game by game" },
    [floor, (floor + 100) / 2, 100].flatMap((level) => [
      svg("line", { class: "grid", x2: "100%", y1: y(level), y2: y(level) }),
      svg("text", { x: -6, y: y(level), dy: 4 }, `${level}%`),
    ]),
    means.slice(1).map((mean, index) => svg("line", { class: "mean", x1: x(index), y1: y(means[index]), x2: x(index + 1), y2: y(mean) })),
    points.map(({ game, accuracy }, index) => {
      const title = svg("title", {}, `Game ${game.number}, ${game.title}: ${accuracy.toFixed(1)}%`);
      return svg("circle", { cx: x(index), cy: y(accuracy), r: points.length > 100 ? 2.5 : 5, onclick: () => location.assign(linkTo(game)) }, title);
    }),
  );
  const caption = `The line is the mean of the last ${MOVING_AVERAGE_GAMES} games. A dot opens its game.`;
  return html("section", { class: "card chart" }, html("h3", {}, "Game by game"), html("p", { class: "muted" }, caption), plot);
}
