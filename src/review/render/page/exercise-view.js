// The puzzles of `--exercises`: find the move that was missed in the game.

import { showAddress } from "../../../web/address.js";
import { setUseful, textButton } from "../../../web/controls.js";
import { html, keepingFocus, setChildren } from "../../../web/dom.js";
import { MoveList } from "../../../web/move-list.js";
import { arrowsFor } from "../../../web/moves.js";
import { parseSquare } from "../../../web/position.js";
import { showMessage } from "../../../web/shell.js";
import { Stage } from "../../../web/stage.js";
import { prose } from "../../../web/text.js";
import { lacksPromotion, movesNamed, typingFault } from "../../../web/typed-move.js";
import { Cursor } from "./cursor.js";
import { NO_SUCH_MOVE, NO_SUCH_PLACE, sideCaptions } from "./game-view.js";
import { annotationOf, betterLine, linkTo, numberedMove, parseMove, treeOf } from "./model.js";
import { Notes } from "./notes.js";

/** @import { Shape } from "../../../web/diagram.js" */
/** @import { Move } from "../../../web/moves.js" */
/** @import { ExerciseList } from "./exercise-list.js" */
/** @import { Exercise } from "./progress.js" */

export class ExerciseView {
  #task = html("h2");
  #feedback = html("p", { class: "feedback", role: "status" });
  #typed = html("input", { "aria-label": "Your move", placeholder: "or type it: Nf3", autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  #form = html("form", { onsubmit: (event) => this.#submit(event) }, this.#typed, html("button", { class: "button" }, "Play"));
  #help = [textButton("Hint", () => this.#hint()), textButton("Solution", () => this.#reveal(false))];
  #next = textButton("Next unsolved", () => this.#list.openNextUnsolved());
  #gameLink = html("a", { class: "button" }, "Open the game");
  #isRevealed = false;
  /**
   * The hint, or the last wrong try.
   * @type {Shape[]}
   */
  #shapes = [];
  #exercise;
  #list;
  #played;
  #legal;
  #cursor;
  #stage;
  #notes;
  #moves;

  /**
   * @param {Exercise} exercise
   * @param {ExerciseList} list
   */
  constructor(exercise, list) {
    this.#exercise = exercise;
    this.#list = list;
    this.#played = treeOf(exercise.game)[exercise.index];
    this.#legal = exercise.legal.split(" ").map(parseMove);
    const cursor = (this.#cursor = new Cursor(this.#nodes(), () => this.#update()));
    this.#notes = new Notes(cursor);
    this.#moves = new MoveList(annotationOf, (node) => cursor.goTo(node));
    this.#moves.show(cursor.nodes[0]);
    this.#stage = new Stage(cursor, {
      onMove: (move) => (this.#isAsking ? this.#try(move) : cursor.play(move)),
      onOtherMove: () => this.#isAsking || showMessage(NO_SUCH_MOVE),
    });
    this.#stage.orient("exercises", !this.#start.position.whiteToMove);
    this.#task.textContent = `${this.#start.position.whiteToMove ? "White" : "Black"} to move. Find the best move.`;
    this.#gameLink.href = linkTo(exercise.game, exercise.index);
    this.#gameLink.hidden = true;
    this.#feedback.append(html("span", { class: "muted" }, prose(`In game ${exercise.game.number} the move was ${numberedMove(this.#played)}`)));
    const actions = html("div", { class: "actions" }, this.#help, this.#next, this.#gameLink);
    const card = html("section", { class: "card exercise" }, this.#task, this.#feedback, actions, this.#form);
    this.element = this.#stage.layOut([card, this.#notes.element, this.#moves.element], [list.element]);
  }

  get keys() {
    return { ...this.#stage.keys, n: () => this.#list.openNextUnsolved(), escape: () => this.#cursor.leave() };
  }

  /** @param {string[]} place none for the position to solve */
  open(place) {
    if (place.length > 1 || Number(place[0]) === this.#exercise.index) this.#reveal(false);
    if (place.length === 0) this.#cursor.goTo(this.#start);
    else if (!this.#cursor.open(place)) showMessage(NO_SUCH_PLACE);
    this.#showProgress();
  }

  /** The game up to the position to solve, with nothing that gives the answer away, or else up to its move. */
  #nodes() {
    const { game, index } = this.#exercise;
    const bare = game.nodes.slice(0, index).map(({ move, clock }) => ({ move, clock }));
    return treeOf({ ...game, nodes: this.#isRevealed ? game.nodes.slice(0, index + 1) : bare });
  }

  get #start() {
    return this.#cursor.nodes[this.#exercise.index - 1];
  }

  get #solution() {
    return betterLine(this.#played)?.moves[0];
  }

  get #isAtStart() {
    return this.#cursor.node === this.#start && !this.#cursor.line;
  }

  get #isAsking() {
    return this.#isAtStart && !this.#isRevealed;
  }

  #update() {
    const { node, line, plies, place, scene } = this.#cursor;
    const showsSolution = plies === 1 && line?.start === this.#start && line.moves[0].uci === this.#solution?.uci;
    if (this.#isAsking) this.#stage.update({ ...scene, shapes: this.#shapes }, this.#legal);
    else this.#stage.update(showsSolution ? { ...scene, badge: { text: "✓", kind: "good" } } : scene);
    this.#stage.showSides(sideCaptions(this.#exercise.game, node));
    this.#notes.element.hidden = !this.#isRevealed;
    if (this.#isRevealed) this.#notes.update();
    this.#moves.select(node);
    showAddress([this.#list.linkTo(this.#exercise), ...(this.#isAtStart ? [] : place)].join("-"));
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    const text = this.#typed.value.trim();
    const moves = movesNamed(text, this.#start.position, this.#legal);
    this.#cursor.goTo(this.#start);
    if (moves.length === 1) this.#try(moves[0]);
    else if (lacksPromotion(moves)) this.#stage.board.askForPromotion(moves);
    else if (text) this.#tell(typingFault(text, moves), "mistake");
  }

  /** @param {Move} move */
  #try(move) {
    if (move.uci === this.#solution?.uci) return this.#reveal(true);
    const { arrival, data: { error } } = this.#played;
    this.#typed.value = "";
    this.#helpWith(arrowsFor(this.#start.position, move, "blunder"));
    const why = move.uci === arrival?.move.uci ? `That was the game's move. ${error?.why}` : "There is a better move.";
    this.#tell(`Not ${move.san}.`, "blunder", `${why} Try again.`);
  }

  #hint() {
    this.#helpWith(this.#solution ? [{ squares: [parseSquare(this.#solution.uci)], kind: "green" }] : []);
    this.#tell("Move the piece in the ring.");
  }

  /** @param {Shape[]} shapes */
  #helpWith(shapes) {
    this.#exercise.noteHelp();
    this.#shapes = shapes;
    keepingFocus(() => this.#cursor.goTo(this.#start), () => this.#help[0]);
    this.#showProgress();
  }

  /** @param {boolean} wasFound */
  #reveal(wasFound) {
    if (this.#isRevealed) return;
    if (wasFound) this.#exercise.noteSolved();
    else this.#exercise.noteHelp();
    this.#isRevealed = true;
    for (const part of [this.#task, this.#form, ...this.#help]) part.hidden = true;
    this.#gameLink.hidden = false;
    this.#next.classList.add("primary");
    this.#next.focus({ preventScroll: true });

    this.#cursor.nodes = this.#nodes();
    this.#moves.show(this.#cursor.nodes[0]);
    this.#cursor.node = this.#cursor.nodes[this.#exercise.index];
    this.#cursor.enterRecommendedLine();
    this.#tell(wasFound ? `${this.#solution?.san} is right.` : `The solution is ${this.#solution?.san}.`, "good");
    this.#showProgress();
  }

  /** @param {string} verdict */
  #tell(verdict, kind = "", more = "") {
    setChildren(this.#feedback, html("strong", { class: kind }, prose(verdict)), " ", prose(more));
    this.#feedback.scrollIntoView({ block: "nearest" });
  }

  #showProgress() {
    this.#list.show(this.#exercise);
    setUseful(this.#next, this.#list.nextUnsolved !== undefined);
  }
}
