"""Drives a server through `rookery attach` with PyPI's `chess`.

Usage: python_chess_attach.py ENGINE ADDRESS
"""

import logging
import sys
import unittest
from itertools import islice

import chess
from chess.engine import Limit, SimpleEngine

ENGINE, ADDRESS = sys.argv[1:3]


class Attach(unittest.TestCase):
    def setUp(self):
        # The library only logs a line that it cannot parse.
        self.enterContext(self.assertNoLogs("chess.engine", logging.WARNING))

    def attach(self):
        engine = self.enterContext(
            SimpleEngine.popen_uci([ENGINE, "attach", ADDRESS], timeout=120)
        )
        engine.configure({"Threads": 1, "Hash": 1})
        return engine

    def test_analysis_is_found_again_after_a_quit(self):
        board = chess.Board()
        board.push_san("c4")
        engine = self.attach()
        with engine.analysis(board, multipv=2) as analysis:
            next(info for info in analysis if info.get("depth") == 10 and "pv" in info)
        engine.quit()
        with self.attach().analysis(board, multipv=2, game="another") as analysis:
            # Lines of several depths follow a copy of themselves under the least one.
            two_blocks = islice((info for info in analysis if "pv" in info), 4)
            self.assertGreaterEqual(max(info["depth"] for info in two_blocks), 10)

    def test_a_game_with_pondering_ends_in_mate(self):
        engine, board = self.attach(), chess.Board("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1")
        clock = Limit(white_clock=3, black_clock=3, white_inc=0.01, black_inc=0.01)
        while not board.is_game_over():
            result = engine.play(board, clock, ponder=True)
            board.push(result.move)
            if not board.is_game_over():
                is_expected = result.ponder and board.fullmove_number % 2
                board.push(
                    result.ponder if is_expected else next(iter(board.legal_moves))
                )
        self.assertTrue(board.is_checkmate())


unittest.main(argv=sys.argv[:1])
