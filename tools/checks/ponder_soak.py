"""Plays fast games in which both sides ponder, and fails on any crash, hang, time loss, illegal move or bad PV.

    ponder_soak.py ROOKERY OPENINGS.epd --games 100 --threads 1

`rookery-tools match` does not ponder, so python-chess referees these games.
"""

import argparse
import asyncio
import logging
import random
import sys
import time
from collections import Counter
from pathlib import Path

import chess
import chess.engine

BASE_SECONDS = 1.0
INCREMENT_SECONDS = 0.05
# python-chess parses every PV on the engine's clock, while both engines keep the cores busy.
MOVE_OVERHEAD_MILLISECONDS = 100
# An engine that has not moved this long after its flag fell has hung.
HANG_SECONDS = 10


class Faults(logging.Handler):
    """python-chess only logs an illegal PV or ponder move, so its warnings count as faults."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(self.format(record))


async def play_game(
    engines: list[chess.engine.UciProtocol], board: chess.Board, faults: Faults
) -> Counter[bool]:
    """Plays to the end, and counts whether each ponder move was the one played."""
    game, clocks = object(), dict.fromkeys(chess.COLORS, BASE_SECONDS)
    hits: Counter[bool] = Counter()
    expected = None
    while not board.is_game_over(claim_draw=True):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=INCREMENT_SECONDS,
            black_inc=INCREMENT_SECONDS,
        )
        search = engines[board.turn].play(
            board, limit, game=game, info=chess.engine.INFO_PV, ponder=True
        )
        started = time.monotonic()
        result = await asyncio.wait_for(search, clocks[board.turn] + HANG_SECONDS)
        clocks[board.turn] -= time.monotonic() - started
        if not result.move or clocks[board.turn] < 0:
            fault = "Lost on time" if result.move else "No move"
            faults.messages.append(f"{fault} in {board.fen()}")
            break
        clocks[board.turn] += INCREMENT_SECONDS
        if expected:
            hits[expected == result.move] += 1
        expected = result.ponder
        board.push(result.move)
    return hits


async def soak(arguments: argparse.Namespace) -> None:
    faults = Faults()
    chess.engine.LOGGER.addHandler(faults)
    engines = [(await chess.engine.popen_uci(arguments.rookery))[1] for _ in range(2)]
    for engine in engines:
        await engine.configure(
            {"Threads": arguments.threads, "Move Overhead": MOVE_OVERHEAD_MILLISECONDS}
        )
    lines = arguments.openings.read_text(encoding="utf-8-sig").splitlines()
    openings = [" ".join(line.split()[:4]) for line in lines if line.strip()]
    hits: Counter[bool] = Counter()
    for opening in random.Random(arguments.seed).choices(openings, k=arguments.games):
        hits += await play_game(engines, chess.Board(opening), faults)
    for engine in engines:
        await asyncio.wait_for(engine.quit(), HANG_SECONDS)
    summary = f"{arguments.games} games with {hits[True]} ponder hits and {hits[False]} misses"
    if faults.messages or not hits:
        sys.exit("\n".join([f"A fault in {summary}", *faults.messages]))
    print(f"No fault in {summary}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rookery")
    parser.add_argument("openings", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(soak(parser.parse_args()))


if __name__ == "__main__":
    main()
