// All exercises as numbered links that show which are solved, and the way to the next unsolved one.

import { textButton } from "../../../web/controls.js";
import { html, setChildren, setCurrent } from "../../../web/dom.js";
import { showMessage } from "../../../web/shell.js";
import { recall, remember } from "../../../web/storage.js";

/** @import { Exercise } from "./progress.js" */

const OUTCOME_NAMES = { "": "unsolved", tried: "tried", helped: "solved with help", unaided: "solved at the first try" };
const LAST_EXERCISE_KEY = `last exercise ${location.pathname}`;

export class ExerciseList {
  #summary = html("p", { class: "muted progress" });
  #grid = html("div", { class: "exercise-grid" });
  #current;
  #links;

  /** @param {Exercise[]} exercises */
  constructor(exercises) {
    this.exercises = exercises;
    this.#current = exercises[0];
    this.#links = exercises.map((_, index) => html("a", { href: `#exercise-${index + 1}` }, index + 1));
    setChildren(this.#grid, this.#links);
    const pgn = URL.createObjectURL(new Blob(exercises.map((exercise) => exercise.pgn), { type: "application/x-chess-pgn" }));
    const download = html("a", { class: "button", href: pgn, download: "exercises.pgn" }, "Download all as PGN");
    const actions = html("div", { class: "actions" }, download, textButton("Start again", () => this.#startAgain()));
    this.element = html("section", { class: "card exercise-list" }, html("h2", {}, "Exercises"), this.#summary, this.#grid, actions);
  }

  /** The exercise that the reader was at last, or else the first unsolved one. */
  get resumed() {
    const [{ exercises }, key] = [this, recall(LAST_EXERCISE_KEY)];
    return exercises.find((exercise) => exercise.key === key) ?? exercises.find(({ isSolved }) => !isSolved) ?? exercises[0];
  }

  /** Goes round to the first after the last. */
  get nextUnsolved() {
    const place = this.exercises.indexOf(this.#current);
    return [...this.exercises.slice(place + 1), ...this.exercises.slice(0, place)].find(({ isSolved }) => !isSolved);
  }

  openNextUnsolved() {
    const { nextUnsolved } = this;
    if (nextUnsolved) location.assign(this.linkTo(nextUnsolved));
    else showMessage(this.#current.isSolved ? "All exercises are solved." : "This is the last unsolved exercise.");
  }

  /** @param {Exercise} exercise */
  linkTo(exercise) {
    return `#exercise-${this.exercises.indexOf(exercise) + 1}`;
  }

  /** @param {Exercise} current */
  show(current) {
    this.#current = current;
    remember(LAST_EXERCISE_KEY, current.key);
    this.exercises.forEach(({ outcome, game }, index) => {
      const description = `Exercise ${index + 1}, ${game.title}: ${OUTCOME_NAMES[outcome]}`;
      Object.assign(this.#links[index], { className: outcome, title: description, ariaLabel: description });
    });
    const link = this.#links[this.exercises.indexOf(current)];
    setCurrent(this.#grid, link);
    this.#grid.scrollTop = link.offsetTop - this.#grid.clientHeight / 2;
    const solved = this.exercises.filter(({ isSolved }) => isSolved);
    const unaided = solved.filter(({ outcome }) => outcome === "unaided");
    this.#summary.textContent = `Solved: ${solved.length} of ${this.exercises.length}, at the first try: ${unaided.length}.`;
  }

  #startAgain() {
    if (!confirm("Forget which of these exercises you have solved?")) return;
    for (const exercise of this.exercises) exercise.forget();
    this.show(this.#current);
    location.assign(this.linkTo(this.exercises[0]));
  }
}
