// The messages between the page and the server: JSON over the WebSocket `/socket?token=…`.
//
// The server owns the state, which it sends in sections. A connection first gets them all, and then each one whole whenever
// it changes. Moves are in UCI notation, with castling as the king taking its rook. Scores are from White's side.

/** @import { GameData } from "../../review/render/page/model.js" */
/** @import { Move } from "../../web/moves.js" */

/** @typedef {"white" | "black"} Side */

/**
 * @typedef {object} State
 * @property {Offer} offer
 * @property {{id: number, title: string, detail: string}[]} games those that have been loaded or played, oldest first; `detail` tells games of one title apart
 * @property {LiveGame} game the one on the board
 * @property {Place} place
 * @property {EngineState} engine
 * @property {Sample[]} plot the finished iterations in the position of `engine`, oldest first
 * @property {TreeState | null} tree null without `--tree`
 * @property {ReviewState | null} review that of the game on the board
 * @property {PlayState | null} play null unless the game on the board is, or was just now, played against the engine
 * @property {{id: number, text: string, isWarning: boolean, time: number}[]} notices the latest few, oldest first; `time` is the server's
 */

/**
 * A message has the sections that have changed, or the answer to this connection's command. One comes at least every five seconds.
 * @typedef {Partial<State> & Answer & {now: number}} ServerMessage `now` is the server's clock, in milliseconds since 1970
 */

/**
 * @typedef {object} Answer
 * @property {string} [error] why the command was refused, in which case nothing has changed
 * @property {string} [pgn]
 * @property {Change[]} [changes]
 */

/**
 * What never changes.
 * @typedef {object} Offer
 * @property {string} name such as `Rookery 0.2.0`
 * @property {number} threads
 * @property {number} hash in megabytes
 * @property {number} maxLines
 * @property {number} maxBytes the size of the largest message that the server takes
 * @property {{name: string, group: string, description: string}[]} personalities
 * @property {[number, number]} elo the lowest and the highest level
 */

/**
 * @typedef {object} LiveGame
 * @property {number} id
 * @property {string} fen the start
 * @property {[string, string][]} tags
 * @property {string} [comment] the one before the first move
 * @property {LiveMove[]} moves each after its parent; the first of a parent's moves continues its line
 * @property {boolean} canUndo whether `undo` has deleted moves to bring back. It visits the first of them
 */

/**
 * A move, and the node that it leads to. The start is node 0, and an id holds for as long as its game does.
 * @typedef {Move & {id: number, parent: number, marks?: string, intro?: string, comment?: string}} LiveMove
 */

/**
 * @typedef {object} Place
 * @property {number} game
 * @property {number} node
 * @property {string} fen
 * @property {Move[]} legal
 * @property {string | null} ending why the rules end the game here, such as `checkmate`
 */

/**
 * @typedef {object} Score
 * @property {string} text such as `+0.31`, `≥+0.31` or `#-3`
 * @property {number} win White's expected score in percent
 * @property {number} cp in centipawns, and beyond ±10,000 for a mate
 */

/**
 * @typedef {object} EngineState
 * @property {"analysing" | "paused" | "growing" | "reviewing" | "playing" | "gui"} mode `gui` while an attached GUI has the engine
 * @property {number} lineCount the number that was asked for
 * @property {string[]} only the moves to which the search is restricted; empty for all. Leaving the position ends that
 * @property {boolean} threat whether the lines are the opponent's after a pass. Leaving the position ends that
 * @property {string} fen where `lines` start. They belong on the board only if this is the place's, or with `threat`
 * @property {{depth: number, score: Score, wdl: [number, number, number], moves: Move[]}[]} lines best first, and none at first; `wdl` is White's, per mille
 * @property {{depth: number, nodes: number, nps: number, hashfull: number, tbhits: number, time: number} | null} statistics `hashfull` is per mille, and `time` in milliseconds
 * @property {Growth | null} growth
 */

/**
 * Growth goes on from its root wherever the board goes.
 * @typedef {object} Growth
 * @property {string} fen its root
 * @property {number} nodes
 * @property {number} searches
 * @property {number} time
 * @property {{path: Move[] | null, fen: string, depth: number, score: Score, moves: Move[]} | null} inHand `path` leads there from the root
 */

/** @typedef {{time: number, depth: number, lines: (Move & {score: Score})[]}} Sample */

/**
 * @typedef {object} TreeMove
 * @property {Move[]} moves the move, and the line that its score comes from
 * @property {Score} score
 * @property {string} depth a number, or `solved`
 * @property {number} nodes
 * @property {string[]} marks as `tree show` has them, such as `doubt`
 * @property {boolean} isExcluded
 */

/**
 * @typedef {object} TreeState
 * @property {string} fen the position that this is about, which for a moment may not be the place's
 * @property {{fen: string, moves: string[]} | null} root
 * @property {string} [error] why the file cannot be read
 * @property {number} positions in the whole file
 * @property {number} nodes spent from here
 * @property {TreeMove[]} moves
 * @property {Move[]} unsearched
 * @property {TreeMove | null} threat its moves start after a pass
 * @property {{kind: "exclude" | "try" | "threat", path: Move[], moves: Move[]}[]} steering `path` leads from here to where the order holds
 */

/**
 * @typedef {object} Change
 * @property {Move[]} path from the position that was asked about
 * @property {(Move & {score: Score}) | null} before the best move then
 * @property {Move & {score: Score}} now
 * @property {TreeMove} cause
 */

/**
 * @typedef {object} ReviewState
 * @property {number} done the positions that have had their first search
 * @property {number} total
 * @property {GameData | null} data the report's data of the main line, once the review is complete
 * @property {number[]} nodes the live node of each of `data.nodes`; one may have been deleted since
 */

/**
 * While a game runs, its board takes only the player's moves at its end, and the engine shows nothing.
 * @typedef {object} PlayState
 * @property {Side} human
 * @property {string} opponent
 * @property {Side} turn
 * @property {{white: number, black: number, at: number} | null} clocks milliseconds left at the server's time `at`; that of `turn` runs until `result`
 * @property {boolean} canTakeBack also after the end, which takes the game up again
 * @property {string | null} result such as `White wins by resignation`. The review then starts by itself
 */

/**
 * A binary message is a file of PGN or FEN, which is loaded. `game` and `node`, or a `steer`'s `fen`, say what the sender
 * had on its board.
 * @typedef {(
 *   | {do: "move", game: number, node: number, moves: string[]}
 *   | {do: "visit", game: number, node: number}
 *   | {do: "promote", game: number, node: number}
 *   | {do: "delete", game: number, node: number}
 *   | {do: "undo", game: number}
 *   | {do: "goto", fen: string, moves: string[]}
 *   | {do: "open", game: number}
 *   | {do: "load", text: string}
 *   | {do: "pgn"}
 *   | {do: "analyse"}
 *   | {do: "pause"}
 *   | {do: "lines", count: number}
 *   | {do: "only", moves: string[]}
 *   | {do: "threat", on: boolean}
 *   | {do: "grow"}
 *   | {do: "steer", order: "try" | "exclude" | "release" | "threat" | "releaseThreat" | "releaseAll" | "root", fen: string, path: string[], moves: string[]}
 *   | {do: "changes", since: number, fen: string, moves: string[]}
 *   | {do: "review"}
 *   | {do: "cancelReview"}
 *   | {do: "play", human: Side, personality: string | null, elo: number | null, clock: string | null, fromHere: boolean}
 *   | {do: "takeBack"}
 *   | {do: "offerDraw"}
 *   | {do: "resign"}
 *   | {do: "abandon"}
 * )} Command
 */

export {};
