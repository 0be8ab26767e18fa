// The game on the board: its tags and the other games, and the ways in and out, by paste, drop, file or set-up.

import { textButton } from "../../web/controls.js";
import { html, setChildren, setText } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { whenChanged } from "./redraw.js";

/** @import { Connection } from "./connection.js" */
/** @import { State } from "./protocol.js" */

export class GameCard {
  #games = html("select", { "aria-label": "Game on the board", onchange: () => this.#server.send({ do: "open", game: Number(this.#games.value) }) });
  #tags = html("dl");
  #fen = html("p", { class: "muted caption fen", title: "The position on the board" });
  #text = html("textarea", { rows: 2, placeholder: "Paste or drop a FEN or PGN", "aria-label": "FEN or PGN", spellcheck: "false", autocapitalize: "off" });
  #file = html("input", { type: "file", hidden: true, onchange: () => this.#loadChosenFile() });
  #server;

  /**
   * @param {Connection} server
   * @param {() => void} onSetUp
   */
  constructor(server, onSetUp) {
    this.#server = server;
    const actions = [
      textButton("Load", () => this.#loadTyped(), "primary"),
      textButton("Open file", () => this.#file.click()),
      textButton("Set up", onSetUp),
      textButton("Save PGN", () => server.send({ do: "pgn" })),
    ];
    this.element = html(
      "section",
      { class: "card stack details game-card", "aria-label": "Game and position" },
      html("h2", {}, "Game"),
      this.#games,
      this.#tags,
      this.#fen,
      this.#text,
      html("div", { class: "actions" }, actions, this.#file),
    );
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.#loadTyped();
    });
    addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
  }

  /** @param {string} fen that of the position on the board */
  show(fen) {
    const { games, game } = this.#server.state;
    setText(this.#fen, fen);
    this.#list(games, game.id, game.tags);
    if (this.#games !== document.activeElement) this.#games.value = String(game.id);
  }

  /** @param {string} pgn */
  save(pgn) {
    const { games, game } = this.#server.state;
    const title = games.find(({ id }) => id === game.id)?.title.match(/[\p{L}\d]+/gu)?.join("-");
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    html("a", { href, download: `${title ?? "game"}.pgn` }).click();
    URL.revokeObjectURL(href);
  }

  #list = whenChanged((/** @type {State["games"]} */ games, /** @type {number} */ current, /** @type {string[][]} */ tags) => {
    this.#games.hidden = games.length < 2;
    setChildren(this.#games, games.map(({ id, title }, index) => html("option", { value: id, selected: id === current }, `${index + 1}. ${title}`)));
    const known = tags.filter(([name, value]) => /[^?.*-]/.test(value) && name !== "FEN" && name !== "SetUp");
    setChildren(this.#tags, known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  });

  #loadTyped() {
    const text = this.#text.value;
    if (!text.trim()) return this.#text.focus();
    this.#text.value = "";
    this.#server.send({ do: "load", text }, (why) => {
      this.#text.value = text;
      showMessage(why);
    });
  }

  #loadChosenFile() {
    const file = this.#file.files?.[0];
    if (file) this.#server.send(file);
    // Otherwise the same file could not be chosen twice.
    this.#file.value = "";
  }

  /**
   * Loads what is pasted or dropped, unless it is text for a field.
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  #receive(event, transfer) {
    const [file, text] = [transfer?.files[0], transfer?.getData("text/plain") ?? ""];
    const isForField = event.target instanceof Element && event.target.closest("input, textarea, dialog");
    if (!file && (isForField || !text.trim())) return;
    event.preventDefault();
    this.#server.send(file ?? { do: "load", text });
  }
}
