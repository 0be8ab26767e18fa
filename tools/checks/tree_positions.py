"""Chooses the positions for `tree_claims.py`: by default, those in which a short search is wrong.

    tree_positions.py ROOKERY STOCKFISH --count 50 --openings OPENINGS.epd > middlegames.epd
    tree_positions.py ROOKERY STOCKFISH --count 50 --problems TACTICS.epd MATES.epd LICHESS.csv > tactics.epd
    tree_positions.py ROOKERY STOCKFISH --count 50 --mates MATES.epd > mates.epd

A middlegame comes from a quick game of Rookery against itself. Each line has Stockfish's line in `c0`, or
with `--mates` the line that `go mate` has proven.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

PLAYING = chess.engine.Limit(nodes=3_000)
SHORT = chess.engine.Limit(nodes=20_000)
PROVING = chess.engine.Limit(mate=20, nodes=1_000_000)
REFERENCE = chess.engine.Limit(nodes=100_000)


def read_board(line: str) -> chess.Board:
    """A line of EPD, or one of Lichess's puzzles, which starts before the blunder."""
    if "," not in line.split(";")[0]:
        return chess.Board(" ".join(line.split()[:4]))
    fen, moves = line.split(",")[:2]
    board = chess.Board(fen)
    board.push_uci(moves.split()[0])
    return chess.Board(board.epd())


def read_boards(files: list[Path], seed: int) -> Iterator[chess.Board]:
    lines = [
        line for file in files for line in file.read_text().splitlines() if "/" in line
    ]
    random.Random(seed).shuffle(lines)
    return map(read_board, dict.fromkeys(lines))


def is_mistaken(
    board: chess.Board,
    rookery: chess.engine.SimpleEngine,
    judge: chess.engine.SimpleEngine,
    least_loss: float,
) -> bool:
    short = rookery.analyse(board, SHORT, game=object())
    # A move that is seen to win by this much keeps the win.
    if short["score"].relative.score(mate_score=10_000) > 300:
        return False
    best = judge.analyse(board, REFERENCE, game=object())
    if best["pv"][0] == short["pv"][0]:
        return False
    played = judge.analyse(board, REFERENCE, root_moves=short["pv"][:1])
    loss = best["wdl"].relative.expectation() - played["wdl"].relative.expectation()
    return loss >= least_loss


def first_suitable(
    boards: Iterator[chess.Board],
    rookery: chess.engine.SimpleEngine,
    judge: chess.engine.SimpleEngine,
    least_loss: float,
) -> str | None:
    """The first of `boards` in which the short search loses at least `least_loss`, as EPD."""
    for board in boards:
        if least_loss == 0 or is_mistaken(board, rookery, judge, least_loss):
            line = judge.analyse(board, REFERENCE, game=object())["pv"][:6]
            if len(line) >= 3:
                return f'{board.epd()} c0 "{" ".join(move.uci() for move in line)}";'
    return None


def missed_mate(board: chess.Board, rookery: chess.engine.SimpleEngine) -> str | None:
    """As EPD, if the short search misses a mate that `go mate` finds."""
    short = rookery.analyse(board, SHORT, game=object())
    if short["score"].is_mate():
        return None
    proof = rookery.analyse(board, PROVING, game=object())
    moves = proof["score"].relative.mate() or 0
    if moves < 3 or proof["pv"][0] == short["pv"][0]:
        return None
    line = " ".join(move.uci() for move in proof["pv"][:6])
    return f'{board.epd()} dm {moves}; c0 "{line}";'


def middlegames(
    board: chess.Board, rookery: chess.engine.SimpleEngine
) -> Iterator[chess.Board]:
    game = object()
    for ply in range(30):
        found = rookery.analyse(board, PLAYING, game=game)
        if (
            "pv" not in found
            or abs(found["score"].relative.score(mate_score=10_000)) > 200
        ):
            return
        if ply >= 10 and ply % 3 == 0:
            yield chess.Board(board.epd())
        board.push(found["pv"][0])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rookery")
    parser.add_argument("stockfish")
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--least-loss",
        type=float,
        default=0.1,
        help="in expected score, from 0 to 1; with 0 any position will do",
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--openings", type=Path, nargs="+")
    source.add_argument("--problems", type=Path, nargs="+")
    source.add_argument("--mates", type=Path, nargs="+")
    arguments = parser.parse_args()
    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.rookery) as rookery, start(arguments.stockfish) as judge:
        rookery.configure({"Hash": 2})
        judge.configure({"Hash": 4, "UCI_ShowWDL": True})
        found = 0
        for board in read_boards(
            arguments.openings or arguments.problems or arguments.mates, arguments.seed
        ):
            # Stockfish refuses, or crashes on, material that no game can have.
            if not board.is_valid():
                continue
            candidates = (
                middlegames(board, rookery) if arguments.openings else iter([board])
            )
            if arguments.mates:
                line = missed_mate(board, rookery)
            else:
                line = first_suitable(candidates, rookery, judge, arguments.least_loss)
            if line:
                print(line, flush=True)
                found += 1
            if found == arguments.count:
                break


if __name__ == "__main__":
    main()
