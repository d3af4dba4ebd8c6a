#!/usr/bin/env python3
"""Runs `aat fuzz` against a fresh Gitea, and scores what it reached and found.

Gitea and the fuzzer run in a network namespace that has only loopback, so nothing that Gitea is
told to fetch can leave the machine. Needs `unshare`, `ip`, `git`, and Gitea 1.25: either --gitea,
or `micromamba`, which then installs conda-forge's build under build/.

Exits 1 if a figure misses its target.
"""

import argparse
import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

ROOT = Path(__file__).resolve().parent.parent
ADDRESS = "127.0.0.1:3000"
"""Always free, because the namespace is new."""
SPEC_URL = f"http://{ADDRESS}/swagger.v1.json"
API_URL = f"http://{ADDRESS}/api/v1"
EXCLUDED = ("* *hooks*", "* *migrate*", "* *mirror*", "* *activitypub*", "* /admin*")
"""These make Gitea call out, or are for its administrator."""
START_SECONDS = 120

CONFIGURATION = """\
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3000
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


@dataclass
class Bench:
    """One running Gitea with one user, and the fuzzer to point at it."""

    aat: Path
    folder: Path
    token: str
    extra: list[str]

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "no_proxy": "127.0.0.1",
                       "AAT_AUTHORIZATION": f"token {self.token}"}
        return subprocess.run([str(self.aat), *arguments], cwd=self.folder, env=environment,
                              capture_output=True, text=True, errors="replace")

    def fuzz(self, *flags: str) -> Any:
        run = self.run("fuzz", SPEC_URL, "--url", API_URL, "--exclude", ",".join(EXCLUDED),
                       "-H", f"Authorization: token {self.token}", "--json", *flags, *self.extra)
        if run.returncode not in (0, 1):
            sys.exit(f"aat fuzz exited {run.returncode}:\n{run.stderr[-2000:]}")
        return json.loads(run.stdout)


def wait_until_ready(server: subprocess.Popen[bytes], log: Path) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            with opener.open(f"{API_URL}/version", timeout=5):
                return
        except OSError:
            time.sleep(0.2)
    sys.exit(f"Gitea did not start:\n{log.read_text(errors='replace')[-2000:]}")


@contextmanager
def fresh_gitea(program: Path, folder: Path) -> Iterator[str]:
    """Yields the token of its one user. Gitea refuses to run as root."""
    account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    folder.mkdir()
    settings = folder / "app.ini"
    settings.write_text(CONFIGURATION.format(user=account.pw_name, folder=folder))
    # A copy, because that account may be unable to enter the folders above the original.
    command = [shutil.copy(program, folder), "-c", str(settings)]
    for path in (folder, settings):
        os.chown(path, account.pw_uid, account.pw_gid)
    options: dict[str, Any] = {
        "cwd": folder, "user": account.pw_uid, "stdin": subprocess.DEVNULL,
        "env": {"PATH": os.defpath, "HOME": str(folder), "USER": account.pw_name}}

    def administer(line: str) -> str:
        return str(subprocess.check_output(command + line.split(), text=True, **options))

    administer("migrate")
    administer("admin user create --username demo --password Demo-pass-1 "
               "--email demo@example.test --must-change-password=false")
    token = administer("admin user generate-access-token -u demo --scopes all --raw").split()[-1]
    log = folder / "web.log"
    with log.open("wb") as output:
        server = subprocess.Popen([*command, "web"], stdout=output, stderr=output, **options)
    try:
        wait_until_ready(server, log)
        yield token
    finally:
        server.kill()
        server.wait()


def count_operations(report: Any) -> tuple[int, int]:
    """How many were reached, and how many were chosen."""
    operations = report["operations"]
    return len(operations["reached"]), sum(len(entries) for entries in operations.values())


def measure_issues(bench: Bench) -> bool:
    report = bench.fuzz("--include", "issue", "--fuzz-time", "120s")
    reached, chosen = count_operations(report)
    broken = sorted({cause["operation"] for cause in report["causes"]
                     if cause["finding"] == "server-error"})
    print(f"issues: {reached} of {chosen} operations reached (target 55); "
          f"5xx causes on {len(broken)} (target 8); {report['fuzz']['cases']} cases")
    print(f"  {', '.join(broken)}")
    return reached >= 55 and len(broken) >= 8


def measure_whole(bench: Bench) -> bool:
    # Hardly any cases, since some leave Gitea in a state in which the saved plans get a 500.
    report = bench.fuzz("--fuzz-with", "syntax", "--fuzz-mode", "positive", "--fuzz-cases", "1",
                        "--no-narrow", "--save-project", "project")
    reached, chosen = count_operations(report)
    print(f"whole: {reached} of {chosen} operations reached (target half); "
          f"{len(report['operations']['skipped'])} skipped as too far-reaching")
    checks = {line: bench.run(*line.split(), "--manifest", "project")
              for line in ("validate --strict", "run batch --quiet")}
    for line, run in checks.items():
        print(f"  aat {line} on the saved project: exit {run.returncode}")
        if run.returncode != 0:
            print((run.stdout + run.stderr)[-2000:])
    return 2 * reached >= chosen and all(run.returncode == 0 for run in checks.values())


MEASURES: dict[str, Callable[[Bench], bool]] = {"issues": measure_issues, "whole": measure_whole}


def install_gitea() -> Path:
    prefix = ROOT / "build" / "gitea"
    if not (prefix / "bin" / "gitea").exists():
        if not shutil.which("micromamba"):
            sys.exit("this benchmark needs Gitea 1.25: pass --gitea, or install micromamba")
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix),
                        "--channel", "conda-forge", "gitea=1.25"], check=True)
    return prefix / "bin" / "gitea"


def run_in_namespace(arguments: list[str]) -> int:
    as_user = [] if os.getuid() == 0 else ["--map-current-user", "--keep-caps"]
    return subprocess.run(["unshare", "--net", *as_user, sys.executable, __file__,
                           "--in-namespace", *arguments]).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aat", type=Path, default=ROOT / "build" / "release" / "aat")
    parser.add_argument("--gitea", type=Path, help="the Gitea program")
    parser.add_argument("--only", choices=MEASURES, help="take just this measure")
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("extra", nargs="*", help="more flags for aat fuzz, after --")
    options = parser.parse_args()
    if not options.aat.is_file():
        parser.error(f"{options.aat} does not exist; run ./dev build")
    if not options.in_namespace:
        return run_in_namespace(["--gitea", str(options.gitea or install_gitea()), *sys.argv[1:]])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("the network namespace has more than loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

    passed = True
    for name in [options.only] if options.only else MEASURES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            folder.chmod(0o711)
            with fresh_gitea(options.gitea, folder / "gitea") as token:
                started = time.monotonic()
                passed &= MEASURES[name](Bench(options.aat.resolve(), folder, token, options.extra))
                print(f"  {time.monotonic() - started:.0f} s in all, "
                      f"at a load of {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
