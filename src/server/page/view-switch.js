// The switch to the three-dimensional board, whose script is fetched only when it is first asked for.

import { setPressed, textButton } from "../../web/controls.js";
import { showMessage } from "../../web/shell.js";
import { recall, remember } from "../../web/storage.js";

/** @import { Board, BoardView } from "../../web/board.js" */

export class ViewSwitch {
  element = textButton("3D", () => this.toggle());
  /** @type {{board: Board, flat: BoardView, solid?: BoardView} | undefined} */
  #views;
  #isOn = false;

  /** @param {Board} board */
  attach(board) {
    this.#views = { board, flat: board.view };
    this.#turn(Boolean(recall("3d")));
  }

  toggle() {
    this.#turn(!this.#isOn);
  }

  /** @param {boolean} isOn */
  async #turn(isOn) {
    const views = this.#views;
    if (!views) return;
    this.#isOn = isOn;
    setPressed(this.element, isOn);
    remember("3d", isOn ? "on" : "");
    try {
      if (isOn && !views.solid) {
        const { Board3d } = await import(`/board-3d.js${location.search}`);
        views.solid ??= new Board3d();
      }
      const view = (this.#isOn && views.solid) || views.flat;
      if (view !== views.board.view) views.board.view = view;
    } catch (error) {
      showMessage(`The board stays flat. ${error instanceof Error ? error.message : ""}`);
      this.#turn(false);
    }
  }
}
