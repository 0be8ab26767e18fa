"""Chooses the positions for `tree_claims.py`: those in which a short search is wrong.

    tree_positions.py ROOKERY STOCKFISH --count 50 --openings OPENINGS.epd > middlegames.epd
    tree_positions.py ROOKERY STOCKFISH --count 50 --problems TACTICS.epd MATES.epd > tactics.epd

A middlegame comes from a quick game of Rookery against itself. Each line has Stockfish's line in `c0`.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

PLAYING = chess.engine.Limit(nodes=3_000)
SHORT = chess.engine.Limit(nodes=20_000)
REFERENCE = chess.engine.Limit(nodes=100_000)
# In expected score, from 0 to 1.
LEAST_LOSS = 0.1


def read_boards(files: list[Path], seed: int) -> Iterator[chess.Board]:
    lines = [
        line for file in files for line in file.read_text().splitlines() if line.strip()
    ]
    random.Random(seed).shuffle(lines)
    return map(chess.Board, dict.fromkeys(" ".join(line.split()[:4]) for line in lines))


def first_mistake(
    boards: Iterator[chess.Board],
    rookery: chess.engine.SimpleEngine,
    judge: chess.engine.SimpleEngine,
) -> str | None:
    """The first of `boards` in which the short search loses at least LEAST_LOSS, as EPD."""
    for board in boards:
        short = rookery.analyse(board, SHORT, game=object())
        lead = short["score"].relative.score(mate_score=10_000)
        # A move that is seen to win by this much keeps the win.
        if lead > 300:
            continue
        best = judge.analyse(board, REFERENCE, game=object())
        if best["pv"][0] == short["pv"][0] or len(best["pv"]) < 3:
            continue
        played = judge.analyse(board, REFERENCE, root_moves=short["pv"][:1])
        if (
            best["wdl"].relative.expectation() - played["wdl"].relative.expectation()
            >= LEAST_LOSS
        ):
            line = " ".join(move.uci() for move in best["pv"][:6])
            return f'{board.epd()} c0 "{line}";'
    return None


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
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--openings", type=Path, nargs="+")
    source.add_argument("--problems", type=Path, nargs="+")
    arguments = parser.parse_args()
    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.rookery) as rookery, start(arguments.stockfish) as judge:
        rookery.configure({"Hash": 2})
        judge.configure({"Hash": 4, "UCI_ShowWDL": True})
        found = 0
        for board in read_boards(
            arguments.openings or arguments.problems, arguments.seed
        ):
            # Stockfish refuses, or crashes on, material that no game can have.
            if not board.is_valid():
                continue
            candidates = (
                middlegames(board, rookery) if arguments.openings else iter([board])
            )
            if line := first_mistake(candidates, rookery, judge):
                print(line, flush=True)
                found += 1
            if found == arguments.count:
                break


if __name__ == "__main__":
    main()
