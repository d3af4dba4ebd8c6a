"""Holds a run's causes against the server's log, and replays them from an imported copy of the run.

The log is read with a service's own `crash_site` pattern, which shares nothing with aat's reader.
"""

import re
import subprocess
import time
from pathlib import Path
from typing import Any

from harness.program import isolated_environment
from instance import Instance

LOG_SECONDS = 0.15
"""For a trace that is written after its answer."""
CRASHES = ("server-error", "no-response", "logged-crash", "later-error")


def sites_in(instance: Instance, start: int) -> set[str]:
    """As `name:line`, from that offset of the log on."""
    with instance.log.open("rb") as log:
        log.seek(start)
        text = log.read().decode(errors="replace")
    pattern = instance.service.crash_site
    return {f"{found['file']}:{found['line']}" for found in re.finditer(pattern, text)} \
        if pattern else set()


def check_causes(instance: Instance, binary: Path, folder: Path, causes: list[Any],
                 log_start: int) -> list[str]:
    sites = sites_in(instance, log_start)
    elsewhere = folder / "imported"
    elsewhere.mkdir()
    with (folder / "replay.log").open("wb", buffering=0) as output:
        def aat(*words: str) -> int:
            return subprocess.call([str(binary), *words], cwd=elsewhere, stdout=output,
                                   stderr=output, env=isolated_environment(folder), timeout=300)

        aat("export", "latest", "run.aar", "--output", "../runs")
        aat("import", "run.aar")
        headers = [f"--header={name}: {value}" for name, value in instance.headers.items()]
        lost, shown = [], {}
        for cause in causes:
            if not cause["confirmed"] and cause["finding"] not in CRASHES:
                continue
            start = instance.log.stat().st_size
            code = aat("replay", cause["id"], f"--server-log={instance.log}", *headers)
            time.sleep(LOG_SECONDS)
            shown[cause["id"]] = sites_in(instance, start)
            lost += [f"{cause['id']} (exit {code})"] if cause["confirmed"] and code != 1 else []
    confirmed = sum(cause["confirmed"] for cause in causes)
    crashes = [cause for cause in causes
               if cause["finding"] in CRASHES and (shown[cause["id"]] or "trace" in cause)]
    right = [cause for cause in crashes if "trace" in cause and any(
        cause["trace"]["location"].endswith(site) for site in shown[cause["id"]] or sites)]
    missed = sites - {site for found in shown.values() for site in found}
    return [f"{confirmed - len(lost)} of {confirmed} confirmed causes replay after an import"
            + "".join(f"; not {entry}" for entry in lost),
            f"{len(sites)} crash sites in the log, {len(crashes)} causes that crash there, "
            f"{len(right)} of which name the line"
            + (f"; no replay shows {', '.join(sorted(missed))}" if missed else "")]
