#!/usr/bin/env python3
"""Checks and measures Othello's rules and checkers. Needs Linux, python-chess and OpenSpiel."""

import argparse
import random
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]
from bench_chess import Engine, command_line, compare, find, launch

# OpenSpiel ships no types.
State = Any


def square_number(name: str) -> int:
    """The standard number of a checkers square. OpenSpiel has the first player at the bottom."""
    return 4 * (int(name[1]) - 1) + (ord("h") - ord(name[0])) // 2 + 1


def checkers_moves(state: State) -> dict[str, State]:
    """Each whole move in Plyward's notation, with its result. OpenSpiel jumps one hop a turn."""
    moves = {}
    for action in state.legal_actions():
        hop, child = state.action_to_string(action), state.child(action)
        start, end = square_number(hop[:2]), square_number(hop[2:])
        if abs(int(hop[1]) - int(hop[3])) == 1:
            moves[f"{start}-{end}"] = child
        elif child.current_player() == state.current_player():
            moves |= {f"{start}x{rest}": last for rest, last in checkers_moves(child).items()}
        else:
            moves[f"{start}x{end}"] = child
    return moves


def othello_moves(state: State) -> dict[str, State]:
    return {state.action_to_string(action): state.child(action) for action in state.legal_actions()}


def set_position(engine: Engine, moves: list[str], start: str = "startpos") -> None:
    engine.send(f"position {start} moves {' '.join(moves)}")


def result(engine: Engine) -> str:
    """`p1win`, `p2win`, `draw` or `none`."""
    return engine.ask("query result", until="response")[-1].split()[1]


def best_move(engine: Engine, limit: str) -> str:
    return engine.ask(f"go {limit}", until="bestmove")[-1].split()[1]


def rules(arguments: argparse.Namespace) -> None:
    """Compares legal moves and winners with OpenSpiel's on random games."""
    chance = random.Random(1)
    for game, moves_of in ("othello", othello_moves), ("checkers", checkers_moves):
        positions = 0
        with launch(find(arguments.plyward), f"Game value {game}") as engine:
            for _ in range(arguments.games):
                state, played = pyspiel.load_game(game).new_initial_state(), list[str]()
                set_position(engine, played)
                while moves := moves_of(state):
                    ours = engine.ask("legal", until="legal")[-1].split()[1:]
                    if sorted(ours) != sorted(moves):
                        raise SystemExit(f"{game} after {played}: {ours}, not {list(moves)}")
                    played.append(chance.choice(ours))
                    state, positions = moves[played[-1]], positions + 1
                    set_position(engine, played)
                expected = {1: "p1win", -1: "p2win", 0: "draw"}[state.returns()[0]]
                # OpenSpiel draws checkers sooner than the rules do.
                if (game, expected) != ("checkers", "draw") and result(engine) != expected:
                    raise SystemExit(f"{game} after {played}: {result(engine)}, not {expected}")
        print(f"{game}: {arguments.games} games and {positions} positions agree")


def count_leaves(engine: Engine, depth: int) -> int:
    return int(engine.ask(f"go perft {depth}", until="Nodes")[-1].split()[-1])


def correct(arguments: argparse.Namespace) -> None:
    """Checks perft from the start against a file of lines `DEPTH COUNT`."""
    rows = re.findall(r"^(\d+) (\d+)", arguments.file.read_text(), re.MULTILINE)
    published = {int(depth): int(count) for depth, count in rows}
    with launch(find(arguments.plyward), f"Game value {arguments.game}") as engine:
        for depth in range(1, arguments.depth + 1):
            if (count := count_leaves(engine, depth)) != published[depth]:
                raise SystemExit(f"depth {depth}: {count}, not {published[depth]}")
    print(f"{arguments.game}: right to depth {arguments.depth}")


def rate(program: str, options: list[str], work: Callable[[Engine], int]) -> float:
    """What `work` counts, for each second of the engine's CPU time. It runs beside its files."""

    def cpu_seconds(engine: Engine) -> float:
        # A clock of the whole process, which keeps the time of threads that have ended.
        return time.clock_gettime(~engine.pid << 3 | 2)

    path = find(program)
    with launch(path, *options, folder=Path(path).parent) as engine:
        before = cpu_seconds(engine)
        return work(engine) / (cpu_seconds(engine) - before)


def edax_perft_rate(edax: Path, depth: int) -> float:
    """By the CPU time that Edax prints for the last depth."""
    command = [str(edax), "-n", "1", "-level", "1", "-book-usage", "off"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=edax.parent
    ) as process:
        engine = Engine(process)
        last_row = engine.ask(f"perft {depth}", until="Total")[-2].split(",")
        engine.send("quit")
    minutes, seconds = last_row[-2].split(":")
    return int(last_row[1]) / (60 * int(minutes) + float(seconds))


def perft(arguments: argparse.Namespace) -> None:
    """Times Othello's perft at depth 11 beside Edax's."""
    othello = ["Game value othello"]
    runs = {
        "Plyward": lambda: rate(arguments.plyward, othello, lambda it: count_leaves(it, 11)),
        "Edax": lambda: edax_perft_rate(Path(find(arguments.edax)), 11),
    }
    compare(arguments.rounds, "leaves/s", runs)


def nodes_by_depth(engine: Engine, limit: str) -> dict[int, int]:
    lines = engine.ask("position startpos", f"go {limit}", until="bestmove")
    found = re.findall(r"^info depth (\d+) .* nodes (\d+)", "\n".join(lines), re.MULTILINE)
    return {int(reached): int(nodes) for reached, nodes in found}


def search(arguments: argparse.Namespace) -> None:
    """Searches checkers for two seconds beside a UCI peer, and finds its branching factor."""

    def work(engine: Engine) -> int:
        return max(nodes_by_depth(engine, "movetime 2000").values())

    table = "Hash value 16"
    checkers = ["Game value checkers", table]
    runs = {
        "Plyward": lambda: rate(arguments.plyward, checkers, work),
        "the peer": lambda: rate(arguments.peer, [table], work),
    }
    compare(arguments.rounds, "nodes/s", runs)
    with launch(find(arguments.plyward), *checkers) as engine:
        nodes = nodes_by_depth(engine, "depth 30")
    factor = (nodes[30] / nodes[10]) ** 0.05
    print(f"{nodes[10]} nodes to depth 10, {nodes[30]} to depth 30: branching factor {factor:.2f}")


def search_score(engine: Engine, position: str, nodes: int) -> str:
    """As in `cp 35` or `mate -2`."""
    info = engine.ask(f"position {position}", f"go nodes {nodes}", until="bestmove")[-2]
    return " ".join(info.split(" score ")[1].split()[:2])


def endings(arguments: argparse.Namespace) -> None:
    """Plays classic endings against itself, and scores Fourth Position for each side to move."""
    starts = {
        "three kings against two": "B:WK28,K32:BK1,K2,K3",
        "First Position": "W:WK19,K23:B12,K28",
        "Strickland's": "B:WK28,13,12:BK15,5,3",
    }
    options = "Game value checkers", f"TablebasePath value {arguments.tables}"
    with launch(find(arguments.plyward), *options) as engine:
        for name, start in starts.items():
            played: list[str] = []
            engine.send("ucinewgame", f"position fen {start}")
            while result(engine) == "none":
                played.append(best_move(engine, f"nodes {arguments.nodes}"))
                set_position(engine, played, f"fen {start}")
            print(f"{name}: {result(engine)} after {len(played)} plies")
        for side in "BW":
            engine.send("ucinewgame")
            fourth = f"fen {side}:W30,K31,K32:BK20,21,K22,K23"
            print(
                f"Fourth Position, {side} to move:", search_score(engine, fourth, arguments.nodes)
            )


def random_ending(chance: random.Random) -> str:
    white, black = chance.choice([(3, 3), (3, 3), (3, 3), (4, 2), (2, 4), (5, 1), (3, 2), (2, 3)])
    squares = chance.sample(range(1, 33), white + black)

    def pieces(squares: list[int], crowning: range) -> str:
        return ",".join(
            f"K{it}" if it in crowning or chance.random() < 0.5 else str(it) for it in squares
        )

    lists = f"W{pieces(squares[:white], range(1, 5))}:B{pieces(squares[white:], range(29, 33))}"
    return f"fen {chance.choice('BW')}:{lists}"


def table_value(engine: Engine, position: str) -> int:
    lines = engine.ask(f"position {position}", "d", "isready", until="readyok")
    if not lines[-2].startswith("Tablebases: "):
        raise SystemExit(f"the tables do not cover {position}")
    return {"win": 1, "draw": 0, "loss": -1}[lines[-2].split()[1].rstrip(",")]


def tables(arguments: argparse.Namespace) -> None:
    """Checks the tables of five and six pieces against a search that has only those of four."""
    chance, proofs, program = random.Random(1), 0, find(arguments.plyward)
    with (
        launch(program, "Game value checkers", f"TablebasePath value {arguments.folder}") as oracle,
        launch(program, "Game value checkers") as searcher,
    ):
        for _ in range(arguments.positions):
            position = random_ending(chance)
            value = table_value(oracle, position)
            moves = oracle.ask("legal", until="legal")[-1].split()[1:]
            after = (-table_value(oracle, f"{position} moves {move}") for move in moves)
            if value != max(after, default=-1):
                raise SystemExit(f"{position} is not worth its best move")
            unit, amount = search_score(searcher, position, arguments.nodes).split()
            if unit == "mate" or abs(int(amount)) > 24_000:
                proofs += 1
                if value != (1 if int(amount) > 0 else -1):
                    raise SystemExit(f"{position} is {value} by the tables, and {unit} {amount}")
    print(f"{arguments.positions} positions are worth their best move; {proofs} proofs agree")


def main() -> None:
    measures = rules, correct, perft, search, endings, tables
    parser, commands = command_line(__doc__, *measures)
    commands[rules].add_argument("--games", type=int, default=200)
    commands[correct].add_argument("game")
    commands[correct].add_argument("file", type=Path)
    commands[correct].add_argument("--depth", type=int, default=12)
    commands[perft].add_argument("--edax", default="edax")
    commands[search].add_argument("peer")
    commands[endings].add_argument("--nodes", type=int, default=1_000_000)
    commands[endings].add_argument("--tables", default="", metavar="FOLDER")
    commands[tables].add_argument("folder")
    commands[tables].add_argument("--positions", type=int, default=3000)
    commands[tables].add_argument("--nodes", type=int, default=20_000)
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
