"""python-chess replays the PGN of matches, and must find the results that the runner reports.

$OPPONENT may name another engine that plays Chess960, and $GAMES a longer match.
"""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import chess
import chess.pgn
import pytest

PLYWARD = os.environ["PLYWARD"]
OPPONENT = ["--engine", f"cmd={os.environ.get('OPPONENT', PLYWARD)}", "nodes=400"]
USUAL = [*OPPONENT, "--each", "nodes=300", "--games", os.environ.get("GAMES", "20")]
MOCK = Path(__file__).resolve().parent.parent / "data/matches/engine.sh"
NAME = "né {w}; [1-0]"


def endings(board):
    """The rules that end the game here. A draw is claimed once it stands on the board."""
    rules = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient material": board.is_insufficient_material(),
        "the 50-move rule": board.is_fifty_moves(),
        "threefold repetition": board.is_repetition(3),
    }
    return [rule for rule, applies in rules.items() if applies]


def check_game(game, text):
    assert not game.errors
    board, words = game.board(), iter(text.split())
    for move in game.mainline_moves():
        assert not endings(board), "play went on after the end"
        assert board.san(move) in words, "a move is not in python-chess's own SAN"
        board.push(move)
    if game.headers["Termination"] == "normal":
        assert any(f" by {rule}}}" in text for rule in endings(board))
        assert board.result(claim_draw=True) == game.headers["Result"]
    else:
        assert not endings(board)


def check_match(folder, flags):
    """Returns the ways in which the games ended."""
    engine = ["--engine", f"cmd={PLYWARD}", f"name={NAME}"]
    command = [PLYWARD, "match", *engine, *flags, "--out", folder, "--json"]
    reported = json.loads(subprocess.check_output(command))
    path, results, pairs, terminations = folder / "games.pgn", Counter(), Counter(), set()
    with path.open(encoding="utf-8") as file:
        for text in path.read_text(encoding="utf-8").split("[Event ")[1:]:
            game = chess.pgn.read_game(file)
            check_game(game, text)
            points = ["0-1", "1/2-1/2", "1-0"].index(game.headers["Result"])
            points = points if game.headers["White"] == NAME else 2 - points
            results[points] += 1
            pairs[game.headers["Round"].split(".")[0]] += points
            terminations.add(game.headers["Termination"])
    assert [results[n] for n in range(3)] == [reported[key] for key in ("losses", "draws", "wins")]
    assert [list(pairs.values()).count(n) for n in range(5)] == reported["pentanomial"]
    return terminations


def test_games_played_to_the_end(tmp_path):
    assert check_match(tmp_path, USUAL) == {"normal"}


def test_chess960(tmp_path):
    book = tmp_path / "chess960.epd"
    book.write_text("".join(f"{chess.Board.from_chess960_pos(n).fen()}\n" for n in range(960)))
    assert check_match(tmp_path, [*USUAL, "--openings", book]) == {"normal"}


def test_adjudicated_games(tmp_path):
    assert "adjudication" in check_match(tmp_path, [*USUAL, "--resign", "--draw"])


@pytest.mark.parametrize("fault", ["crash", "hang", "illegal"])
def test_forfeits(tmp_path, fault):
    mock = ["--engine", f"cmd={MOCK}", f"arg={fault}", f"arg={tmp_path}/marker", "st=1"]
    assert check_match(tmp_path, [*mock, "--games", "2", "--each", "depth=1"]) != {"normal"}
