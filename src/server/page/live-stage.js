// The board with what the server has to say about its position: arrows, the evaluation bar, the players and their clocks.

import { html } from "../../web/dom.js";
import { NULL_MOVE } from "../../web/position.js";
import { showMessage } from "../../web/shell.js";
import { Stage } from "../../web/stage.js";
import { Clocks } from "./clocks.js";
import { whenChanged } from "./redraw.js";
import { ViewSwitch } from "./view-switch.js";

/** @import { Scene, Shape } from "../../web/diagram.js" */
/** @import { Move } from "../../web/moves.js" */
/** @import { Position } from "../../web/position.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LivePlace } from "./place.js" */
/** @import { Score } from "./protocol.js" */
/** @import { ReviewView } from "./review-view.js" */

/** @typedef {{score: Score, moves: Move[]}} ScoredLine */

const MOST_ARROWS = 5;
/** An arrow is thinnest for a move that gives up this much of the expected score, in percent. */
const THINNEST_AT_LOSS = 15;

export class LiveStage extends Stage {
  /** The last evaluation stays until there is a new one, so that the bar does not swing through the middle at each move. */
  #win = 50;
  #shownPlace = "";
  #orientedFor = "";
  #clocks;
  #server;
  #place;

  /**
   * @param {Connection} server
   * @param {LivePlace} place
   */
  constructor(server, place) {
    const viewSwitch = new ViewSwitch();
    const onOtherMove = () => place.whyNoMove && showMessage(place.whyNoMove);
    super(place, { onMove: (move) => place.play([move]), onOtherMove }, [viewSwitch.element]);
    this.#server = server;
    this.#place = place;
    this.#clocks = new Clocks(server);
    this.viewSwitch = viewSwitch;
    viewSwitch.attach(this.board);
  }

  /**
   * @param {ScoredLine[]} lines the best first
   * @param {ScoredLine[]} threats
   * @param {ReviewView | undefined} review
   * @param {boolean} isReviewOpen whether the review's arrows are drawn too
   */
  show(lines, threats, review, isReviewOpen) {
    const { game, place } = this.#server.state;
    const { scene, moves, isPlaying, isConfirmed } = this.#place;
    const { position, last } = scene;
    const reviewed = review?.scene;
    // The report's own arrow for the best move gives way to the live ones, and they give way to an error's.
    const marks = (isReviewOpen && reviewed?.shapes?.filter(({ kind }) => kind !== "engine" || lines.length === 0)) || [];
    const arrows = marks.some(({ kind }) => kind !== "engine") ? [] : lineArrows(position, lines, "engine");
    const shapes = isPlaying ? [] : [...arrows, ...lineArrows(position.after(NULL_MOVE), threats, "red"), ...marks];

    this.#orient();
    this.updateButtons();
    this.#draw(`${position.fen} ${last?.move.uci}`, shapes, isPlaying ? undefined : reviewed?.badge, moves);
    const finalWin = isConfirmed && place.ending ? (place.ending !== "checkmate" ? 50 : position.whiteToMove ? 0 : 100) : undefined;
    this.#win = finalWin ?? lines[0]?.score.win ?? review?.win ?? this.#win;
    this.showEvaluation(isPlaying ? undefined : this.#win);
    this.#showPlayers(game.tags, position.whiteToMove);
    this.#clocks.update();
  }

  /** A game against the engine has the player below, and stays so for as long as it is on the board. */
  #orient() {
    const { game, play } = this.#server.state;
    const subject = play ? `${game.id} as ${play.human}` : `${game.id} `;
    if (this.#orientedFor.startsWith(subject)) return;
    this.#orientedFor = subject;
    this.orient(play ? subject : "analysis", play?.human === "black");
  }

  #draw = whenChanged((/** @type {string} */ place, /** @type {Shape[]} */ shapes, /** @type {Scene["badge"]} */ badge, /** @type {Move[]} */ moves) => {
    const scene = { ...this.#place.scene, shapes, badge };
    if (place === this.#shownPlace) this.board.refresh(scene, moves);
    else this.board.show(scene, moves);
    this.#shownPlace = place;
  });

  #showPlayers = whenChanged((/** @type {string[][]} */ tags, /** @type {boolean} */ whiteToMove) => {
    const tag = (/** @type {string} */ wanted) => tags.find(([name, value]) => name === wanted && /[^?-]/.test(value))?.[1];
    this.showSides(
      ["White", "Black"].map((colour, side) => [
        html("strong", {}, tag(colour) ?? (whiteToMove === (side === 0) ? `${colour} to move` : colour)),
        html("span", { class: "muted" }, tag(`${colour}Elo`)),
        this.#clocks.elements[side],
      ]),
    );
  });
}

/**
 * The lines' first moves. The more that one gives up, the thinner is its arrow.
 * @param {Position} position
 * @param {ScoredLine[]} lines
 * @param {string} kind
 * @returns {Shape[]}
 */
function lineArrows(position, lines, kind) {
  return lines.slice(0, MOST_ARROWS).flatMap(({ score, moves }, rank) => {
    const loss = Math.min(1, Math.abs(score.win - lines[0].score.win) / THINNEST_AT_LOSS);
    const style = rank === 0 ? { kind } : { kind, weight: Math.round(7 - 3 * loss) / 10 };
    return moves.slice(0, 1).map(({ uci }) => ({ squares: position.squaresOf(uci), ...style }));
  });
}
