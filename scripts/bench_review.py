#!/usr/bin/env python3
"""Measures `plyward review` on chess games, beside Stockfish. Needs python-chess."""

import argparse
import io
import json
import math
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn
from bench_chess import command_line, find
from chess.engine import Cp, Mate, Score

JUDGEMENTS = [None, "inaccuracy", "mistake", "blunder"]


def games_of(text: str) -> Iterator[chess.pgn.Game]:
    stream = io.StringIO(text)
    while game := chess.pgn.read_game(stream):
        yield game


def review(arguments: argparse.Namespace, text: str, *flags: str) -> list[Any]:
    command = [find(arguments.plyward), "review", "-", "--json", *flags]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def boards_of(game: chess.pgn.Game) -> list[chess.Board]:
    return [game.board(), *(node.board() for node in game.mainline())]


def stockfish_views(arguments: argparse.Namespace, text: str) -> list[Any]:
    """Stockfish's score and move in each position. They take an hour, so each game's are kept."""
    kept = arguments.cache.read_text().splitlines() if arguments.cache.exists() else []
    with chess.engine.SimpleEngine.popen_uci(find(arguments.stockfish)) as engine:
        for game in list(games_of(text))[len(kept) :]:
            views = []
            for board in reversed(boards_of(game)):
                found = engine.analyse(board, chess.engine.Limit(nodes=1_000_000), game=game)
                score, line = found["score"].relative, found.get("pv", [chess.Move.null()])
                views.append({"cp": score.score(), "mate": score.mate(), "best": line[0].uci()})
            kept.append(json.dumps(views[::-1]))
            arguments.cache.write_text("\n".join(kept))
    return [json.loads(line) for line in kept]


def as_lichess(before: Score, after: Score) -> tuple[float, int]:
    """The points that a move loses, and its place in JUDGEMENTS. The scores are the mover's."""
    was, now = (score.score(mate_score=100_000) for score in (before, after))
    chances = [100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, it)))) for it in (was, now)]
    loss = chances[0] - chances[1]
    if not before.is_mate() and after.is_mate() and now < 0:
        return loss, 1 + (was >= -999) + (was >= -700)
    if before.is_mate() and was > 0 and not (after.is_mate() and now > 0):
        return loss, 1 + (now <= 999) + (now <= 700)
    if before.is_mate() or after.is_mate():
        return loss, 0
    return loss, sum(loss >= least for least in (5, 10, 15))


def oracle(arguments: argparse.Namespace) -> None:
    """Only fills the cache with Stockfish's searches."""
    stockfish_views(arguments, arguments.games.read_text())


def judgement(arguments: argparse.Namespace) -> None:
    """Compares the judgements with those that Lichess would make of Stockfish's scores."""
    text = arguments.games.read_text()
    ours = review(arguments, text, "--nodes", "100000")
    pairs = []
    for views, game in zip(stockfish_views(arguments, text), ours, strict=True):
        scores = [Cp(it["cp"]) if it["mate"] is None else Mate(it["mate"]) for it in views]
        for ply, move in enumerate(game["moves"]):
            is_best = move["move"] == views[ply]["best"]
            loss, verdict = (0.0, 0) if is_best else as_lichess(scores[ply], -scores[ply + 1])
            pairs.append((loss, verdict, JUDGEMENTS.index(move["judgement"]), move["reason"]))

    def share(what: str, cases: list[bool]) -> None:
        print(f"{sum(cases)} of {len(cases)} ({statistics.mean(cases):.1%}) {what}")

    caught = [own >= 2 for _, theirs, own, _ in pairs if theirs == 3]
    share("of its blunders are a mistake or a blunder to us", caught)
    condemned = [own == 3 for loss, _, own, _ in pairs if loss < 3]
    share("of the moves that lose under 3 points are a blunder to us", condemned)
    confirmed = [theirs >= 2 for _, theirs, own, _ in pairs if own == 3]
    share("of our blunders are a mistake or a blunder to it", confirmed)
    share("of our blunders have a reason", [bool(why) for _, _, own, why in pairs if own == 3])


def speed(arguments: argparse.Namespace) -> None:
    """Times the first 40 moves of the first game that has so many."""
    games = games_of(arguments.games.read_text())
    game = next(it for it in games if len(list(it.mainline())) >= 80)
    list(game.mainline())[79].variations.clear()

    def loop_over_stockfish() -> None:
        with chess.engine.SimpleEngine.popen_uci(find(arguments.stockfish)) as engine:
            for board in boards_of(game):
                engine.analyse(board, chess.engine.Limit(nodes=100_000), game=game)

    equal = ["--nodes", "100000"]
    runs = {
        "by default": lambda: review(arguments, str(game)),
        "at 100,000 nodes": lambda: review(arguments, str(game), *equal),
        "at 100,000 nodes, one thread": lambda: review(arguments, str(game), *equal, "--threads=1"),
        "python-chess over Stockfish, at 100,000 nodes": loop_over_stockfish,
    }
    for name, run in runs.items():
        started = time.perf_counter()
        run()
        print(f"{name}: {time.perf_counter() - started:.1f} s")


def main() -> None:
    parser, commands = command_line(__doc__, judgement, oracle, speed)
    for command in commands.values():
        command.add_argument("games", type=Path, help="a PGN file")
    for measure in judgement, oracle:
        commands[measure].add_argument("cache", type=Path, help="where Stockfish's scores are kept")
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
