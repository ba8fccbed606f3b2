#!/usr/bin/env python3
"""Measures the match runner: its speed beside fastchess, and its memory over a long match."""

import argparse
import contextlib
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path


def seconds_of(command: list[str]) -> dict[str, float]:
    """The CPU time includes that of the engines, and holds on a busy machine too."""
    before = os.times()
    subprocess.run(command, capture_output=True, check=True)
    after = os.times()
    return {"wall": after.elapsed - before.elapsed, "CPU": sum(after[:4]) - sum(before[:4])}


def speed(plyward: str, fastchess: str, engine: str, games: int) -> None:
    """Both play the same games, since each uses the whole book, and both write PGN."""
    fens = subprocess.check_output([plyward, "genfens", str(games // 2)], text=True)
    Path("book.epd").write_text(fens.replace("info string genfens ", ""))
    a, b = (["cmd=" + engine, "name=" + name, "nodes=1000", "option.Hash=1"] for name in "ab")
    ours = [plyward, "match", "--engine", *a, "--engine", *b, "--openings", "book.epd"]
    ours += ["--games", str(games), "--concurrency", "1"]
    theirs = [fastchess, "-engine", *a, "-engine", *b, "-openings", "file=book.epd", "format=epd"]
    theirs += ["-rounds", str(games // 2), "-pgnout", "file=games.pgn"]
    runs = [(seconds_of([*ours, "--out", f"out{n}"]), seconds_of(theirs)) for n in range(5)]
    for clock in ("wall", "CPU"):
        own, other = (games / statistics.median(run[n][clock] for run in runs) for n in (0, 1))
        ratios = " ".join(f"{slow[clock] / fast[clock]:.2f}" for fast, slow in runs)
        print(
            f"games a {clock} second: {own:.1f} against {other:.1f}: {own / other:.2f}x ({ratios})"
        )


def memory(plyward: str, games: int) -> None:
    """Reads the runner's peak resident size from /proc at each line of its log."""
    command = [plyward, "match", plyward, plyward, "--games", str(games), "--out", "long"]
    command += ["--each", "depth=1", "option.Hash=1", "--concurrency", "2"]
    command += ["--resign", "movecount=1", "score=300", "--draw"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as runner:
        for line in runner.stderr or ():
            played = re.match(r"\d+/\d+ games", line)
            peak = re.search(r"VmHWM:\s*(.*)", Path(f"/proc/{runner.pid}/status").read_text())
            if played and peak:
                print(f"{played[0]}: {peak[1]}")
    assert runner.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward", type=os.path.abspath)
    measures = parser.add_subparsers(dest="measure", required=True)
    beside = measures.add_parser("speed")
    beside.add_argument("fastchess", type=os.path.abspath)
    beside.add_argument("--engine", type=os.path.abspath, help="default: Plyward")
    beside.add_argument("--games", type=int, default=100)
    measures.add_parser("memory").add_argument("--games", type=int, default=20_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        if given.measure == "speed":
            speed(given.plyward, given.fastchess, given.engine or given.plyward, given.games)
        else:
            memory(given.plyward, given.games)


if __name__ == "__main__":
    main()
