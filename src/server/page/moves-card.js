// The game's moves, with the field for typing more and the buttons that promote, delete and restore them.

import { iconButton, setUseful } from "../../web/controls.js";
import { html, keepingFocus } from "../../web/dom.js";
import { MoveList } from "../../web/move-list.js";
import { showMessage } from "../../web/shell.js";
import { counted } from "../../web/text.js";
import { branchOf } from "./game-tree.js";

/** @import { Connection } from "./connection.js" */
/** @import { LiveNode } from "./game-tree.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { ReviewView } from "./review-view.js" */

export class MovesCard {
  /** @type {MoveList<LiveNode["data"]>} */
  #list = new MoveList((node) => this.#annotate(node), (node) => this.#place.visit(node));
  #undo = iconButton("undo", "Undo the deletion", () => this.undo());
  #promote = iconButton("promote", "Promote the variation", () => this.promote());
  #delete = iconButton("remove", "Delete from here", () => this.delete());
  /** @type {{root?: LiveNode, review?: ReviewView, node?: LiveNode}} */
  #shown = {};
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   * @param {HTMLElement} field
   */
  constructor(server, place, field) {
    this.#server = server;
    this.#place = place;
    const tools = html("div", { class: "move-tools" }, field, this.#undo, this.#promote, this.#delete);
    this.element = html("section", { class: "card moves-card", "aria-label": "Moves" }, tools, this.#list.element);
  }

  get #canPromote() {
    return !this.#place.isPlaying && Boolean(branchOf(this.#place.node));
  }

  get #canDelete() {
    return !this.#place.isPlaying && this.#place.canGoBack;
  }

  get #canUndo() {
    return !this.#place.isPlaying && this.#server.state.game.canUndo;
  }

  promote() {
    if (this.#canPromote) this.#edit("promote");
  }

  delete() {
    if (!this.#canDelete) return;
    const doomed = [this.#place.node];
    for (const node of doomed) doomed.push(...node.children);
    if (this.#edit("delete")) showMessage(`${counted(doomed.length, "move")} deleted. To undo that, use the arrow beside the move field, or Ctrl+Z.`);
  }

  undo() {
    if (this.#canUndo) this.#server.send({ do: "undo", game: this.#server.state.game.id });
  }

  /** @param {ReviewView | undefined} review */
  show(review) {
    const [{ root, node }, before] = [this.#place, this.#shown];
    this.#shown = { root, review, node };
    const isNewList = root !== before.root || review !== before.review;
    const redraw = () => {
      if (isNewList) this.#list.show(root);
      // A move that the server has not yet confirmed is not in the list.
      if ((isNewList || node !== before.node) && node.data.id !== undefined) this.#list.select(node);
    };
    keepingFocus(redraw, () => this.#list.element.querySelector("button[aria-current]"));
    this.#undo.hidden = !this.#canUndo;
    setUseful(this.#promote, this.#canPromote);
    setUseful(this.#delete, this.#canDelete);
  }

  /** @param {LiveNode} node */
  #annotate(node) {
    const { marks, intro, comment } = node.data;
    return { marks, ...this.#shown.review?.annotationOf(node), intro, comment };
  }

  /**
   * @param {"promote" | "delete"} edit
   * @returns {boolean} whether it was sent
   */
  #edit(edit) {
    const { id } = this.#place.node.data;
    return id !== undefined && this.#server.send({ do: edit, game: this.#server.state.game.id, node: id });
  }
}
