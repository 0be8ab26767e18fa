// A game against the engine: whose turn it is or how it ended, the clocks, and what the player may do besides moving.

import { setUseful, textButton } from "../../web/controls.js";
import { html, setText } from "../../web/dom.js";
import { Clocks, SIDES } from "./clocks.js";

/** @import { Connection } from "./connection.js" */

export class PlayCard {
  #status = html("h2", { role: "status" });
  #names = SIDES.map(() => html("strong"));
  #takeBack = textButton("Take back", () => this.#server.send({ do: "takeBack" }));
  #whileRunning = [
    textButton("Offer draw", () => this.#server.send({ do: "offerDraw" })),
    textButton("Resign", () => this.#server.send({ do: "resign" })),
  ];
  #abandon = textButton("", () => this.#server.send({ do: "abandon" }));
  #clocks;
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
    this.#clocks = new Clocks(server);
    const players = SIDES.map((side, index) => html("p", { class: `side ${side}` }, this.#names[index], this.#clocks.elements[index]));
    const actions = html("div", { class: "actions" }, this.#takeBack, this.#whileRunning, this.#abandon);
    this.element = html("section", { class: "card stack play-card", "aria-label": "Game" }, this.#status, html("div", { class: "players" }, players), actions);
  }

  update() {
    const { play } = this.#server.state;
    this.element.hidden = !play;
    this.#clocks.update();
    if (!play) return;
    const { human, opponent, turn, result, canTakeBack } = play;
    setText(this.#status, result ?? (turn === human ? "Your move" : `${opponent} is thinking…`));
    SIDES.forEach((side, index) => setText(this.#names[index], side === human ? "You" : opponent));
    setText(this.#abandon, result === null ? "Abandon" : "Dismiss");
    setUseful(this.#takeBack, canTakeBack);
    for (const button of this.#whileRunning) button.hidden = result !== null;
  }
}
