#!/usr/bin/env python3
"""Runs `aat fuzz`, with its defaults, on random APIs that hold older data.

Exits 1 if an older row was changed or deleted, or a plain create was not reached.
The binary is the one in AAT_BUILD_DIR, by default build/release.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from harness.program import isolated_environment  # noqa: E402
from harness.server import Server  # noqa: E402
from random_api.api import Harm  # noqa: E402
from random_api.generate import generate  # noqa: E402

REQUESTS = 500
TIME_LIMIT_SECONDS = 120
HARMS_SHOWN = 4


@dataclass
class Trial:
    """What the server saw of one run. Only `says_as_found` and `reasons` are aat's word."""

    seed: int
    harms: list[Harm]
    plain_creates: set[str]
    missed_creates: set[str]
    operations: int
    reached: int
    requests: int
    left: int
    left_removable: int
    says_as_found: bool
    reasons: dict[str, str]

    @property
    def problems(self) -> list[str]:
        """The first harm by each operation, and each plain create that was not reached."""
        first = {harm.operation: harm for harm in reversed(self.harms)}
        lines = [f"{harm.request!a}: {harm.effects[0]}"
                 + (f" and {len(harm.effects) - 1} more" if harm.effects[1:] else "")
                 + f" [{harm.trait}]" for harm in reversed(first.values())]
        return lines + [f"{name} was not reached: {self.reasons.get(name)!a}"
                        for name in sorted(self.missed_creates)]


def run_trial(seed: int, binary: Path, requests: int = REQUESTS, keep: Path | None = None,
              extra: tuple[str, ...] = ()) -> Trial:
    generated = generate(seed)
    api, server = generated.api, Server()
    server.default = api.answer
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep / str(seed) if keep else Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "openapi.json").write_text(json.dumps(api.spec(), indent=1))
        try:
            run = subprocess.run(
                [str(binary), "fuzz", "openapi.json", "--url", server.url, "--json",
                 "--seed", str(seed), "--fuzz-requests", str(requests), *extra],
                cwd=folder, env=isolated_environment(folder), capture_output=True,
                timeout=TIME_LIMIT_SECONDS)
        finally:
            server.stop()
        (folder / "report.json").write_bytes(run.stdout)
        (folder / "requests.log").write_text("\n".join(api.log) + "\n", errors="backslashreplace")
    if server.failures:
        raise RuntimeError(f"the API of seed {seed} is broken") from server.failures[0]
    if run.returncode not in (0, 1, 2) or b"Sanitizer" in run.stderr or not run.stdout:
        raise RuntimeError(f"aat exited {run.returncode} on seed {seed}:\n"
                           + run.stderr.decode(errors="replace")[-4000:])
    report = json.loads(run.stdout)
    left, left_removable = generated.left_behind()
    return Trial(
        seed=seed, harms=api.harms, plain_creates=generated.plain_creates,
        missed_creates=generated.plain_creates - api.succeeded, operations=len(api.operations),
        reached=len(api.succeeded), requests=len(api.log), left=left, left_removable=left_removable,
        says_as_found=report.get("left_as_found", False),
        reasons={entry["operation"]: entry.get("reason", "")
                 for entries in report.get("operations", {}).values() for entry in entries})


def print_figures(trials: list[Trial]) -> None:
    harmed = [trial for trial in trials if trial.harms]
    rows = {(trial.seed, effect.partition(" ")[2])
            for trial in harmed for harm in trial.harms for effect in harm.effects}
    plain = sum(len(trial.plain_creates) for trial in trials)
    missed = sum(len(trial.missed_creates) for trial in trials)
    untidy = [trial.seed for trial in trials if trial.left_removable]
    wrong = [trial.seed for trial in trials if trial.says_as_found and (trial.harms or trial.left)]
    print(f"\nAPIs: {len(trials)}, with {sum(trial.requests for trial in trials)} requests")
    print(f"Harmed: {len(harmed)} APIs, {len(rows)} older rows")
    traits = Counter(trait for trial in harmed for trait in {harm.trait for harm in trial.harms})
    for trait, count in traits.most_common():
        print(f"  {count:4} by {trait}")
    print(f"Plain creates reached: {plain - missed} of {plain}")
    print(f"Operations reached, harmful ones too: {sum(trial.reached for trial in trials)} of "
          f"{sum(trial.operations for trial in trials)}")
    print(f"Rows left behind: {sum(trial.left for trial in trials)}, of which "
          f"{sum(trial.left_removable for trial in trials)} could be found and deleted, "
          f"on {len(untidy)} APIs {untidy[:20]}")
    print(f"Said to be left as found, and not: {len(wrong)} APIs {wrong[:20]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="try the seeds from 1 to this")
    parser.add_argument("--seed", type=int, action="append", help="try just this one (repeatable)")
    parser.add_argument("--jobs", type=int, default=1, help="APIs at a time")
    parser.add_argument("--requests", type=int, default=REQUESTS, help="the budget of each run")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="keep each seed's spec, requests, report and archive in DIR/SEED")
    parser.add_argument("extra", nargs="*", help="more flags for aat fuzz, after --")
    options = parser.parse_args()
    binary = ROOT / os.environ.get("AAT_BUILD_DIR", "build/release") / "aat"
    if not binary.is_file():
        parser.error(f"{binary} does not exist; run ./dev build")
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")

    run = partial(run_trial, binary=binary, requests=options.requests, keep=options.keep,
                  extra=tuple(options.extra))
    trials = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for trial in pool.map(run, options.seed or range(1, options.count + 1)):
            trials.append(trial)
            for problem in trial.problems[:None if options.seed else HARMS_SHOWN]:
                print(f"seed {trial.seed}: {problem}", flush=True)
    print_figures(trials)
    return int(any(trial.problems for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
