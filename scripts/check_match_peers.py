#!/usr/bin/env python3
"""Checks Plyward against the programs around a match: fastchess, Cute Games and OpenBench."""

import argparse
import contextlib
import importlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def check_fastchess(plyward: Path, fastchess: Path) -> None:
    """Both runners play a whole book with the same deterministic engines, so all must agree."""
    output_of(fastchess, "--compliance", plyward)
    fens = output_of(plyward, "genfens", "100").replace("info string genfens ", "")
    Path("book.epd").write_text(fens)
    strong, weak = ([f"cmd={plyward}", f"name={n}", f"nodes={n}"] for n in (400, 300))
    test = ["elo0=0", "elo1=2", "alpha=0.05", "beta=0.05"]
    flags = ["--openings", "book.epd", "--games", "200", "--sprt", *test, "--json"]
    engines = ["--engine", *strong, "--engine", *weak]
    ours = json.loads(output_of(plyward, "match", *engines, *flags))
    flags = ["-openings", "file=book.epd", "format=epd", "-rounds", "100", "-sprt", *test]
    theirs = output_of(fastchess, "-engine", *strong, "-engine", *weak, *flags, "-strict")
    theirs = theirs[theirs.rindex("Results of") :]
    for figure in (
        f"Wins: {ours['wins']}, Losses: {ours['losses']}, Draws: {ours['draws']}",
        f"Ptnml(0-2): {ours['pentanomial']}",
        f"Elo: {ours['elo']:.2f} +/- {ours['elo_error']:.2f}",
        f"LOS: {100 * ours['los']:.2f} %",
        f"LLR: {ours['llr']:.2f}",
    ):
        assert figure in theirs, f"{figure} is not in:\n{theirs}"
        print(f"fastchess agrees: {figure}")


def check_same_games(plyward: Path, fastchess: Path, syzygy: str | None) -> None:
    """One command line, with every kind of adjudication, has to give the same games under both."""
    line = "-each option.Hash=1 -rounds 100 -repeat -openings file=book.epd format=epd start=3"
    line += " -draw movenumber=20 movecount=3 score=40 -maxmoves 70 -resign movecount=3"
    flags = [
        word
        for n in (400, 300)
        for word in ("-engine", f"cmd={plyward}", f"name={n}", f"nodes={n}")
    ]
    for rule in "score=500", "score=1500 twosided=true":
        games = []
        for runner in [plyward, "match"], [fastchess]:
            words = f"{line} {rule} -pgnout file=same.pgn append=false".split()
            output_of(*runner, *flags, *words, *(["-tb", syzygy] if syzygy else []))
            records = Path("same.pgn").read_text().split("[Event ")[1:]
            # The moves and the result, without tags, comments and move numbers.
            games.append([re.sub(r'(?s).*"\]|\{.*?\}|\d+\.+', " ", it).split() for it in records])
        same = sum(ours == theirs for ours, theirs in zip(*games, strict=True))
        assert same == 200, f"only {same} games are the same with -resign {rule}"
        print(f"fastchess plays the same {same} games with -resign {rule}")


def check_cutegames(plyward: Path, cutegames: Path) -> None:
    """Cute Games knows no rules: it asks both engines how each game stands."""
    Path("book.txt").write_text("startpos\nX-------- O\nXO------- X\n")
    engine = {"path": str(plyward), "protocol": "UGI", "parameters": "--game tictactoe"}
    settings = {
        "game": "generic",
        "games": 6,
        "protocol": {"askturn": True, "gameover": "both"},
        "openings": {"path": "book.txt", "repeat": True},
        "timecontrol": {"type": "clock", "time": 2000, "increment": 20},
        "options": {"threads": "1", "hash": "1"},
        "pgn": {"enabled": True, "path": "cutegames.pgn"},
        "engines": [{"name": name, **engine} for name in "ab"],
    }
    Path("settings.json").write_text(json.dumps(settings))
    output_of(cutegames, "--settings", "settings.json")
    results = re.findall(r'\[Result "(.*)"\]', Path("cutegames.pgn").read_text())
    assert results == ["1/2-1/2"] * 4 + ["1-0"] * 2, results
    print(f"Cute Games played tic-tac-toe, with the results of perfect play: {results}")


def check_openbench(checkout: Path) -> None:
    """Runs the client's own functions on the last commit, with no server and no network."""
    sys.path.insert(0, str(checkout / "Client"))
    utils, bench, genfens = map(importlib.import_module, ("utils", "bench", "genfens"))
    # After a timeout the client would kill every process that has the engine's name.
    mock.patch.object(utils, "kill_process_by_name").start()
    archive = ["git", "-C", str(ROOT), "archive", "--format=zip", "--prefix=source/", "HEAD"]
    download = mock.Mock(content=subprocess.check_output(archive))
    Path("Engines").mkdir()
    with mock.patch.object(utils.requests, "get", return_value=download):
        utils.prepare_engine("Plyward", None, "HEAD", "", "", "Engines/Plyward-1", False, "cargo")
    speed, nodes = bench.run_benchmark("Engines/Plyward-1", threads=1, sets=2)
    print(f"OpenBench built the engine, and read its bench: {nodes} nodes, {speed} nps")
    book = "None"
    for _ in ("from the start", "from the openings just made"):
        output = io.StringIO()
        request = {"N": 50, "threads": 2, "seeds": [1, 2**63], "book": book, "extra": ""}
        genfens.create_genfens_opening_book(
            {**request, "engine": "Engines/Plyward-1", "output": output}
        )
        assert len(set(output.getvalue().splitlines())) == 100
        book = "genfens.epd"
        Path(book).write_text(output.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plyward", type=os.path.abspath)
    parser.add_argument("--fastchess", type=os.path.abspath, help="the program")
    parser.add_argument("--syzygy", type=os.path.abspath, help="tables to adjudicate by")
    parser.add_argument("--cutegames", type=os.path.abspath, help="the program")
    parser.add_argument("--openbench", type=os.path.abspath, help="a checkout")
    arguments = parser.parse_args()
    if not (arguments.fastchess or arguments.cutegames or arguments.openbench):
        parser.error("name at least one peer")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        if arguments.fastchess:
            check_fastchess(Path(arguments.plyward), Path(arguments.fastchess))
            check_same_games(Path(arguments.plyward), Path(arguments.fastchess), arguments.syzygy)
        if arguments.cutegames:
            check_cutegames(Path(arguments.plyward), Path(arguments.cutegames))
        if arguments.openbench:
            check_openbench(Path(arguments.openbench))


if __name__ == "__main__":
    main()
