"""Checks the explanations of a game review, with none of the code that wrote them.

    explanations.py claims REVIEW.json
    explanations.py motifs ENGINE PUZZLES.csv [--half 0|1]

`claims` reads the output of `rookery analyse --format json`. It takes each claim about
material from the sentence, and replays the lines to see whether it is true. `motifs`
compares the motifs with the themes of Lichess puzzles that are not mates.
"""

import argparse
import csv
import json
import math
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess

POINTS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9}
NUMBERS = {"a": 1, "the": 1, "two": 2, "three": 3}
ITEM = rf"(a|the|two|three|\d+) ({'|'.join(POINTS)}|exchange)s?"
AMOUNT = rf"{ITEM}(?:(?:, | and | for ){ITEM})*"
# Each way of claiming material: its words, its line, and whether the mover gains it.
CLAIMS = [
    (r"(?:^Loses|\. Loses|and loses|has lost|Gives up|not win back)", "played", -1),
    (r"Leaves(?= the \w+ hanging)", "played", -1),
    (r"Wins only", "played", 1),
    (r"(?:the chance to win|which wins)", "better", 1),
    (r"which loses only", "better", -1),
]
PROMOTIONS = [
    (r"Lets a pawn promote", "played", -1),
    (r"chance to promote a pawn|which promotes a pawn", "better", 1),
]
THEMES = {"fork", "pin", "skewer", "discoveredAttack", "hangingPiece", "promotion"}
# These sentences only say what a move does.
IDEAS = (
    r"(Allows|Misses) (an? (?!back-rank|mating|perpetual|stalemate|draw)|the advance)"
    r"|Taking |Exchanging |Going into "
)
CAPTURE_PLIES = 6

Row = dict[str, Any]


@dataclass
class Ledger:
    """What one side has taken and lost, and the promoted pieces that are left."""

    taken: Counter[str]
    lost: Counter[str]
    promotions: int = 0

    def net(self) -> Counter[str]:
        net = merge_minors(self.taken)
        net.subtract(merge_minors(self.lost))
        return net


def merge_minors(pieces: Counter[str]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for name, count in pieces.items():
        merged["minor" if name in ("knight", "bishop") else name] += count
    return merged


def replay(fen: str, moves: list[str], side: chess.Color) -> tuple[Ledger, chess.Board]:
    board, ledger = chess.Board(fen), Ledger(Counter(), Counter())
    for text in moves:
        move = board.parse_uci(text)
        if board.is_capture(move):
            kind = board.piece_type_at(move.to_square) or chess.PAWN
            if board.promoted & chess.BB_SQUARES[move.to_square]:
                kind = chess.PAWN
            pile = ledger.taken if board.turn == side else ledger.lost
            pile[chess.piece_name(kind)] += 1
        board.push(move)
    for colour, sign in ((side, 1), (not side, -1)):
        promoted = board.promoted & board.occupied_co[colour]
        ledger.promotions += sign * chess.popcount(promoted)
    return ledger, board


def parse_amount(words: str) -> Ledger:
    ledger = Ledger(Counter(), Counter())
    won, _, given = words.partition(" for ")
    for pile, part in ((ledger.taken, won), (ledger.lost, given)):
        for number, name in re.findall(ITEM, part):
            if name == "exchange":
                ledger.taken["rook"] += 1
                ledger.lost["minor"] += 1
            else:
                pile[name] += NUMBERS.get(number) or int(number)
    return ledger


def balance(board: chess.Board) -> int:
    """In points, for the side to move."""
    return sum(
        POINTS.get(chess.piece_name(piece.piece_type), 0)
        * (1 if piece.color == board.turn else -1)
        for piece in board.piece_map().values()
    )


def after_captures(board: chess.Board, alpha: int, beta: int, plies: int) -> int:
    """The balance once the side to move has made the captures that pay."""
    best = balance(board)
    for move in board.generate_legal_captures() if plies else ():
        if best >= beta:
            break
        board.push(move)
        best = max(best, -after_captures(board, -beta, -max(alpha, best), plies - 1))
        board.pop()
    return best


def difference(first: Counter[str], second: Counter[str]) -> Counter[str]:
    result = first.copy()
    result.subtract(second)
    return result


def readings(row: Row, captures: list[Row], line: str) -> Iterator[Ledger]:
    """A line's material from the move on, and from before the captures that led to it."""
    side, moves = chess.Board(row["fen"]).turn, row["explanation"][f"{line}_line"]
    yield replay(row["fen"], moves, side)[0]
    if captures:
        before = [earlier["played"] for earlier in captures]
        yield replay(captures[0]["fen"], before + moves, side)[0]


def is_true(row: Row, captures: list[Row], line: str, sign: int, words: str) -> bool:
    """The claim is the line's whole result, or all that it differs by from the other."""
    claim = parse_amount(words)
    wanted = Counter({name: sign * count for name, count in claim.net().items()})
    other_line = "better" if line == "played" else "played"
    board = chess.Board(row["fen"])
    first_moves = [
        row["explanation"][f"{name}_line"][:1] for name in (line, other_line)
    ]
    firsts = [replay(row["fen"], move, board.turn)[0].net() for move in first_moves]
    shared = firsts[0] if firsts[0] == firsts[1] else Counter()
    pairs = zip(readings(row, captures, line), readings(row, captures, other_line))
    for own, other in pairs:
        won = own.taken if sign > 0 else own.lost
        named = all(won[name] >= count for name, count in claim.taken.items())
        results = [
            difference(own.net(), base) for base in (Counter(), shared, other.net())
        ]
        if named and wanted in results:
            return True
    return False


def is_undone(row: Row, line: str, sign: int, words: str) -> bool:
    """Whether captures alone win all of the claim back at the end of the line."""
    claim, side = parse_amount(words), chess.Board(row["fen"]).turn
    points = sum(POINTS.get(name, 3) * count for name, count in claim.net().items())
    end = replay(row["fen"], row["explanation"][f"{line}_line"], side)[1]
    change = after_captures(end, -99, 99, CAPTURE_PLIES) - balance(end)
    loser_is_to_move = (end.turn == side) == (sign < 0)
    return loser_is_to_move and 0 < points <= change


def explained(path: Path) -> Iterator[tuple[Row, list[Row]]]:
    """Each explained move of a main line, with the run of captures and promotions before it."""
    captures: list[Row] = []
    for row in map(json.loads, path.read_text().splitlines()):
        if row.get("ply") == 0:
            captures = []
        if "explanation" in row and "variation" not in row:
            yield row, captures
        played = row.get("played") or "0000"
        move, board = chess.Move.from_uci(played), chess.Board(row.get("fen"))
        changes_material = bool(move) and (board.is_capture(move) or move.promotion)
        captures = [*captures, row] if changes_material else []


def share(count: int, total: int) -> str:
    rate = count / max(total, 1)
    margin = 1.96 * math.sqrt(rate * (1 - rate) / max(total, 1))
    return f"{count} of {total}, {100 * rate:.0f} ± {100 * margin:.0f}%"


def check_claims(path: Path) -> bool:
    counts: Counter[str] = Counter()
    for row, captures in explained(path):
        text, verdicts = row["explanation"]["text"], []
        for verb, line, sign in CLAIMS:
            for match in re.finditer(rf"{verb} ({AMOUNT})", text):
                claim = (line, sign, match[1])
                verdict = "undone" if is_undone(row, *claim) else "true"
                verdicts.append(verdict if is_true(row, captures, *claim) else "false")
        for verb, line, sign in PROMOTIONS:
            if re.search(verb, text):
                promotes = sign * next(readings(row, [], line)).promotions > 0
                verdicts.append("true" if promotes else "false")
        for verdict in set(verdicts) - {"true"}:
            print(f"{verdict}: {row['fen']} {row['played']}: {text}")
        counts.update([*verdicts, "explanations"])
        if row["judgement"] != "inaccuracy":
            lacks_reason = bool(re.match(r"The reason is positional|Allows \d", text))
            has_only_idea = bool(re.match(IDEAS, text))
            counts.update(["mistakes"] + ["no reason"] * lacks_reason)
            counts.update(["idea"] * has_only_idea)
    print(f"{counts['explanations']} explanations. Their claims about material:")
    print(f"{counts['true']} true, {counts['false']} false, {counts['undone']} undone")
    print("Mistakes with no reason:", share(counts["no reason"], counts["mistakes"]))
    print("With only a move's idea:", share(counts["idea"], counts["mistakes"]))
    return counts["false"] == 0


def themes(names: list[str]) -> set[str]:
    """A discovered check counts as a discovered attack."""
    return THEMES & {
        name.replace("discoveredCheck", "discoveredAttack") for name in names
    }


def check_motifs(engine: str, path: Path, half: int | None) -> None:
    with path.open() as file:
        puzzles = [
            row for row in csv.DictReader(file) if "mate" not in row["Themes"].split()
        ]
    puzzles = puzzles if half is None else puzzles[half::2]
    games = "".join(
        f'[FEN "{puzzle["FEN"]}"]\n\n{puzzle["Moves"].split()[0]} *\n\n'
        for puzzle in puzzles
    )
    command = [engine, "analyse", "-", "--format", "json", "--threads", "1"]
    output = subprocess.run(
        command, input=games, capture_output=True, text=True, check=True
    )
    rows = [
        row for row in map(json.loads, output.stdout.splitlines()) if row["ply"] == 0
    ]
    both = tagged = named = 0
    for puzzle, row in zip(puzzles, rows, strict=True):
        tags = themes(puzzle["Themes"].split())
        motifs = themes(row.get("explanation", {}).get("motifs", []))
        both, tagged, named = (
            both + len(tags & motifs),
            tagged + len(tags),
            named + len(motifs),
        )
    print(
        f"{len(puzzles)} puzzles. Tagged motifs that are named: {share(both, tagged)}"
    )
    print(f"Named motifs that are tagged: {share(both, named)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("claims").add_argument("review", type=Path)
    motifs = commands.add_parser("motifs")
    motifs.add_argument("engine")
    motifs.add_argument("puzzles", type=Path)
    motifs.add_argument("--half", type=int, choices=(0, 1))
    arguments = parser.parse_args()
    if arguments.command == "motifs":
        check_motifs(arguments.engine, arguments.puzzles, arguments.half)
    elif not check_claims(arguments.review):
        sys.exit(1)


if __name__ == "__main__":
    main()
