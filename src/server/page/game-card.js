// The game on the board: its tags and the other games, and the ways in and out, by paste, drop, file or set-up.

import { textButton } from "../../web/controls.js";
import { html, setChildren, setText } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { whenChanged } from "./redraw.js";

/** @import { Connection } from "./connection.js" */
/** @import { State } from "./protocol.js" */

const FILE_NAME_WORDS = 12;

export class GameCard {
  #games = html("select", { "aria-label": "Game on the board", onchange: () => this.#server.send({ do: "open", game: Number(this.#games.value) }) });
  #tags = html("dl");
  #fen = html("p", { class: "muted caption fen", title: "The position on the board" });
  #text = html("textarea", { rows: 2, placeholder: "Paste or drop a FEN or PGN", "aria-label": "FEN or PGN", spellcheck: "false", autocapitalize: "off" });
  #file = html("input", { type: "file", multiple: true, hidden: true, onchange: () => this.#loadChosenFiles() });
  #usePgn = (/** @type {string} */ pgn) => this.#save(pgn);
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
    ];
    const exports = [
      textButton("Copy FEN", () => this.#copy("FEN", this.#fen.textContent ?? "")),
      textButton("Copy PGN", () => this.#askForPgn((pgn) => this.#copy("PGN", pgn))),
      textButton("Save PGN", () => this.#askForPgn((pgn) => this.#save(pgn))),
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
      html("div", { class: "actions" }, exports),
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
  receivePgn(pgn) {
    this.#usePgn(pgn);
  }

  /** @param {(pgn: string) => void} use */
  #askForPgn(use) {
    this.#usePgn = use;
    this.#server.send({ do: "pgn" });
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  async #copy(name, text) {
    try {
      await navigator.clipboard.writeText(text);
      showMessage(`The ${name} has been copied.`);
    } catch {
      // A page has no clipboard unless it comes from loopback or over TLS.
      this.#text.value = text;
      this.#text.focus();
      this.#text.select();
      showMessage(`The browser keeps the clipboard from this page. The ${name} is selected, for you to copy.`);
    }
  }

  /** @param {string} pgn */
  #save(pgn) {
    const { games, game } = this.#server.state;
    const entry = games.find(({ id }) => id === game.id);
    const name = entry && `${entry.title} ${entry.detail}`.match(/[\p{L}\d]+/gu)?.slice(0, FILE_NAME_WORDS).join("-");
    const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    html("a", { href, download: `${name ?? "game"}.pgn` }).click();
    URL.revokeObjectURL(href);
  }

  #list = whenChanged((/** @type {State["games"]} */ games, /** @type {number} */ current, /** @type {string[][]} */ tags) => {
    this.#games.hidden = games.length < 2;
    const options = games.map(({ id, title, detail }, index) => html("option", { value: id, selected: id === current }, `${index + 1}. ${title}`, detail && ` · ${detail}`));
    setChildren(this.#games, options);
    const known = tags.filter(([name, value]) => /[^?.*-]/.test(value) && name !== "FEN" && name !== "SetUp");
    setChildren(this.#tags, known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  });

  #loadTyped() {
    const text = this.#text.value;
    this.#text.value = "";
    if (text.trim()) loadFromField(this.#server, text, this.#text);
    else this.#text.focus();
  }

  #loadChosenFiles() {
    for (const file of this.#file.files ?? []) this.#server.send(file);
    // Otherwise the same file could not be chosen twice.
    this.#file.value = "";
  }

  /**
   * Loads what is pasted or dropped, unless it is text for a field.
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  #receive(event, transfer) {
    const [files, text] = [[...(transfer?.files ?? [])], transfer?.getData("text/plain") ?? ""];
    const isForField = event.target instanceof Element && event.target.closest("input, textarea, dialog");
    if (files.length === 0 && (isForField || !text.trim())) return;
    event.preventDefault();
    if (files.length === 0) this.#server.send({ do: "load", text });
    for (const file of files) this.#server.send(file);
  }
}

/**
 * Loads a field's FEN or PGN, and leaves the keys to the board. A text that is refused comes back.
 * @param {Connection} server
 * @param {string} text
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function loadFromField(server, text, field) {
  field.blur();
  server.send({ do: "load", text }, (why) => {
    field.value = text;
    field.focus();
    showMessage(why);
  });
}
