#!/usr/bin/env python3
"""Runs the benchmarks: `./dev bench` for all, `./dev bench NAME [ARG...]` for one."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPTS = {
    "speed": "speed/measure.py",
    "faults": "faults/score.py",
    "harm": "harm/harm.py",
    "specs": "openapi/survey.py",
    "league": "league/league.py",
}


def run(name: str, arguments: list[str]) -> int:
    print(f"\n==> {name}", flush=True)
    return subprocess.call([sys.executable, str(HERE / SCRIPTS[name]), *arguments])


def main(arguments: list[str]) -> int:
    if not arguments:
        return max([run(name, []) for name in SCRIPTS])
    if arguments[0] in SCRIPTS:
        return run(arguments[0], arguments[1:])
    print(f"Usage: ./dev bench [{'|'.join(SCRIPTS)} [ARG...]]", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
