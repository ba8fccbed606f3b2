#!/usr/bin/env python3
"""Measures time and peak memory at two sizes of each kind of input, ten times apart.

Every run has 2 GiB of address space. Needs GNU time.
"""

import argparse
import os
import random
import resource
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
GAME = '[Event "?"]\n\n1. e4 e5 2. Nf3 {a comment} Nc6 (2... d6) 3. Bb5 a6 4. Ba4 Nf6 *\n\n'
EPD = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -\n"
SGF = "(;GM[1]SZ[9];B[ee]C[a comment];W[cc](;B[gc];W[cg])(;B[cg]))\n"
PDN = '[Event "?"]\n\n1. 11-15 23-19 2. 8-11 {a comment} 22-17 (2... 22-18) *\n\n'
ANALYSE = ["analyse", "-", "--nodes", "1", "--hash", "1"]
DAEMON: list[str] = []
OPENINGS = ["match", "@", "@", "--each", "depth=1", "--games", "2", "--openings", "-"]


def wthor(games: int) -> bytes:
    header = struct.pack("<4BIHH4B", 20, 24, 1, 1, games, 0, 2024, 8, 0, 22, 0)
    return (
        header
        + (struct.pack("<3H2B", 0, 0, 0, 32, 32) + bytes([56, 64, 33]).ljust(60, b"\0")) * games
    )


def distinct_go_games(games: int) -> str:
    points = [column + row for column in "abcdefghi" for row in "abcdefghi"]
    chance = random.Random(1)
    stones = (chance.sample(points, 4) for _ in range(games))
    return "".join("(;GM[1]SZ[9];B[{}];W[{}];B[{}];W[{}])\n".format(*game) for game in stones)


# What is measured, the arguments, the smaller size, and the input of a size.
CASES: list[tuple[str, list[str], int, Callable[[int], str | bytes]]] = [
    ("plies of a game", DAEMON, 5_000, lambda n: f"position startpos moves {SHUFFLE * (n // 4)}"),
    (
        "bytes of a line",
        DAEMON,
        3_000_000,
        lambda n: f"setoption name Game value tree\nposition fen [{'1234,' * (n // 5)}]",
    ),
    ("commands at once", DAEMON, 20_000, lambda n: "position startpos\ngo depth 1\n" * (n // 2)),
    ("games of PGN openings", OPENINGS, 30_000, lambda n: GAME * n),
    ("lines of EPD openings", OPENINGS, 200_000, lambda n: EPD * n),
    ("positions to analyse", ANALYSE, 500, lambda n: EPD * n),
    ("games of SGF to analyse", ANALYSE, 1_000, lambda n: SGF * n),
    ("games of PDN to analyse", [*ANALYSE, "--game", "checkers"], 1_000, lambda n: PDN * n),
    ("games of WTHOR to analyse", ANALYSE, 1_000, wthor),
    ("variations of a game", ANALYSE, 20_000, lambda n: f"(;GM[1]SZ[9]{'(;B[ee];W[cc])' * n})"),
    ("games to review", ["review", "-", "--depth", "1", "--hash", "1"], 200, lambda n: GAME * n),
    (
        "games for a book",
        ["book", "-", "--game", "go", "--minutes", "0", "--out", "book"],
        20_000,
        distinct_go_games,
    ),
    (
        "leaves of a tree",
        ["tree", "-"],
        800_000,
        lambda n: f"[{'[1,2,3,4,5,6,7,8,9,0],' * (n // 10)}]",
    ),
]


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def measure(command: list[str], content: str | bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, peak = Path(folder, "input"), Path(folder, "peak")
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        with source.open() as stdin:
            began = time.perf_counter()
            run = subprocess.run(
                ["time", "--format=%M", f"--output={peak}", *command],
                stdin=stdin,
                cwd=folder,
                capture_output=True,
                preexec_fn=limit_memory,
                check=True,
            )
        seconds = time.perf_counter() - began
        if b"error" in run.stdout:
            raise SystemExit(run.stdout[:300].decode())
        return f"{seconds:.3f} s, {int(peak.read_text()) / 1024:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward", help="the path of the program")
    plyward = os.path.abspath(parser.parse_args().plyward)
    for name, arguments, size, make in CASES:
        command = [plyward, *(plyward if word == "@" else word for word in arguments)]
        for count in (size, 10 * size):
            print(f"{count:>11,} {name}: {measure(command, make(count))}", flush=True)


if __name__ == "__main__":
    main()
