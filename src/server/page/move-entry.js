// The field in which moves are typed, one or several at a time. It also takes a FEN or a PGN.

import { html } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { lacksPromotion, movesNamed, typingFault } from "../../web/typed-move.js";
import { loadFromField } from "./game-card.js";

/** @import { Board } from "../../web/board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */

/** A move number, or `e.p.` */
const NOT_A_MOVE = /(?<!\S)\d+\s*\.+|\be\.\s?p\b\.?/g;
/** The board of a FEN, or a tag of a PGN. */
const FEN_OR_PGN = /(\/\w+){7}|\[\w+\s+"/;

export class MoveEntry {
  field = html("input", {
    placeholder: "Type a move",
    "aria-label": "Move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    onkeydown: (event) => this.#press(event),
  });
  /**
   * Each typed move waits here until the server has sent the legal moves after the one before it.
   * @type {string[]}
   */
  #waiting = [];
  #server;
  #place;
  #board;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   * @param {Board} board
   */
  constructor(server, place, board) {
    this.#server = server;
    this.#place = place;
    this.#board = board;
  }

  /** The moves that wait would not fit the position once one before them has been refused or lost. */
  forget() {
    this.#waiting = [];
  }

  /** Plays the next move that waits, if it can be read by now. */
  proceed() {
    if (!this.#place.isConfirmed || this.#waiting.length === 0) return;
    const [text, ...rest] = this.#waiting;
    const moves = movesNamed(text, this.#place.node.position, this.#place.moves);
    this.#waiting = moves.length === 1 ? rest : [];
    if (moves.length === 1) {
      this.#place.play(moves);
      // A move that could not be sent leaves the board where it was.
      if (this.#place.isConfirmed) this.forget();
    } else if (lacksPromotion(moves)) {
      this.field.value = rest.join(" ");
      this.#board.askForPromotion(moves);
    } else {
      this.field.value = [text, ...rest].join(" ");
      this.field.select();
      showMessage(this.#place.whyNoMove ?? typingFault(text, moves));
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key } = event;
    if (key === "Escape") this.field.blur();
    if (key === "ArrowLeft" && !this.field.value) this.#place.back();
    if (key === "ArrowRight" && !this.field.value) this.#place.forward();
    if (key !== "Enter") return;
    const text = this.field.value;
    this.field.value = "";
    if (FEN_OR_PGN.test(text)) loadFromField(this.#server, text, this.field);
    else this.#waiting.push(...text.replace(NOT_A_MOVE, " ").split(/\s+/).filter(Boolean));
    // The key would otherwise go on to press the promotion's button that gets the focus.
    event.preventDefault();
    this.proceed();
  }
}
