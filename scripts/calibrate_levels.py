#!/usr/bin/env python3
"""Measures the levels of UCI_Elo by matches at 2+0.02, and rates them on Stockfish's scale.

    scripts/calibrate_levels.py plyward results --stockfish stockfish --openings book.epd
    scripts/calibrate_levels.py plyward results --game othello

Each level plays the one below, and the anchors play Stockfish at the same UCI_Elo. The matches are
kept in the folder, so the same command goes on where it was stopped. To calibrate anew, give the
first column of the ladder in src/games/chess/search/weakness.rs as --levels. Then move the row of
each anchor towards its neighbour, by its lead over Stockfish as a share of the Elo measured between
the two rows. The levels' numbers cannot give that share, since Stockfish's steps are uneven.
"""

import argparse
import json
import math
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

ANCHORS = [1500, 2000, 2500]
# Only what both sides agree on: a weak level may well throw a lead away.
ADJUDICATION = ["--resign", "movecount=3", "score=600", "twosided=true"]
ADJUDICATION += ["--draw", "movenumber=40", "movecount=8", "score=10"]


@dataclass
class Pairing:
    level: int
    opponent: int
    is_anchor: bool
    games: int = 0
    points: float = 0.0

    def name(self) -> str:
        return f"{self.level}-{'stockfish-' if self.is_anchor else ''}{self.opponent}"


def engine(program: str, name: str, elo: int) -> list[str]:
    options = ["option.UCI_LimitStrength=true", f"option.UCI_Elo={elo}"]
    return ["--engine", f"cmd={program}", f"name={name}{elo}", *options]


def play(pairing: Pairing, arguments: argparse.Namespace) -> None:
    command = [arguments.plyward, "match", "--game", arguments.game, "--json"]
    command += engine(arguments.plyward, "plyward", pairing.level)
    if pairing.is_anchor:
        command += engine(arguments.stockfish, "stockfish", pairing.opponent)
    else:
        command += engine(arguments.plyward, "plyward", pairing.opponent)
    command += ["--each", "tc=2+0.02", "timemargin=1000", "--games", str(arguments.games)]
    command += ["--out", str(arguments.folder / pairing.name())]
    command += ["--openings", arguments.openings] if arguments.openings else []
    command += ADJUDICATION if arguments.game == "chess" else []
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(run.stderr)
    result = json.loads(run.stdout)
    pairing.games, pairing.points = result["games"], result["wins"] + result["draws"] / 2
    elo = "" if result["elo"] is None else f", {result['elo']:+.0f} Elo"
    error = "" if result["elo_error"] is None else f" ± {result['elo_error']:.0f}"
    print(
        f"{pairing.name():20} +{result['wins']} ={result['draws']} -{result['losses']}: "
        f"{pairing.points / pairing.games:.1%}{elo}{error}, "
        f"{sum(result['forfeits'].values())} forfeits",
        flush=True,
    )


def fit(pairings: list[Pairing], levels: list[int]) -> dict[int, float]:
    """The likeliest ratings, with Stockfish's levels taken at their word."""

    def weights(level: int) -> dict[int, float]:
        """A level between two others is rated between them."""
        low, high = next((pair for pair in pairwise(levels) if level <= pair[1]), levels[-2:])
        share = (level - low) / (high - low)
        return {low: 1 - share, high: share}

    def rating(level: int) -> float:
        return sum(ratings[known] * weight for known, weight in weights(level).items())

    ratings = {level: float(level) for level in levels}
    for _ in range(5000):
        for pairing in pairings:
            other = pairing.opponent if pairing.is_anchor else rating(pairing.opponent)
            expected = 1 / (1 + math.pow(10, (other - rating(pairing.level)) / 400))
            # One drawn game more keeps a clean sweep finite.
            surprise = (pairing.points + 0.5) / (pairing.games + 1) - expected
            for level, weight in weights(pairing.level).items():
                ratings[level] += 20 * surprise * weight
            if not pairing.is_anchor:
                ratings[pairing.opponent] -= 20 * surprise
    return ratings


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("plyward")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--game", default="chess")
    parser.add_argument("--stockfish", help="without it, the levels only play each other")
    parser.add_argument("--openings")
    parser.add_argument("--games", type=int, default=100, help="for each pairing")
    parser.add_argument("--levels", type=int, nargs="+", default=range(600, 2701, 300))
    arguments = parser.parse_args()
    levels = sorted(set(arguments.levels))
    if len(levels) < 2:
        parser.error("--levels needs at least two")
    pairings = [Pairing(elo, elo, is_anchor=True) for elo in ANCHORS if arguments.stockfish]
    pairings += [Pairing(high, low, is_anchor=False) for low, high in pairwise(levels)]
    for pairing in pairings:
        play(pairing, arguments)
    if arguments.stockfish:
        for level, rating in fit(pairings, levels).items():
            print(f"level {level:4} is rated {rating:.0f}")


if __name__ == "__main__":
    main()
