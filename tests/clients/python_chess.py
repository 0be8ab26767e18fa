"""Drives the engine with PyPI's `chess`, as scripts and lichess-bot do.

Usage: python_chess.py ENGINE SYZYGY_FOLDER
"""

import logging
import sys
import unittest

import chess
from chess.engine import INFO_ALL, Limit, Mate, SimpleEngine

ENGINE, SYZYGY = sys.argv[1:3]


class PythonChess(unittest.TestCase):
    def setUp(self):
        # The library only logs a line that it cannot parse.
        self.enterContext(self.assertNoLogs("chess.engine", logging.WARNING))
        self.engine = self.enterContext(SimpleEngine.popen_uci(ENGINE, timeout=120))

    def test_a_game_with_lichess_bots_options_and_pondering_ends_in_mate(self):
        self.engine.configure(
            {
                "Move Overhead": 100,
                "Threads": 4,
                "Hash": 512,
                "SyzygyPath": SYZYGY,
                "UCI_ShowWDL": True,
            }
        )
        board = chess.Board("4k3/pp6/8/8/8/8/PPP2PPP/R3K3 w Q - 0 1")
        clock = Limit(white_clock=3, black_clock=3, white_inc=0.01, black_inc=0.01)
        hits = 0
        while not board.is_game_over():
            result = self.engine.play(board, clock, ponder=True, info=INFO_ALL)
            self.assertEqual(result.info["wdl"].white().total(), 1000)
            board.push(result.move)
            if not board.is_game_over():
                # Every third reply is a surprise, so that pondering ends in both ways.
                surprise = board.fullmove_number % 3 == 0 or not result.ponder
                reply = next(iter(board.legal_moves)) if surprise else result.ponder
                hits += reply == result.ponder
                board.push(reply)
        self.assertEqual(board.result(), "1-0")
        self.assertGreater(hits, 0)

    def test_multipv_analysis_has_distinct_sorted_lines(self):
        lines = self.engine.analyse(chess.Board(), Limit(depth=10), multipv=4)
        self.assertEqual([line["depth"] for line in lines], [10] * 4)
        self.assertEqual(len({line["pv"][0] for line in lines}), 4)
        scores = [line["score"].white() for line in lines]
        self.assertEqual(scores, sorted(scores, reverse=True))

    def test_infinite_analysis_streams_until_it_is_stopped(self):
        board = chess.Board("7k/8/5K2/8/8/8/8/R7 w - - 0 1")
        with self.engine.analysis(board, multipv=2) as analysis:
            next(info for info in analysis if info.get("depth", 0) >= 8)
        self.assertEqual(analysis.wait().move, analysis.multipv[0]["pv"][0])
        self.assertEqual(analysis.multipv[0]["score"].white(), Mate(2))

    def test_chess960_castling_is_understood(self):
        board = chess.Board("8/8/8/8/8/8/7R/k3K2R w H - 0 1", chess960=True)
        move = self.engine.play(board, Limit(depth=4)).move
        self.assertEqual(board.san(move), "O-O#")

    def test_every_option_accepts_its_own_default(self):
        options = self.engine.options
        self.assertIn("Tal", options["Personality"].var)
        self.engine.configure(
            {
                option.name: option.default
                for option in options.values()
                if option.type != "button" and not option.is_managed()
            }
        )
        self.assertIsNotNone(self.engine.play(chess.Board(), Limit(nodes=1)).move)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
