#!/usr/bin/env python3
"""Measures Othello's solver and strength beside its peers. Needs Linux and python-chess."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench_chess import command_line, find

HASH_MIB = 256
# Zebra's entries take 16 bytes.
ZEBRA_HASH_BITS = 24


def solve(plyward: str, problems: list[str], threads: int) -> float:
    """The seconds of the searches alone, each of which has to give the file's score."""
    flags = f"analyse - --game othello --exact --json --hash {HASH_MIB} --threads {threads}"
    output = subprocess.check_output(
        [plyward, *flags.split()], input="\n".join(problems), text=True, stderr=subprocess.DEVNULL
    )
    results = [json.loads(line) for line in output.splitlines()]
    if [it["exact"] and it["correct"] for it in results] != [True] * len(problems):
        raise SystemExit(f"a wrong answer in:\n{output}")
    return sum(float(it["time_ms"]) for it in results) / 1000


def solve_with_zebra(scrzebra: Path, problems: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script")
        script.write_text("".join(f"{line.split(';')[0]}\n" for line in problems))
        flags = f"-n 1 -b 0 -h {ZEBRA_HASH_BITS} -e 0 -line 1 -script".split()
        command = [str(scrzebra), *flags, str(script), f"{script}.out"]
        subprocess.run(command, cwd=scrzebra.parent, stdout=subprocess.DEVNULL, check=True)


def solver(arguments: argparse.Namespace) -> None:
    """Times the first problems of an OBF file beside Zebra, and on two threads against one.

    Beside Zebra the whole processes are timed, so that both pay for starting and for clearing."""
    problems = arguments.file.read_text().splitlines()[: arguments.problems]
    plyward, scrzebra = find(arguments.plyward), Path(find(arguments.scrzebra))
    rounds = []
    for _ in range(arguments.rounds):
        started = time.perf_counter()
        solve_with_zebra(scrzebra, problems)
        between = time.perf_counter()
        one_thread = solve(plyward, problems, 1)
        zebra, ours = between - started, time.perf_counter() - between
        rounds.append((ours, zebra, zebra / ours, one_thread / solve(plyward, problems, 2)))
    ours, zebra, lead, gain = (statistics.median(it[part] for it in rounds) for part in range(4))
    print(f"{ours:.2f} s against Zebra's {zebra:.2f} s: {lead:.2f}x; two threads {gain:.2f}x one")


def thinking(arguments: argparse.Namespace) -> None:
    """Adds up each player's time in the games.ggf of a match."""
    seconds: Counter[str] = Counter()
    games = arguments.file.read_text().splitlines()
    for game in games:
        players = dict(re.findall(r"\bP([BW])\[(.*?)\]", game))
        for colour, spent in re.findall(r"\]([BW])\[\w+/[^/]*/([\d.]+)(?=\])", game):
            seconds[players[colour]] += round(1000 * float(spent))
    for name, milliseconds in seconds.items():
        print(f"{name}: {milliseconds / len(games) / 1000:.3f} s a game")


def main() -> None:
    parser, commands = command_line(__doc__, solver, thinking)
    commands[solver].add_argument("file", type=Path)
    commands[solver].add_argument("--problems", type=int, default=10)
    commands[solver].add_argument("--scrzebra", default="scrzebra")
    commands[thinking].add_argument("file", type=Path)
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
