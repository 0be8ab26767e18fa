// The board with what belongs around it: the two sides' names, an evaluation bar, and the buttons, keys and wheel that step.

import { Board } from "./board.js";
import { iconButton, setUseful } from "./controls.js";
import { html, setChildren } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { BoardListener } from "./board.js" */
/** @import { Scene } from "./diagram.js" */
/** @import { Child } from "./dom.js" */
/** @import { Move } from "./moves.js" */

/**
 * A page's place among its moves.
 * @typedef {object} Stepper
 * @property {Scene} scene
 * @property {Move[]} moves those that may be played on the board
 * @property {boolean} canGoBack
 * @property {boolean} canGoForward
 * @property {() => void} toStart
 * @property {() => void} back
 * @property {() => void} forward
 * @property {() => void} toEnd
 */

/** A notch of a mouse's wheel is at least this, and a touchpad's small turns add up to it. */
const WHEEL_STEP_PIXELS = 40;

export class Stage {
  #evalBar = html("div", { class: "eval-bar", hidden: true }, html("div"));
  #sides = [html("p", { class: "side white" }), html("p", { class: "side black" })];
  #flipKey = "";
  #isBlackBelowAtFirst = false;
  #wheelPixels = 0;
  #stepper;

  /**
   * @param {Stepper} stepper
   * @param {BoardListener} listener
   * @param {HTMLElement[]} [ownButtons] the page's, which follow those that step
   */
  constructor(stepper, listener, ownButtons = []) {
    this.#stepper = stepper;
    this.board = new Board(listener);
    this.keys = {
      home: () => stepper.toStart(),
      arrowleft: () => stepper.back(),
      arrowright: () => stepper.forward(),
      end: () => stepper.toEnd(),
      f: () => this.#flip(),
    };
    this.buttons = {
      start: iconButton("start", "Start", this.keys.home),
      back: iconButton("back", "Back", this.keys.arrowleft),
      forward: iconButton("forward", "Forward", this.keys.arrowright),
      end: iconButton("end", "End", this.keys.end),
    };
    const controls = html("div", { class: "controls" }, Object.values(this.buttons), ownButtons, iconButton("flip", "Flip the board", this.keys.f));
    this.element = html("section", { class: "stage" }, this.#sides, this.#evalBar, this.board.element, controls);
    this.board.element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
  }

  /**
   * Turns the board as the reader last had it for this subject.
   * @param {string} subject tells this game or tree from the others of the page
   * @param {boolean} isBlackBelowAtFirst
   */
  orient(subject, isBlackBelowAtFirst) {
    [this.#flipKey, this.#isBlackBelowAtFirst] = [`flip ${location.pathname} ${subject}`, isBlackBelowAtFirst];
    this.#turnBoard();
  }

  /**
   * Shows the stepper's place.
   * @param {Scene} [scene]
   * @param {Move[]} [moves]
   */
  update(scene = this.#stepper.scene, moves = this.#stepper.moves) {
    this.updateButtons();
    this.board.show(scene, moves);
  }

  updateButtons() {
    const { start, back, forward, end } = this.buttons;
    for (const button of [start, back]) setUseful(button, this.#stepper.canGoBack);
    for (const button of [forward, end]) setUseful(button, this.#stepper.canGoForward);
  }

  /** @param {Child[][]} captions White's and Black's */
  showSides(captions) {
    this.#sides.forEach((side, index) => setChildren(side, captions[index]));
  }

  /** @param {number | undefined} win White's expected score in percent, or nothing to hide the bar */
  showEvaluation(win) {
    this.#evalBar.hidden = win === undefined;
    this.#evalBar.style.setProperty("--win", `${win ?? 50}%`);
  }

  /**
   * The whole view. A wide screen has `main` to the right of the board and `aside` to its left. On others they
   * follow each other in one panel, which scrolls while the board stays.
   * @param {Child[]} main
   * @param {Child[]} aside
   */
  layOut(main, aside, kind = "") {
    const panel = html("div", { class: "panel" }, html("div", { class: "panel-main" }, main), html("div", { class: "panel-aside" }, aside));
    return html("div", { class: `board-view ${kind}` }, this.element, panel);
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    // With Control the wheel zooms, and a sideways swipe goes back or forward.
    if (event.ctrlKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    this.#wheelPixels += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_STEP_PIXELS);
    if (Math.abs(this.#wheelPixels) < WHEEL_STEP_PIXELS) return;
    if (this.#wheelPixels > 0) this.#stepper.forward();
    else this.#stepper.back();
    this.#wheelPixels = 0;
  }

  #flip() {
    remember(this.#flipKey, recall(this.#flipKey) ? "" : "flipped");
    this.#turnBoard();
  }

  #turnBoard() {
    this.board.flipped = this.#isBlackBelowAtFirst !== Boolean(recall(this.#flipKey));
    this.element.classList.toggle("flipped", this.board.flipped);
  }
}
