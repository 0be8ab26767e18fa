// What has changed in the tree since the reader last looked, or in some other period.

import { textButton } from "../../web/controls.js";
import { html, setChildren } from "../../web/dom.js";
import { numberedMoves, sceneAfter } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { recall, remember } from "../../web/storage.js";
import { prose } from "../../web/text.js";
import { LineRow } from "./line-row.js";

/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { Change } from "./protocol.js" */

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
  #summary = html("p", { class: "muted caption", role: "status" });
  #list = html("div", { class: "changes" });
  element = html(
    "section",
    { class: "card stack", "aria-label": "Changes" },
    html("h2", {}, "What has changed"),
    html("div", { class: "actions" }, this.#period, textButton("Show changes", () => this.#ask())),
    this.#summary,
    this.#list,
  );
  #question = { fen: "", since: 0 };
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
    if (lastSeen) this.#ask();
  }

  /** @param {Change[]} changes */
  show(changes) {
    const { fen, since } = this.#question;
    const time = new Date(since).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
    this.#summary.textContent = changes.length > 0 ? `Since ${time}:` : `No best move or score has changed from here since ${time}.`;
    setChildren(this.#list, changes.map((change) => this.#item(fen, change)));
  }

  #ask() {
    const period = Number(this.#period.value);
    const since = Math.round(period > 0 ? this.#server.now - period : Number(recall("tree left")));
    this.#question = { fen: this.#server.state.place.fen, since };
    this.#server.send({ do: "changes", since });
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
