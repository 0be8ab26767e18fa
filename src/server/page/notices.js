// The server's latest notices, until they are old or dismissed. A new one is also shown as a message.

import { iconButton } from "../../web/controls.js";
import { html, keepingFocus, setChildren } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { capitalised } from "../../web/text.js";
import { whenChanged } from "./redraw.js";

/** @import { Connection } from "./connection.js" */
/** @import { State } from "./protocol.js" */

const NOTICE_MILLISECONDS = 30_000;
const WARNING_MILLISECONDS = 300_000;

export class Notices {
  #list = html("ul");
  element = html("section", { class: "card notices" }, html("h2", {}, "Notices"), this.#list);
  /** @type {Set<number>} */
  #dismissed = new Set();
  #known;
  #server;

  /** @param {Connection} server */
  constructor(server) {
    this.#server = server;
    this.#known = server.state.notices;
  }

  /** The server's heartbeat calls this often enough to take old notices away. */
  update() {
    const { now, state: { notices } } = this.#server;
    const news = notices.filter(({ id }) => !this.#known.some((old) => old.id === id));
    this.#known = notices;
    if (news.length > 0) showMessage(news.map(({ text }) => capitalised(text)).join("\n"));
    this.#draw(notices.filter(({ id, time, isWarning }) => !this.#dismissed.has(id) && now - time < (isWarning ? WARNING_MILLISECONDS : NOTICE_MILLISECONDS)));
  }

  #draw = whenChanged((/** @type {State["notices"]} */ notices) => {
    const items = notices.toReversed().map(({ id, text, isWarning }) => {
      const dismiss = iconButton("dismiss", "Dismiss the notice", () => {
        this.#dismissed.add(id);
        this.update();
      });
      return html("li", { class: isWarning ? "mistake" : "muted" }, capitalised(text), dismiss);
    });
    keepingFocus(() => setChildren(this.#list, items), () => this.#list.querySelector("button"));
    this.element.hidden = notices.length === 0;
  });
}
