"""Reads services/NAME.yaml. README.md says what each key means."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).resolve().parent / "services"


@dataclass(frozen=True)
class Read:
    """A request that changes nothing. With a body it is a POST."""

    path: str
    body: Any = None


@dataclass(frozen=True)
class Verdict:
    """A model-labelled judgement of the failing causes that match."""

    operation: str  # A glob.
    finding: str
    real: bool
    why: str


@dataclass(frozen=True)
class Description:
    name: str
    title: str
    stack: str
    start: str
    url: str
    spec: str
    watch: list[Read]
    conda: list[str] = field(default_factory=list)
    debian: list[str] = field(default_factory=list)
    npm: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    setup: str = ""
    login: str = ""
    crash_site: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    exclude: list[str] = field(default_factory=list)
    volatile: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    held_out: bool = False
    protocol: str = "openapi"
    flags: list[str] = field(default_factory=list)


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def load(name: str) -> Description:
    path = FOLDER / f"{name}.yaml"
    try:
        keys = yaml.safe_load(path.read_text())
        keys["watch"] = [Read(**read) if isinstance(read, dict) else Read(read)
                         for read in keys["watch"]]
        keys["verdicts"] = [Verdict(**verdict) for verdict in keys.get("verdicts", [])]
        return Description(name=name, **keys)
    except (KeyError, TypeError, yaml.YAMLError) as error:
        raise SystemExit(f"{path}: {type(error).__name__}: {error}") from None
