// The first view of a page of many games: the worst mistakes, and a list of the games that can be filtered.

import { html, setChildren } from "../../../web/dom.js";
import { errorCard } from "./cards.js";
import { JUDGEMENTS, JUDGEMENT_MARKS, JUDGEMENT_PLURALS, counted, linkTo, parseLine, tagValue, worstErrors } from "./model.js";

/** @import { GameData } from "./model.js" */

const ERRORS_AT_A_TIME = 6;

/**
 * The player's side if there is one, and otherwise both.
 * @param {GameData} game
 */
function sidesOfInterest({ sides, player }) {
  return player === undefined ? sides : [sides[player]];
}

/** @type {Record<string, (game: GameData) => number>} */
const ORDERS = {
  "File order": (game) => game.number,
  "Most blunders": (game) => -sidesOfInterest(game).reduce((sum, { errors }) => sum + errors[2], 0),
  "Least accurate": (game) => Math.min(100, ...sidesOfInterest(game).map(({ accuracy }) => accuracy ?? 100)),
};

/**
 * Without case and accents, so that `pena` finds Peña.
 * @param {string} text
 */
function searchable(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export class Overview {
  #filter = html("input", { type: "search", placeholder: "Filter by any tag", "aria-label": "Filter" });
  #order = html("select", { "aria-label": "Order" }, Object.keys(ORDERS).map((name) => html("option", {}, name)));
  #errors = html("section", { class: "worst" });
  #heading = html("h2");
  #list = html("div", { class: "card game-list" });
  #entries;
  #player;

  /**
   * @param {GameData[]} games
   * @param {string | undefined} player
   */
  constructor(games, player) {
    this.#player = player;
    this.#entries = games.map((game) => {
      const words = [game.number, game.title, game.fault, ...game.tags.map(([, value]) => value)];
      return { game, text: searchable(words.join(" ")), row: gameRow(game) };
    });
    this.noun = games.some(({ sides }) => sides.length > 0) ? "game" : "position";
    const unread = games.filter(({ fault }) => fault).length;
    const showUnread = () => this.#filterBy("could not be read");
    this.element = html(
      "div",
      { class: "overview" },
      html("div", { class: "filters", oninput: () => this.#update() }, this.#filter, this.noun === "game" && this.#order),
      unread > 0 && html("button", { class: "button blunder", onclick: showUnread }, `${counted(unread, this.noun)} could not be read`),
      this.#errors,
      html("section", {}, this.#heading, this.#list),
    );
    this.#update();
  }

  get keys() {
    return { "/": () => this.#filter.focus() };
  }

  /** @param {string} text */
  #filterBy(text) {
    this.#filter.value = text;
    this.#update();
  }

  #update() {
    const [words, rank] = [searchable(this.#filter.value).split(/\s+/), ORDERS[this.#order.value]];
    const shown = this.#entries.filter(({ text }) => words.every((word) => text.includes(word)));
    shown.sort((first, second) => rank(first.game) - rank(second.game));
    const all = counted(this.#entries.length, this.noun);
    this.#heading.textContent = shown.length < this.#entries.length ? `${shown.length} of ${all}` : all;
    setChildren(this.#list, shown.map(({ row }) => row));
    this.#list.hidden = shown.length === 0;
    // While filtering, the list must not be pushed off a small screen.
    this.element?.classList.toggle("filtered", words.join("") !== "");
    this.#showErrors(worstErrors(shown.map(({ game }) => game), this.#player !== undefined), ERRORS_AT_A_TIME);
  }

  /**
   * @param {import("./model.js").GameError[]} errors
   * @param {number} count
   */
  #showErrors(errors, count) {
    const showMore = () => this.#showErrors(errors, count + 2 * ERRORS_AT_A_TIME);
    this.#errors.hidden = errors.length === 0;
    setChildren(
      this.#errors,
      html("h2", {}, "Worst mistakes", this.#player && ` of ${this.#player}`),
      html("div", { class: "error-grid" }, errors.slice(0, count).map((error) => errorCard(error, true))),
      errors.length > count && html("button", { class: "button", onclick: showMore }, "More mistakes"),
    );
  }
}

/** @param {GameData} game */
function gameRow(game) {
  const { number, title, fault, sides, nodes } = game;
  const line = sides.length === 0 && nodes[0]?.lines && parseLine(nodes[0].lines[0]);
  const tags = sides.length > 0 ? ["Event", "Date", "ECO", "Opening"].map((name) => tagValue(game, name)) : [game.fen];
  return html(
    fault ? "div" : "a",
    { class: "game-row", href: !fault && linkTo(game) },
    html("span", { class: "muted" }, number),
    html(
      "span",
      {},
      html("strong", {}, title),
      html("span", { class: `caption ${fault ? "blunder" : "muted"}` }, fault ?? tags.filter(Boolean).join(" · ")),
    ),
    html("span", { class: "result" }, line ? `${line.moves[0]?.san ?? ""} ${line.score}` : tagValue(game, "Result").replaceAll("1/2", "½")),
    html("span", { class: "figures" }, sides.map(sideFigures)),
  );
}

/**
 * @param {GameData["sides"][0]} side
 * @param {number} index
 */
function sideFigures({ accuracy, errors }, index) {
  const counts = JUDGEMENTS.map((kind, rank) => {
    const title = JUDGEMENT_PLURALS[kind];
    return html("span", { class: kind, title }, errors[rank] > 0 && `${errors[rank]} ${JUDGEMENT_MARKS[kind]}`);
  });
  const title = `${index === 0 ? "White" : "Black"}'s accuracy`;
  return accuracy !== null && html("span", {}, html("span", { class: `side-${index}`, title }, `${accuracy.toFixed(0)}%`), counts);
}
