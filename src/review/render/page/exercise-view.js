// The puzzles of `--exercises`: find the move that was missed in the game.

import { Board } from "../../../web/board.js";
import { html, iconButton, setChildren } from "../../../web/dom.js";
import { parseSquare } from "../../../web/position.js";
import { bestLine, linkTo, numberedMove, parseMove, treeOf } from "./model.js";
import { MoveInput } from "./move-input.js";
import { arrowsFor, sceneAfter } from "./scenes.js";

/** @import { GameData, Move } from "./model.js" */

/**
 * @typedef {object} Exercise
 * @property {GameData} game
 * @property {number} index of the node of the move that was played
 * @property {string} legal
 * @property {string} pgn
 * @property {boolean} [isSolved]
 * @property {boolean} [hadHelp] a wrong try, a hint or the solution
 */

/**
 * @param {GameData[]} games
 * @returns {Exercise[]}
 */
export function exercisesOf(games) {
  return games.flatMap((game) => game.nodes.flatMap(({ exercise }, index) => (exercise ? [{ game, index, ...exercise }] : [])));
}

/**
 * The position to solve, and what the game and the engine did there.
 * @param {Exercise} exercise
 */
function puzzleOf({ game, index, legal }) {
  const played = treeOf(game)[index];
  const start = played.arrival?.parent ?? played;
  const scene = start.arrival ? sceneAfter(start.arrival.parent.position, start.arrival.move) : { position: start.position };
  const [solution] = bestLine(start)?.moves ?? [];
  return { played, scene, solution, legal: legal.split(" ").map(parseMove) };
}

export class ExerciseView {
  #board = new Board();
  #input = new MoveInput(this.#board, (move) => this.#try(move));
  #task = html("div");
  #feedback = html("div", { class: "feedback", role: "status" });
  #typed = html("input", { "aria-label": "Your move", placeholder: "or type it: Nf3", autocapitalize: "off", autocomplete: "off" });
  #progress = html("p", { class: "muted" });
  #current = 0;
  #exercises;
  #buttons;

  /** @param {Exercise[]} exercises */
  constructor(exercises) {
    this.#exercises = exercises;
    this.#buttons = {
      previous: iconButton("back", "Previous exercise", () => this.#step(-1)),
      hint: html("button", { class: "button", onclick: () => this.#hint() }, "Hint"),
      solution: html("button", { class: "button", onclick: () => this.#reveal(false) }, "Solution"),
      next: iconButton("forward", "Next exercise", () => this.#step(1)),
    };
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#try(this.#input.parse(this.#typed.value));
    };
    const pgn = URL.createObjectURL(new Blob(exercises.map((exercise) => exercise.pgn), { type: "application/x-chess-pgn" }));
    const form = html("form", { onsubmit }, this.#typed, html("button", { class: "button" }, "Play"));
    this.element = html(
      "div",
      { class: "game exercises" },
      html("section", { class: "stage" }, this.#board.element, html("div", { class: "controls" }, Object.values(this.#buttons))),
      html(
        "section",
        { class: "card exercise" },
        [this.#input.choices, this.#feedback, this.#task, form, this.#progress],
        html("a", { class: "button", href: pgn, download: "exercises.pgn" }, "Download all as PGN"),
      ),
    );
  }

  get keys() {
    return { arrowleft: () => this.#step(-1), arrowright: () => this.#step(1), f: () => this.#board.flip() };
  }

  get #exercise() {
    return this.#exercises[this.#current];
  }

  /** @param {number} number from 1 */
  open(number) {
    this.#current = Math.min(Math.max(number, 1), this.#exercises.length) - 1;
    const [{ game }, { played, scene, legal }] = [this.#exercise, puzzleOf(this.#exercise)];
    this.#board.flipped = !scene.position.whiteToMove;
    this.#input.offer(scene, legal);
    setChildren(
      this.#task,
      html("h2", {}, `${scene.position.whiteToMove ? "White" : "Black"} to move. Find the best move.`),
      html("p", { class: "muted" }, `In game ${game.number}, ${game.title}, the move was ${numberedMove(played)}`),
    );
    setChildren(this.#feedback);
    this.#buttons.previous.disabled = this.#current === 0;
    this.#buttons.next.disabled = this.#current === this.#exercises.length - 1;
    this.#setFinished(false);
  }

  /** @param {1 | -1} direction */
  #step(direction) {
    if (this.#exercises[this.#current + direction]) location.assign(`#exercise-${this.#current + direction + 1}`);
  }

  /** @param {Move | undefined} move */
  #try(move) {
    const { played, scene, solution, legal } = puzzleOf(this.#exercise);
    if (!move) return setChildren(this.#feedback, html("p", { class: "mistake" }, `“${this.#typed.value}” is not a legal move.`));
    if (move.uci === solution.uci) return this.#reveal(true);
    this.#exercise.hadHelp = true;
    this.#typed.value = "";
    this.#input.offer({ ...scene, arrows: arrowsFor(scene.position, move, "blunder") }, legal);
    const why = move.uci === played.arrival?.move.uci ? `That was the game's move. ${played.data.error?.why}` : "There is a better move.";
    setChildren(this.#feedback, html("p", {}, html("strong", { class: "blunder" }, `Not ${move.san}. `), why, " Try again."));
  }

  #hint() {
    const { scene, solution, legal } = puzzleOf(this.#exercise);
    this.#exercise.hadHelp = true;
    this.#input.offer({ ...scene, arrows: [{ squares: [parseSquare(solution.uci)], kind: "green" }] }, legal);
    setChildren(this.#feedback, html("p", {}, "Move the piece in the ring."));
  }

  /** @param {boolean} wasFound */
  #reveal(wasFound) {
    const [exercise, { played, scene, solution }] = [this.#exercise, puzzleOf(this.#exercise)];
    exercise.isSolved ||= wasFound;
    exercise.hadHelp ||= !wasFound;
    this.#task.querySelector("h2")?.replaceChildren(wasFound ? "Solved" : "The solution");
    this.#input.offer({ ...sceneAfter(scene.position, solution), arrows: arrowsFor(scene.position, solution, "better") }, []);
    setChildren(
      this.#feedback,
      html("p", {}, html("strong", { class: "good" }, wasFound ? `${solution.san} is right. ` : `The solution is ${solution.san}. `)),
      html("p", {}, `${numberedMove(played)} ${played.data.error?.why} ${played.data.error?.better}`),
      html("a", { class: "button", href: linkTo(exercise.game, exercise.index) }, "Step through the lines in the game"),
    );
    this.#setFinished(true);
  }

  /** @param {boolean} isFinished */
  #setFinished(isFinished) {
    this.#typed.value = "";
    this.#typed.blur();
    this.#typed.form?.toggleAttribute("hidden", isFinished);
    this.#buttons.hint.disabled = this.#buttons.solution.disabled = isFinished;
    const solved = this.#exercises.filter(({ isSolved }) => isSolved);
    const unaided = solved.filter(({ hadHelp }) => !hadHelp).length;
    this.#progress.textContent = `Exercise ${this.#current + 1} of ${this.#exercises.length}. Solved: ${solved.length}, at the first try: ${unaided}.`;
  }
}
