// Shows one view at a time, chosen by the address: #games, #game-3, #player, #exercises or #exercise-2. The
// address of a game or an exercise may go on with a place in it, as cursor.js writes it.

import { followAddress } from "../../../web/address.js";
import { html, keepingFocus, readData } from "../../../web/dom.js";
import { Shell, showMessage } from "../../../web/shell.js";
import { ExerciseList } from "./exercise-list.js";
import { ExerciseView } from "./exercise-view.js";
import { GameView } from "./game-view.js";
import { linkTo, tagValue } from "./model.js";
import { Overview } from "./overview.js";
import { playerView } from "./player-view.js";
import { exercisesOf } from "./progress.js";

/** @import { Child } from "../../../web/dom.js" */
/** @import { View } from "../../../web/shell.js" */
/** @import { GameData } from "./model.js" */
/** @typedef {"games" | "player" | "exercises"} Tab */

class Report {
  #shell = new Shell();
  /** @type {GameData[]} */
  #games = readData("game");
  #readable = this.#games.filter(({ nodes }) => nodes.length > 0);
  #noun = this.#readable.some(({ sides }) => sides.length > 0) ? "Game" : "Position";
  /** @type {import("./player-view.js").PlayerData | undefined} */
  #player = readData("player")[0];
  #exercises = exercisesOf(this.#games);
  /** @type {Overview | undefined} */
  #overview;
  /** @type {ExerciseList | undefined} */
  #exerciseList;

  get #hasOverview() {
    return this.#games.length !== 1 || this.#readable.length === 0;
  }

  /** @param {string} fragment */
  open(fragment) {
    const [path, query] = fragment.split("?");
    const [name, number, ...place] = path.split("-");
    const game = this.#games.find((game) => game.number === Number(number));
    const exercise = this.#exercises[Number(number) - 1];
    if (name === "game" && game && this.#readable.includes(game)) return this.#openGame(game, place);
    if (name === "exercise" && exercise) return this.#openExercise(exercise, place);
    if (name === "exercises" && this.#exercises.length > 0) return this.#openExercise(undefined, []);
    if (name === "player" && this.#player) return this.#show(playerView(this.#player, this.#games), "player", "Player");

    this.#openGames(new URLSearchParams(query));
    if (name === "game" && game) showMessage(`${this.#noun} ${number} could not be read: ${game.fault}`);
    else if (name === "game" || name === "exercise") showMessage(`This report has no ${name === "game" ? this.#noun.toLowerCase() : name} ${number ?? ""}.`);
    else if (name !== "games" && name !== "") showMessage("The link leads to nothing in this report.");
  }

  /** @param {URLSearchParams} query */
  #openGames(query) {
    if (!this.#hasOverview) return this.#openGame(this.#games[0], []);
    this.#overview ??= new Overview(this.#games, this.#player?.player);
    this.#show(this.#overview, "games");
    this.#overview.open(query);
  }

  /**
   * @param {GameData} game
   * @param {string[]} place
   */
  #openGame(game, place) {
    const shown = this.#shell.view;
    const view = shown instanceof GameView && shown.game === game ? shown : new GameView(game);
    const [previous, next] = [-1, 1].map((step) => this.#readable[this.#readable.indexOf(game) + step]).map((other) => other && linkTo(other));
    const title = [this.#hasOverview && `${game.number}. `, game.title, " ", html("span", { class: "muted" }, tagValue(game, "Result"))];
    this.#show(view, this.#hasOverview ? undefined : "games", game.title, pager(this.#noun.toLowerCase(), title, previous, next));
    view.open(place);
  }

  /**
   * @param {import("./progress.js").Exercise | undefined} wanted none to go on where the reader left off
   * @param {string[]} place
   */
  #openExercise(wanted, place) {
    const list = (this.#exerciseList ??= new ExerciseList(this.#exercises));
    const exercise = wanted ?? list.resumed;
    const index = this.#exercises.indexOf(exercise);
    const [previous, next] = [-1, 1].map((step) => this.#exercises[index + step]).map((other) => other && list.linkTo(other));
    const [view, title] = [new ExerciseView(exercise, list), `Exercise ${index + 1}`];
    this.#show(view, "exercises", title, pager("exercise", [`${title}: ${exercise.game.title}`], previous, next));
    view.open(place);
  }

  /**
   * @param {View} view
   * @param {Tab | undefined} tab
   * @param {string} [title]
   * @param {HTMLElement} [heading]
   */
  #show(view, tab, title, heading) {
    if (view === this.#shell.view) return;
    const label = document.activeElement?.ariaLabel ?? document.activeElement?.textContent;
    // The new view's control of the same name takes the focus, so that Enter goes on from one game or exercise to the next.
    const heir = () => [...document.querySelectorAll("a"), ...document.querySelectorAll("button")].find((control) => (control.ariaLabel ?? control.textContent) === label);
    keepingFocus(() => {
      this.#shell.show(view);
      this.#shell.setHeading(this.#tabs(tab), heading);
    }, heir);
    document.title = `${title ? `${title} · ` : ""}Rookery analysis`;
    scrollTo(0, 0);
  }

  /** @param {Tab | undefined} current */
  #tabs(current) {
    const tab = (/** @type {Tab} */ name, /** @type {string} */ label, href = `#${name}`) => html("a", { href, "aria-current": name === current && "page" }, label);
    return html(
      "nav",
      {},
      tab("games", this.#hasOverview ? `${this.#noun}s` : this.#noun, current === "games" ? undefined : this.#overview?.link),
      this.#player && tab("player", "Player"),
      this.#exercises.length > 0 && tab("exercises", "Exercises"),
    );
  }
}

/**
 * A title between the links to the previous and the next of its kind.
 * @param {string} noun
 * @param {Child[]} title
 * @param {string | undefined} previous
 * @param {string | undefined} next
 */
function pager(noun, title, previous, next) {
  const link = (/** @type {string | undefined} */ href, /** @type {string} */ sign, /** @type {string} */ label) =>
    href && html("a", { class: "button", href, "aria-label": label, title: label }, sign);
  return html("div", { class: "pager" }, link(previous, "‹", `Previous ${noun}`), html("h1", {}, title), link(next, "›", `Next ${noun}`));
}

const report = new Report();
followAddress((fragment) => report.open(fragment));
