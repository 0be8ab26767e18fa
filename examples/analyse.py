"""Analyses a position through python-chess (`pip install chess`).

Usage: python3 examples/analyse.py [ENGINE [FEN]]
"""

import sys

import chess
from chess.engine import Limit, SimpleEngine


def main(program: str = "rookery", fen: str = chess.STARTING_FEN) -> None:
    board = chess.Board(fen)
    with SimpleEngine.popen_uci(program) as engine:
        engine.configure({"Threads": 2, "Hash": 64})
        for line in engine.analyse(board, Limit(depth=12), multipv=3):
            print(line["score"].white(), board.variation_san(line.get("pv", [])))


if __name__ == "__main__":
    main(*sys.argv[1:])
