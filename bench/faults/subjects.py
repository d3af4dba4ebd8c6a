"""The APIs with planted faults, each behind one interface."""

import http.client
import json
import socket
import subprocess
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Protocol

from garage.api import BASE_PATH, TOKENS, Api, Request, Response
from garage.faults import FAULTS, Fault, Ledger

BOX_OFFICE = Path(__file__).resolve().parent / "boxoffice"
BOX_OFFICE_FAULTS = {
    row["name"]: Fault(**row | {"findings": tuple(row.get("findings", Fault.findings))})
    for row in json.loads((BOX_OFFICE / "faults.json").read_text())}


class Running(Protocol):
    planted: frozenset[str]
    ledger: Ledger

    def answer(self, request: Request) -> Response | None: ...


@dataclass(frozen=True)
class Subject:
    faults: dict[str, Fault]
    start: Callable[[bool], AbstractContextManager[Running]]
    """Takes whether the faults are fixed."""
    spec_path: str
    base_path: str
    header: str
    credential: str
    other_credential: str

    def variables(self) -> dict[str, str]:
        """Those that a cause's curl line reads the credentials from."""
        name = self.header.upper().replace("-", "_")
        return {f"AAT_{name}": self.credential, f"AAT_OTHER_{name}": self.other_credential}


class BoxOffice:
    """Passes each request on to the Node process, and keeps to itself what that set off."""

    def __init__(self, port: int, fixed: bool) -> None:
        self.port = port
        self.planted = frozenset(() if fixed else BOX_OFFICE_FAULTS)
        self.ledger = Ledger()

    def answer(self, request: Request) -> Response | None:
        headers = {"host": "localhost", **request.headers, "content-length": str(len(request.body))}
        headers.pop("expect", None)
        lines = [f"{request.method} {request.target} HTTP/1.1", *map(": ".join, headers.items())]
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall("\r\n".join([*lines, "", ""]).encode("latin-1") + request.body)
            with http.client.HTTPResponse(connection, method=request.method) as reply:
                reply.begin()
                set_off = reply.getheader("Set-Off", "").split()
                self.ledger.record(request.fingerprint(), set(set_off))
                return Response(reply.status, reply.read())


@contextmanager
def box_office(fixed: bool) -> Iterator[Running]:
    command = ["node", str(BOX_OFFICE / "server.js"), "--port", "0", "--tell", *["--fixed"] * fixed]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as node:
        assert node.stdout
        try:
            yield BoxOffice(int(node.stdout.readline().split(b":")[1]), fixed)
        finally:
            node.kill()


def garage(fixed: bool) -> AbstractContextManager[Running]:
    return nullcontext(Api(frozenset(() if fixed else FAULTS)))


SUBJECTS = {
    "garage": Subject(FAULTS, garage, "/openapi.json", BASE_PATH, "Authorization",
                      f"Bearer {TOKENS['alice']}", f"Bearer {TOKENS['bob']}"),
    "boxoffice": Subject(BOX_OFFICE_FAULTS, box_office, "/swagger.json", "/rpc", "X-Api-Key",
                         "boxoffice-key-north", "boxoffice-key-south"),
}
