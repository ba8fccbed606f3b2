#!/usr/bin/env python3
"""Plays the working tree ("new") against a git revision ("old").

    scripts/play_revision.py HEAD~1 --each tc=2+0.02 --sprt --out results

Everything after the revision goes to `plyward match`.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def output_of(*command: str | Path, folder: Path = ROOT) -> bytes:
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(f"error: `{' '.join(map(str, command))}` failed")
    return result.stdout


def build(source: Path, target: Path) -> Path:
    output_of("cargo", "build", "--release", "--target-dir", target, folder=source)
    return target / "release" / "plyward"


def keep(program: Path, copy: Path) -> Path:
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(program, copy.with_suffix(".part"))).replace(copy)
    return copy


def build_revision(revision: str) -> Path:
    """Builds each commit once, and leaves the working tree and the index alone."""
    name = f"{revision}^{{commit}}"
    commit = output_of("git", "rev-parse", "--verify", "--end-of-options", name).decode().strip()
    program = TARGET / "revisions" / commit / "old"
    if not program.exists():
        with tempfile.TemporaryDirectory() as folder:
            output_of("git", "archive", "--output", Path(folder, "source.tar"), commit)
            # Fresh times (-m), or cargo would take the revision before for this one.
            output_of("tar", "-xmf", "source.tar", folder=Path(folder))
            keep(build(Path(folder), TARGET / "revisions" / "build"), program)
    return program


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("revision")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    old = build_revision(arguments.revision)
    new = build(ROOT, TARGET)
    # A copy, so that a later build cannot change the engine in mid-match.
    digest = hashlib.sha256(new.read_bytes()).hexdigest()[:16]
    new = keep(new, TARGET / "revisions" / digest / "new")
    # The runner takes this process's place, and so gets its signals and gives its exit status.
    os.execv(new, (new, "match", new, old, *arguments.flags))


if __name__ == "__main__":
    main()
