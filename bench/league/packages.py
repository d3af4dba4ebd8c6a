"""Installs a service's packages into a folder of its own, and nothing into the system."""

import fcntl
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from description import Description
from harness.services import UNPACKED


def prefix_of(service: Description) -> Path:
    return UNPACKED.resolve() / "league" / service.name


def install(service: Description) -> None:
    """Does nothing if these very packages are there already."""
    prefix = prefix_of(service)
    prefix.parent.mkdir(parents=True, exist_ok=True)
    record, wanted = prefix / "packages.json", [service.conda, service.debian, service.npm]
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if record.exists() and json.loads(record.read_text()) == wanted:
            return
        print(f"Installing {service.title} into {prefix}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        if service.conda:
            _install_conda(prefix, service.conda)
        if service.debian:
            _unpack_debian(prefix, service.debian)
        if service.npm:
            _install_npm(prefix, service.npm)
        prefix.mkdir(exist_ok=True)
        record.write_text(json.dumps(wanted))


def _install_conda(prefix: Path, packages: list[str]) -> None:
    subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix,
                    "--override-channels", "--channel", "conda-forge", *packages], check=True)


def _unpack_debian(prefix: Path, packages: list[str]) -> None:
    """With whatever they need that the system lacks. Installing them would start daemons."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        subprocess.run(["apt-get", "install", "-qq", "--download-only", "--reinstall",
                        "--no-install-recommends", "-o", "Debug::NoLocking=true",
                        "-o", f"Dir::Cache::archives={folder}", *packages], check=True)
        for archive in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, prefix], check=True)
    # Some folders are meant for an account that only a real installation would create.
    subprocess.run(["chmod", "-R", "a+rX", prefix], check=True)


def _install_npm(prefix: Path, packages: list[str]) -> None:
    subprocess.run(["npm", "install", "--prefix", prefix, "--no-audit", "--no-fund",
                    "--ignore-scripts", "--loglevel=error", *packages], check=True)
