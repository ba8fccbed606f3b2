#!/usr/bin/env python3
"""Checks Plyward's tablebase reader on real tables. Needs python-chess.

scripts/check_syzygy.py plyward FOLDER answers FILE   # EPD with `wdl` and `dtz` operations
scripts/check_syzygy.py plyward FOLDER random 300     # positions a table, against python-chess
scripts/check_syzygy.py plyward FOLDER games stockfish
scripts/check_syzygy.py plyward FOLDER technique KBNvK,KQvKR   # Plyward without the tables
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

WDL_NAMES = ["loss", "blessed loss", "draw", "cursed win", "win"]
GAMES_PER_ENDING = 10
TECHNIQUE_GAMES = 20
TECHNIQUE_NODES = 200_000


def random_positions(material: str, dice: random.Random) -> Iterator[chess.Board]:
    """Legal positions of `KQvKR` with either colour as the stronger side, some with en passant."""
    white, black = material.split("v")
    pieces = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(dice.sample(chess.SQUARES, len(pieces)), pieces, strict=True)))
        board.turn = dice.choice(chess.COLORS)
        if not board.is_valid():
            continue
        for move in list(board.legal_moves):
            board.push(move)
            if board.has_legal_en_passant():
                break
            board.pop()
        yield board.mirror() if dice.random() < 0.5 else board


def compare(plyward: str, folder: Path, cases: list[tuple[chess.Board, int, int]]) -> bool:
    commands = [f"setoption name SyzygyPath value {folder}"]
    commands += [f"position fen {board.fen()}\nd" for board, _, _ in cases]
    replies = subprocess.run(
        [plyward], input="\n".join(commands), capture_output=True, text=True, check=True
    )
    right = 0
    for (board, wdl, dtz), reply in zip(cases, replies.stdout.split("Fen: ")[1:], strict=True):
        expected = f"Tablebases: {WDL_NAMES[wdl + 2]}, DTZ {dtz}"
        if expected in reply.splitlines():
            right += 1
        else:
            print(f"{board.fen()}: expected '{expected}', got {reply.splitlines()[1:2]}")
    print(f"{right} of {len(cases)} answers are right")
    return 0 < right == len(cases)


def check_answers(plyward: str, folder: Path, epd: str) -> bool:
    entries = [chess.Board.from_epd(line) for line in Path(epd).read_text().splitlines() if line]
    cases = [(board, int(str(ops["wdl"])), int(str(ops["dtz"]))) for board, ops in entries]
    return compare(plyward, folder, cases)


def check_random(plyward: str, folder: Path, count: str) -> bool:
    dice, cases = random.Random(1), []
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        for path in sorted(folder.glob("*.rtbw")):
            for _, board in zip(range(int(count)), random_positions(path.stem, dice), strict=False):
                cases.append((board, tables.probe_wdl(board), tables.probe_dtz(board)))
    return compare(plyward, folder, cases)


def check_games(plyward: str, folder: Path, opponent: str) -> bool:
    """Plyward, at depth 1, has to mate an opponent that has the same tables."""
    dice, has_won_all = random.Random(1), True
    with (
        chess.syzygy.open_tablebase(str(folder)) as tables,
        chess.engine.SimpleEngine.popen_uci(plyward) as attacker,
        chess.engine.SimpleEngine.popen_uci(opponent) as defender,
    ):
        for engine in (attacker, defender):
            engine.configure({"SyzygyPath": str(folder)})
        for material in ("KBNvK", "KQvKR"):
            hard = (it for it in random_positions(material, dice) if tables.probe_dtz(it) >= 45)
            lengths = []
            for _, board in zip(range(GAMES_PER_ENDING), hard, strict=False):
                side = board.turn
                while not board.is_game_over() and not is_drawn_by_rule(board):
                    engine, depth = (attacker, 1) if board.turn == side else (defender, 8)
                    move = engine.play(board, chess.engine.Limit(depth=depth)).move
                    board.push(move or chess.Move.null())
                if board.is_checkmate() and board.turn != side:
                    lengths.append(board.fullmove_number)
            print(f"{material}: won {len(lengths)} of {GAMES_PER_ENDING}, by move {lengths}")
            has_won_all &= len(lengths) == GAMES_PER_ENDING
    return has_won_all


def check_technique(plyward: str, folder: Path, endings: str) -> bool:
    """Plyward, with no tables, has to win random won positions against the longest defence."""
    has_won_all = True
    with (
        chess.syzygy.open_tablebase(str(folder)) as tables,
        chess.engine.SimpleEngine.popen_uci(plyward) as attacker,
    ):
        for material in endings.split(","):
            positions = random_positions(material, random.Random(1))
            wins = (it for it in positions if is_stronger_side_winning(it, tables))
            lengths = []
            for number, board in zip(range(TECHNIQUE_GAMES), wins, strict=False):
                side, limit = board.turn, chess.engine.Limit(nodes=TECHNIQUE_NODES)
                while not board.is_game_over() and not is_drawn_by_rule(board):
                    if board.turn == side:
                        move = attacker.play(board, limit, game=(material, number)).move
                        board.push(move or chess.Move.null())
                    else:
                        board.push(best_defence(board, tables))
                if board.is_checkmate() and board.turn != side:
                    lengths.append(board.fullmove_number)
            print(f"{material}: won {len(lengths)} of {TECHNIQUE_GAMES}, by move {lengths}")
            has_won_all &= len(lengths) == TECHNIQUE_GAMES
    return has_won_all


def is_stronger_side_winning(board: chess.Board, tables: chess.syzygy.Tablebase) -> bool:
    best = max(it.piece_type for it in board.piece_map().values() if it.piece_type != chess.KING)
    return bool(board.pieces(best, board.turn)) and tables.probe_wdl(board) == 2


def best_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """Takes any draw, and otherwise puts off the next capture, pawn's move or mate the longest."""

    def merit(move: chess.Move) -> tuple[int, int]:
        after = board.copy()
        after.push(move)
        if after.is_insufficient_material() or is_drawn_by_rule(after):
            return 0, 0
        return -tables.probe_wdl(after), after.halfmove_clock + tables.probe_dtz(after)

    return max(board.legal_moves, key=merit)


def is_drawn_by_rule(board: chess.Board) -> bool:
    return board.is_fifty_moves() or board.is_repetition(3)


def main() -> None:
    checks = {"answers": check_answers, "random": check_random, "games": check_games}
    checks["technique"] = check_technique
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("plyward")
    parser.add_argument("folder", type=Path)
    parser.add_argument("check", choices=checks)
    parser.add_argument("subject")
    arguments = parser.parse_args()
    passed = checks[arguments.check](arguments.plyward, arguments.folder, arguments.subject)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
