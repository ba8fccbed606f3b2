"""python-chess, the client under lichess-bot and many scripts, drives the binary in PLYWARD."""

import logging
import os

import chess
import chess.engine
import pytest
from chess.engine import Limit


@pytest.fixture
def engine(caplog):
    with chess.engine.SimpleEngine.popen_uci(os.environ["PLYWARD"]) as engine:
        yield engine
        engine.quit()
        assert engine.returncode.result(timeout=30) == 0
    complaints = [r.message for r in caplog.get_records("call") if r.levelno >= logging.WARNING]
    assert complaints == []


@pytest.mark.parametrize("board", [chess.Board(), chess.Board.from_chess960_pos(7)])
def test_it_plays_a_whole_game_on_a_clock(engine, board):
    while not board.is_game_over(claim_draw=True):
        limit = Limit(white_clock=0.1, black_clock=0.1, white_inc=0.002, black_inc=0.002)
        move = engine.play(board, limit).move
        assert move in board.legal_moves
        board.push(move)


def test_it_ponders_through_hits_and_misses(engine, caplog):
    caplog.set_level(logging.DEBUG, logger="chess.engine")
    board = chess.Board()
    for turn in range(8):
        result = engine.play(board, Limit(depth=5), ponder=True, game="one")
        board.push(result.move)
        assert result.ponder in board.legal_moves
        board.push(
            result.ponder if turn % 2 else next(m for m in board.legal_moves if m != result.ponder)
        )
    assert "<< ponderhit" in caplog.text and "<< stop" in caplog.text


def test_it_analyses_several_lines(engine):
    engine.configure({"UCI_ShowWDL": True, "Threads": 2, "Hash": 32, "Move Overhead": 100})
    lines = engine.analyse(
        chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"), Limit(depth=8), multipv=3
    )
    assert lines[0]["score"].white() == chess.engine.Mate(1)
    assert lines[0]["wdl"].white() == chess.engine.Wdl(1000, 0, 0)
    assert len({line["pv"][0] for line in lines}) == 3


def test_an_endless_analysis_stops_with_its_last_line(engine):
    with engine.analysis(chess.Board(), multipv=2) as analysis:
        next(info for info in analysis if info.get("depth") == 7)
    assert analysis.wait().move == analysis.multipv[0]["pv"][0]


def test_no_candidates_give_no_move(engine):
    assert engine.play(chess.Board(), Limit(depth=3), root_moves=[]).move is None


def test_it_takes_the_sample_options_of_lichess_bot_and_a_level(engine):
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/"}
    engine.configure({**options, "UCI_ShowWDL": True})
    for level in [{}, {"UCI_LimitStrength": True, "UCI_Elo": 600}]:
        engine.configure(level)
        result = engine.play(chess.Board(), Limit(time=0.3), info=chess.engine.INFO_ALL)
        assert result.move == result.info["pv"][0] and "wdl" in result.info
