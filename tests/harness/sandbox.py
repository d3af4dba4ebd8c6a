"""A fresh `aat-sandbox` with no latency, and a copy of examples/shop that points at it."""

import json
import re
import shutil
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any, Optional

from .paths import BUILD, ROOT
from .processes import Daemon, answers, direct_opener, free_ports
from .program import SANITIZER_REPORT, Aat, Result

EXAMPLE_PORTS = ("8765", "8766", "8767")


class Sandbox:
    """`sandbox.aat("run plan smoke")` runs in `sandbox.project`, the copy of the example.

    `api_url`, `pay_url` and `grpc_host` are its listeners. `vars` holds the `--var` arguments that
    point any other copy of the example at them.
    """

    def __init__(self, folder: Path, aat: Aat, *flags: str,
                 program: Path = BUILD / "aat-sandbox") -> None:
        self._aat = aat
        self.ports = free_ports(3)
        self.api_host, self.pay_host, self.grpc_host = (f"127.0.0.1:{port}" for port in self.ports)
        self.api_url, self.pay_url = f"http://{self.api_host}", f"http://{self.pay_host}"
        self.vars = ["--var", f"apiHost={self.api_host}", "--var", f"payHost={self.pay_host}"]
        self.project = folder / "shop"
        shutil.copytree(ROOT / "examples" / "shop", self.project,
                        ignore=shutil.ignore_patterns("_output"))
        self.adopt(self.project)
        command = [str(program), "serve", "--latency", "0", "--quiet", *flags]
        for listener, port in zip(("api", "pay", "grpc"), self.ports):
            command += [f"--{listener}-port", str(port)]
        self.daemon = Daemon(command, folder / "sandbox.log", self._ready, aat.env)

    def adopt(self, project: Path) -> None:
        """Points a copy of the example at this sandbox by rewriting its default addresses."""
        hosts = dict(zip(EXAMPLE_PORTS, (self.api_host, self.pay_host, self.grpc_host)))
        for file in project.glob("*.yaml"):
            file.write_text(re.sub(rf"(?:localhost|127\.0\.0\.1):({'|'.join(hosts)})\b",
                                   lambda address: hosts[address[1]], file.read_text()))

    def aat(self, *arguments: Any, **options: Any) -> Result:
        __tracebackhide__ = True
        return self._aat(*arguments, **{"cwd": self.project, **options})

    def call(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        """Calls the shop directly, with a token: `call("GET", "/us/v1/orders")`."""
        _, grant = self._exchange(
            "POST", "/oauth/token", {"Content-Type": "application/x-www-form-urlencoded"},
            b"grant_type=client_credentials&client_id=aat-shop&client_secret=aat-shop-secret")
        headers = {"Authorization": f"Bearer {grant['access_token']}",
                   "Content-Type": "application/json"}
        return self._exchange(method, path, headers,
                              None if body is None else json.dumps(body).encode())

    def stop(self) -> None:
        self.daemon.stop()
        assert not SANITIZER_REPORT.search(self.daemon.output), self.daemon.output

    def _ready(self) -> bool:
        return answers(f"{self.api_url}/healthz") and answers(f"{self.pay_url}/healthz")

    def _exchange(self, method: str, path: str, headers: dict[str, str],
                  data: Optional[bytes]) -> tuple[int, Any]:
        request = urllib.request.Request(self.api_url + path, data, headers, method=method)
        try:
            response = direct_opener().open(request, timeout=30)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.loads(response.read() or "null")
