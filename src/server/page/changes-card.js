// What has changed in the tree since the reader last looked, or in some other period.

import { textButton } from "../../web/controls.js";
import { html, setChildren, setText } from "../../web/dom.js";
import { numberedMoves, sceneAfter } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { recall, remember } from "../../web/storage.js";
import { prose } from "../../web/text.js";
import { choice } from "./fields.js";
import { movesTo } from "./game-tree.js";
import { LineRow } from "./line-row.js";

/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { Change, ServerMessage } from "./protocol.js" */

const HOUR = 3_600_000;
const PERIODS = { "In the last hour": HOUR, "In the last 12 hours": 12 * HOUR, "In the last day": 24 * HOUR, "In the last week": 168 * HOUR };
/** A shorter absence, such as a reload, belongs to the same look. */
const ABSENCE_MILLISECONDS = 120_000;

export class ChangesCard {
  #period = html(
    "select",
    { "aria-label": "Period", onchange: () => this.#ask() },
    html("option", { value: 0 }, "Since I last looked"),
    Object.entries(PERIODS).map(([name, value]) => html("option", { value }, name)),
  );
  #wholeTree = choice("", "");
  #scope = html("select", { "aria-label": "Changes from", onchange: () => this.#ask() }, this.#wholeTree, choice("board", "From the board's position"));
  #summary = html("p", { class: "muted caption", role: "status" });
  #list = html("div", { class: "changes" });
  element = html(
    "section",
    { class: "card stack", "aria-label": "Changes" },
    html("h2", {}, "What has changed"),
    html("div", { class: "actions" }, this.#period, this.#scope, textButton("Show changes", () => this.#ask())),
    this.#summary,
    this.#list,
  );
  /**
   * The last question. Only one is on its way at a time, since an answer does not say what it is about.
   * @type {{fen: string, whence: string, since: number, isAnswered: boolean} | undefined}
   */
  #question;
  #isWanted = false;
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    this.#server = server;
    this.#place = place;
  }

  /** Notes that the page is up to date. A reader who has been away gets the changes without asking. */
  noteLook() {
    if (document.hidden) return;
    const [{ now }, lastSeen] = [this.#server, Number(recall("tree seen"))];
    if (now - lastSeen < 1000 && now >= lastSeen) return;
    remember("tree seen", String(now));
    if (now - lastSeen < ABSENCE_MILLISECONDS) return;
    remember("tree left", String(lastSeen || now));
    if (lastSeen) this.#isWanted = true;
  }

  /** @param {Partial<ServerMessage>} message */
  receive({ changes, error, now }) {
    const question = this.#question;
    if (question?.isAnswered === false) {
      if (changes) this.#show(question, changes);
      question.isAnswered = Boolean(changes || error || !now);
      // A question that went down with the line is asked again.
      this.#isWanted ||= !now;
    }
    if (!now) return;
    setText(this.#wholeTree, this.#server.state.engine.growth ? "From where it grows" : "From the root");
    if (this.#isWanted || (question && question.fen !== this.#origin.position.fen)) this.#ask();
  }

  /** The position from which the changes are listed, the way to it, and its name. */
  get #origin() {
    const { engine: { growth }, tree } = this.#server.state;
    const { root, node } = this.#place;
    const board = { fen: root.position.fen, moves: movesTo(node.path), whence: "the board's position" };
    const whole = growth ? { fen: growth.fen, moves: [], whence: "where the tree grows" } : tree?.root && { ...tree.root, whence: "the root" };
    const origin = (this.#scope.value !== "board" && whole) || board;
    return { ...origin, position: origin.moves.reduce((position, uci) => position.after(uci), new Position(origin.fen)) };
  }

  #ask() {
    this.#isWanted = this.#question?.isAnswered === false;
    if (this.#isWanted) return;
    const period = Number(this.#period.value);
    const since = Math.round(period > 0 ? this.#server.now - period : Number(recall("tree left")));
    const { fen, moves, position, whence } = this.#origin;
    if (this.#server.send({ do: "changes", since, fen, moves })) this.#question = { fen: position.fen, whence, since, isAnswered: false };
  }

  /**
   * @param {{fen: string, whence: string, since: number}} question
   * @param {Change[]} changes
   */
  #show({ fen, whence, since }, changes) {
    const time = new Date(since).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
    setText(this.#summary, changes.length > 0 ? `From ${whence}, since ${time}:` : `Looking from ${whence}, no best move or score has changed since ${time}.`);
    setChildren(this.#list, changes.map((change) => this.#item(fen, change)));
  }

  /**
   * @param {string} fen
   * @param {Change} change
   */
  #item(fen, { path, before, now, cause }) {
    const start = new Position(fen);
    const { position } = sceneAfter(start, path);
    const verdict = (/** @type {Change["now"]} */ move) => `${numberedMoves(position, [move])} ${move.score.text}`;
    const row = new LineRow(this.#place);
    row.show(fen, path, cause.score.text, cause.moves);
    setChildren(row.caption, before && cause.moves[0]?.uci !== now.uci ? "The old best move's refutation" : "The best line now");
    row.element.prepend(
      html("p", { class: "muted caption" }, prose(path.length > 0 ? `After ${numberedMoves(start, path).join(" ")}` : "")),
      html("p", { class: "verdict" }, prose(before ? `${verdict(before)} → ` : "New: "), html("strong", {}, prose(verdict(now)))),
    );
    return row.element;
  }
}
