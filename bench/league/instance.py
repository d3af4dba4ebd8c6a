"""One fresh run of a service: unprivileged, in namespaces that end with it."""

import json
import os
import pwd
import socket
import subprocess
import sysconfig
import time
import urllib.error
import urllib.request
from http.client import HTTPException
from pathlib import Path
from string import Template

from description import Description, Read
from harness.processes import direct_opener
from packages import prefix_of

START_SECONDS = 180
PROGRAM_FOLDERS = ("bin", "usr/bin", "usr/sbin", "node_modules/.bin")


class StartError(Exception):
    pass


def in_namespaces(command: list[str]) -> list[str]:
    """A network with only loopback, and process IDs of its own, so that no child outlives it."""
    as_user = [] if os.getuid() == 0 else ["--map-current-user", "--keep-caps"]
    return ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", *as_user, *command]


class Instance:
    """Ready once constructed. Only for the first process of `in_namespaces`: its exit stops it."""

    def __init__(self, service: Description, home: Path, log: Path) -> None:
        if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise StartError("this process is not alone in a network that has only loopback")
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        self.service, self.home, self.log = service, home, log
        self.account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        self.variables = self._variables()
        self.headers: dict[str, str] = {}

        os.chown(home, self.account.pw_uid, self.account.pw_gid)
        for name, text in service.files.items():
            (home / name).write_text(self.expand(text))
            os.chown(home / name, self.account.pw_uid, self.account.pw_gid)
        if subprocess.call(self._shell('test -r "$PREFIX"'), env=self.variables):
            raise StartError(f"the user {self.account.pw_name} cannot read {prefix_of(service)}; "
                             "make build/services a link to a folder that it can")
        self._run(service.setup)
        with log.open("ab") as output:
            self.process = subprocess.Popen(self._shell(service.start), stdout=output, cwd=home,
                                            stderr=output, stdin=subprocess.DEVNULL,
                                            env=self.variables)
        self._wait_until_ready()

    @property
    def has_died(self) -> bool:
        return self.process.poll() is not None

    def expand(self, text: str) -> str:
        return Template(text).safe_substitute(self.variables)

    def send(self, read: Read) -> tuple[int, bytes]:
        """The status is 0 if there was no answer."""
        url = read.path if "://" in read.path else self.service.url + read.path
        body = None if read.body is None else json.dumps(read.body).encode()
        headers = {**self.headers, **({"Content-Type": "application/json"} if body else {})}
        try:
            with direct_opener().open(urllib.request.Request(url, body, headers),
                                      timeout=30) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()
        except (OSError, HTTPException):
            return 0, b""

    def spec(self) -> bytes:
        if "://" not in self.service.spec:
            return (self.home / self.expand(self.service.spec)).read_bytes()
        status, body = self.send(Read(self.service.spec))
        if status != 200:
            raise StartError(f"{self.service.spec} answered {status}")
        return body

    def _variables(self) -> dict[str, str]:
        prefix = prefix_of(self.service)
        folders = [f"{prefix}/{name}" for name in PROGRAM_FOLDERS]
        libraries = f"{prefix}/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
        plain = {"PREFIX": str(prefix), "HOME": str(self.home), "TMPDIR": str(self.home),
                 "USER": self.account.pw_name, "LANG": "C.UTF-8", "LD_LIBRARY_PATH": libraries,
                 "PATH": ":".join([*folders, os.defpath])}
        return {**plain, **{name: Template(text).safe_substitute(plain)
                            for name, text in self.service.env.items()}}

    def _shell(self, script: str) -> list[str]:
        become = [f"--reuid={self.account.pw_uid}", f"--regid={self.account.pw_gid}",
                  "--clear-groups"] if os.getuid() == 0 else []
        return ["/usr/bin/setpriv", *become, "--no-new-privs", "--inh-caps=-all",
                "--ambient-caps=-all", "/bin/bash", "-eo", "pipefail", "-c", script]

    def _run(self, script: str) -> str:
        with self.log.open("ab") as output:
            run = subprocess.run(self._shell(script), stdout=subprocess.PIPE, stderr=output,
                                 stdin=subprocess.DEVNULL, cwd=self.home, env=self.variables,
                                 timeout=START_SECONDS)
            if run.returncode != 0:
                output.write(run.stdout)
                raise StartError(f"exit {run.returncode} from: {script.strip()}")
        return run.stdout.decode(errors="replace").strip()

    def _wait_until_ready(self) -> None:
        """Until it answers at all, and then until it answers its first read for the credential."""
        deadline = time.monotonic() + START_SECONDS

        def wait_for(statuses: range) -> None:
            while (status := self.send(self.service.watch[0])[0]) not in statuses:
                if self.has_died:
                    raise StartError(f"it exited with {self.process.returncode}")
                if time.monotonic() > deadline or status in (401, 403):
                    raise StartError(f"{self.service.watch[0].path} answered {status or 'nothing'}")
                time.sleep(0.2)

        wait_for(range(200, 500))
        self.variables["TOKEN"] = self._run(self.service.login)
        self.headers = {name: self.expand(text) for name, text in self.service.headers.items()}
        wait_for(range(200, 300))
