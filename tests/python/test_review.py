"""`plyward review` as python-chess sees it. PLYWARD names the binary.

REVIEW_GAMES may name a PGN file to check in place of the games that are played here.
"""

import io
import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import chess
import chess.pgn
import pytest

PLYWARD = os.environ.get("PLYWARD", "plyward")
WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9}
NUMBERS = {"a": 1, "the": 1, "two": 2, "three": 3, "four": 4, "five": 5}


def plyward(*arguments, stdin=None):
    run = subprocess.run([PLYWARD, *arguments], input=stdin, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    if "REVIEW_GAMES" in os.environ:
        return Path(os.environ["REVIEW_GAMES"]).read_text()
    folder = tmp_path_factory.mktemp("match")
    players = [PLYWARD, PLYWARD, "--each", "nodes=25", "--seed", "1"]
    plyward("match", *players, "--games", "8", "--out", str(folder))
    return (folder / "games.pgn").read_text()


def read_all(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def worth_of(words):
    named = re.findall(rf"({'|'.join(NUMBERS)}) ({'|'.join(WORTH)})", words or "")
    return sum(NUMBERS[number] * WORTH[piece] for number, piece in named)


def check_claim(before, played, reason, line):
    """Replays the line, and returns the kind of the reason."""
    end, us, taken, promoted = before.copy(), before.turn, [], Counter()
    for move in map(chess.Move.from_uci, line):
        assert end.is_legal(move)
        square = move.to_square + (-8 if end.turn else 8) * end.is_en_passant(move)
        if end.is_capture(move):
            taken.append((end.piece_at(square), chess.square_name(square)))
        promoted[end.turn] += move.promotion is not None
        end.push(move)
    assert (line[0] == played) != reason.startswith("misses")
    if better := re.fullmatch(r"misses (\S+), which (.*)", reason):
        assert before.parse_san(better[1]).uci() == line[0]
        reason = better[2]

    if mate := re.fullmatch(r"(allows|misses) mate in (\d+)", reason):
        assert end.is_checkmate() and len(line) == 2 * int(mate[2]) - (mate[1] == "misses")
        return "mate"
    if draw := re.fullmatch(r"(?:draws|allows a draw) by (.*)", reason):
        assert end.outcome(claim_draw=True).winner is None
        assert end.is_stalemate() == (draw[1] == "stalemate")
        return "draw"
    if re.fullmatch(r"(lets \w+ promote|promotes) a pawn", reason):
        assert promoted[us == reason.startswith("promotes")] > 0
        return "promotion"
    claim = re.fullmatch(r"(loses|wins|takes back) (.*?)(?: on (\w\d))?(?: for (.*))?", reason)
    victim = us == (claim[1] == "loses")
    if claim[3]:
        piece = chess.Piece(chess.PIECE_NAMES.index(claim[2].split()[1]), victim)
        assert (piece, claim[3]) in taken
    if promoted.total() == 0:
        worths = [
            WORTH[chess.piece_name(it.piece_type)] * (1 if it.color == victim else -1)
            for it, _ in taken
        ]
        assert sum(worths) == worth_of(claim[2]) - worth_of(claim[4]) > 0
    return claim[1]


def test_each_reason_is_true_of_its_line(games):
    reviews = plyward("review", "-", "--nodes", "3000", "--json", stdin=games).splitlines()
    kinds = Counter()
    for game, review in zip(read_all(games), map(json.loads, reviews), strict=True):
        board = game.board()
        for move in review["moves"]:
            if move["reason"]:
                kinds[check_claim(board, move["move"], move["reason"], move["reason_line"])] += 1
            board.push_uci(move["move"])
        assert board.fen() == game.end().board().fen()
    assert min(kinds["mate"], kinds["loses"], kinds["wins"]) > 0 and kinds.total() > 20, kinds


def test_python_chess_reads_the_annotations_and_finds_the_original_in_them(games):
    annotated = read_all(
        plyward("review", "-", "--nodes", "500", "--format", "record", stdin=games)
    )
    judged = 0
    for original, game in zip(read_all(games), annotated, strict=True):
        assert not game.errors and original.headers.items() <= game.headers.items()
        for old, new in zip(original.mainline(), game.mainline(), strict=True):
            assert old.move == new.move and set(old.comments) <= set(new.comments)
            assert new.eval() is not None or new.board().is_checkmate()
            assert not new.nags or len(new.parent.variations) > 1
            judged += chess.pgn.NAG_BLUNDER in new.nags
    assert judged > 10
