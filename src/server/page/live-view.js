// Puts the board and the cards together, and keeps them in step with the server's state.

import { html, keepingFocus, setText } from "../../web/dom.js";
import { showMessage } from "../../web/shell.js";
import { ChangesCard } from "./changes-card.js";
import { EngineCard } from "./engine-card.js";
import { GameCard } from "./game-card.js";
import { GrowthCard } from "./growth-card.js";
import { LiveStage } from "./live-stage.js";
import { MoveEntry } from "./move-entry.js";
import { MoveStrip } from "./move-strip.js";
import { MovesCard } from "./moves-card.js";
import { Notices } from "./notices.js";
import { LivePlace } from "./place.js";
import { PlayCard } from "./play-card.js";
import { playForm } from "./play-form.js";
import { ReviewCard } from "./review-card.js";
import { ScorePlot } from "./score-plot.js";
import { SetupDialog } from "./setup-dialog.js";
import { SteeringCard } from "./steering-card.js";
import { TAB_NAMES, Tabs } from "./tabs.js";
import { TreeCard } from "./tree-card.js";

/** @import { Keys } from "../../web/shell.js" */
/** @import { Connection } from "./connection.js" */
/** @import { ServerMessage } from "./protocol.js" */

const KEY_NAMES = {
  "← → Home End": "Step",
  "↑ ↓ Esc": "Change or leave the variation",
  M: "Type moves",
  Space: "Play the best move",
  L: "Analyse or pause",
  "X O": "The threat; only these moves",
  "P Delete": "Promote; delete from here",
  "Ctrl Z": "Undo the deletion",
  "N B": "Next mistake; better line",
  "F D": "Flip; 3D",
  "Shift arrows": "Turn the 3D board, if it has the focus",
  "Shift Home": "Turn it back",
  "1 2 3 4": TAB_NAMES.join("; "),
};

export class LiveView {
  #plot = new ScorePlot();
  #pending = html("p", { class: "pending" });
  #wasPlaying = false;
  #server;
  #stage;
  #entry;
  #engine;
  #growth;
  #moves;
  #game;
  #tree;
  #steering;
  #changes;
  #review;
  #play;
  #playForm;
  #notices;
  #strip;
  /** @type {Record<string, HTMLElement>} */
  #panes;

  /** @param {Connection} server one that has its state */
  constructor(server) {
    const hasTree = Boolean(server.state.tree);
    const place = (this.place = new LivePlace(server, () => this.#update()));
    const setup = new SetupDialog(server);
    this.#server = server;
    this.#stage = new LiveStage(server, place);
    this.#entry = new MoveEntry(server, place, this.#stage.board);
    this.#engine = new EngineCard(server, place);
    this.#growth = new GrowthCard(place);
    this.#moves = new MovesCard(server, place, this.#entry.field);
    this.#game = new GameCard(server, () => setup.open(server.state.place.fen, this.#stage.board.flipped));
    this.#tree = new TreeCard(server, place);
    this.#steering = new SteeringCard(server, place);
    this.#changes = new ChangesCard(server, place);
    this.#review = new ReviewCard(server, place);
    this.#play = new PlayCard(server);
    this.#playForm = playForm(server);
    this.#notices = new Notices(server);
    this.#strip = new MoveStrip(place);

    const pane = (/** @type {HTMLElement[]} */ ...cards) => html("div", { class: "pane stack", tabindex: -1 }, cards);
    this.#panes = {
      Analysis: pane(this.#plot.element, this.#game.element, this.#notices.element, keyHelp()),
      ...(hasTree && { Tree: pane(this.#tree.element, this.#steering.element, this.#changes.element) }),
      Review: pane(this.#play.element, this.#review.element),
      Play: pane(this.#playForm),
    };
    this.tabs = new Tabs(Object.keys(this.#panes), hasTree ? "Tree" : "Analysis", () => this.#openTab());
    this.heading = [this.tabs.element, this.#engine.spareSwitch];
    const main = [this.#strip.element, this.#engine.element, this.#growth.element, this.#moves.element];
    this.element = this.#stage.layOut(main, Object.values(this.#panes), "live");
    this.element.append(setup.element, this.#pending);
  }

  /** @returns {Keys} */
  get keys() {
    const { place } = this;
    const cursor = this.#review.view?.cursor;
    const [next, previous] = [place.alternative(1), place.alternative(-1)];
    const tabKeys = TAB_NAMES.map((name, index) => [String(index + 1), () => this.#enterTab(name)]);
    return {
      ...this.#stage.keys,
      ...Object.fromEntries(tabKeys),
      // Elsewhere these two scroll as usual.
      ...((next || previous) && { arrowdown: () => place.visit(next), arrowup: () => place.visit(previous) }),
      ...(cursor && { n: () => cursor.toNextHighlight(), b: () => cursor.enterRecommendedLine() }),
      escape: () => place.leaveVariation(),
      m: () => this.#entry.field.focus(),
      d: () => this.#stage.viewSwitch.toggle(),
      ...(!place.isPlaying && {
        " ": () => place.play(this.#bestLines[0]?.moves.slice(0, 1) ?? []),
        l: () => this.#engine.toggle(),
        x: () => this.#engine.toggleThreat(),
        o: () => this.#engine.toggleOnly(),
        p: () => this.#moves.promote(),
        delete: () => this.#moves.delete(),
        "ctrl+z": () => this.#moves.undo(),
      }),
    };
  }

  /** @param {Partial<ServerMessage>} message */
  receive(message) {
    this.place.receive(message);
    if (message.pgn !== undefined) this.#game.receivePgn(message.pgn);
    if (message.now && this.#server.state.tree && !this.place.isPlaying) this.#changes.noteLook();
    this.#changes.receive(message);
    this.#update();
    if (message.error || this.#server.status !== "open" || this.place.hasLostMove) this.#entry.forget();
    this.#entry.proceed();
  }

  /** The engine's lines in the position on the board or, while it is elsewhere, the tree's. */
  get #bestLines() {
    const [{ lines }, { here }] = [this.#engine, this.#tree];
    const { mode, lineCount, threat, only } = this.#server.state.engine;
    const isTreeAhead = mode === "growing" || (lines.length === 0 && !threat && only.length === 0);
    return here && isTreeAhead ? here.moves.filter(({ isExcluded }) => !isExcluded).slice(0, lineCount) : lines;
  }

  #update() {
    keepingFocus(() => this.#updateCards(), () => this.#panes[this.tabs.current]);
  }

  #updateCards() {
    const { engine, plot, tree } = this.#server.state;
    const { isPlaying, node } = this.place;
    if (isPlaying !== this.#wasPlaying) this.tabs.select(isPlaying || !this.#server.state.play ? "Play" : "Review");
    this.#wasPlaying = isPlaying;
    this.#showTab();

    setText(this.#pending, this.place.pending);
    this.#review.update();
    this.#stage.show(this.#bestLines, this.#engine.threatLines, this.#review.view, this.tabs.current === "Review");
    this.#engine.update();
    this.#growth.show(engine.growth, this.#stage.board.flipped);
    this.#moves.show(this.#review.view);
    this.#strip.update();
    this.#plot.show(this.#engine.isOnBoard ? plot : []);
    this.#game.show(node.position.fen);
    this.#notices.update();
    this.#play.update();
    if (!tree) return;
    this.#tree.show(tree);
    this.#steering.show(tree);
  }

  #showTab() {
    const [{ current }, { isPlaying }] = [this.tabs, this.place];
    for (const [name, pane] of Object.entries(this.#panes)) pane.hidden = name !== current;
    this.element.dataset.tab = current;
    this.element.classList.toggle("playing", isPlaying);
    this.#playForm.hidden = isPlaying;
    // A game's result heads its review too.
    const host = this.#panes[current === "Review" ? current : "Play"];
    if (this.#play.element.parentElement !== host) host.prepend(this.#play.element);
  }

  #openTab() {
    this.#update();
    for (const panel of this.element.querySelectorAll(".panel, .panel-aside")) panel.scrollTo(0, 0);
  }

  /** @param {string} name */
  #enterTab(name) {
    if (!this.#panes[name]) return showMessage("The server was started without --tree.");
    this.tabs.open(name);
    this.#panes[name].focus({ preventScroll: true });
  }
}

function keyHelp() {
  const rows = Object.entries(KEY_NAMES).flatMap(([keys, action]) => [html("dt", {}, keys.split(" ").map((key) => html("kbd", {}, key))), html("dd", {}, action)]);
  return html("details", { class: "card details key-help" }, html("summary", {}, "Keys"), html("dl", {}, rows));
}
