// The report of `--player`: accuracy and mistakes by phase, colour, time left and opening, and game by game.

import { html, svg } from "../../../web/dom.js";
import { JUDGEMENTS, JUDGEMENT_PLURALS, counted, linkTo } from "./model.js";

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
 */

/**
 * @typedef {object} PlayerData
 * @property {string} player
 * @property {string[]} names the spellings in the games that matched
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {Group} total
 * @property {Record<"phase" | "colour" | "time_left" | "opening", Group[]>} by
 */

/** A group of fewer moves says too little to be called a weakness. */
const MOVES_FOR_A_VERDICT = 30;
/** In points of accuracy. */
const CLEAR_DIFFERENCE = 1;
const OPENINGS_SHOWN = 12;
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
      tile(`${total.accuracy.toFixed(1)}%`, `accuracy over ${counted(total.moves, "move")}`),
      tile(`+${report.wins} =${report.draws} −${report.losses}`, `in ${counted(total.games, "game")}`),
      errorCounts(total).map((count, rank) => tile(count, JUDGEMENT_PLURALS[JUDGEMENTS[rank]].toLowerCase(), JUDGEMENTS[rank])),
    ),
    accuracyPlot(games),
    html(
      "div",
      { class: "charts" },
      barChart("By phase", by.phase),
      barChart("By colour", by.colour),
      barChart("By time left", by.time_left, "These games have no clock times."),
      barChart("By opening", by.opening.slice(0, OPENINGS_SHOWN), "These games have no openings."),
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
  const bar = (/** @type {number} */ percent, kind = "", title = "") => html("span", { class: kind, style: `width: ${percent}%`, title });
  const rows = groups.map((group) => {
    const errorBars = errorCounts(group).map((count, rank) =>
      bar((10_000 * count) / group.moves / highestRate, JUDGEMENTS[rank], `${JUDGEMENT_PLURALS[JUDGEMENTS[rank]]}: ${count}`),
    );
    return html(
      "tr",
      {},
      html("th", {}, group.name, html("span", { class: "muted caption" }, `${counted(group.games, "game")}, ${counted(group.moves, "move")}`)),
      html("td", {}, `${group.accuracy.toFixed(1)}%`, html("div", { class: "bar" }, bar(group.accuracy))),
      html("td", {}, rate(group).toFixed(1), html("div", { class: "bar" }, errorBars)),
    );
  });
  const headings = ["", "Accuracy", "Errors per 100 moves"].map((name) => html("th", { class: "muted caption" }, name));
  const table = groups.length > 0 && html("table", {}, html("tr", {}, headings), rows);
  return html("section", { class: "card chart" }, html("h3", {}, title), html("p", { class: "muted" }, table ? weakest(groups) : whenEmpty), table);
}

/** @param {Group[]} groups */
function weakest(groups) {
  const large = groups.filter(({ moves }) => moves >= MOVES_FOR_A_VERDICT).sort((first, second) => first.accuracy - second.accuracy);
  return large.length > 1 && large[1].accuracy - large[0].accuracy >= CLEAR_DIFFERENCE && `Least accurate: ${large[0].name}.`;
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
