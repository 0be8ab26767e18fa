// The two clocks of a game against the engine. The server keeps the time, and these only run on from what it last said.

import { html, setText } from "../../web/dom.js";
import { duration } from "./quantities.js";

/** @import { Connection } from "./connection.js" */
/** @import { Side } from "./protocol.js" */

const TICK_MILLISECONDS = 100;
const TIME_TROUBLE_MILLISECONDS = 10_000;
/** @type {Side[]} */
export const SIDES = ["white", "black"];

export class Clocks {
  /** White's and Black's. */
  elements = SIDES.map((side) => html("span", { class: "clock", role: "timer", "aria-label": `The clock of ${side}` }));
  #timer = 0;
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
  }

  update() {
    const { play } = this.#server.state;
    clearTimeout(this.#timer);
    SIDES.forEach((side, index) => {
      const element = this.elements[index];
      element.hidden = !play?.clocks;
      if (!play?.clocks) return;
      const isRunning = play.result === null && play.turn === side;
      const left = Math.max(0, play.clocks[side] - (isRunning ? Math.max(0, this.#server.now - play.clocks.at) : 0));
      const isInTrouble = left < TIME_TROUBLE_MILLISECONDS;
      setText(element, duration(left) + (isInTrouble ? `.${Math.floor(left / 100) % 10}` : ""));
      element.classList.toggle("running", isRunning);
      element.classList.toggle("time-trouble", isInTrouble);
      if (isRunning) this.#timer = setTimeout(() => this.update(), TICK_MILLISECONDS);
    });
  }
}
