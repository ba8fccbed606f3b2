#!/usr/bin/env python3
"""Checks and measures Go beside GNU Go. Needs Linux, python-chess and GNU Go."""

import argparse
import random
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench_chess import command_line, find, launch

GNU_GO_RULES = ["--mode", "gtp", "--chinese-rules", "--positional-superko", "--capture-all-dead"]
COLOURS = "black", "white"


class Gtp:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def ask(self, command: str) -> str:
        print(command, file=self.input, flush=True)
        response = "".join(iter(self.output.readline, "\n"))
        if not response.startswith("="):
            raise SystemExit(f"'{command}' got {response!r}")
        return response[1:].strip().lower()


@contextmanager
def speak_gtp(program: str, *arguments: str) -> Iterator[Gtp]:
    pipe = subprocess.PIPE
    with subprocess.Popen([find(program), *arguments], stdin=pipe, stdout=pipe, text=True) as it:
        yield Gtp(it)


def rules(arguments: argparse.Namespace) -> None:
    """Compares the legal moves with GNU Go's, in random games on three sizes."""
    chance = random.Random(1)
    with (
        speak_gtp(arguments.plyward, "--game", "go") as ours,
        speak_gtp(arguments.gnugo, *GNU_GO_RULES) as theirs,
    ):
        for size in 5, 9, 19:
            positions = 0
            for _ in range(arguments.games):
                played = list[str]()
                for engine in ours, theirs:
                    engine.ask(f"boardsize {size}")
                    engine.ask("clear_board")
                while len(played) < 2 * size * size and played[-2:] != ["pass", "pass"]:
                    colour = COLOURS[len(played) % 2]
                    moves = ours.ask("gogui-rules_legal_moves").split()
                    if set(moves) != {"pass", *theirs.ask(f"all_legal {colour}").split()}:
                        raise SystemExit(f"the moves differ on {size}x{size} after {played}")
                    played.append(chance.choice(moves))
                    for engine in ours, theirs:
                        engine.ask(f"play {colour} {played[-1]}")
                positions += len(played)
            print(f"{size}x{size}: {arguments.games} games and {positions} positions agree")


def correct(arguments: argparse.Namespace) -> None:
    """Checks perft against a file of lines `SIZE: COUNT COUNT...`, from depth 1."""
    for size, counts in re.findall(r"^(\d+):(.*)", arguments.file.read_text(), re.MULTILINE):
        with launch(find(arguments.plyward), "Game value go", f"BoardSize value {size}") as engine:
            for depth, published in enumerate(counts.split(), 1):
                count = engine.ask(f"go perft {depth}", until="Nodes")[-1].split()[-1]
                if count != published:
                    raise SystemExit(f"{size}x{size}, depth {depth}: {count}, not {published}")
        print(f"{size}x{size}: right to depth {depth}")


def versus_random(arguments: argparse.Namespace) -> None:
    """Plays each colour in turn against random legal moves."""
    chance = random.Random(1)
    with launch(find(arguments.plyward), "Game value go") as engine:
        for size in 13, 19:
            engine.send(f"setoption name BoardSize value {size}")
            wins, lengths = 0, list[int]()
            for game in range(arguments.games):
                played = list[str]()
                while played[-2:] != ["pass", "pass"]:
                    engine.send(f"position startpos moves {' '.join(played)}")
                    if len(played) % 2 == game % 2:
                        reply = engine.ask(f"go nodes {arguments.nodes}", until="bestmove")
                        played.append(reply[-1].split()[1])
                    else:
                        moves = engine.ask("legal", until="legal")[-1].split()[1:]
                        played.append(chance.choice(moves))
                engine.send(f"position startpos moves {' '.join(played)}")
                result = engine.ask("query result", until="response")[-1].split()[1]
                wins += result == f"p{1 + game % 2}win"
                lengths.append(len(played))
            span = f"{min(lengths)} to {max(lengths)} moves"
            print(f"{size}x{size}: won {wins} of {arguments.games}, by two passes after {span}")


def status(arguments: argparse.Namespace) -> None:
    """Compares the dead stones and the score with GNU Go's, at the end of each SGF file."""
    agreed = 0
    with (
        speak_gtp(arguments.plyward, "--game", "go") as ours,
        speak_gtp(arguments.gnugo, *GNU_GO_RULES) as theirs,
    ):
        for path in arguments.files:
            verdicts = []
            for engine in ours, theirs:
                engine.ask(f"loadsgf {path}")
                dead = sorted(engine.ask("final_status_list dead").split())
                verdicts.append((dead, engine.ask("final_score")))
            agreed += verdicts[0] == verdicts[1]
            if verdicts[0] != verdicts[1]:
                print(f"{path}: {verdicts[0]}, but GNU Go says {verdicts[1]}")
    print(f"{agreed} of {len(arguments.files)} games agree")


def main() -> None:
    parser, commands = command_line(__doc__, rules, correct, versus_random, status)
    parser.add_argument("--gnugo", default="gnugo")
    commands[rules].add_argument("--games", type=int, default=200)
    commands[correct].add_argument("file", type=Path)
    commands[versus_random].add_argument("--games", type=int, default=10)
    commands[versus_random].add_argument("--nodes", type=int, default=100)
    commands[status].add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
