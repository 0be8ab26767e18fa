// The live board: connects to the server, shows its state, and says when the line is down.

import { followAddress } from "../../web/address.js";
import { html, setText } from "../../web/dom.js";
import { Shell } from "../../web/shell.js";
import { Connection } from "./connection.js";
import { LiveView } from "./live-view.js";

/** @import { LineStatus } from "./connection.js" */
/** @import { ServerMessage } from "./protocol.js" */

/** @type {Record<LineStatus, string>} */
const LINE_NEWS = {
  connecting: "Connecting…",
  open: "",
  dropped: "The connection is lost. Reconnecting…",
  refused: "The server has been restarted with a new token. Open the address that it printed.",
};

class LiveBoard {
  #shell = new Shell();
  #banner = html("p", { class: "line-news", role: "status" }, LINE_NEWS.connecting);
  #server = new Connection((message) => this.#receive(message));
  /** @type {LiveView | undefined} */
  #view;

  constructor() {
    document.body.append(this.#banner);
  }

  /** @param {Partial<ServerMessage>} message */
  #receive(message) {
    const { status, hasState } = this.#server;
    setText(this.#banner, LINE_NEWS[status]);
    document.body.dataset.line = status;
    if (this.#view) this.#view.receive(message);
    else if (hasState) this.#start();
  }

  #start() {
    const opened = location.hash.slice(1);
    const view = (this.#view = new LiveView(this.#server));
    this.#shell.setHeading(...view.heading);
    this.#shell.show(view);
    view.receive(this.#server.state);
    followAddress((fragment) => view.place.follow(fragment));
    // Only an address that the reader has opened moves the board. One that the browser brings back must not end a night's search.
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (navigation?.type === "navigate") view.place.follow(opened);
  }
}

new LiveBoard();
