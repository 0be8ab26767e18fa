"""Counts the leads that a long search turns into draws, and tries to win each of them.

    fortresses.py ENGINE OPPONENT --endings 100 --nodes 2000000

The endings have locked pawns and random pieces, and a short search gives White a lead. In each one that ENGINE then
scores as a draw, OPPONENT gives its own score and plays White.
"""

import argparse
import itertools
import random
from collections.abc import Iterator

import chess
import chess.engine

MATERIAL = ["R", "B", "N", "Rb", "Rn", "Qr", "BNb", "RBr", "RNb", "Qbn"]
LOCKED_FILE_SHARE = 0.85
SHORT_SEARCH = chess.engine.Limit(nodes=100_000)
LEADS = range(100, 1000)


def locked_pawns(generator: random.Random) -> dict[chess.Square, chess.Piece]:
    """Pairs of pawns that block each other. Neighbours stand on different ranks, so no pawn can capture."""
    pawns = {}
    rank = generator.choice([2, 3, 4])
    for file in range(8):
        rank = 3 if rank != 3 else generator.choice([2, 4])
        if generator.random() < LOCKED_FILE_SHARE:
            pawns[chess.square(file, rank)] = chess.Piece.from_symbol("P")
            pawns[chess.square(file, rank + 1)] = chess.Piece.from_symbol("p")
    return pawns


def locked_endings(generator: random.Random) -> Iterator[chess.Board]:
    while True:
        pieces = locked_pawns(generator)
        white, black = (generator.sample(range(16), 4) for _ in range(2))
        for symbol in "Kk" + generator.choice(MATERIAL):
            square = white.pop() if symbol.isupper() else 63 - black.pop()
            pieces[square] = chess.Piece.from_symbol(symbol)
        board = chess.Board(None)
        board.set_piece_map(pieces)
        if board.is_valid():
            yield board


def score(
    engine: chess.engine.SimpleEngine, board: chess.Board, limit: chess.engine.Limit
) -> int:
    """White's score, from an empty table."""
    info = engine.analyse(board, limit, game=(board.fen(), limit.nodes))
    return info["score"].white().score(mate_score=100_000)


def white_wins(
    white: chess.engine.SimpleEngine,
    black: chess.engine.SimpleEngine,
    board: chess.Board,
    game: object,
) -> bool:
    """Each engine keeps the table that it has for `game`."""
    while not board.is_game_over(claim_draw=True):
        player = white if board.turn == chess.WHITE else black
        move = player.play(board, SHORT_SEARCH, game=game).move
        assert move is not None
        board.push(move)
    return board.is_checkmate() and board.turn == chess.BLACK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("opponent")
    parser.add_argument("--endings", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    long_search = chess.engine.Limit(nodes=options.nodes)
    draws = opponent_leads = losses = 0
    with (
        chess.engine.SimpleEngine.popen_uci(options.engine) as engine,
        chess.engine.SimpleEngine.popen_uci(options.opponent) as opponent,
    ):
        endings = locked_endings(random.Random(options.seed))
        leads = (b for b in endings if score(engine, b, SHORT_SEARCH) in LEADS)
        for board in itertools.islice(leads, options.endings):
            if score(engine, board, long_search) > 0:
                continue
            opinion = score(opponent, board, long_search)
            game = (board.fen(), long_search.nodes)
            is_lost = white_wins(opponent, engine, board.copy(), game)
            print(board.fen(), opinion, "lost" if is_lost else "held", flush=True)
            draws += 1
            opponent_leads += opinion >= LEADS.start
            losses += is_lost
    print(f"{draws} of {options.endings} leads are scored as draws")
    print(f"The opponent sees a lead in {opponent_leads} of them, and wins {losses}")


if __name__ == "__main__":
    main()
