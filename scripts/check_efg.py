#!/usr/bin/env python3
"""Has pygambit confirm that `plyward tree` solves .efg files to an equilibrium.

Gambit plays Plyward's strategy. At no node may its player gain by another move, which makes the
equilibrium subgame perfect, and the payoffs must be those reported. Exits with 1 if a file fails.
"""

import argparse
import importlib
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

# It has no type information.
gambit: Any = importlib.import_module("pygambit")


def depth_first(node: Any) -> Iterator[Any]:
    yield node
    for child in node.children:
        yield from depth_first(child)


def check(plyward: str, path: str) -> bool:
    command = [plyward, "tree", path, "--json", "--strategy"]
    solution = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    game = gambit.read_efg(path)
    profile = game.mixed_behavior_profile(rational=True)
    choices = []
    for node, plan in zip(depth_first(game.root), solution["strategy"], strict=True):
        if "play" in plan:
            moves = [to["move"] for to in solution["strategy"] if to.get("parent") == plan["id"]]
            choices.append((node, moves.index(plan["play"])))
            for index, action in enumerate(node.infoset.actions):
                profile[action] = int(index == choices[-1][1])
    regret = 0
    for node, chosen in choices:
        offers = [profile.node_value(node.player, child) for child in node.children]
        regret = max(regret, max(offers) - offers[chosen])
    payoffs = [float(profile.payoff(player)) for player in game.players]
    pairs = zip(payoffs, solution["value"], strict=True)
    is_confirmed = bool(regret == 0) and all(math.isclose(*pair) for pair in pairs)
    print(f"{'ok' if is_confirmed else 'WRONG'}  {path}: payoffs {payoffs}, regret {regret}")
    return is_confirmed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="games of perfect information")
    parser.add_argument("--plyward", default="plyward")
    arguments = parser.parse_args()
    results = [check(arguments.plyward, path) for path in arguments.files]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
