// The exercises of a report, and how far the reader has got with them.

import { recall, remember } from "../../../web/storage.js";

/** @import { GameData } from "./model.js" */

/**
 * A wrong try, a hint or the solution make an exercise `tried`, and solving it after that makes it `helped`.
 * @typedef {"" | "tried" | "helped" | "unaided"} Outcome
 */

export class Exercise {
  /**
   * @param {GameData} game
   * @param {number} index of the node of the move that was played
   * @param {{legal: string, pgn: string}} data
   */
  constructor(game, index, { legal, pgn }) {
    this.game = game;
    this.index = index;
    this.legal = legal;
    this.pgn = pgn;
    /** The position and the game's move name it, so that progress outlasts a report that is written again with more games. */
    this.key = `exercise ${pgn.match(/^\[FEN "(.*)"\]$/m)?.[1]} ${game.nodes[index].move}`;
  }

  get outcome() {
    return /** @type {Outcome} */ (recall(this.key));
  }

  get isSolved() {
    return this.outcome === "helped" || this.outcome === "unaided";
  }

  noteHelp() {
    remember(this.key, this.outcome || "tried");
  }

  noteSolved() {
    if (!this.isSolved) remember(this.key, this.outcome ? "helped" : "unaided");
  }

  forget() {
    remember(this.key, "");
  }
}

/** @param {GameData[]} games */
export function exercisesOf(games) {
  return games.flatMap((game) => game.nodes.flatMap(({ exercise }, index) => (exercise ? [new Exercise(game, index, exercise)] : [])));
}
