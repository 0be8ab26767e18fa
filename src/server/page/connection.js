// The line to the server, which reconnects by itself, and the state that has come over it.

import { showMessage } from "../../web/shell.js";
import { capitalised } from "../../web/text.js";

/** @import { Command, ServerMessage, State } from "./protocol.js" */

/** @typedef {"connecting" | "open" | "dropped" | "refused"} LineStatus */

/** The server sends something at least every five seconds. */
const SILENCE_MILLISECONDS = 12_000;
const FIRST_RETRY_MILLISECONDS = 250;
const LONGEST_RETRY_MILLISECONDS = 4000;

export class Connection {
  /** Every section is there once `hasState` holds. */
  state = /** @type {State} */ ({});
  /** @type {LineStatus} */
  status = "connecting";
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #retryDelay = FIRST_RETRY_MILLISECONDS;
  /** How far the server's clock is ahead of this device's. */
  #clockOffset = 0;
  /** Whether a command has been sent since the server was last heard. */
  #isUnanswered = false;
  #onRefusal = showMessage;
  #onChange;

  /** @param {(message: Partial<ServerMessage>) => void} onChange gets an empty message when only the status has changed */
  constructor(onChange) {
    this.#onChange = onChange;
    const retryNow = () => this.status === "dropped" && this.#connect();
    addEventListener("online", retryNow);
    document.addEventListener("visibilitychange", retryNow);
    this.#connect();
  }

  get hasState() {
    return ["offer", "games", "game", "place", "engine", "plot", "tree", "review", "play", "notices"].every((section) => section in this.state);
  }

  /** The server's time. */
  get now() {
    return Date.now() + this.#clockOffset;
  }

  /**
   * Nothing is kept for a line that is down, since the board may be elsewhere by the time that it is back.
   * @param {Command | File} command
   * @param {(why: string) => void} [onRefusal]
   * @returns {boolean} whether it was sent
   */
  send(command, onRefusal = showMessage) {
    const data = command instanceof File ? command : JSON.stringify(command);
    const fault = this.#faultOf(data);
    this.#onRefusal = onRefusal;
    if (fault) onRefusal(fault);
    else this.#socket?.send(data);
    this.#isUnanswered ||= !fault;
    return !fault;
  }

  /**
   * Gives an order for the position that the tree's moves are shown for. The server refuses it if its board has left that.
   * @param {Extract<Command, {do: "steer"}>["order"]} order
   * @param {string[]} [moves]
   * @param {string[]} [path] leads to where the order holds
   */
  steer(order, moves = [], path = []) {
    this.send({ do: "steer", order, fen: this.state.place.fen, path, moves });
  }

  /** @param {string | File} data */
  #faultOf(data) {
    if (this.status !== "open") return "There is no connection to the server.";
    const { maxBytes } = this.state.offer;
    return new Blob([data]).size > maxBytes && `That is too large: the server takes up to ${maxBytes.toLocaleString("en")} bytes.`;
  }

  #connect() {
    this.#hangUp();
    this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/socket${location.search}`);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#drop();
    this.#after(SILENCE_MILLISECONDS, () => this.#drop());
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#after(SILENCE_MILLISECONDS, () => this.#drop());
    if (this.#isUnanswered && this.status === "dropped") showMessage("The connection was lost, and your last command may not have reached the server.");
    this.#isUnanswered = false;
    [this.status, this.#retryDelay, this.#clockOffset] = ["open", FIRST_RETRY_MILLISECONDS, message.now - Date.now()];
    Object.assign(this.state, message);
    if (message.error) this.#onRefusal(capitalised(message.error));
    this.#onChange(message);
  }

  async #drop() {
    this.#hangUp();
    this.status = "dropped";
    this.#onChange({});
    this.#after(this.#retryDelay, () => this.#connect());
    this.#retryDelay = Math.min(2 * this.#retryDelay, LONGEST_RETRY_MILLISECONDS);

    // A socket does not tell why it was refused, but the page's own address does.
    const response = await fetch(`/${location.search}`, { signal: AbortSignal.timeout(SILENCE_MILLISECONDS) }).catch(() => undefined);
    if (response?.status !== 403) return;
    this.#hangUp();
    this.status = "refused";
    this.#onChange({});
  }

  /** A dead line may take minutes to close, so the socket is not heard again. */
  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action takes the place of the one that was waiting
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
