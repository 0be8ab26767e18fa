// The review of the game on the board: the button that starts it, its progress, and then its result.

import { setUseful, textButton } from "../../web/controls.js";
import { html, keepingFocus, setChildren, setText } from "../../web/dom.js";
import { ReviewView } from "./review-view.js";

/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */

export class ReviewCard {
  /** @type {ReviewView | undefined} */
  view;
  #start = textButton("", () => this.#server.send({ do: "review" }), "primary");
  #cancel = textButton("Cancel", () => this.#server.send({ do: "cancelReview" }));
  #progress = html("progress", { "aria-label": "Progress of the review" });
  #status = html("p", { class: "muted" });
  #request = html("section", { class: "card stack" }, html("h2", {}, "Review"), this.#status, this.#progress, this.#start, this.#cancel);
  element = html("div", { class: "review stack" }, this.#request);
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    this.#server = server;
    this.#place = place;
  }

  update() {
    keepingFocus(() => this.#update(), () => [...this.element.querySelectorAll("button")].find((button) => button.checkVisibility()));
  }

  #update() {
    const { review, game } = this.#server.state;
    const data = review?.data ?? undefined;
    if (data !== this.view?.data) {
      this.view = review?.data ? new ReviewView(review.data, review.nodes, this.#place) : undefined;
      setChildren(this.element, this.#request, this.view?.parts);
    }
    this.view?.update();

    const isRunning = Boolean(review && !data);
    [this.#progress.hidden, this.#cancel.hidden, this.#start.hidden] = [!isRunning, !isRunning, isRunning];
    this.#request.hidden = Boolean(this.view?.coversMainLine);
    setText(this.#start, data ? "Review again" : "Review the game");
    setUseful(this.#start, game.moves.length > 0);
    if (review) Object.assign(this.#progress, { max: Math.max(1, review.total), value: review.done });
    this.#status.className = data ? "mistake" : "muted";
    setText(this.#status, this.#statusText);
  }

  get #statusText() {
    const { review, game } = this.#server.state;
    if (!review) return game.moves.length > 0 ? "Finds the mistakes of the main line, and explains them." : "Load a game or play some moves, and have them reviewed here.";
    if (review.data) return "This review is of an earlier main line, so the PGN leaves it out.";
    return review.done < review.total ? `${review.done} of ${review.total} positions` : "Taking a closer look at the mistakes…";
  }
}
