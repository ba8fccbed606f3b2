#!/usr/bin/env python3
"""Plays Plyward against itself with pondering on a hard clock, and watches its memory.

A move is timed from the first line that its turn needs until `bestmove` has been read, with nothing
else to do in between: python-chess's own engine driver would add its threads' delays. Fails on a
forfeit, an illegal move or a crash. Needs python-chess, Linux and two idle cores.
"""

import argparse
import gc
import re
import subprocess
import sys
import time
from pathlib import Path

import chess


class Engine:
    def __init__(self, program: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True)
        self.pondered: str | None = None

    def send(self, lines: str) -> None:
        print(lines, file=self.process.stdin, flush=True)

    def wait_for(self, word: str) -> list[str]:
        for line in self.process.stdout or []:
            if line.startswith(word):
                return line.split()
        sys.exit("an engine has ended")

    def stop_pondering(self) -> None:
        if self.pondered:
            self.send("stop")
            self.wait_for("bestmove")
        self.pondered = None

    def resident_kib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0])


def play(
    engines: list[Engine], board: chess.Board, start: int, increment: int
) -> tuple[float, int]:
    """Returns the least milliseconds left after a move, and how many moves had been foreseen."""
    for engine in engines:
        engine.send("ucinewgame\nisready")
        engine.wait_for("readyok")
    clocks, least, hits = [float(start)] * 2, float(start), 0
    position, last_move = f"position fen {board.fen()} moves", ""

    def limits() -> str:
        white, black = int(clocks[chess.WHITE]), int(clocks[chess.BLACK])
        return f"wtime {white} btime {black} winc {increment} binc {increment}"

    while least >= 0 and not (
        board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
    ):
        engine, began = engines[board.turn], time.perf_counter()
        if engine.pondered == last_move:
            hits += 1
            engine.send("ponderhit")
        else:
            engine.stop_pondering()
            engine.send(f"{position}\ngo {limits()}")
        _, last_move, *ponder = engine.wait_for("bestmove")
        spent = 1000 * (time.perf_counter() - began)
        least = min(least, clocks[board.turn] - spent)
        if least < 0:
            print(f"forfeit: {spent:.1f} of {clocks[board.turn]:.1f} ms in {board.fen()}")
        clocks[board.turn] += increment - spent
        board.push_uci(last_move)
        position += f" {last_move}"
        engine.pondered = ponder[-1] if ponder else None
        if engine.pondered:
            engine.send(f"{position} {engine.pondered}\ngo ponder {limits()}")
    for engine in engines:
        engine.stop_pondering()
    return least, hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward")
    parser.add_argument("openings", type=Path, help="an EPD file")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--time", type=int, default=500, help="in milliseconds")
    parser.add_argument("--increment", type=int, default=5, help="in milliseconds")
    arguments = parser.parse_args()
    openings = arguments.openings.read_text().splitlines()
    engines = [Engine(arguments.plyward) for _ in chess.COLORS]
    margins, hits, plies = [], 0, 0
    gc.disable()
    for number in range(1, arguments.games + 1):
        board = chess.Board(" ".join(openings[number % len(openings)].split()[:4]))
        least, foreseen = play(engines, board, arguments.time, arguments.increment)
        gc.collect()
        margins.append(least)
        hits, plies = hits + foreseen, plies + len(board.move_stack)
        if number % max(arguments.games // 10, 1) == 0:
            print(
                f"{number} games: {[engine.resident_kib() for engine in engines]} KiB", flush=True
            )
    forfeits = sum(margin < 0 for margin in margins)
    print(f"{forfeits} forfeits; least time left {min(margins):.1f} ms")
    print(f"{hits} of {plies} moves had been pondered on")
    sys.exit(1 if forfeits else 0)


if __name__ == "__main__":
    main()
