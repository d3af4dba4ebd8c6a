"""Starts and stops server processes on loopback ports."""

import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Callable, Mapping, Optional, Sequence

START_SECONDS = 30


def free_ports(count: int) -> list[int]:
    """Distinct loopback ports on which nothing listens."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.socket()) for _ in range(count)]
        for listener in listeners:
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in listeners]


def free_port() -> int:
    return free_ports(1)[0]


def direct_opener() -> urllib.request.OpenerDirector:
    """An HTTP client that ignores the proxy variables of whoever runs the tests."""
    return urllib.request.build_opener(urllib.request.ProxyHandler({}))


def answers(url: str) -> bool:
    """Whether a GET of `url` succeeds."""
    try:
        with direct_opener().open(url, timeout=5):
            return True
    except OSError:
        return False


class Daemon:
    """A server process that is ready once constructed. Its output is appended to `log`."""

    def __init__(self, command: Sequence[str], log: Path, ready: Callable[[], bool],
                 env: Optional[Mapping[str, str]] = None) -> None:
        self.log = log
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                            stderr=output, cwd=log.parent, env=env)
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{command[0]} did not start:\n{self.output}")
            time.sleep(0.01)

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def stop(self) -> None:
        """Asks the process to end, and kills it if it does not."""
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
