#!/usr/bin/env python3
"""Measures how soon the browser's board answers, and what it costs at rest.

Needs Linux, python-chess, selenium, chromium and chromedriver.
"""

import argparse
import os
import statistics
import subprocess
import time
from pathlib import Path

from bench_chess import command_line, find
from selenium import webdriver

MOVES = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4"
# Types a move, and gives the milliseconds until it is on the page, and until the first line is.
TIME_A_MOVE = """
const [move, done] = arguments;
const find = (selector) => document.querySelectorAll(selector);
const [count, began] = [find("#moves .move").length, performance.now()];
let shown = null;
const watcher = new MutationObserver(() => {
  if (find("#moves .move").length > count) shown ??= performance.now() - began;
  if (shown === null || find("#lines li").length === 0) return;
  watcher.disconnect();
  done([shown, performance.now() - began]);
});
watcher.observe(document.body, { childList: true, subtree: true });
find("#typed")[0].value = move;
find("#typing")[0].requestSubmit();
"""


def seconds_used(pid: int, wait: float) -> float:
    """The processor time that a process takes while so many seconds pass."""

    def total() -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = total()
    time.sleep(wait)
    return total() - before


def response(arguments: argparse.Namespace) -> None:
    """Plays a game of chess with the analysis on, and then leaves the page alone and closes it."""
    options = webdriver.ChromeOptions()
    options.binary_location = find("chromium")
    for flag in "headless", "no-sandbox", "disable-gpu", "disable-background-networking":
        options.add_argument(f"--{flag}")
    command = [find(arguments.plyward), "board", "--no-open"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        webdriver.Chrome(options, webdriver.ChromeService(find("chromedriver"))) as browser,
    ):
        try:
            assert server.stdout
            browser.get(server.stdout.readline().strip())
            times = []
            for move in MOVES.split():
                time.sleep(0.5)
                times.append(browser.execute_async_script(TIME_A_MOVE, move))
            shown, analysed = (statistics.median(column) for column in zip(*times, strict=True))
            print(f"medians: the move after {shown:.0f} ms, the first line after {analysed:.0f} ms")
            time.sleep(18)
            print(f"at rest: {seconds_used(server.pid, 3):.2f} s of processor time in 3 s")
            browser.execute_async_script(TIME_A_MOVE, "c6")
            browser.get("about:blank")
            time.sleep(0.2)
            print(f"closed during a search: {seconds_used(server.pid, 3):.2f} s in 3 s")
        finally:
            server.kill()


def main() -> None:
    parser, _ = command_line(__doc__, response)
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
