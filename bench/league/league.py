#!/usr/bin/env python3
"""Runs `aat fuzz` on real services, with no help but a credential and exclusions.

Each starts fresh and unprivileged, in a network namespace that has only loopback.
Exits 2 if a service could not be played, and otherwise 0: the table is the result.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
import description  # noqa: E402
from instance import Instance, StartError, in_namespaces  # noqa: E402
from match import Score, Settings, check, play  # noqa: E402
from packages import install  # noqa: E402

COLUMNS = ("Service", "Built with", "Reached", "Skipped", "Requests to get there", "Cases",
           "Causes", "False alarms", "Left as found", "Outcome", "Seconds")


def seconds(text: str) -> int:
    found = re.fullmatch(r"([1-9]\d*)([sm])", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 60s or 2m")
    return int(found[1]) * (60 if found[2] == "m" else 1)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench league", description=__doc__,
                                     epilog="Flags after -- go to aat fuzz.")
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"of {', '.join(description.names())}; by default all that are not "
                             "held out")
    parser.add_argument("--held-out", action="store_true", help="add those that are held out")
    parser.add_argument("--time", type=seconds, default="60s", help="the budget of each run")
    parser.add_argument("--binary", type=Path, metavar="PATH",
                        default=ROOT / os.environ.get("AAT_BUILD_DIR", "build/release") / "aat")
    parser.add_argument("--keep", type=Path, metavar="DIR", default=ROOT / "build" / "league",
                        help="logs and archives replace DIR/NAME; by default build/league")
    parser.add_argument("--check", action="store_true",
                        help="only see that each starts and takes its credential")
    parser.add_argument("--check-project", action="store_true",
                        help="also validate and run the project that aat saves")
    parser.add_argument("--check-causes", action="store_true",
                        help="also replay each cause, and hold it against the server's log")
    parser.add_argument("--inside", nargs=2, help=argparse.SUPPRESS)
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:end])
    options.flags = arguments[end + 1:]
    for name in set(options.names) - set(description.names()):
        parser.error(f"no service is called {name}; there are {', '.join(description.names())}")
    if not options.check and not options.binary.is_file():
        parser.error(f"{options.binary} does not exist; run ./dev build")
    return options


def run_inside(options: argparse.Namespace) -> int:
    name, home = options.inside
    service, folder = description.load(name), options.keep.resolve() / name
    try:
        instance = Instance(service, Path(home), folder / "server.log")
        if options.check:
            check(instance, folder)
        else:
            settings = Settings(options.binary.resolve(), options.time, options.flags,
                                options.check_project, options.check_causes)
            score = play(instance, settings, folder)
            (folder / "score.json").write_text(json.dumps(asdict(score)))
    except (StartError, OSError, subprocess.SubprocessError) as error:
        print(f"{service.name}: {error}\n  see {folder / 'server.log'}", file=sys.stderr)
        return 2
    return 0


def run_outside(service: description.Description, folder: Path, arguments: list[str]) -> bool:
    if folder.exists() and not (folder / "server.log").exists():
        print(f"{folder} is in the way, and is not an earlier run's", file=sys.stderr)
        return False
    try:
        install(service)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{service.name} could not be installed: {error}", file=sys.stderr)
        return False
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "server.log").touch()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        command = [sys.executable, __file__, "--inside", service.name, home, *arguments]
        return subprocess.call(in_namespaces(command)) == 0


def print_table(scores: list[tuple[description.Description, Score]]) -> None:
    rows = [[service.title + " (held out)" * service.held_out, service.stack,
             f"{score.reached} of {score.operations}", score.skipped,
             score.requests_to_reach or "-", score.cases, score.causes, len(score.false_alarms),
             "no" if score.changed else "yes", score.outcome, score.seconds]
            for service, score in scores]
    lines = [list(COLUMNS), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    print()
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")
    print()
    for service, score in scores:
        changed = [f"reads differently: {', '.join(score.changed)}"] if score.changed else []
        for note in score.notes + changed + [f"false alarm: {line}" for line in score.false_alarms]:
            print(f"{service.name}: {ascii(note)[1:-1]}")


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    if options.inside:
        return run_inside(options)
    services = [service for service in map(description.load, description.names())
                if service.name in options.names or (options.held_out if service.held_out
                                                     else not options.names)]
    scores, failed = [], False
    for service in services:
        folder = options.keep / service.name
        if not run_outside(service, folder, arguments):
            failed = True
        elif options.check:
            print(f"{service.name}: ready", flush=True)
        else:
            score = Score(**json.loads((folder / "score.json").read_text()))
            scores.append((service, score))
            print(f"{service.name}: reached {score.reached} of {score.operations}; see {folder}",
                  flush=True)
    if scores:
        print_table(scores)
    return 2 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
