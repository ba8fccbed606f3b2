#!/usr/bin/env python3
"""Times `plyward tree` beside a plain Python minimax, and shows how its cost grows.

Exits with 1 unless each tree of a million leaves takes under a tenth of Python's time and at most
256 MiB. Times are the processor time of whole processes, user and system. Needs Linux.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PLAIN_MINIMAX = """
import ast, sys

def minimax(node, is_max):
    if isinstance(node, dict):
        if not node["children"]:
            return node["state"][0]
        node = node["children"]
    if not isinstance(node, list):
        return node
    return (max if is_max else min)(minimax(child, not is_max) for child in node)

print(minimax(ast.literal_eval(open(sys.argv[1]).read()), True))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    status: int
    output: str


def measure(command: list[str], repeats: int) -> Run:
    """The run with the median time. Only the start of its output is kept."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            runs.append(Run(seconds, usage.ru_maxrss / 1024, process.returncode, output.read(1000)))
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def pieces(widths: list[int], as_dicts: bool, rng: random.Random) -> Iterator[str]:
    """A uniform tree, in pieces: a child's peak memory would include this process's."""
    value = rng.randint(-999, 999)
    if as_dicts:
        yield f"{{'state': [{value}, {-value}], 'children': "
    if widths or as_dicts:
        yield "["
        for index in range(widths[0] if widths else 0):
            yield ", " if index else ""
            yield from pieces(widths[1:], as_dicts, rng)
        yield "]}" if as_dicts else "]"
    else:
        yield str(value)


def write_tree(path: Path, widths: list[int], as_dicts: bool) -> None:
    with path.open("w") as file:
        file.writelines(pieces(widths, as_dicts, random.Random(1)))


def solve(plyward: str, path: Path, repeats: int) -> Run:
    """By minimax, so that pruning saves nothing."""
    return measure([plyward, "tree", str(path), "--algorithm", "minimax", "--json"], repeats)


def root_value(run: Run) -> object:
    if run.status != 0:
        sys.exit(f"plyward failed: {run.output}")
    return json.loads(run.output.partition(',"best"')[0] + "}")["value"]


def compare(plyward: str, path: Path, repeats: int, with_dicts: bool) -> bool:
    print("| A million leaves | Plyward | Python | Ratio | Plyward's memory |")
    print("|---|---|---|---|---|")
    is_met = True
    for name, widths, as_dicts in [
        ("lists, 10 wide and 6 deep", [10] * 6, False),
        ("lists, 2 wide and 20 deep", [2] * 20, False),
        ("one flat list", [10**6], False),
        ("dictionaries, 10 wide and 6 deep", [10] * 6, True),
    ]:
        if as_dicts and not with_dicts:
            continue
        write_tree(path, widths, as_dicts)
        ours = solve(plyward, path, repeats)
        plain = measure([sys.executable, "-c", PLAIN_MINIMAX, str(path)], 1)
        if plain.status != 0 or root_value(ours) != int(plain.output):
            sys.exit(f"{name}: the values differ: {ours.output} and {plain.output}")
        ratio = plain.seconds / ours.seconds
        times = f"{ours.seconds:.3f} s | {plain.seconds:.1f} s"
        print(f"| {name} | {times} | {ratio:.0f}x | {ours.mebibytes:.0f} MiB |", flush=True)
        is_met &= ratio > 10 and ours.mebibytes <= 256
    return is_met


def grow(plyward: str, path: Path, repeats: int) -> None:
    print("\n| Leaves | Time | Per leaf | Memory |\n|---|---|---|---|")
    subtree = "".join(pieces([10] * 5, False, random.Random(1)))
    for root_width in [1, 10, 80, 100]:
        with path.open("w") as file:
            file.writelines(["[", *[subtree, ","] * root_width, "]"])
        run, leaves = solve(plyward, path, repeats), root_width * 10**5
        each = f"{run.seconds / leaves * 1e9:.0f} ns" if run.status == 0 else "refused"
        print(
            f"| {leaves:,} | {run.seconds:.3f} s | {each} | {run.mebibytes:.0f} MiB |", flush=True
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward", nargs="?", default="plyward", help="a release build")
    parser.add_argument("--repeats", type=int, default=3, help="runs of Plyward for each median")
    parser.add_argument("--dictionaries", action="store_true", help="add a case slow for Python")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tree.txt"
        is_met = compare(arguments.plyward, path, arguments.repeats, arguments.dictionaries)
        grow(arguments.plyward, path, arguments.repeats)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
