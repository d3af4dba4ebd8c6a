"""Runs a binary under test with a time limit, its own HOME and none of the caller's variables."""

import json
import os
import re
import shlex
import signal
import subprocess
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Mapping, Optional, Union

from .paths import BUILD

SANITIZER_REPORT = re.compile(r"(?:ERROR: |WARNING: |FATAL: |==)\w+Sanitizer|:\d+: runtime error: ")
CRASHES = {-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGFPE}
INHERITED = ("PATH", "TMPDIR", "ASAN_OPTIONS", "TSAN_OPTIONS", "GCOV_PREFIX")


@cache
def is_sanitized() -> bool:
    return re.search(rb"__[at]san_init", (BUILD / "aat").read_bytes()) is not None


def memory_cap(megabytes: int) -> tuple[str, ...]:
    """A wrapper that ends a command which takes more memory than that."""
    if not is_sanitized():
        return ("prlimit", f"--data={megabytes * 1024 * 1024}")
    # A sanitizer reserves terabytes of address space, so it has to watch the limit itself.
    return ("env", f"ASAN_OPTIONS=hard_rss_limit_mb={megabytes}:quarantine_size_mb=16")


def isolated_environment(home: Path) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return {**inherited, "HOME": str(home), "LANG": "C.UTF-8", "TZ": "UTC",
            "UBSAN_OPTIONS": "print_stacktrace=1"}


@dataclass(repr=False)
class Result:
    command: list[str]
    cwd: Path
    exit: int
    stdout_bytes: bytes
    stderr_bytes: bytes

    def __repr__(self) -> str:
        return (f"$ {shlex.join(self.command)}\nexit {self.exit}\n"
                f"--- stdout\n{self.stdout[-6000:]}--- stderr\n{self.stderr[-6000:]}")

    @cached_property
    def stdout(self) -> str:
        return self.stdout_bytes.decode(errors="backslashreplace")

    @cached_property
    def stderr(self) -> str:
        return self.stderr_bytes.decode(errors="backslashreplace")

    @property
    def output(self) -> str:
        """Both streams."""
        return self.stdout + self.stderr

    @cached_property
    def json(self) -> Any:
        """All of stdout, parsed."""
        return json.loads(self.stdout_bytes)

    @cached_property
    def archive_path(self) -> Path:
        """The archive.json of a run, or the folder of a batch, as the output names it."""
        named = re.search(r'^Archive: (.+)$|^  "archive_path": "(.+)"', self.output, re.MULTILINE)
        assert named, f"the output names no archive\n{self}"
        return self.cwd / (named[1] or named[2])

    @cached_property
    def archive(self) -> Any:
        """The run's archive.json, or the batch's batch.json, parsed."""
        path = self.archive_path
        return json.loads((path / "batch.json" if path.is_dir() else path).read_bytes())

    def step(self, step_id: str) -> Any:
        """The archive's record of one step or cleanup step."""
        records = (self.archive["steps"] or []) + self.archive.get("cleanup", [])
        by_id = {record.get("stepId", record["node"]): record for record in records}
        assert step_id in by_id, f"no step {step_id} among {list(by_id)}"
        return by_id[step_id]


class Running:
    """A started command: signal it through `process`, then `finish()` it."""

    def __init__(self, command: list[str], cwd: Path, **options: Any) -> None:
        self.command, self.cwd = command, cwd
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, cwd=cwd, **{**pipes, **options})

    def finish(self, *, exit: Optional[int] = None, stdin: Union[bytes, str, None] = None,
               timeout: float = 60) -> Result:
        """Fails the test on a hang, a crash, a sanitizer report or an exit code but `exit`."""
        __tracebackhide__ = True
        hung = False
        try:
            stdout, stderr = self.process.communicate(
                stdin.encode() if isinstance(stdin, str) else stdin, timeout)
        except subprocess.TimeoutExpired:
            hung = True
            self.process.kill()
            stdout, stderr = self.process.communicate()
        result = Result(self.command, self.cwd, self.process.returncode, stdout or b"",
                        stderr or b"")
        assert not hung, f"still running after {timeout} s\n{result}"
        assert not SANITIZER_REPORT.search(result.stderr), f"sanitizer report\n{result}"
        assert result.exit not in CRASHES, f"crashed\n{result}"
        assert exit is None or result.exit == exit, f"expected exit {exit}\n{result}"
        return result


class Aat:
    """`aat("run plan smoke --var", value, exit=0)` runs a command to its end.

    The first argument is split as a shell would; the others are passed as they are. Keywords:
    `exit` (checked if given), `stdin`, `timeout`, `memory_mb`, `cwd`, `env` (added variables),
    `program` (such as "aat-sandbox"), `wrapper` (words put before it), and those of `Popen`.
    """

    def __init__(self, cwd: Path, home: Path) -> None:
        self.cwd = cwd
        self.env = isolated_environment(home)
        self._started: list[Running] = []

    def __call__(self, line: Any = "", *arguments: Any, exit: Optional[int] = None,
                 stdin: Union[bytes, str, None] = None, timeout: float = 60,
                 **options: Any) -> Result:
        __tracebackhide__ = True
        running = self.start(line, *arguments, **options)
        return running.finish(exit=exit, stdin=stdin, timeout=timeout)

    def start(self, line: Any = "", *arguments: Any, cwd: Optional[Path] = None,
              env: Optional[Mapping[str, str]] = None, program: str = "aat",
              wrapper: tuple[str, ...] = (), memory_mb: int = 0, **options: Any) -> Running:
        """Starts a command without waiting. It is killed when the test ends, if it still runs."""
        words = shlex.split(line) if isinstance(line, str) else list(line)
        wrapper += memory_cap(memory_mb) if memory_mb else ()
        command = [str(word) for word in (*wrapper, BUILD / program, *words, *arguments)]
        running = Running(command, cwd or self.cwd, env={**self.env, **(env or {})}, **options)
        self._started.append(running)
        return running

    def commands(self, program: str = "aat") -> list[str]:
        """Every command that the program's help lists."""
        listing = self("--help", program=program, exit=0).stdout.partition("Commands:\n")[2]
        return re.findall(r"^  ([a-z-]+(?: [a-z-]+)*)(?:  |$)", listing.partition("\n\n")[0], re.M)

    def close(self) -> None:
        for running in self._started:
            if running.process.poll() is None:
                running.process.kill()
                running.process.wait()
