// The server's latest notices. A new one is also shown as a message.

import { html, setChildren } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { capitalised } from "../../web/text.js";

/** @import { State } from "./protocol.js" */

export class Notices {
  #list = html("ul");
  element = html("section", { class: "card notices" }, html("h2", {}, "Notices"), this.#list);
  /** @type {State["notices"] | undefined} */
  #shown;

  /** @param {State["notices"]} notices */
  show(notices) {
    const before = this.#shown;
    if (notices === before) return;
    this.#shown = notices;
    this.element.hidden = notices.length === 0;
    setChildren(this.#list, notices.toReversed().map(({ text, isWarning }) => html("li", { class: isWarning ? "mistake" : "muted" }, capitalised(text))));
    const news = before ? notices.filter(({ id }) => !before.some((old) => old.id === id)) : [];
    if (news.length > 0) showMessage(news.map(({ text }) => capitalised(text)).join("\n"));
  }
}
