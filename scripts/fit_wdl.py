#!/usr/bin/env python3
"""Fits the chance of winning to the score, on PGN files of Plyward against itself.

The model is 1 / (1 + exp((even_chance - score) / spread)). Moves need comments that start with
the score, as `plyward match` and fastchess write them. Needs python-chess.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn

POINTS_FOR_WHITE = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
BIN = 5


def scored_moves(path: Path) -> Iterator[tuple[int, int]]:
    """Each move's score, and the result as 1, 0 or -1, both for the side that moved."""
    with path.open() as text:
        while game := chess.pgn.read_game(text):
            sign = 1 if game.turn() == chess.WHITE else -1
            for node in game.mainline():
                if score := re.match(r"([+-]?\d+\.\d+)/", " ".join(node.comments)):
                    yield (
                        round(float(score[1]) * 100 / BIN) * BIN,
                        sign * POINTS_FOR_WHITE[game.headers["Result"]],
                    )
                sign = -sign


def win_chance(score: float, even_chance: float, spread: float) -> float:
    return 1 / (1 + math.exp((even_chance - score) / spread))


def log_likelihood(counts: Counter[tuple[int, int]], even_chance: float, spread: float) -> float:
    total = 0.0
    for (score, result), count in counts.items():
        win, loss = win_chance(score, even_chance, spread), win_chance(-score, even_chance, spread)
        total += count * math.log({1: win, -1: loss, 0: 1 - win - loss}[result] + 1e-12)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    moves = (move for path in parser.parse_args().files for move in scored_moves(path))
    counts = Counter(move for move in moves if abs(move[0]) <= 500)
    if not counts:
        raise SystemExit("no move has a score")
    grid = (
        (even_chance, spread) for even_chance in range(20, 400, 2) for spread in range(20, 250, 2)
    )
    even_chance, spread = max(grid, key=lambda model: log_likelihood(counts, *model))
    print(f"{counts.total()} moves: even chance at {even_chance}, spread {spread}")
    print("score  moves   won  model")
    for centre in range(0, 301, 50):
        near = [
            (result, count)
            for (score, result), count in counts.items()
            if abs(score - centre) <= 15
        ]
        if total := sum(count for _, count in near):
            won = sum(count for result, count in near if result == 1) / total
            print(f"{centre:5} {total:6} {won:5.0%} {win_chance(centre, even_chance, spread):6.0%}")


if __name__ == "__main__":
    main()
