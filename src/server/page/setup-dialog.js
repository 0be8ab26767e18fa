// The dialog in which a position is set up. The server judges whether it is legal.

import { setPressed, textButton } from "../../web/controls.js";
import { html } from "../../web/dom.js";
import { Position } from "../../web/position.js";
import { choice, labelled } from "./fields.js";
import { START_FEN } from "./link.js";
import { SetupBoard } from "./setup-board.js";

/** @import { Connection } from "./connection.js" */

const EMPTY_FEN = "8/8/8/8/8/8/8/8 w - - 0 1";
const CASTLING_NAMES = { K: "White O-O", Q: "White O-O-O", k: "Black O-O", q: "Black O-O-O" };
const FEN_FIELDS = /^([1-8kqrbnp]+\/){7}[1-8kqrbnp]+ [wb] \S+ \S+ \d+ \d+$/i;

export class SetupDialog {
  #position = new Position(START_FEN);
  #board = new SetupBoard(() => this.#edit());
  #turn = html("select", { onchange: () => this.#edit() }, choice("w", "White"), choice("b", "Black"));
  #castling = Object.entries(CASTLING_NAMES).map(([letter, name]) => Object.assign(textButton(name, () => this.#switchCastling(letter)), { value: letter }));
  #fen = html("input", { required: true, spellcheck: "false", autocapitalize: "off", autocomplete: "off", oninput: () => this.#read() });
  #fault = html("p", { class: "blunder", role: "alert" });
  element = html(
    "dialog",
    { class: "card setup", "aria-label": "Set up a position" },
    this.#board.element,
    html(
      "form",
      { class: "stack", method: "dialog", onsubmit: (event) => this.#submit(event) },
      html("h2", {}, "Set up a position"),
      html("div", { class: "actions" }, textButton("Usual start", () => this.#show(START_FEN)), textButton("Empty board", () => this.#show(EMPTY_FEN))),
      labelled("To move", this.#turn),
      html("div", { class: "castling", role: "group", "aria-label": "Castling" }, this.#castling),
      labelled("FEN", this.#fen),
      this.#fault,
      html("div", { class: "actions" }, textButton("Cancel", () => this.element.close()), html("button", { class: "button primary" }, "Analyse it")),
    ),
  );
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
  }

  /**
   * @param {string} fen
   * @param {boolean} flipped
   */
  open(fen, flipped) {
    this.#board.diagram.flipped = flipped;
    this.#show(fen);
    this.element.showModal();
  }

  /** @param {string} fen */
  #show(fen) {
    this.#fen.value = fen;
    this.#read();
  }

  /** A FEN that is still being typed leaves the board as it is. */
  #read() {
    const fen = this.#fen.value.trim();
    this.#fault.textContent = "";
    if (!FEN_FIELDS.test(fen) || new Position(fen).pieces.length !== 64) return;
    this.#position = new Position(fen);
    this.#board.show(this.#position);
    this.#turn.value = this.#position.whiteToMove ? "w" : "b";
    for (const button of this.#castling) {
      button.disabled = this.#rooksFor(button.value).length === 0;
      setPressed(button, this.#rightFor(button.value) !== undefined);
    }
  }

  /** After any change of the pieces or the turn, only the castling rights that are still possible remain of the position's past. */
  #edit() {
    const castlingRights = Object.keys(CASTLING_NAMES).flatMap((letter) => this.#rightFor(letter) ?? []);
    Object.assign(this.#position, { whiteToMove: this.#turn.value === "w", castlingRights, enPassant: "-", halfmoves: 0 });
    this.#show(this.#position.fen);
  }

  /** @param {string} letter */
  #switchCastling(letter) {
    const [right, { castlingRights }] = [this.#rightFor(letter), this.#position];
    this.#position.castlingRights = right ? castlingRights.filter((other) => other !== right) : [...castlingRights, { letter, rook: this.#rooksFor(letter)[0] }];
    this.#edit();
  }

  /** @param {string} letter one of `KQkq` */
  #rightFor(letter) {
    return this.#position.castlingRights.find(({ rook }) => this.#rooksFor(letter).includes(rook));
  }

  /**
   * The rooks on that side of their king, on its first rank. That allows for Chess960.
   * @param {string} letter one of `KQkq`
   */
  #rooksFor(letter) {
    const [corner, king, rook] = "KQ".includes(letter) ? [0, "K", "R"] : [56, "k", "r"];
    const rank = this.#position.pieces.slice(corner, corner + 8);
    const [kingFile, side] = [rank.indexOf(king), "Kk".includes(letter) ? 1 : -1];
    return rank.flatMap((piece, file) => (kingFile >= 0 && piece === rook && Math.sign(file - kingFile) === side ? [corner + file] : []));
  }

  /** @param {SubmitEvent} event */
  #submit(event) {
    event.preventDefault();
    this.element.close();
    this.#server.send({ do: "goto", fen: this.#fen.value.trim(), moves: [] }, (why) => {
      this.#fault.textContent = why;
      this.element.showModal();
    });
  }
}
