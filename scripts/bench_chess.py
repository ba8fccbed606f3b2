#!/usr/bin/env python3
"""Measures the chess engine beside its peers. Needs Linux and python-chess."""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import chess
import chess.engine

ROOT = Path(__file__).resolve().parent.parent
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
BENCH_POSITIONS = (ROOT / "src/games/chess/search/bench.fen").read_text().splitlines()


class Engine:
    """A bare pipe, so that timings hold no client's overhead."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.pid, self.commands, self.replies = process.pid, process.stdin, process.stdout

    def send(self, *commands: str) -> None:
        self.commands.write("".join(f"{command}\n" for command in commands))
        self.commands.flush()

    def ask(self, *commands: str, until: str) -> list[str]:
        self.send(*commands)
        lines = []
        for line in self.replies:
            lines.append(line.strip())
            if line.startswith(until):
                return lines
        raise SystemExit(f"the engine ended before '{until}': {lines}")

    def perft(self, fen: str, depth: int) -> int:
        return int(
            self.ask(f"position fen {fen}", f"go perft {depth}", until="Nodes")[-1].split()[-1]
        )


@contextmanager
def launch(path: str, *options: str, folder: Path | None = None) -> Iterator[Engine]:
    with subprocess.Popen(
        [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=folder
    ) as process:
        engine = Engine(process)
        engine.ask(
            "uci", *(f"setoption name {option}" for option in options), "isready", until="readyok"
        )
        yield engine
        engine.send("quit")


def find(program: str) -> str:
    path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/games")
    if path is None:
        raise SystemExit(f"cannot find {program}")
    return os.path.abspath(path)


def compare(rounds: int, unit: str, runs: dict[str, Callable[[], float]]) -> None:
    """Takes turns, so that a slow moment of the machine hits all alike."""
    samples = [[run() for run in runs.values()] for _ in range(rounds)]
    for column, name in enumerate(runs):
        rate = statistics.median(row[column] for row in samples)
        ratio = statistics.median(row[0] / row[column] for row in samples)
        print(
            f"{name}: {rate / 1e6:.2f}M {unit}"
            + (f"; the first is {ratio:.2f}x that" if column else "")
        )


def correct(arguments: argparse.Namespace) -> None:
    """Checks the perft counts of EPD files."""
    checked = wrong = 0
    with launch(find(arguments.plyward)) as engine:
        for line in (line for path in arguments.files for line in path.read_text().splitlines()):
            for depth, count in re.findall(r"D(\d+) (\d+)", line):
                if int(depth) <= arguments.depth:
                    checked += 1
                    wrong += engine.perft(line.split(";")[0], int(depth)) != int(count)
    print(f"{checked} counts, {wrong} wrong")
    if wrong or not checked:
        raise SystemExit(1)


def perft(arguments: argparse.Namespace) -> None:
    """Times the start position at depth 6 plus Kiwipete at depth 5."""

    def rate(program: str) -> float:
        with launch(find(program)) as engine:
            started = time.perf_counter()
            leaves = engine.perft(chess.STARTING_FEN, 6) + engine.perft(KIWIPETE, 5)
            return leaves / (time.perf_counter() - started)

    runs = {
        "Plyward": lambda: rate(arguments.plyward),
        "Stockfish": lambda: rate(arguments.stockfish),
    }
    compare(arguments.rounds, "leaves/s", runs)


def search_rate(program: str, threads: int = 1) -> float:
    """Nodes a second of wall time on the bench positions, with 16 MiB."""
    nodes, seconds = 0, 0.0
    with launch(find(program), "Hash value 16", f"Threads value {threads}") as engine:
        for fen in BENCH_POSITIONS:
            engine.ask("ucinewgame", f"position fen {fen}", "isready", until="readyok")
            started = time.perf_counter()
            lines = engine.ask("go depth 13", until="bestmove")
            seconds += time.perf_counter() - started
            nodes += int(re.findall(r" nodes (\d+)", " ".join(lines))[-1])
    return nodes / seconds


def search(arguments: argparse.Namespace) -> None:
    """Compares nodes a second with Stockfish's, Ethereal's and a native build's."""
    runs = {"Plyward": lambda: search_rate(arguments.plyward)}
    runs["Stockfish"] = lambda: search_rate(arguments.stockfish)
    runs["Ethereal"] = lambda: search_rate(arguments.ethereal)
    if arguments.native:
        runs["native build"] = lambda: search_rate(arguments.native)
    compare(arguments.rounds, "nodes/s", runs)


def threads(arguments: argparse.Namespace) -> None:
    """Compares nodes a second on two threads and on one."""
    runs = {"two threads": lambda: search_rate(arguments.plyward, 2)}
    runs["one thread"] = lambda: search_rate(arguments.plyward)
    compare(arguments.rounds, "nodes/s", runs)


def response(arguments: argparse.Namespace) -> None:
    """Times the launch and `stop`, and reads the idle CPU time and the peak memory."""
    path, launches, stops = find(arguments.plyward), [], []
    for _ in range(51):
        started = time.perf_counter()
        with launch(path) as engine:
            launches.append(time.perf_counter() - started)
            engine.send("go infinite")
            time.sleep(0.03)
            engine.ask("isready", until="readyok")
            started = time.perf_counter()
            engine.ask("stop", until="bestmove")
            stops.append(time.perf_counter() - started)
    print(f"launch to readyok: {statistics.median(launches) * 1e3:.2f} ms")
    print(f"stop to bestmove: {statistics.median(stops) * 1e3:.2f} ms")
    with launch(path, "Hash value 64") as engine:
        process = Path(f"/proc/{engine.pid}")

        def cpu_nanoseconds() -> int:
            return sum(
                int(stat.read_text().split()[0]) for stat in process.glob("task/*/schedstat")
            )

        engine.ask("go movetime 2000", until="bestmove")
        engine.ask("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w", "go infinite", until="info depth 200")
        time.sleep(0.1)
        before = cpu_nanoseconds()
        time.sleep(1)
        print(f"CPU in an idle second, holding a move: {(cpu_nanoseconds() - before) / 1e6:.3f} ms")
        peak = int(re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())[0])
        print(f"peak memory beyond a Hash of 64: {peak / 1024 - 64:.1f} MiB")


def mate_in(engine: chess.engine.SimpleEngine, board: chess.Board, nodes: int) -> int | None:
    info = engine.analyse(board, chess.engine.Limit(nodes=nodes), game=object())
    return info["score"].relative.mate()


def make_mates(arguments: argparse.Namespace) -> None:
    """Prints as EPD the mates in 2 to 4 that arise when a hurried Stockfish plays itself."""
    chance, wanted = random.Random(1), {2: arguments.each, 3: arguments.each, 4: arguments.each}
    with chess.engine.SimpleEngine.popen_uci(find(arguments.stockfish)) as stockfish:
        while any(wanted.values()):
            board, open_distances = chess.Board(), {moves for moves, left in wanted.items() if left}
            while not board.is_game_over() and board.ply() < 160:
                if board.ply() < 4:
                    board.push(chance.choice(list(board.legal_moves)))
                    continue
                limit = chess.engine.Limit(depth=chance.randint(1, 4))
                board.push(stockfish.play(board, limit).move or chess.Move.null())
            if not board.is_checkmate():
                continue
            # The winner's last turns, the earliest first: there the mate was least obvious.
            for turn in range(6, 1, -1):
                earlier = board.copy()
                for _ in range(min(2 * turn - 1, board.ply())):
                    earlier.pop()
                position = chess.Board(earlier.epd())
                if mate_in(stockfish, position, 30_000) in open_distances:
                    moves = mate_in(stockfish, position, 300_000)
                    if moves is not None and moves in open_distances:
                        open_distances.remove(moves)
                        wanted[moves] -= 1
                        print(f"{position.epd()} dm {moves};", flush=True)


def mates(arguments: argparse.Namespace) -> None:
    """Counts the `dm` positions of an EPD file whose exact distance is found in 200,000 nodes."""
    problems = [chess.Board.from_epd(line) for line in arguments.file.read_text().splitlines()]
    exact = 0
    with chess.engine.SimpleEngine.popen_uci(find(arguments.plyward)) as engine:
        for board, operations in problems:
            found = mate_in(engine, board, 200_000)
            exact += found == operations["dm"]
            if found != operations["dm"]:
                print(f"{board.epd()}: mate in {operations['dm']}, found {found}")
    print(f"{exact} of {len(problems)} exact")


def mate_hunt(arguments: argparse.Namespace) -> None:
    """Counts the mates found in 100,000 nodes, in a file of `FEN bm #N;` with the shortest known.

    A claim is false if it is for the wrong side, shorter than the known mate, or has a line of
    its full length that does not end in mate.
    """
    problems = re.findall(r"^(.*) bm #(-?\d+)", arguments.file.read_text(), re.MULTILINE)
    for program in [arguments.plyward, arguments.stockfish]:
        found = shortest = false = 0
        with launch(find(program)) as engine:
            for fen, known in problems:
                commands = ["ucinewgame", f"position fen {fen} 0 1", "go nodes 100000"]
                replies = engine.ask(*commands, until="bestmove")
                last = [line for line in replies if " score " in line and "bound" not in line][-1]
                if claim := re.search(r" mate (-?\d+) .*\bpv (.*)", last):
                    moves, line, board = int(claim[1]), claim[2].split(), chess.Board(fen)
                    for move in line:
                        board.push_uci(move)
                    is_whole = len(line) >= (2 * moves - 1 if moves > 0 else -2 * moves)
                    if moves / int(known) < 1 or (is_whole and not board.is_checkmate()):
                        false += 1
                        print(f"{fen}: mate in {known}, claimed {moves}")
                    found, shortest = found + 1, shortest + (moves == int(known))
        print(f"{program}: {found} of {len(problems)} found, {shortest} shortest, {false} false")


def xboard(arguments: argparse.Namespace) -> None:
    """Has XBoard play two games against Stockfish under Xvfb, and prints how they ended."""
    with tempfile.TemporaryDirectory() as home:
        games = Path(home, "games.pgn")
        engines = [
            "-fcp",
            find(arguments.plyward),
            "-fUCI",
            "-scp",
            find(arguments.stockfish),
            "-sUCI",
        ]
        match = ["-mg", "2", "-tc", "0:03", "-sgf", str(games), "-matchPause", "100"]
        quiet = [
            "-xexit",
            "-xponder",
            "-xanimate",
            "-soundMove",
            "",
            "-saveSettingsOnExit",
            "false",
        ]
        environment = os.environ | {"HOME": home, "PATH": f"{os.environ['PATH']}:/usr/games"}
        command = ["xvfb-run", "-a", find("xboard"), *engines, *match, *quiet]
        subprocess.run(command, env=environment, cwd=home, check=True, timeout=300)
        print(*re.findall(r"\{[^{}]*\}\s+(?:1-0|0-1|1/2-1/2)", games.read_text()), sep="\n")


Measure = Callable[[argparse.Namespace], None]


def command_line(
    description: str, *measures: Measure
) -> tuple[argparse.ArgumentParser, dict[Measure, argparse.ArgumentParser]]:
    """The programs' paths as flags, and a subcommand for each measure."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--plyward", default=str(ROOT / "target/release/plyward"))
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--ethereal", default="ethereal-chess")
    parser.add_argument("--rounds", type=int, default=5)
    subparsers, commands = parser.add_subparsers(required=True), {}
    for measure in measures:
        name = measure.__name__.replace("_", "-")
        commands[measure] = subparsers.add_parser(name, help=measure.__doc__)
        commands[measure].set_defaults(measure=measure)
    return parser, commands


def main() -> None:
    parser, commands = command_line(
        __doc__, correct, perft, search, threads, response, make_mates, mates, mate_hunt, xboard
    )
    commands[correct].add_argument("files", type=Path, nargs="+")
    commands[correct].add_argument("--depth", type=int, default=5)
    commands[search].add_argument("--native", help="a build made with -C target-cpu=native")
    commands[make_mates].add_argument("--each", type=int, default=100)
    commands[mates].add_argument("file", type=Path)
    commands[mate_hunt].add_argument("file", type=Path)
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
