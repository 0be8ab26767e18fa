// What the engine is doing, its lines and statistics, and the switches that steer its search.

import { iconButton, setPressed, setUseful } from "../../web/controls.js";
import { html, setChildren, setText } from "../../web/dom.js";
import { capitalised, counted } from "../../web/text.js";
import { LineRow, PASS } from "./line-row.js";
import { OnlyMoves } from "./only-moves.js";
import { compact, duration } from "./quantities.js";
import { arrange, whenChanged } from "./redraw.js";

/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { EngineState } from "./protocol.js" */

const LINE_COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50];
/** @type {Record<EngineState["mode"], string>} */
const MODE_NAMES = {
  analysing: "Analysing",
  paused: "Paused",
  growing: "Growing the tree",
  reviewing: "Reviewing the game",
  playing: "Playing",
  gui: "Working for a GUI",
};

export class EngineCard {
  #switch = this.#newSwitch();
  /** The header has this one while a small screen has no room for the card. */
  spareSwitch = this.#newSwitch();
  #score = html("strong", { class: "engine-score" });
  #mode = html("span", { class: "engine-mode" });
  #pace = html("span", { class: "muted" });
  #threat = iconButton("threat", "Show the threat", () => this.toggleThreat());
  #only = iconButton("filter", "Only these moves", () => this.toggleOnly());
  #count = html("select", { "aria-label": "Number of lines", onchange: () => this.#server.send({ do: "lines", count: Number(this.#count.value) }) });
  #lines = html("div", { class: "engine-lines" });
  #statistics = html("p", { class: "muted caption statistics" });
  /** @type {LineRow[]} */
  #rows = [];
  #onlyMoves;
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    this.#server = server;
    this.#place = place;
    this.#onlyMoves = new OnlyMoves(server);
    const status = html("p", { class: "engine-status" }, this.#mode, this.#pace);
    this.element = html(
      "section",
      { class: "card engine-card", "aria-label": "Engine" },
      html("div", { class: "engine-head" }, this.#switch, this.#score, status, this.#threat, this.#only),
      this.#onlyMoves.element,
      this.#lines,
      html("div", { class: "engine-foot" }, this.#statistics, this.#count),
    );
  }

  /** Whether the engine's lines are about the position on the board, or about its threat. */
  get isOnBoard() {
    const { engine, place } = this.#server.state;
    return this.#place.isConfirmed && (engine.threat ? engine.fen !== place.fen : engine.fen === place.fen);
  }

  /** The lines that start with a move on the board. */
  get lines() {
    const { engine } = this.#server.state;
    return this.isOnBoard && !engine.threat ? engine.lines : [];
  }

  get threatLines() {
    const { engine } = this.#server.state;
    return this.isOnBoard && engine.threat ? engine.lines : [];
  }

  toggle() {
    this.#server.send({ do: this.#server.state.engine.mode === "analysing" ? "pause" : "analyse" });
  }

  toggleThreat() {
    this.#server.send({ do: "threat", on: !this.#server.state.engine.threat });
  }

  toggleOnly() {
    this.#onlyMoves.toggle();
    this.update();
  }

  update() {
    const { engine, place, offer } = this.#server.state;
    const { mode, threat, lineCount } = engine;
    // The lines of an earlier search would contradict those of the growing tree.
    const isShown = mode === "gui" || (this.isOnBoard && mode !== "growing");
    const [lines, statistics] = isShown ? [engine.lines, engine.statistics] : [[], null];
    const ending = this.#place.isConfirmed && place.ending;
    const depth = statistics?.depth ? `Depth ${statistics.depth}` : "";
    // The switch shows that the engine is analysing, which leaves the first row to the depth.
    const activity = mode !== "analysing" ? MODE_NAMES[mode] : threat ? "The threat" : depth || MODE_NAMES[mode];
    const pace = statistics && (mode === "analysing" || mode === "gui" ? `${compact(statistics.nps)} nodes/s` : depth);

    this.element.classList.toggle("threat", threat);
    this.element.classList.toggle("searching", mode !== "paused" && !ending);
    this.#switch.ariaChecked = this.spareSwitch.ariaChecked = String(mode === "analysing");
    setText(this.#score, ending ? this.#result : (lines[0]?.score.text ?? ""));
    setText(this.#mode, ending ? capitalised(ending) : activity);
    setText(this.#pace, ending ? "" : (pace ?? ""));
    setText(this.#statistics, statistics ? statisticsText(statistics) : `${offer.name} · ${counted(offer.threads, "thread")} · ${offer.hash} MB`);
    this.#onlyMoves.update();
    setPressed(this.#threat, threat);
    setPressed(this.#only, !this.#onlyMoves.element.hidden);
    setUseful(this.#only, place.legal.length > 1);
    this.#showCount(lineCount, offer.maxLines);

    // Rows wait for their lines, so that what is under them does not jump at each move.
    const expected = mode === "analysing" && !ending ? Math.min(lineCount, engine.only.length || place.legal.length) : 0;
    this.#showLines(lines, Math.max(lines.length, expected));
  }

  #newSwitch() {
    return html("button", { class: "switch", role: "switch", "aria-label": "Analyse", title: "Analyse or pause (L)", onclick: () => this.toggle() });
  }

  get #result() {
    const { ending } = this.#server.state.place;
    return ending !== "checkmate" ? "½–½" : this.#place.node.position.whiteToMove ? "0–1" : "1–0";
  }

  #showCount = whenChanged((/** @type {number} */ count, /** @type {number} */ most) => {
    const counts = [...new Set([...LINE_COUNTS, count, most])].filter((value) => value <= most || value === count).sort((first, second) => first - second);
    setChildren(this.#count, counts.map((value) => html("option", { value, selected: value === count }, counted(value, "line"))));
  });

  /**
   * @param {EngineState["lines"]} lines
   * @param {number} rowCount
   */
  #showLines(lines, rowCount) {
    const { engine, place } = this.#server.state;
    const [fen, lead] = engine.threat || lines.length === 0 ? [place.fen, [PASS]] : [engine.fen, []];
    while (this.#rows.length < rowCount) this.#rows.push(new LineRow(this.#place));
    const rows = this.#rows.slice(0, rowCount);
    rows.forEach((row, index) => {
      const line = lines.at(index);
      row.show(fen, lead, line?.score.text ?? "…", line?.moves ?? []);
      setChildren(row.caption, line && [html("span", { class: "line-depth" }, `depth ${line.depth}`), ...wdlParts(line.wdl)]);
    });
    arrange(this.#lines, rows.map(({ element }) => element));
  }
}

/** @param {NonNullable<EngineState["statistics"]>} statistics */
function statisticsText({ time, nodes, hashfull, tbhits }) {
  return `${duration(time)} · ${compact(nodes)} nodes · hash ${Math.round(hashfull / 10)}% · ${compact(tbhits)} TB hits`;
}

/** @param {number[]} wdl White's wins, draws and losses per mille */
function wdlParts(wdl) {
  const [wins, , losses] = wdl.map((share) => Math.round(share / 10));
  return [
    html("span", { class: "wdl-bar" }, wdl.map((share) => html("span", { style: `flex-grow: ${share}` }))),
    html("span", { class: "wdl", title: "White's wins, draws and losses in percent" }, `W ${wins} · D ${Math.max(0, 100 - wins - losses)} · L ${losses}`),
  ];
}
