"""Servers written with other people's libraries for Node.js: the scripts in node/."""

import json
import time
from pathlib import Path
from typing import Any, Callable

import pytest

from .paths import ROOT
from .processes import START_SECONDS, Daemon, free_port

NPM_MODULES = ROOT / "build" / "npm" / "node_modules"


class NodeServer:
    """Runs node/NAME.js, which listens on `host`. Skips the test if a package is not installed."""

    def __init__(self, folder: Path, name: str, *packages: str, **settings: Any) -> None:
        for package in packages:
            if not (NPM_MODULES / package).is_dir():
                pytest.skip(f"needs {package}, which ./dev test installs")
        port = free_port()
        self.host = f"127.0.0.1:{port}"
        self._records = folder / "records.jsonl"
        script = Path(__file__).parent / "node" / f"{name}.js"
        settings = {"port": port, "modules": NPM_MODULES, **settings}
        self._daemon = Daemon(["node", str(script), json.dumps(settings, default=str)],
                              folder / "log", self._records.exists)

    @property
    def records(self) -> list[Any]:
        """What the script has noted of each request so far."""
        return [json.loads(line) for line in self._records.read_text().splitlines()]

    def wait_for(self, is_wanted: Callable[[Any], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not any(map(is_wanted, self.records)):
            assert time.monotonic() < deadline, "the server never noted such a request"
            time.sleep(0.01)

    def stop(self) -> None:
        self._daemon.kill()
