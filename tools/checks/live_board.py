"""Prints the figures of the live board. Needs Linux, and PyPI's `chess` and `websockets`.

    live_board.py latency ENGINE [--rounds 200] [FLAG ...]
    live_board.py speed ENGINE [--rounds 20] [FLAG ...]
    live_board.py soak ENGINE [--rounds 1000] [--minutes 60] [FLAG ...]

`latency` times a move to its first lines. `speed` compares the search under five pages
with the search under none. `soak` makes and drops connections, kills the server and starts
it again. Any other flag goes to `rookery serve`.
"""

import argparse
import json
import random
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
from chess.engine import SimpleEngine
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

State = dict[str, Any]
TIMEOUT = 60
SPEED_SECONDS = 8
WATCHERS = 5
SOAK_MOVES = ["d2d4", "g8f6", "c2c4", "e7e6"]


@dataclass
class Server:
    engine: str
    process: subprocess.Popen[str]
    address: str

    def kilobytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0])

    def open_files(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))


@contextmanager
def serve(engine: str, flags: list[str]) -> Iterator[Server]:
    """The server is killed at the end, and so saves nothing then."""
    command = [engine, "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield Server(engine, process, process.stdout.readline().strip())
            assert process.poll() is None, "the server has exited"
        finally:
            process.kill()


class Page:
    def __init__(self, server: Server) -> None:
        url = server.address.replace("http", "ws").replace("/?", "/socket?")
        self.socket = ExitStack().enter_context(connect(url, proxy=None, max_size=None))
        self.state: State = {}
        self.until(lambda state: "offer" in state)

    def send(self, do: str, **arguments: object) -> None:
        self.socket.send(json.dumps({"do": do, **arguments}))

    def until(self, holds: Callable[[State], object]) -> State:
        while not holds(self.state):
            self.state |= json.loads(self.socket.recv(TIMEOUT))
            assert "error" not in self.state, self.state["error"]
        return self.state

    def watch(self) -> None:
        with suppress(ConnectionClosed):
            for _ in self.socket:
                pass

    def drop(self) -> None:
        """Ends the connection without a goodbye."""
        self.socket.socket.shutdown(socket.SHUT_RDWR)


def has_lines(state: State) -> bool:
    return (
        bool(state["engine"]["lines"])
        and state["engine"]["fen"] == state["place"]["fen"]
    )


def latency(engine: str, flags: list[str], rounds: int) -> None:
    times, choices = [], random.Random(1)
    with serve(engine, flags) as server:
        page = Page(server)
        for index in range(rounds):
            if index % 25 == 24 or page.state["place"]["ending"]:
                page.send("goto", fen="", moves=[])
                page.until(lambda state: state["place"]["node"] == 0)
            time.sleep(choices.uniform(0.1, 0.5))
            place = page.until(has_lines)["place"]
            move, started = choices.choice(place["legal"])["uci"], time.perf_counter()
            page.send("move", game=place["game"], node=place["node"], moves=[move])
            while page.state["place"] == place:
                page.state |= json.loads(page.socket.recv(TIMEOUT))
            page.until(lambda state: has_lines(state) or not state["place"]["legal"])
            times.append(1000 * (time.perf_counter() - started))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"median {median:.1f} ms, 95th percentile {slow:.1f} ms, slowest {max(times):.1f} ms"
    )


def nodes_per_second(engine: str, flags: list[str], watchers: int) -> int:
    with ExitStack() as stack:
        server = stack.enter_context(serve(engine, flags))
        gui = stack.enter_context(
            SimpleEngine.popen_uci([engine, "attach", server.address])
        )
        pages = [Page(server) for _ in range(watchers)]
        for page in pages:
            threading.Thread(target=page.watch, daemon=True).start()
        board = chess.Board()
        board.push_san("e4")
        with gui.analysis(board, multipv=3) as analysis:
            time.sleep(SPEED_SECONDS)
            analysis.stop()
            analysis.wait()
            return analysis.info["nps"]


def speed(engine: str, flags: list[str], rounds: int) -> None:
    ratios = []
    for index in range(rounds):
        order = [0, WATCHERS] if index % 2 else [WATCHERS, 0]
        speeds = {
            watchers: nodes_per_second(engine, flags, watchers) for watchers in order
        }
        ratios.append(speeds[WATCHERS] / speeds[0])
    margin = 1.96 * statistics.stdev(ratios) / rounds**0.5
    print(f"{statistics.mean(ratios):.3f} ± {margin:.3f} of the speed without pages")


def visit_as_gui(server: Server) -> int:
    """Returns the depth that a GUI finds, whose line then drops."""
    command, pipe = [server.engine, "attach", server.address], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as gui:
        assert gui.stdin and gui.stdout
        print(
            "position startpos moves",
            *SOAK_MOVES,
            "\ngo infinite",
            file=gui.stdin,
            flush=True,
        )
        first_line = next(line for line in gui.stdout if " pv " in line)
        gui.kill()
    return int(first_line.split()[2])


def visit_as_page(server: Server, choices: random.Random) -> int:
    page = Page(server)
    depth: int = page.until(has_lines)["engine"]["lines"][0]["depth"]
    page.send(choices.choice(["pgn", "nonsense"]))
    choices.choice([page.drop, page.socket.close])()
    return depth


def soak(engine: str, flags: list[str], rounds: int, minutes: float) -> None:
    folder, choices, depths = tempfile.TemporaryDirectory(), random.Random(1), [0]
    flags = [*flags, "--tree", f"{folder.name}/soak.tree", "--option", "MultiPV=1"]
    with serve(engine, flags) as server:
        page = Page(server)
        page.send("goto", fen="", moves=SOAK_MOVES)
        page.until(lambda state: state["place"]["node"] == len(SOAK_MOVES))
        page.send(
            "steer", order="root", fen=page.state["place"]["fen"], path=[], moves=[]
        )
        page.until(
            lambda state: (state["tree"]["root"] or {}).get("moves") == SOAK_MOVES
        )
        page.socket.close()
        started = time.monotonic()
        for index in range(1, rounds + 1):
            time.sleep(
                max(0, started + 60 * minutes * index / rounds - time.monotonic())
            )
            depths.append(
                visit_as_page(server, choices) if index % 5 else visit_as_gui(server)
            )
            if index % (rounds // 10) == 0:
                usage = f"{server.kilobytes()} kB, {server.open_files()} open files"
                print(f"{index} connections: depth {depths[-1]}, {usage}", flush=True)
        finished = Page(server).until(has_lines)["plot"][-1]["depth"]
    assert depths == sorted(depths), "the depth has fallen"
    with serve(engine, flags) as server:
        resumed = Page(server).until(has_lines)["plot"][0]["depth"]
    print(f"killed at depth {finished}, and resumed at depth {resumed}")
    assert resumed >= finished


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("figure", choices=["latency", "speed", "soak"])
    parser.add_argument("engine")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--minutes", type=float, default=60)
    arguments, flags = parser.parse_known_args()
    if arguments.figure == "latency":
        latency(arguments.engine, flags, arguments.rounds or 200)
    elif arguments.figure == "speed":
        speed(arguments.engine, flags, arguments.rounds or 20)
    else:
        soak(arguments.engine, flags, arguments.rounds or 1000, arguments.minutes)


if __name__ == "__main__":
    main()
