"""Plays one service, inside its namespaces, and leaves the evidence in a folder."""

import json
import re
import signal
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from alarms import Evidence, false_alarms
from harness.program import isolated_environment
from instance import Instance, StartError
from sites import check_causes
from watch import differences, snapshot

GRACE_SECONDS = 300
"""Beyond the budget, for examining causes and cleaning up."""
NO_SPEC: dict[str, object] = {"paths": {}}
SETTLE_SECONDS = 2
"""Some services carry out a delete a moment after they answer it."""


@dataclass(frozen=True)
class Settings:
    binary: Path
    seconds: int
    flags: list[str]
    check_project: bool
    check_causes: bool


@dataclass
class Score:
    outcome: str
    seconds: int
    reached: int
    skipped: int
    operations: int
    requests_to_reach: int | None
    cases: int
    causes: int
    false_alarms: list[str]
    changed: list[str]
    notes: list[str] = field(default_factory=list)


def check(instance: Instance, folder: Path) -> None:
    """Raises StartError unless it has a spec, and its watched reads are steady."""
    if instance.service.protocol == "openapi":
        _save_spec(instance, folder)
    before = _save_snapshot(instance, folder / "before.json")
    time.sleep(SETTLE_SECONDS)
    if changed := differences(before, _save_snapshot(instance, folder / "after.json")):
        raise StartError(f"these reads change by themselves: {', '.join(changed)}")


def play(instance: Instance, settings: Settings, folder: Path) -> Score:
    spec = _save_spec(instance, folder) if instance.service.protocol == "openapi" else None
    before = _save_snapshot(instance, folder / "before.json")
    log_start, started = instance.log.stat().st_size, time.monotonic()
    _fuzz(instance, settings, spec.name if spec else instance.expand(instance.service.spec), folder)
    seconds = round(time.monotonic() - started)
    time.sleep(SETTLE_SECONDS)
    changed = differences(before, _save_snapshot(instance, folder / "after.json"))
    notes = ["the server died"] if instance.has_died else []
    notes += _check_project(instance, settings, folder) if settings.check_project else []

    console = (folder / "aat.log").read_text(errors="replace")
    archives = list(folder.glob("runs/*/archive.json"))
    if not archives:
        raise StartError(f"aat wrote no archive:\n{console[-2000:]}")
    archive = json.loads(archives[0].read_bytes())
    summary = json.loads(archives[0].with_name("summary.json").read_bytes())
    operations = archive.get("operations", {})
    requests = re.search(r"reached \d+ of \d+ operations in (\d+) requests", console)
    evidence = Evidence(archive=archive, spec=_parse(spec.read_bytes()) if spec else NO_SPEC,
                        has_died=instance.has_died,
                        log=instance.log.read_bytes()[log_start:].decode(errors="replace"))
    if settings.check_causes:
        notes += check_causes(instance, settings.binary, folder, archive.get("causes", []),
                              log_start)
    return Score(
        outcome=archive["result"]["outcome"], seconds=seconds,
        reached=len(operations.get("reached", [])), skipped=len(operations.get("skipped", [])),
        operations=sum(len(operations.get(key, [])) for key in ("reached", "unreached", "skipped")),
        requests_to_reach=int(requests[1]) if requests else None,
        cases=summary.get("fuzz", {}).get("cases", 0),
        causes=sum(cause.get("fails", False) for cause in archive.get("causes", [])),
        false_alarms=false_alarms(evidence, instance.service.verdicts), changed=changed,
        notes=notes)


def _parse(spec: bytes) -> dict[str, object]:
    is_json = spec.lstrip().startswith(b"{")
    return dict(json.loads(spec) if is_json else yaml.load(spec, yaml.CSafeLoader))


def _save_spec(instance: Instance, folder: Path) -> Path:
    spec = instance.spec()
    if not _parse(spec).get("paths"):
        raise StartError(f"{instance.service.spec} describes no paths")
    path = folder / ("spec.json" if spec.lstrip().startswith(b"{") else "spec.yaml")
    path.write_bytes(spec)
    return path


def _save_snapshot(instance: Instance, path: Path) -> dict[str, object]:
    seen = snapshot(instance)
    path.write_text(json.dumps(seen, indent=1) + "\n")
    return seen


def _fuzz(instance: Instance, settings: Settings, spec: str, folder: Path) -> None:
    command = [str(settings.binary), "fuzz", spec, "--url", instance.service.url,
               "--fuzz-time", f"{settings.seconds}s", "--output", "runs", *settings.flags]
    command += [instance.expand(flag) for flag in instance.service.flags]
    command += [f"--header={name}: {value}" for name, value in instance.headers.items()]
    command += [f"--exclude={pattern}" for pattern in instance.service.exclude]
    command += ["--save-project", "project"] if settings.check_project else []
    with (folder / "aat.log").open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, env=isolated_environment(folder),
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        process.wait(settings.seconds + GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.send_signal(signal.SIGINT)
        process.wait(GRACE_SECONDS)


def _check_project(instance: Instance, settings: Settings, folder: Path) -> list[str]:
    credentials = {"AAT_" + re.sub(r"\W", "_", name).upper(): value
                   for name, value in instance.headers.items()}
    notes = []
    with (folder / "project.log").open("wb") as output:
        for line in ("validate --strict", "run batch --quiet"):
            code = subprocess.call(
                [str(settings.binary), *line.split(), "--manifest", "project"], cwd=folder,
                env={**isolated_environment(folder), **credentials}, stdout=output, stderr=output,
                timeout=settings.seconds + GRACE_SECONDS)
            notes.append(f"aat {line} on the saved project: exit {code}")
    return notes
