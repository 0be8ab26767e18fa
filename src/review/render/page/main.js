// Shows one view at a time, chosen by the address: #games, #game-3, #game-3-17, #player or #exercise-2.

import { html, readData, setChildren, themeButton } from "../../../web/dom.js";
import { ExerciseView, exercisesOf } from "./exercise-view.js";
import { GameView } from "./game-view.js";
import { linkTo, tagValue } from "./model.js";
import { Overview } from "./overview.js";
import { playerView } from "./player-view.js";

/** @import { GameData } from "./model.js" */
/** @typedef {{element: HTMLElement, keys: Record<string, () => void>}} View */

class Page {
  /** @type {GameData[]} */
  #games = readData("game");
  #readable = this.#games.filter(({ fault }) => !fault);
  /** @type {import("./player-view.js").PlayerData | undefined} */
  #player = readData("player")[0];
  #exercises = exercisesOf(this.#games);
  #header = html("header");
  #main = html("main");
  /** @type {View | undefined} */
  #view;
  /**
   * Kept, so that the filter and the place in the list survive a visit to a game.
   * @type {Overview | undefined}
   */
  #overview;
  #overviewScroll = 0;

  constructor() {
    document.body.append(this.#header, this.#main);
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => this.#route());
    addEventListener("keydown", (event) => this.#press(event));
    // A link to the current address changes nothing, but should still leave an engine line.
    addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) this.#route();
    });
    this.#route();
  }

  get #hasOverview() {
    return this.#games.length !== 1 || this.#readable.length === 0;
  }

  #route() {
    const [name, number, index] = location.hash.slice(1).split("-");
    const game = this.#hasOverview ? this.#readable.find((game) => name === "game" && game.number === Number(number)) : this.#games[0];
    if (name === "player" && this.#player) {
      this.#show(playerView(this.#player, this.#games), "#player");
    } else if (name === "exercise" && this.#exercises.length > 0) {
      const view = this.#view instanceof ExerciseView ? this.#view : new ExerciseView(this.#exercises);
      this.#show(view, "#exercise-1");
      view.open(Number(number) || 1);
    } else if (game) {
      const view = this.#view instanceof GameView && this.#view.game === game ? this.#view : new GameView(game);
      this.#show(view, this.#hasOverview ? "" : "#games", game);
      view.open(Number(index) || 0);
    } else {
      this.#show((this.#overview ??= new Overview(this.#games, this.#player?.player)), "#games");
    }
  }

  /**
   * @param {View} view
   * @param {string} tab the address of the tab to mark
   * @param {GameData} [game]
   */
  #show(view, tab, game) {
    if (this.#view && this.#view === this.#overview) this.#overviewScroll = scrollY;
    if (view !== this.#view) {
      this.#view = view;
      setChildren(this.#header, this.#tabs(tab), game && this.#gameHeading(game), themeButton());
      setChildren(this.#main, view.element);
      document.title = `${game ? `${game.title} · ` : ""}Rookery analysis`;
    }
    scrollTo(0, view === this.#overview ? this.#overviewScroll : 0);
  }

  /** @param {string} current */
  #tabs(current) {
    const noun = this.#readable.some(({ sides }) => sides.length > 0) ? "Game" : "Position";
    const tab = (/** @type {string} */ href, /** @type {string} */ label) => html("a", { href, "aria-current": href === current && "page" }, label);
    return html(
      "nav",
      {},
      html("span", { class: "brand" }, "Rookery"),
      tab("#games", this.#hasOverview ? `${noun}s` : noun),
      this.#player && tab("#player", "Player"),
      this.#exercises.length > 0 && tab("#exercise-1", "Exercises"),
    );
  }

  /** @param {GameData} game */
  #gameHeading(game) {
    const neighbour = (/** @type {number} */ step, /** @type {string} */ sign, /** @type {string} */ label) => {
      const other = this.#readable[this.#readable.indexOf(game) + step];
      return other && html("a", { class: "button", href: linkTo(other), "aria-label": label, title: label }, sign);
    };
    const title = html("h1", {}, this.#hasOverview && `${game.number}. `, game.title, " ", html("span", { class: "muted" }, tagValue(game, "Result")));
    return html("div", { class: "game-heading" }, neighbour(-1, "‹", "Previous game"), title, neighbour(1, "›", "Next game"));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    const action = this.#view?.keys[event.key.toLowerCase()];
    if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}

new Page();
