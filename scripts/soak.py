#!/usr/bin/env python3
"""Plays Plyward against itself with pondering on a hard clock, and watches its memory.

Fails on a forfeit, an illegal move or a crash. Needs python-chess, Linux and two idle cores.
"""

import argparse
import re
import sys
import time
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine


def resident_kib(engine: SimpleEngine) -> int:
    status = Path(f"/proc/{engine.transport.get_pid()}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0])


def play(
    players: dict[chess.Color, SimpleEngine], board: chess.Board, start: float, increment: float
) -> tuple[float, int]:
    """Returns the least time that was left after a move, and how many moves had been foreseen."""
    clocks = {chess.WHITE: start, chess.BLACK: start}
    least, hits, game = start, 0, object()
    expected: chess.Move | None = None
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        limit = Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=increment,
            black_inc=increment,
        )
        began = time.perf_counter()
        result = players[board.turn].play(board, limit, ponder=True, game=game)
        clocks[board.turn] -= time.perf_counter() - began
        least = min(least, clocks[board.turn])
        if least < 0:
            break
        if result.move is None or not board.is_legal(result.move):
            sys.exit(f"{result.move} is illegal in {board.fen()}")
        clocks[board.turn] += increment
        hits += result.move == expected
        expected = result.ponder
        board.push(result.move)
    for engine in players.values():
        # This ends the pondering.
        engine.ping()
    return least, hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward")
    parser.add_argument("openings", type=Path, help="an EPD file")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--time", type=float, default=0.5)
    parser.add_argument("--increment", type=float, default=0.005)
    arguments = parser.parse_args()
    openings = arguments.openings.read_text().splitlines()
    margins, hits, plies = [], 0, 0
    with (
        SimpleEngine.popen_uci(arguments.plyward) as first,
        SimpleEngine.popen_uci(arguments.plyward) as second,
    ):
        for number in range(1, arguments.games + 1):
            board = chess.Board(" ".join(openings[number % len(openings)].split()[:4]))
            players = {chess.WHITE: first, chess.BLACK: second}
            least, foreseen = play(players, board, arguments.time, arguments.increment)
            margins.append(least)
            hits, plies = hits + foreseen, plies + len(board.move_stack)
            if number % max(arguments.games // 10, 1) == 0:
                print(f"{number} games: {resident_kib(first)} and {resident_kib(second)} KiB")
    forfeits = sum(margin < 0 for margin in margins)
    print(f"{forfeits} forfeits; least time left {min(margins) * 1000:.1f} ms")
    print(f"{hits} of {plies} moves had been pondered on")
    sys.exit(1 if forfeits else 0)


if __name__ == "__main__":
    main()
