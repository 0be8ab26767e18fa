"""Counts the won endings that an engine without tablebases converts just before the fifty-move draw.

    fifty_moves.py ENGINE SYZYGY_FOLDER --endings 60 --nodes 40000

Each starts with 2, 4 or 8 plies more than its DTZ left on the halfmove clock, and the tablebases defend.
"""

import argparse
import itertools
import random
from collections.abc import Iterator

import chess
import chess.engine
import chess.syzygy

MATERIAL = ["KRk", "KBBk", "KBNk", "KQkr", "KQk"]
DTZ_RANGE = range(11, 32)
SPARE_PLIES = (2, 4, 8)


def won_endings(
    tables: chess.syzygy.Tablebase, generator: random.Random
) -> Iterator[chess.Board]:
    for symbols in itertools.cycle(MATERIAL):
        board = chess.Board(None)
        while not board.is_valid() or tables.probe_dtz(board) not in DTZ_RANGE:
            squares = generator.sample(chess.SQUARES, len(symbols))
            board.set_piece_map(
                dict(zip(squares, map(chess.Piece.from_symbol, symbols)))
            )
        board.halfmove_clock = (
            100 - tables.probe_dtz(board) - generator.choice(SPARE_PLIES)
        )
        yield board


def converts(
    engine: chess.engine.SimpleEngine,
    tables: chess.syzygy.Tablebase,
    board: chess.Board,
    nodes: int,
) -> bool:
    """Whether the engine mates, or captures into a won ending, in time."""

    def dtz_after(move: chess.Move) -> int:
        child = board.copy(stack=False)
        child.push(move)
        return tables.probe_dtz(child)

    game = object()
    while move := engine.play(board, chess.engine.Limit(nodes=nodes), game=game).move:
        board.push(move)
        if board.is_checkmate():
            return True
        dtz = tables.probe_dtz(board)
        # A DTZ may be off by a ply, through rounding.
        if dtz >= 0 or board.halfmove_clock - dtz > 101:
            return False
        if board.halfmove_clock == 0:
            return True
        board.push(max(board.legal_moves, key=dtz_after))
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("syzygy")
    parser.add_argument("--endings", type=int, default=60)
    parser.add_argument("--nodes", type=int, default=40_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with (
        chess.syzygy.open_tablebase(arguments.syzygy) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        endings = won_endings(tables, random.Random(arguments.seed))
        converted = sum(
            converts(engine, tables, board, arguments.nodes)
            for board in itertools.islice(endings, arguments.endings)
        )
    print(f"{converted} of {arguments.endings} converted")


if __name__ == "__main__":
    main()
