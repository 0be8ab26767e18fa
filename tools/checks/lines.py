"""Compares Rookery's three lines with Stockfish's, by far longer searches of every move that either lists.

    tree_positions.py ROOKERY STOCKFISH --count 300 --least-loss 0 --openings OPENINGS.epd > middlegames.epd
    lines.py ROOKERY STOCKFISH middlegames.epd --network nn-1a298aa575a0.nnue --nodes 52500 100000

An engine favours its own moves, so both judge each move, and their mean counts. With `--cache FILE` those verdicts are
kept, so that another build of Rookery is compared cheaply and by the same verdicts.
"""

import argparse
import json
import math
from pathlib import Path
from statistics import mean

import chess
import chess.engine
from tree_claims import with_interval

LINES = 3
# Both engines show +1.00 for a lead that wins half the games, which is an expected score of three quarters.
CENTIPAWNS_PER_LOG_ODDS = 100 / math.log(3)

Engine = chess.engine.SimpleEngine


def expected_score(info: chess.engine.InfoDict) -> float:
    centipawns = info["score"].relative.score(mate_score=10_000)
    return (1 + math.tanh(centipawns / CENTIPAWNS_PER_LOG_ODDS / 2)) / 2


def lines(engine: Engine, board: chess.Board, nodes: int) -> dict[chess.Move, float]:
    """The engine's moves, best first, with their expected scores."""
    limit = chess.engine.Limit(nodes=nodes)
    infos = engine.analyse(board, limit, multipv=LINES, game=object())
    return {info["pv"][0]: expected_score(info) for info in infos}


class Judges:
    def __init__(self, engines: list[Engine], nodes: int, cache: Path | None) -> None:
        self.engines, self.nodes, self.cache = engines, nodes, cache
        self.verdicts: dict[str, float] = (
            json.loads(cache.read_text()) if cache and cache.exists() else {}
        )

    def verdict(self, board: chess.Board, move: chess.Move) -> float:
        key = f"{board.epd()} {move} {self.nodes}"
        if key not in self.verdicts:
            limit = chess.engine.Limit(nodes=self.nodes)
            self.verdicts[key] = mean(
                expected_score(
                    engine.analyse(board, limit, root_moves=[move], game=object())
                )
                for engine in self.engines
            )
            if self.cache:
                self.cache.write_text(json.dumps(self.verdicts))
        return self.verdicts[key]


def faults(
    answer: dict[chess.Move, float], verdicts: dict[chess.Move, float]
) -> dict[str, float]:
    """What the answer loses against the best of the judged moves, in expected score."""
    best = sorted(verdicts.values(), reverse=True)[: len(answer)]
    chosen = [verdicts[move] for move in answer]
    return {
        "Loss of the first move": best[0] - chosen[0],
        "Mean loss of the set": mean(best) - mean(chosen),
        "Mean error of the scores": mean(
            abs(score - verdicts[move]) for move, score in answer.items()
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rookery")
    parser.add_argument("stockfish")
    parser.add_argument("positions", type=Path)
    parser.add_argument("--network", help="Rookery's EvalFile")
    parser.add_argument(
        "--nodes", type=int, nargs=2, required=True, help="Rookery's and Stockfish's"
    )
    parser.add_argument("--judging-nodes", type=int, default=400_000)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with (
        Engine.popen_uci(arguments.rookery) as rookery,
        Engine.popen_uci(arguments.stockfish) as stockfish,
    ):
        if arguments.network:
            rookery.configure({"EvalFile": arguments.network})
        judges = Judges([rookery, stockfish], arguments.judging_nodes, arguments.cache)
        rows = []
        for line in arguments.positions.read_text().splitlines():
            board, _ = chess.Board.from_epd(line)
            ours = lines(rookery, board, arguments.nodes[0])
            theirs = lines(stockfish, board, arguments.nodes[1])
            verdicts = {move: judges.verdict(board, move) for move in ours | theirs}
            rows.append((faults(ours, verdicts), faults(theirs, verdicts)))
    print("| Hundredths of a point | Rookery | Stockfish | Difference |")
    print("|---|---|---|---|")
    for name in rows[0][0]:
        pairs = [(ours[name], theirs[name]) for ours, theirs in rows]
        columns = [*map(list, zip(*pairs)), [ours - theirs for ours, theirs in pairs]]
        print(f"| {name} | {' | '.join(map(with_interval, columns))} |")


if __name__ == "__main__":
    main()
