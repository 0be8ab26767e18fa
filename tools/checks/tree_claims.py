"""Measures the claims about the analysis tree that docs/measurements.md reports.

    tree_claims.py ROOKERY looks POSITIONS.epd                       a search after shallow looks against one without
    tree_claims.py ROOKERY noise POSITIONS.epd                       the same for two searches without a tree
    tree_claims.py ROOKERY restarts POSITIONS.epd                    ten interrupted runs against one search
    tree_claims.py ROOKERY try POSITIONS.epd                         --try with the start of a missed solution
    tree_claims.py ROOKERY shards POSITIONS.epd                      searches that two shards both make
    tree_claims.py ROOKERY endings ENDINGS.epd --syzygy FOLDER       complete trees against the tablebases
    tree_claims.py ROOKERY kills POSITIONS.epd                       kills at random moments

`tree_positions.py` makes POSITIONS.epd. With `--cache FILE`, moves and scores are kept from run to run.
"""

import argparse
import hashlib
import json
import random
import re
import shutil
import signal
import sqlite3
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.syzygy

HASH_MEGABYTES = 64
KILLS = 200
DEEPEST_LOOK = 9
# In expected score, from 0 to 1.
LEAST_MISTAKE = 0.1


def with_interval(values: list[float]) -> str:
    """The mean in percent, with its 95% confidence interval."""
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{100 * statistics.mean(values):.2f} ± {100 * margin:.2f}"


def query(tree: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(tree)) as connection:
        return connection.execute(sql).fetchall()


def searches(tree: Path) -> list[Any]:
    return query(tree, "SELECT position, left_out, nodes FROM search WHERE source = 0")


def reported(progress: str) -> tuple[int, float]:
    """The searches and the nodes in a line of `grow --verbose`."""
    count, _, nodes = progress.split()[:3]
    return int(count), float(
        nodes.replace("k", "e3").replace("M", "e6").replace("G", "e9")
    )


class Experiment:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder, self.nodes = (
            arguments,
            folder,
            int(arguments.nodes),
        )
        lines = arguments.positions.read_text().splitlines()
        read = [chess.Board.from_epd(line) for line in lines]
        # Each position with its solution, if it has one.
        self.positions = [
            (board, str(operations.get("c0", "")).split()) for board, operations in read
        ]
        self.mates = {board.epd() for board, operations in read if "dm" in operations}
        self.build = hashlib.sha256(Path(arguments.rookery).read_bytes()).hexdigest()[
            :12
        ]
        has_cache = arguments.cache and arguments.cache.exists()
        self.cache: dict[str, Any] = (
            json.loads(arguments.cache.read_text()) if has_cache else {}
        )

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        if key not in self.cache:
            self.cache[key] = compute()
            if self.arguments.cache:
                self.arguments.cache.write_text(json.dumps(self.cache))
        return self.cache[key]

    def command(self, verb: str, tree: Path, *flags: object) -> list[str]:
        engine = ["--threads", 1, "--hash", HASH_MEGABYTES if verb == "grow" else 1]
        words = [
            "tree",
            verb,
            tree,
            "--format",
            "json",
            *flags,
            *(engine if verb in ("grow", "audit") else []),
        ]
        return [self.arguments.rookery, *map(str, words)]

    def run(self, verb: str, tree: Path, *flags: object) -> Any:
        return json.loads(
            subprocess.run(
                self.command(verb, tree, *flags), check=True, capture_output=True
            ).stdout
        )

    def new_tree(self, board: chess.Board, nodes: int, *flags: object) -> Path:
        tree = Path(tempfile.mkdtemp(dir=self.folder)) / "tree"
        self.run("grow", tree, "--fen", board.fen(), "--nodes", nodes, *flags)
        return tree

    def best_move(self, tree: Path) -> str:
        return str(self.run("show", tree)["moves"][0]["move"])

    def start_worker(self, tree: Path, *flags: object) -> "subprocess.Popen[str]":
        command = self.command("grow", tree, "--verbose", *flags)
        return subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )

    def engine(self, tree: Path | None = None) -> chess.engine.SimpleEngine:
        engine = chess.engine.SimpleEngine.popen_uci(self.arguments.rookery)
        engine.configure({"Hash": HASH_MEGABYTES, "TreeFile": str(tree or "")})
        return engine

    def by_search(self, board: chess.Board) -> str:
        with self.engine() as engine:
            found = engine.analyse(board, chess.engine.Limit(nodes=self.nodes))
            return found["pv"][0].uci()

    def by_other_search(self, board: chess.Board) -> str:
        """A tiny search first changes the move ordering, and so every later iteration."""
        with self.engine() as engine:
            engine.analyse(board, chess.engine.Limit(depth=3), multipv=2)
            found = engine.analyse(board, chess.engine.Limit(nodes=self.nodes))
            return found["pv"][0].uci()

    def by_search_after_looks(self, board: chess.Board) -> str:
        """Looks at a random choice of the positions on the solution or on the engine's own line, in random order."""
        chance, tree = random.Random(board.epd()), self.new_tree(board, 0)
        solution = next(line for known, line in self.positions if known == board)
        deepest = 0
        with self.engine(tree) as engine:
            own = engine.analyse(board, chess.engine.Limit(depth=3))["pv"]
            for _ in range(chance.randint(3, 8)):
                line = chance.choice([solution, solution, [m.uci() for m in own]])
                later, depth = board.copy(), chance.randint(2, DEEPEST_LOOK)
                for move in line[: chance.randint(0, len(line))]:
                    later.push_uci(move)
                if not later.is_game_over():
                    engine.analyse(later, chess.engine.Limit(depth=depth))
                    deepest = max(deepest, 3, depth + len(later.move_stack))
        shown = self.run("show", tree)["moves"]
        depths = [move["depth"] for move in shown if not move["solved"]]
        with self.engine(tree) as engine:
            limit = chess.engine.Limit(nodes=self.nodes)
            with engine.analysis(board, limit) as analysis:
                lines = [info for info in analysis if "pv" in info]
        # The search starts with the tree's own line.
        depths += [lines[0]["depth"]]
        assert max(depths) <= max(deepest, 3), f"an invented depth in {board.fen()}"
        return lines[-1]["pv"][0].uci()

    def by_tree(self, board: chess.Board) -> str:
        return self.best_move(self.new_tree(board, self.nodes))

    def by_interrupted_runs(self, board: chess.Board) -> str:
        """A run has no limit, and is sent SIGTERM after the time that a tenth of the nodes is expected to take."""
        tree, spent, seconds = self.new_tree(board, 0), 0.0, 0.0
        for tenth in range(1, 11):
            speed = spent / seconds if seconds else 500_000
            share = (self.nodes * tenth / 10 - spent) / speed
            if share <= 0:
                continue
            with self.start_worker(tree) as worker:
                assert worker.stderr
                lines = [worker.stderr.readline()]
                timer = threading.Timer(share, worker.send_signal, [signal.SIGTERM])
                timer.start()
                lines += worker.stderr
                timer.cancel()
            if any(line.startswith("Nothing is left") for line in lines):
                break
            counts = [reported(line)[1] for line in lines if line[:1].isdigit()]
            spent, seconds = spent + max(counts, default=0), seconds + share
        print(f"ten runs spent {spent / self.nodes:.2f} of the budget", flush=True)
        return self.best_move(tree)

    def choice(self, method: Callable[[chess.Board], str], board: chess.Board) -> str:
        key = f"{self.build} {self.nodes} {method.__name__} {board.epd()}"
        return str(self.cached(key, lambda: method(board)))

    @cached_property
    def judge(self) -> chess.engine.SimpleEngine:
        engine = chess.engine.SimpleEngine.popen_uci(self.arguments.stockfish)
        engine.configure({"Hash": HASH_MEGABYTES, "UCI_ShowWDL": True})
        return engine

    def expected_score(self, board: chess.Board, move: str) -> float:
        def search() -> float:
            limit, moves = (
                chess.engine.Limit(nodes=self.arguments.judge_nodes),
                [board.parse_uci(move)],
            )
            return self.judge.analyse(board, limit, game=object(), root_moves=moves)[
                "wdl"
            ].relative.expectation()

        return float(
            self.cached(f"{self.arguments.judge_nodes} {move} {board.epd()}", search)
        )

    def compare(self, methods: list[Callable[[chess.Board], str]]) -> None:
        """A move's loss is against the best of the chosen moves and the solution's."""
        losses = []
        for board, solution in self.positions:
            moves = [self.choice(method, board) for method in methods]
            if {*moves} == {solution[0]}:
                losses.append([0.0, 0.0])
                continue
            scores = [
                self.expected_score(board, move) for move in [*moves, solution[0]]
            ]
            losses.append([max(scores) - score for score in scores[:2]])
        for index, method in enumerate(methods):
            print(
                f"{method.__name__}: loses {with_interval([loss[index] for loss in losses])} points of 100"
            )
        changes = [second - first for first, second in losses]
        worse = sum(change >= LEAST_MISTAKE for change in changes)
        better = sum(change <= -LEAST_MISTAKE for change in changes)
        print(f"second less first, paired: {with_interval(changes)}")
        print(f"of {len(changes)}, the second spoils {worse} and mends {better}")

    def looks(self) -> None:
        self.compare([self.by_search, self.by_search_after_looks])

    def noise(self) -> None:
        self.compare([self.by_search, self.by_other_search])

    def restarts(self) -> None:
        self.compare([self.by_search, self.by_interrupted_runs])

    def misses(self, board: chess.Board, key: str, tree: Path) -> bool:
        """Whether the tree's move is another than the solution's, and no mate or a tenth of a point worse."""
        best = self.run("show", tree)["moves"][0]
        if best["move"] == key or best["score"].get("mate", 0) > 0:
            return False
        if board.epd() in self.mates:
            return True
        scores = [self.expected_score(board, move) for move in (key, best["move"])]
        return scores[0] - scores[1] >= LEAST_MISTAKE

    def tries(self) -> None:
        found = []
        for board, solution in self.positions:
            tree = self.new_tree(board, self.nodes)
            if self.misses(board, solution[0], tree):
                line = " ".join(solution[:3])
                self.run("grow", tree, "--try", line, "--nodes", self.nodes // 10)
                found.append(not self.misses(board, solution[0], tree))
                print(f"{board.epd()}: {'right' if found[-1] else 'still wrong'}")
        print(f"right after --try: {sum(found)} of {len(found)}")

    def shards(self) -> None:
        """The shards start from a tree of a fifth of their budget. A repeat has the same position and moves."""
        made = repeated = 0
        for board, _ in self.positions:
            base, new = self.new_tree(board, self.nodes // 5), []
            copies = [
                Path(shutil.copy(base, base.with_name(str(index)))) for index in (1, 2)
            ]
            for index, copy in enumerate(copies, 1):
                self.run("grow", copy, "--shard", f"{index}/2", "--nodes", self.nodes)
                new.append(
                    [search[:2] for search in {*searches(copy)} - {*searches(base)}]
                )
            made += len(new[0]) + len(new[1])
            repeated += sum(search in new[1] for search in new[0]) + sum(
                search in new[0] for search in new[1]
            )
            self.run("merge", base, *copies)
            self.run("audit", base, "--nodes", 0)
        print(
            f"{repeated} of {made} searches were made by both shards ({100 * repeated / made:.1f}%)"
        )

    def endings(self) -> None:
        """Compares the root of each complete tree, and every position in it that is scored as a mate or that
        best play can reach."""
        with chess.syzygy.open_tablebase(self.arguments.syzygy) as tables:
            for board, _ in self.positions:
                tree = self.new_tree(
                    board, 10**12, "--search-nodes", self.arguments.search_nodes
                )
                exported = subprocess.check_output(
                    self.command("export", tree, "--within", 0), text=True
                )
                nodes = [
                    node
                    for node in map(json.loads, exported.splitlines())
                    if node["moves"]
                ]
                wrong = sum(
                    result(node["moves"][0]["score"])
                    != tables.probe_wdl(chess.Board(node["fen"]))
                    for node in nodes
                )
                shown = self.run("show", tree)
                print(
                    f"{board.epd()}: {shown['moves'][0]['score']}, {shown['positions']} positions;",
                    end=" ",
                )
                print(
                    f"{wrong} wrong of the {len(nodes)} that best play reaches",
                    flush=True,
                )

    def kills(self) -> None:
        """The searches are small, so that most kills fall in a transaction or between two."""
        chance, missing = random.Random(1), 0
        for kill in range(KILLS):
            board = self.positions[kill // 20 % len(self.positions)][0]
            if kill % 20 == 0:
                tree = self.new_tree(board, 0)
            flags = ["--search-nodes", 1000] if kill // 20 % 2 else []
            with self.start_worker(tree, *flags) as worker:
                assert worker.stderr
                lines = [worker.stderr.readline()]
                time.sleep(chance.uniform(0, 0.1))
                worker.kill()
                lines += worker.stderr
            self.run("audit", tree, "--nodes", 0)
            missing += not self.has_iteration(tree, lines[-1])
            # The dead worker's lease would keep the next one off its position for seconds.
            with closing(sqlite3.connect(tree, isolation_level=None)) as connection:
                connection.execute("DELETE FROM lease")
        print(f"{KILLS} kills, and audit passed after each;", end=" ")
        print(f"the last reported iteration was missing after {missing}")

    def has_iteration(self, tree: Path, progress: str) -> bool:
        """Whether the tree knows the move of a line of `grow --verbose` at least as deeply as that line says."""
        pattern = r"; (?:Here|After ([^;]*)), depth (\d+): \S+ \S+ (\S+)"
        if not (said := re.search(pattern, progress)):
            return progress[:1].isdigit() or "Nothing is left" in progress
        shown = self.run("show", tree, "--moves", said[1] or "")
        move = chess.Board(shown["fen"]).parse_san(said[3]).uci()
        # A later iteration, which was written but not reported, may have another move.
        return any(
            known["solved"] or known["depth"] >= int(said[2]) + (known["move"] != move)
            for known in shown["moves"]
        )


def result(score: dict[str, int]) -> int | None:
    """As the tablebases give it: 2 for a win, 0 for a draw, -2 for a loss. An estimate is no result."""
    if "mate" in score:
        return 2 if score["mate"] > 0 else -2
    return 0 if score["cp"] == 0 else None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rookery")
    parser.add_argument(
        "claim",
        choices=["looks", "noise", "restarts", "try", "shards", "endings", "kills"],
    )
    parser.add_argument("positions", type=Path)
    parser.add_argument("--nodes", type=float, default=50e6, help="for each position")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument(
        "--judge-nodes",
        type=int,
        default=200_000_000,
        help="Stockfish's, for each move",
    )
    parser.add_argument("--syzygy")
    parser.add_argument("--search-nodes", type=int, default=500, help="for the endings")
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        experiment = Experiment(arguments, Path(folder))
        try:
            getattr(
                experiment, "tries" if arguments.claim == "try" else arguments.claim
            )()
        finally:
            if "judge" in vars(experiment):
                experiment.judge.quit()


if __name__ == "__main__":
    main()
