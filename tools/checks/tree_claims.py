"""Measures the claims about the analysis tree that docs/measurements.md reports.

    tree_claims.py ROOKERY quality POSITIONS.epd --stockfish PATH    the tree against one search
    tree_claims.py ROOKERY restarts POSITIONS.epd --stockfish PATH   ten killed runs against one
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
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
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
        read = (
            chess.Board.from_epd(line)
            for line in arguments.positions.read_text().splitlines()
        )
        # Each position with its solution, if it has one.
        self.positions = [
            (board, str(operations.get("c0", "")).split()) for board, operations in read
        ]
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

    def by_search(self, board: chess.Board) -> str:
        with chess.engine.SimpleEngine.popen_uci(self.arguments.rookery) as engine:
            engine.configure({"Hash": HASH_MEGABYTES})
            return engine.analyse(board, chess.engine.Limit(nodes=self.nodes))["pv"][
                0
            ].uci()

    def by_tree(self, board: chess.Board) -> str:
        return self.best_move(self.new_tree(board, self.nodes))

    def by_killed_runs(self, board: chess.Board) -> str:
        """Each run is killed once it has reported its tenth of the nodes."""
        tree, spent = self.new_tree(board, 0), 0.0
        for tenth in range(1, 11):
            if spent >= self.nodes * tenth / 10:
                continue
            with self.start_worker(tree, "--nodes", int(self.nodes - spent)) as worker:
                nodes = 0.0
                for line in worker.stderr or []:
                    nodes = reported(line)[1] if line[0].isdigit() else nodes
                    if spent + nodes >= self.nodes * tenth / 10:
                        break
                worker.kill()
            spent += nodes
            self.run("audit", tree, "--nodes", 0)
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
        print(
            f"second less first, paired: {with_interval([second - first for first, second in losses])}"
        )

    def quality(self) -> None:
        self.compare([self.by_search, self.by_tree])

    def restarts(self) -> None:
        self.compare([self.by_tree, self.by_killed_runs])

    def tries(self) -> None:
        """A solution is missed if the tree's move loses a tenth of a point against it."""
        found = []
        for board, solution in self.positions:
            move = self.choice(self.by_tree, board)
            if (
                move != solution[0]
                and self.expected_score(board, solution[0])
                - self.expected_score(board, move)
                >= 0.1
            ):
                tree = self.new_tree(board, self.nodes)
                self.run(
                    "grow",
                    tree,
                    "--try",
                    " ".join(solution[:3]),
                    "--nodes",
                    self.nodes // 10,
                )
                found.append(self.best_move(tree) == solution[0])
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
        chance, missing, total = random.Random(1), 0, 0
        for kill in range(KILLS):
            board = self.positions[kill // 20 % len(self.positions)][0]
            if kill % 20 == 0:
                tree = self.new_tree(board, 0)
            before = len(searches(tree))
            with self.start_worker(tree, "--search-nodes", 200) as worker:
                assert worker.stderr
                lines = [worker.stderr.readline()]
                time.sleep(chance.uniform(0, 0.05))
                worker.kill()
                count = reported([*lines, *worker.stderr][-1])[0]
            self.run("audit", tree, "--nodes", 0)
            missing += max(0, before + count - len(searches(tree)))
            total += count
        print(
            f"{KILLS} kills, and audit passed after each; {missing} of {total} reported searches are missing"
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
        "claim", choices=["quality", "restarts", "try", "shards", "endings", "kills"]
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
