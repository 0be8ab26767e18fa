// A game against the engine: whose turn it is or how it ended, the clocks, and what the player may do besides moving.

import { setUseful, textButton } from "../../web/controls.js";
import { html, keepingFocus, setText } from "../../web/dom.js";
import { Clocks, SIDES } from "./clocks.js";

/** @import { Connection } from "./connection.js" */

const QUESTIONS = { resign: "Resign the game?", abandon: "Abandon the game, without a result?" };

export class PlayCard {
  #status = html("h2", { role: "status" });
  #names = SIDES.map(() => html("strong"));
  #takeBack = textButton("", () => this.#server.send({ do: "takeBack" }));
  #whileRunning = [
    textButton("Offer draw", () => this.#server.send({ do: "offerDraw" })),
    textButton("Resign", () => this.#ask("resign")),
    textButton("Abandon", () => this.#ask("abandon")),
  ];
  #dismiss = textButton("Dismiss", () => this.#server.send({ do: "abandon" }));
  #actions = html("div", { class: "actions" }, this.#takeBack, this.#whileRunning, this.#dismiss);
  #playOn = textButton("Play on", () => this.#ask(undefined));
  /** The second click of a double click on Resign or Abandon lands on the button that plays on. */
  #answers = html("div", { class: "actions answers" }, textButton("Yes", () => this.#end(), "primary"), this.#playOn);
  /**
   * The ending that waits for the player's second word.
   * @type {keyof typeof QUESTIONS | undefined}
   */
  #ending;
  #clocks;
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
    this.#clocks = new Clocks(server);
    const players = SIDES.map((side, index) => html("p", { class: `side ${side}` }, this.#names[index], this.#clocks.elements[index]));
    this.element = html("section", { class: "card stack play-card", "aria-label": "Game" }, this.#status, html("div", { class: "players" }, players), this.#actions, this.#answers);
  }

  update() {
    const { play } = this.#server.state;
    this.element.hidden = !play;
    this.#clocks.update();
    if (play?.result !== null) this.#ending = undefined;
    if (!play) return;
    const { human, opponent, turn, result, canTakeBack } = play;
    setText(this.#status, result ?? (this.#ending && QUESTIONS[this.#ending]) ?? (turn === human ? "Your move" : `${opponent} is thinking…`));
    SIDES.forEach((side, index) => setText(this.#names[index], side === human ? "You" : opponent));
    setText(this.#takeBack, result === null ? "Take back" : "Take back and play on");
    setUseful(this.#takeBack, canTakeBack);
    for (const button of this.#whileRunning) button.hidden = result !== null;
    [this.#dismiss.hidden, this.#actions.hidden, this.#answers.hidden] = [result === null, Boolean(this.#ending), !this.#ending];
  }

  /** @param {keyof typeof QUESTIONS | undefined} ending */
  #ask(ending) {
    this.#ending = ending;
    keepingFocus(() => this.update(), () => (ending ? this.#playOn : this.#takeBack));
  }

  #end() {
    if (this.#ending) this.#server.send({ do: this.#ending });
  }
}
