// The place in the game that the board shows. It is the server's, but runs ahead of it by the steps that are still on
// their way there, so that the board follows the hand on a slow line.

import { showAddress } from "../../web/address.js";
import { MoveNode } from "../../web/moves.js";
import { Position } from "../../web/position.js";
import { showMessage } from "../../web/shell.js";
import { branchOf, isPositionOf, lineFrom, movesTo, nameOf, nodeAfter, nodesOf, startsVariation } from "./game-tree.js";
import { START_FEN, linkOfNode, parseLink } from "./link.js";

/** @import { Move } from "../../web/moves.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LiveNode } from "./game-tree.js" */
/** @import { Command, ServerMessage } from "./protocol.js" */

/** Steps that cancel each other may change nothing on the server, which then never confirms them. */
const CONFIRMATION_MILLISECONDS = 3000;

export class LivePlace {
  /** @type {Map<number | undefined, LiveNode>} */
  nodes = new Map();
  /**
   * Where the server last said that the board is.
   * @type {LiveNode}
   */
  #confirmed = new MoveNode(new Position(START_FEN), {});
  /**
   * The steps on their way, oldest first. One that follows a link has no node.
   * @type {{link: string, node?: LiveNode}[]}
   */
  #steps = [];
  /** When the last step was sent, by the server's clock. */
  #stepTime = 0;
  /**
   * The last move that was given up without an answer. It may yet turn out to have arrived.
   * @type {{node: LiveNode, isReported: boolean} | undefined}
   */
  #lost;
  /** Back returns to each position that the board was at, but not to the bare address or to a link that led elsewhere. */
  #replacesAddress = true;
  #server;
  #onChange;

  /**
   * @param {Connection} server
   * @param {() => void} onChange called for the changes that no message of the server has brought
   */
  constructor(server, onChange) {
    this.#server = server;
    this.#onChange = onChange;
  }

  get root() {
    return this.#confirmed.path[0];
  }

  get node() {
    const ahead = this.#steps.at(-1)?.node;
    return ahead ? (this.nodes.get(ahead.data.id) ?? ahead) : this.#confirmed;
  }

  /** Whether the server's state is about the position on the board. */
  get isConfirmed() {
    return this.node === this.#confirmed;
  }

  /** Says what the board shows that the server has not yet confirmed. */
  get pending() {
    if (this.isConfirmed) return "";
    return this.node.data.id === undefined ? `Sending ${nameOf(this.node)}…` : "Waiting for the server…";
  }

  get hasLostMove() {
    return this.#lost !== undefined;
  }

  /** Whether a game against the engine is running. */
  get isPlaying() {
    return this.#server.state.play?.result === null;
  }

  get scene() {
    return this.node.scene;
  }

  get moves() {
    return this.isConfirmed && !this.whyNoMove ? this.#server.state.place.legal : [];
  }

  /** Why the reader may make no move here, if a game against the engine forbids it. */
  get whyNoMove() {
    const { play } = this.#server.state;
    if (play?.result !== null) return undefined;
    if (this.canGoForward) return "The game goes on from its last move.";
    return play.turn === play.human ? undefined : "It is not your turn.";
  }

  get canGoBack() {
    return Boolean(this.node.arrival);
  }

  get canGoForward() {
    return this.node.children.length > 0;
  }

  /** @param {Partial<ServerMessage>} message */
  receive(message) {
    const { game, place } = this.#server.state;
    if (message.game || this.nodes.size === 0) this.nodes = nodesOf(game);
    if (place.game === game.id) this.#confirmed = this.nodes.get(place.node) ?? this.#confirmed;
    if (message.error) this.#steps = [];
    if (message.place) {
      const link = linkOfNode(this.#confirmed);
      const index = this.#steps.findIndex((step) => step.link === link);
      this.#steps = index < 0 ? [] : this.#steps.slice(index + 1);
    }
    if (message.place || message.error) this.#showAddress();
    if (message.now === undefined || message.now - this.#stepTime > CONFIRMATION_MILLISECONDS) this.#giveUpSteps();
    if (message.now) this.#reportLoss();
  }

  /** @param {string} fragment one that the reader has gone to */
  follow(fragment) {
    this.#replacesAddress = true;
    const isElsewhere = fragment !== "" && (this.#steps.length > 0 || `#${fragment}` !== linkOfNode(this.node));
    if (!isElsewhere || !this.#step({ do: "goto", ...parseLink(fragment) }, `#${fragment}`)) this.#showAddress();
  }

  /** @param {LiveNode | undefined} node */
  visit(node) {
    if (!node || node === this.node) return;
    const known = node.path.findLast(({ data }) => data.id !== undefined);
    const at = { game: this.#server.state.game.id, node: known?.data.id ?? 0 };
    const moves = movesTo(node.path.slice(known?.path.length));
    this.#replacesAddress = false;
    this.#step(moves.length > 0 ? { do: "move", ...at, moves } : { do: "visit", ...at }, linkOfNode(node), node);
  }

  /** @param {Move[]} moves */
  play(moves, from = this.node) {
    let node = from;
    for (const move of moves) {
      node = nodeAfter(node, [move.uci]) ?? new MoveNode(node.position.after(move.uci), {}, { parent: node, move });
    }
    this.visit(node);
  }

  /**
   * Plays moves from a position that need not be on the board, nor even in its game.
   * @param {string} fen
   * @param {Move[]} moves
   */
  playFrom(fen, moves) {
    const start = [...this.node.path, ...this.nodes.values()].find(({ position }) => isPositionOf(position, fen));
    if (start) this.play(moves, start);
    else this.#server.send({ do: "goto", fen, moves: moves.map(({ uci }) => uci) });
  }

  toStart() {
    this.visit(this.root);
  }

  back() {
    this.visit(this.node.arrival?.parent);
  }

  forward() {
    this.visit(this.node.children[0]);
  }

  toEnd() {
    this.visit(lineFrom(this.node).at(-1));
  }

  /**
   * The next or the previous alternative: to this move, or else to the move that follows, or else to this variation.
   * @param {1 | -1} direction
   */
  alternative(direction) {
    const { node } = this;
    const beside = (/** @type {LiveNode | undefined} */ step) => {
      const siblings = step?.arrival?.parent.children;
      return step && siblings?.[siblings.indexOf(step) + direction];
    };
    return beside(node) ?? beside(node.children[0]) ?? beside(node.path.findLast(startsVariation));
  }

  /** Leaves a variation for the main line's move that it replaces. */
  leaveVariation() {
    this.visit(branchOf(this.node)?.arrival?.parent.children[0]);
  }

  /**
   * @param {Command} command
   * @param {string} link
   * @param {LiveNode} [node]
   * @returns {boolean} whether it was sent
   */
  #step(command, link, node) {
    if (!this.#server.send(command)) return false;
    this.#steps.push({ link, node });
    [this.#stepTime, this.#lost] = [this.#server.now, undefined];
    this.#showAddress();
    this.#onChange();
    return true;
  }

  #giveUpSteps() {
    if (this.#steps.length === 0) return;
    const node = this.#steps.findLast((step) => step.node && step.node.data.id === undefined)?.node;
    [this.#steps, this.#lost] = [[], node && { node, isReported: false }];
    this.#showAddress();
  }

  #reportLoss() {
    if (!this.#lost) return;
    const { node, isReported } = this.#lost;
    const hasArrived = Boolean(nodeAfter(this.root, movesTo(node.path)));
    if (hasArrived) showMessage("");
    else if (!isReported) showMessage(`${nameOf(node)} did not reach the server.`);
    this.#lost = hasArrived ? undefined : { node, isReported: true };
  }

  #showAddress() {
    const link = this.#steps.at(-1)?.link ?? linkOfNode(this.#confirmed);
    showAddress(link, this.#replacesAddress || this.isPlaying ? "replaceState" : "pushState");
    if (this.#steps.length === 0) this.#replacesAddress = false;
  }
}
