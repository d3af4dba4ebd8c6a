"""A gRPC server that shares no code with ours: lockers/serve.py, in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, Optional

from .processes import Daemon, free_port

LOCKERS = Path(__file__).parent / "lockers"
LOCKERS_PROTO = LOCKERS / "lockers.proto"


def compile_descriptors(output: Path, *flags: str) -> Path:
    subprocess.run(["protoc", "-I", str(LOCKERS), f"--descriptor_set_out={output}", *flags,
                    str(LOCKERS_PROTO)], check=True)
    return output


class GrpcServer:
    """Listens at `url`. `reflection` is "v1" or "v1alpha", `tls` is the paths of a key, its
    certificate and the authority for clients (or None), and `acts` is as serve.py describes."""

    def __init__(self, folder: Path, *, reflection: Optional[str] = None, tls: Any = None,
                 acts: Any = None, socket: Optional[Path] = None) -> None:
        self.folder = folder
        self.host = f"unix://{socket}" if socket else f"127.0.0.1:{free_port()}"
        self.url = f"{'grpcs' if tls else 'grpc'}://{self.host}"
        self.descriptors = compile_descriptors(folder / "lockers.pb", "--include_imports")
        self._settings = {"listen": self.host, "reflection": reflection, "tls": tls,
                          "acts": acts or {}, "descriptors": self.descriptors,
                          "calls": folder / "calls.jsonl", "ready": folder / "ready"}
        self.forget_calls()
        self.start()

    @property
    def calls(self) -> list[Any]:
        """The `method`, `peer`, `metadata` and `message` of each call so far."""
        return [json.loads(line) for line in (self.folder / "calls.jsonl").read_text().splitlines()]

    def forget_calls(self) -> None:
        (self.folder / "calls.jsonl").write_text("")

    def start(self) -> None:
        ready = self.folder / "ready"
        ready.unlink(missing_ok=True)
        command = [sys.executable, str(LOCKERS / "serve.py"),
                   json.dumps(self._settings, default=str)]
        self.daemon = Daemon(command, self.folder / "log", ready.exists)

    def stop(self) -> None:
        self.daemon.kill()
