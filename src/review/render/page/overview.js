// The first view of a page of many games: a list of them that can be filtered, and their worst mistakes.

import { showAddress } from "../../../web/address.js";
import { textButton } from "../../../web/controls.js";
import { html, keepingFocus, setChildren } from "../../../web/dom.js";
import { counted, prose } from "../../../web/text.js";
import { highlightCard } from "./cards.js";
import { motifName } from "./figure.js";
import { JUDGEMENTS, JUDGEMENT_MARKS, JUDGEMENT_PLURALS, highlightsOf, linkTo, parseLine, sideOfMove, tagValue } from "./model.js";
import { searchWords, sidesNamed } from "./search.js";

/** @import { GameData, Highlight } from "./model.js" */

const GAMES_AT_FIRST = 20;
const ERRORS_AT_A_TIME = 6;
const UNREAD = "could not be read in full";

/**
 * The player's side if there is one, and otherwise both.
 * @param {GameData} game
 */
function sidesOfInterest({ sides, player }) {
  return player === undefined ? sides : [sides[player]];
}

/** @param {GameData} game */
function faultOf({ fault, cutShort }) {
  return fault ?? (cutShort && `Reviewed only in part: ${cutShort}`);
}

/**
 * The motifs of a mistake or a blunder. The player's report does not count those of inaccuracies either.
 * @param {Highlight} highlight
 */
function countedMotifs({ data: { error } }) {
  return (error?.judgement !== "inaccuracy" && error?.motifs) || [];
}

/** @type {Record<string, (game: GameData) => number>} */
const ORDERS = {
  "File order": (game) => game.number,
  "Most blunders": (game) => -sidesOfInterest(game).reduce((sum, { errors }) => sum + errors[2], 0),
  "Least accurate": (game) => Math.min(100, ...sidesOfInterest(game).map(({ accuracy }) => accuracy ?? 100)),
};

export class Overview {
  #filter = html("input", { type: "search", placeholder: "Filter by any tag", "aria-label": "Filter" });
  #order = html("select", { "aria-label": "Order" }, Object.keys(ORDERS).map((name) => html("option", {}, name)));
  #motif = html("select", { "aria-label": "Motif" }, html("option", { value: "" }, "Any motif"));
  #games = html("section", { class: "games" });
  #errors = html("section", { class: "worst" });
  /** Where the reader had scrolled to, so that it survives a visit to a game. */
  #scroll = 0;
  #entries;
  #player;
  #noun;

  /**
   * @param {GameData[]} games
   * @param {string | undefined} player
   */
  constructor(games, player) {
    this.#player = player;
    this.#entries = games.map((game) => {
      const texts = [game.number, game.title, faultOf(game) && UNREAD, faultOf(game), ...game.tags.map(([, value]) => value)];
      return { game, text: searchWords(texts.join(" ")).join(" ") };
    });
    this.#noun = games.some(({ sides }) => sides.length > 0) ? "game" : "position";
    const motifs = [...new Set(highlightsOf(games).flatMap(countedMotifs))].sort();
    this.#motif.append(...motifs.map((value) => html("option", { value }, motifName(value))));
    const unread = games.filter(faultOf).length;
    const showUnread = () => {
      this.#filter.value = UNREAD;
      this.#update();
    };
    const filters = html(
      "div",
      { class: "filters", oninput: () => this.#update() },
      this.#filter,
      this.#noun === "game" && this.#order,
      motifs.length > 0 && this.#motif,
      unread > 0 && textButton(`${counted(unread, this.#noun)} ${UNREAD}`, showUnread, "blunder"),
    );
    this.element = html("div", { class: "overview" }, filters, this.#games, this.#errors);
    addEventListener("scroll", () => this.element.isConnected && (this.#scroll = scrollY));
  }

  get keys() {
    return { "/": () => this.#filter.focus() };
  }

  /** The address of the list as it is filtered and ordered. */
  get link() {
    const query = new URLSearchParams();
    if (this.#filter.value) query.set("filter", this.#filter.value);
    if (this.#order.selectedIndex > 0) query.set("order", this.#order.value);
    if (this.#motif.value) query.set("motif", this.#motif.value);
    return query.size > 0 ? `#games?${query}` : "#games";
  }

  /** @param {URLSearchParams} query */
  open(query) {
    const { link } = this;
    this.#filter.value = query.get("filter") ?? "";
    this.#order.selectedIndex = Math.max(0, Object.keys(ORDERS).indexOf(query.get("order") ?? ""));
    this.#motif.selectedIndex = Math.max(0, [...this.#motif.options].findIndex(({ value }) => value === query.get("motif")));
    if (link === this.link && this.#games.hasChildNodes()) scrollTo(0, this.#scroll);
    else this.#update();
    showAddress(this.link);
  }

  #update() {
    const [words, rank] = [searchWords(this.#filter.value), ORDERS[this.#order.value]];
    const games = this.#entries.filter(({ text }) => words.every((word) => text.includes(word))).map(({ game }) => game);
    games.sort((first, second) => rank(first) - rank(second));
    const motif = this.#motif.value;
    const highlights = highlightsOf(games, (game) => this.#sidesAskedFor(game, words)).filter((error) => !motif || countedMotifs(error).includes(motif));
    const withMotif = new Set(highlights.map(({ game }) => game));
    this.#showGames(motif ? games.filter((game) => withMotif.has(game)) : games, GAMES_AT_FIRST);
    this.#showErrors(highlights, ERRORS_AT_A_TIME);
    showAddress(this.link);
  }

  /**
   * The sides that the filter names. If it names none, that of `--player`, or both.
   * @param {GameData} game
   * @param {string[]} words
   */
  #sidesAskedFor(game, words) {
    const named = words.length > 0 ? sidesNamed(game, words) : [];
    if (named.length > 0) return named;
    return [0, 1].filter((side) => this.#player === undefined || side === game.player);
  }

  /**
   * @param {GameData[]} games
   * @param {number} count
   */
  #showGames(games, count) {
    const all = counted(this.#entries.length, this.#noun);
    const showAll = () => keepingFocus(() => this.#showGames(games, Infinity), () => this.#games.querySelectorAll("a")[count]);
    setChildren(
      this.#games,
      html("h2", {}, games.length < this.#entries.length ? `${games.length.toLocaleString("en")} of ${all}` : all),
      games.length > 0 && html("div", { class: "card game-list" }, games.slice(0, count).map(gameRow)),
      games.length > count && textButton(`Show all ${counted(games.length, this.#noun)}`, showAll),
    );
  }

  /**
   * @param {Highlight[]} errors
   * @param {number} count
   */
  #showErrors(errors, count) {
    const showMore = () => keepingFocus(() => this.#showErrors(errors, count + 2 * ERRORS_AT_A_TIME), () => this.#errors.querySelectorAll("a")[count]);
    this.#errors.hidden = errors.length === 0;
    const author = this.#authorOf(errors);
    setChildren(
      this.#errors,
      html("h2", {}, errors[0]?.data.finding ? "Findings" : ["Worst mistakes", author && ` of ${author}`]),
      errors.slice(0, count).map((error) => highlightCard(error, true)),
      errors.length > count && textButton("Show more", showMore),
    );
  }

  /**
   * The name of the one who made all of these errors, if there is one.
   * @param {Highlight[]} errors
   */
  #authorOf(errors) {
    if (errors.every(({ game, index }) => sideOfMove(game, index) === game.player)) return this.#player;
    const names = new Set(errors.map(({ game, index }) => game.sides[sideOfMove(game, index)].name));
    return names.size === 1 ? [...names][0] : undefined;
  }
}

/** @param {GameData} game */
function gameRow(game) {
  const { number, title, fault, sides, nodes } = game;
  const line = sides.length === 0 && nodes[0]?.lines && parseLine(nodes[0].lines[0]);
  const findings = nodes.filter(({ finding }) => finding).length;
  const tags = sides.length > 0 ? ["Event", "Date", "ECO", "Opening"].map((name) => tagValue(game, name)) : [game.fen];
  return html(
    fault ? "div" : "a",
    { class: "game-row", href: !fault && linkTo(game) },
    html("span", { class: "muted" }, number),
    html(
      "span",
      {},
      html("strong", {}, title),
      html("span", { class: "caption muted" }, tags.filter((tag) => tag && tag !== title).join(" · ")),
      html("span", { class: "caption blunder" }, prose(faultOf(game) ?? "")),
    ),
    html("span", { class: "result" }, line ? `${line.moves[0]?.san ?? ""} ${line.score}` : tagValue(game, "Result").replaceAll("1/2", "½")),
    html("span", { class: "figures" }, findings > 0 ? counted(findings, "finding") : sides.map(sideFigures)),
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
