#!/usr/bin/env python3
"""Measures the opening books, and how weak levels open and finish in chess. Needs python-chess."""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chess
import chess.syzygy
from bench_chess import Engine, command_line, find, launch


@contextmanager
def level(arguments: argparse.Namespace, elo: int, *options: str) -> Iterator[Engine]:
    limits = ["UCI_LimitStrength value true", f"UCI_Elo value {elo}"]
    with launch(find(arguments.plyward), *limits, *options) as engine:
        yield engine


def move_of(engine: Engine, board: chess.Board) -> chess.Move:
    position = f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}"
    reply = engine.ask(position, "go movetime 1000", until="bestmove")
    return chess.Move.from_uci(reply[-1].split()[1])


def technique(arguments: argparse.Namespace) -> None:
    """Counts the mates of a bare king that the tablebases defend, from 20 random positions."""
    tables = chess.syzygy.open_tablebase(arguments.syzygy)

    def start(piece: str, chance: random.Random) -> chess.Board:
        while True:
            board, squares = chess.Board(None), chance.sample(chess.SQUARES, 3)
            for square, symbol in zip(squares, f"K{piece}k", strict=True):
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            if board.is_valid() and tables.probe_dtz(board) > 10:
                return board

    def resistance(board: chess.Board, move: chess.Move) -> int:
        after = board.copy(stack=False)
        after.push(move)
        return tables.probe_dtz(after) or 1000

    for elo in 600, 900, 1200, 1500:
        for piece in "QR":
            chance, mates = random.Random(1), 0
            with level(arguments, elo) as engine:
                for board in [start(piece, chance) for _ in range(20)]:
                    while not (
                        board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
                    ):
                        defences = ((resistance(board, it), it.uci()) for it in board.legal_moves)
                        board.push(
                            move_of(engine, board)
                            if board.turn
                            else chess.Move.from_uci(max(defences)[1])
                        )
                    mates += board.is_checkmate()
            print(f"level {elo} with {piece}: {mates} of 20")


def openings(arguments: argparse.Namespace) -> None:
    """Counts the answers to 1. e4, and how the levels develop in games against themselves."""
    for has_book in "false", "true":
        with level(arguments, 1500, f"OwnBook value {has_book}") as engine:
            board = chess.Board()
            board.push_san("e4")
            answers = Counter(board.san(move_of(engine, board)) for _ in range(200))
            print(f"level 1500, OwnBook {has_book}, of 200: {dict(answers.most_common())}")
    for elo in 600, 900, 1200, 1500:
        at_home = returns = 0
        with level(arguments, elo) as engine:
            for _ in range(50):
                board = chess.Board()
                while board.ply() < 20 and not board.is_game_over():
                    move = move_of(engine, board)
                    returns += board.move_stack[-2:-1] == [
                        chess.Move(move.to_square, move.from_square)
                    ]
                    board.push(move)
                at_home += chess.popcount((board.knights | board.bishops) & chess.BB_BACKRANKS)
        print(
            f"level {elo}, in each side's first ten moves: "
            f"{at_home / 100:.1f} minor pieces left at home, {returns / 100:.2f} moves undone"
        )


def after_eight_plies(engine: Engine) -> str:
    position = "position startpos moves"
    for _ in range(8):
        position += " " + engine.ask(position, "go nodes 5000", until="bestmove")[-1].split()[1]
    return " ".join(engine.ask(position, "d", until="Fen:")[-1].split()[1:3])


def books(arguments: argparse.Namespace) -> None:
    """Counts the positions that each book leads to, and plays it against the engine without it."""
    plyward = find(arguments.plyward)
    for game in "chess", "othello", "checkers":
        with launch(plyward, f"Game value {game}", "OwnBook value true") as engine:
            positions = {after_eight_plies(engine) for _ in range(100)}
        with tempfile.TemporaryDirectory() as folder:
            start = Path(folder, "start.txt")
            start.write_text("startpos\n")
            command = [plyward, "match", "--game", game, "--json", "--openings", str(start)]
            command += ["--engine", f"cmd={plyward}", "name=book", "option.OwnBook=true"]
            command += ["--engine", f"cmd={plyward}", "--each", "nodes=5000"]
            command += ["--games", str(arguments.games), "--out", f"{folder}/match"]
            result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        wins, draws, losses = (result[key] for key in ("wins", "draws", "losses"))
        print(
            f"{game}: {len(positions)} positions in 100 games; "
            f"+{wins} ={draws} -{losses}, {(wins + draws / 2) / arguments.games:.1%}",
            flush=True,
        )


def main() -> None:
    parser, commands = command_line(__doc__, technique, openings, books)
    commands[books].add_argument("--games", type=int, default=200)
    commands[technique].add_argument("syzygy", help="a folder with the tables of three pieces")
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
