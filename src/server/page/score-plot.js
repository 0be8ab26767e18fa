// The scores of the leading moves over the time of the search. Time is logarithmic, since each ply takes longer than the last.

import { html, setChildren, svg } from "../../web/dom.js";
import { duration } from "./quantities.js";
import { whenChanged } from "./redraw.js";

/** @import { Sample } from "./protocol.js" */

const PLOT = { width: 340, height: 150, left: 48, right: 290, top: 10, bottom: 130 };
const PLOTTED_MOVES = 5;
const LABEL_HEIGHT = 13;
/** The scores of the first iterations swing widely, and would flatten the rest. */
const FIRST_STEADY_DEPTH = 6;
/** Mates, and scores beyond this many centipawns, have a row of their own at the edge. */
const PLOT_LIMIT = 1000;
const SCORE_STEPS = [5, 10, 20, 50, 100, 200, 500];
const TIME_TICKS = { "1 ms": 1, "10 ms": 10, "0.1 s": 100, "1 s": 1e3, "10 s": 1e4, "1 min": 6e4, "10 min": 6e5, "1 h": 36e5, "10 h": 36e6, "100 h": 36e7 };

export class ScorePlot {
  #image = svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": "The leading moves' scores over time" });
  element = html("section", { class: "card score-plot" }, html("h2", {}, "Scores over time"), this.#image);

  show = whenChanged((/** @type {Sample[]} */ all) => {
    const steady = all.filter(({ depth }) => depth >= FIRST_STEADY_DEPTH);
    const samples = steady.length > 1 ? steady : all;
    if (samples.length === 0) return setChildren(this.#image, svg("text", { class: "empty", x: PLOT.width / 2, y: PLOT.height / 2 }, "No search here yet"));

    const series = seriesOf(samples);
    const [times, scores] = [timeAxis(samples), scoreAxis(series.flat())];
    const labels = spreadOut(series.map((points) => scores.y(points[points.length - 1].cp)));
    const curves = series.map((points, index) =>
      svg(
        "g",
        { class: `series series-${index}` },
        svg("polyline", { points: points.map(({ time, cp }) => `${times.x(time)},${scores.y(cp)}`).join(" ") }),
        points.map(({ time, cp, title }) => svg("circle", { cx: times.x(time), cy: scores.y(cp), r: 1.8 }, svg("title", {}, title))),
        svg("text", { x: PLOT.right + 7, y: labels[index] + 4 }, points[0].san),
      ),
    );
    setChildren(this.#image, scores.marks, times.marks, curves.reverse());
  });
}

/**
 * The points of the moves that lead now, and then of those that were the best before.
 * @param {Sample[]} samples
 */
function seriesOf(samples) {
  const leaders = [...samples[samples.length - 1].lines, ...samples.flatMap(({ lines }) => lines.slice(0, 1)).reverse()];
  return [...new Set(leaders.map(({ uci }) => uci))].slice(0, PLOTTED_MOVES).map((leader) =>
    samples.flatMap(({ time, depth, lines }) =>
      lines.filter(({ uci }) => uci === leader).map(({ san, score }) => {
        const title = `${san} ${score.text} at depth ${depth}, after ${duration(time)}`;
        return { time, cp: score.cp, isMate: score.text.includes("#"), san, title };
      }),
    ),
  );
}

/** @param {Sample[]} samples */
function timeAxis(samples) {
  const log = (/** @type {number} */ time) => Math.log10(Math.max(1, time));
  const last = log(samples[samples.length - 1].time);
  const first = Math.min(log(samples[0].time), last - 1);
  const x = (/** @type {number} */ time) => PLOT.left + ((PLOT.right - PLOT.left) * (log(time) - first)) / (last - first);
  const ticks = Object.entries(TIME_TICKS).filter(([, time]) => log(time) >= first && log(time) <= last);
  const marks = ticks.flatMap(([name, time]) => [
    svg("path", { class: "rule", d: `M${x(time)} ${PLOT.top}V${PLOT.bottom}` }),
    svg("text", { class: "time", x: x(time), y: PLOT.height - 4 }, name),
  ]);
  return { x, marks };
}

/** @param {{cp: number, isMate: boolean}[]} points */
function scoreAxis(points) {
  const ordinary = points.map(({ cp }) => cp).filter((cp) => Math.abs(cp) <= PLOT_LIMIT);
  const [least, most] = ordinary.length > 0 ? [Math.min(...ordinary), Math.max(...ordinary)] : [0, 0];
  const step = SCORE_STEPS.find((size) => most - least <= 4 * size) ?? PLOT_LIMIT;
  const [first, last] = ordinary.length > 0 ? [Math.ceil(least / step - 1), Math.floor(most / step + 1)] : [0, 0];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => {
    const cp = step * (first + index);
    return { cp, name: (cp > 0 ? "+" : "") + (cp / 100).toFixed(step < 100 ? 2 : 0) };
  });
  const [above, below] = [1, -1].map((sign) => points.filter(({ cp }) => sign * cp > PLOT_LIMIT));
  if (above.length > 0) ticks.push({ cp: step * (last + 1), name: above.every(({ isMate }) => isMate) ? "+Mate" : `>+${PLOT_LIMIT / 100}` });
  if (below.length > 0) ticks.unshift({ cp: step * (first - 1), name: below.every(({ isMate }) => isMate) ? "-Mate" : `<-${PLOT_LIMIT / 100}` });

  const [low, high] = [ticks[0].cp, ticks[ticks.length - 1].cp];
  const height = (/** @type {number} */ cp) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (cp - low)) / (high - low);
  const y = (/** @type {number} */ cp) => height(cp > PLOT_LIMIT ? high : cp < -PLOT_LIMIT ? low : cp);
  const marks = ticks.flatMap(({ cp, name }) => [
    svg("path", { class: cp === 0 ? "rule level" : "rule", d: `M${PLOT.left} ${height(cp)}H${PLOT.right}` }),
    svg("text", { class: "score", x: PLOT.left - 5, y: height(cp) + 4 }, name),
  ]);
  return { y, marks };
}

/**
 * Moves labels apart until none covers another, and keeps them in the image.
 * @param {number[]} heights
 */
function spreadOut(heights) {
  const spread = [...heights];
  let free = PLOT.top;
  [...heights.keys()].sort((first, second) => heights[first] - heights[second]).forEach((index, rank) => {
    spread[index] = Math.min(Math.max(heights[index], free), PLOT.bottom - LABEL_HEIGHT * (heights.length - 1 - rank));
    free = spread[index] + LABEL_HEIGHT;
  });
  return spread;
}
