#!/usr/bin/env python3
"""Fuzzes a fresh API that has planted faults, and scores the causes that it reports.

Exits 1 if a seed finds too few faults as one cause each, or raises a false alarm.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from garage.api import Request, Response
from garage.faults import Fault, Ledger
from garage.server import Server, serving
from garage.validation import Json
from subjects import SUBJECTS, Running, Subject

HERE = Path(__file__).resolve().parent
PLAN_SHARES = {"repair": 0.65, "front-desk": 0.35}
"""Each plan's part of the request budget."""
TARGETS = {"plans": 0.9, "spec": 0.8}
ENVIRONMENT = {**os.environ, "no_proxy": "127.0.0.1",
               **{variable: value for subject in SUBJECTS.values()
                  for variable, value in subject.variables().items()}}


@dataclass
class Score:
    causes_by_fault: dict[str, list[Json]] = field(default_factory=dict)
    false_alarms: list[Json] = field(default_factory=list)
    warnings: list[Json] = field(default_factory=list)
    unmatched: int = 0
    """Causes whose curl line sent a request that the server had never received."""

    @property
    def found_once(self) -> int:
        return sum(len(causes) == 1 for causes in self.causes_by_fault.values())


@dataclass
class Outcome:
    found: int
    case_share: float
    passes: bool


def commands(options: argparse.Namespace, host: str, seed: int, budget: int) -> list[list[str]]:
    subject: Subject = SUBJECTS[options.api]
    common = ["--fuzz-with", "all", "--seed", str(seed), "--json", *options.extra]
    if options.mode == "spec":
        return [["fuzz", f"http://{host}{subject.spec_path}",
                 "--url", f"http://{host}{subject.base_path}",
                 "--header", f"{subject.header}: {subject.credential}",
                 "--other-header", f"{subject.header}: {subject.other_credential}",
                 "--fuzz-requests", str(budget), *common]]
    return [["run", "plan", plan, "--manifest", str(HERE / "project"), "--var", f"host={host}",
             "--fuzz", "*", "--fuzz-requests", str(int(budget * share)), *common]
            for plan, share in PLAN_SHARES.items()]


def start_api(options: argparse.Namespace, server: Server, stack: ExitStack) -> Running:
    """Puts a fresh API behind the server."""
    api = stack.enter_context(SUBJECTS[options.api].start(options.fixed))

    def answer(request: Request) -> Response | None:
        time.sleep(options.delay / 1000)
        return api.answer(request)

    server.application = answer
    return api


def run_aat(program: Path, arguments: list[str], folder: Path) -> Json:
    run = subprocess.run([str(program), *arguments, "--output", str(folder / "runs")], cwd=folder,
                         env=ENVIRONMENT, capture_output=True, text=True, errors="replace")
    if run.returncode not in (0, 1):
        sys.exit(f"aat {' '.join(arguments)} exited {run.returncode}:\n"
                 f"{run.stderr[-2000:]}{run.stdout[:2000]}")
    return json.loads(run.stdout)


def request_of(cause: Json, server: Server, folder: Path) -> Request | None:
    """Runs the cause's curl line against a listener that only notes what arrives."""
    received: list[Request] = []

    def note(request: Request) -> Response:
        received.append(request)
        return Response(204)

    server.application = note
    if server.host in (cause.get("curl") or ""):
        script = folder / "curl.sh"
        script.write_text(cause["curl"], errors="replace")
        subprocess.run(["bash", str(script)], cwd=folder, env=ENVIRONMENT, timeout=30,
                       stdin=subprocess.DEVNULL, capture_output=True)
    return received[0] if received else None


def attribute(cause: Json, suspects: list[Fault]) -> str | None:
    """Of the faults that the cause's request set off, the one that its finding shows."""
    finding: str = cause["finding"]
    fitting = [fault for fault in suspects if finding in fault.findings]
    # A request may also plant a fault that surfaces later; its own failure is not due to that one.
    wants_later = finding == "later-error"
    fitting.sort(key=lambda fault: (fault.kind == "later") != wants_later)
    return fitting[0].name if fitting else None


def score_causes(causes: list[tuple[Json, Request | None]], ledger: Ledger,
                 faults: dict[str, Fault]) -> Score:
    score = Score()
    for cause, request in causes:
        suspects = ledger.faults_by_request.get(request.fingerprint()) if request else None
        score.unmatched += suspects is None
        fault = attribute(cause, [faults[name] for name in sorted(suspects or ())])
        if fault:
            score.causes_by_fault.setdefault(fault, []).append(cause)
        else:
            (score.false_alarms if cause["fails"] else score.warnings).append(cause)
    return score


def replays(cause: Json, options: argparse.Namespace, server: Server, folder: Path) -> bool:
    """Whether the cause's replay command gets the same finding from a fresh API."""
    with ExitStack() as stack:
        start_api(options, server, stack)
        report = run_aat(options.aat, [*shlex.split(cause["replay"])[1:], "--json"], folder)
    return [again["finding"] for again in report.get("causes") or []] == [cause["finding"]]


def describe(cause: Json) -> str:
    return f"{cause['operation']} {cause['finding']} {json.dumps(cause.get('case'))[:110]}"


def print_details(score: Score, api: Running, faults: dict[str, Fault], verbose: bool) -> None:
    triggered = api.ledger.triggered()
    for name, fault in faults.items():
        causes = score.causes_by_fault.get(name, [])
        if name in api.planted and not causes:
            state = "set off, but not reported" if name in triggered else "never set off"
            print(f"  missed       {name} ({fault.operation}: {fault.trigger}): {state}")
        elif len(causes) > 1 or (causes and verbose):
            print(f"  {'split' if len(causes) > 1 else 'found':<12} {name}")
            for cause in causes:
                print(f"                 {describe(cause)}")
    for cause in score.false_alarms:
        print(f"  false alarm  {describe(cause)}")
    for cause in score.warnings if verbose else []:
        print(f"  warning      {describe(cause)}")
    if score.warnings:
        counts = Counter(cause["finding"] for cause in score.warnings)
        print("  warnings     " + ", ".join(f"{n} {name}" for name, n in counts.most_common()))
    if score.unmatched:
        print(f"  {score.unmatched} causes have a curl line that matches no request of the run")


def run_seed(options: argparse.Namespace, seed: int, budget: int) -> Outcome:
    faults = SUBJECTS[options.api].faults
    with (serving(lambda _: None) as server, tempfile.TemporaryDirectory() as scratch,
          ExitStack() as stack):
        api = start_api(options, server, stack)
        folder = Path(scratch)
        started = time.monotonic()
        reports = [run_aat(options.aat, arguments, folder)
                   for arguments in commands(options, server.host, seed, budget)]
        seconds = time.monotonic() - started
        causes = {cause["id"]: cause for report in reports for cause in report.get("causes") or []}
        score = score_causes([(cause, request_of(cause, server, folder))
                              for cause in causes.values()], api.ledger, faults)
        replayable = [cause for cause in causes.values() if options.replay and cause["replay"]]
        lost = [cause for cause in replayable if not replays(cause, options, server, folder)]

    cases = sum((report.get("fuzz") or {}).get("cases", 0) for report in reports)
    print(f"seed {seed}: {len(score.causes_by_fault)} of {len(api.planted)} faults found, "
          f"{score.found_once} as one cause; {len(score.false_alarms)} false alarms; "
          f"{api.ledger.requests} requests in all, {cases} cases; {seconds:.1f} s")
    print_details(score, api, faults, options.verbose)
    if options.replay:
        print(f"  replayed     {len(replayable) - len(lost)} of {len(causes)} causes")
    for cause in lost:
        print(f"  no replay    {describe(cause)}")
    unreached = [entry for report in reports
                 for entry in (report.get("operations") or {}).get("unreached") or []]
    for entry in unreached:
        print(f"  unreached    {json.dumps(entry)[:150]}")
    # With no fault planted, a run that fails is an alarm even if it names no cause.
    failed = [report for report in reports if options.fixed and report["outcome"] != "passed"]
    for report in failed:
        print(f"  failed       {json.dumps(report.get('error'))[:150]}")
    enough = score.found_once >= TARGETS[options.mode] * len(api.planted)
    return Outcome(len(score.causes_by_fault), cases / api.ledger.requests,
                   enough and not (score.false_alarms or unreached or failed or lost))


def run_budgets(options: argparse.Namespace) -> bool:
    """Prints the curve. Only the largest budget has to meet the target."""
    curve = {budget: [run_seed(options, seed, budget) for seed in options.seeds]
             for budget in sorted(options.requests)}
    for budget, outcomes in curve.items():
        print(f"median of {budget} requests: "
              f"{statistics.median(each.found for each in outcomes):g} faults, "
              f"{statistics.median(each.case_share for each in outcomes):.0%} cases")
    return all(each.passes for each in curve[max(curve)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aat", type=lambda path: Path(path).resolve(),
                        default=HERE.parent.parent / "build" / "release" / "aat")
    parser.add_argument("--api", choices=SUBJECTS, default="garage")
    parser.add_argument("--mode", choices=TARGETS,
                        help="fuzz the garage's plans, or run `aat fuzz` on the spec alone")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], metavar="N")
    parser.add_argument("--requests", type=int, nargs="+", default=[9000], metavar="N",
                        help="the budget for each seed; several give a curve")
    parser.add_argument("--delay", type=float, default=0, metavar="MS",
                        help="make each answer wait this long")
    parser.add_argument("--fixed", action="store_true", help="remove every fault")
    parser.add_argument("--replay", action="store_true",
                        help="run each cause's replay command against a fresh API")
    parser.add_argument("--verbose", action="store_true", help="list every cause")
    parser.add_argument("extra", nargs="*", help="more flags for aat, after --")
    options = parser.parse_args()
    if not options.aat.is_file():
        parser.error(f"{options.aat} does not exist; run ./dev build")
    options.mode = options.mode or ("plans" if options.api == "garage" else "spec")
    if options.mode == "plans" and options.api != "garage":
        parser.error("only the garage has plans")
    return 0 if run_budgets(options) else 1


if __name__ == "__main__":
    sys.exit(main())
