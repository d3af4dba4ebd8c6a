"""Real services, each run fresh on loopback with a scratch folder. The benchmarks use them too.

    with Alertmanager(scratch) as alertmanager:
        print(alertmanager.url)

Their Debian packages are unpacked into build/services, because installing them would start
daemons on a contributor's machine. `python3 -m harness.services` fetches them all ahead of time.
"""

import fcntl
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Optional, TypeVar

from .paths import ROOT
from .processes import Daemon, answers, free_ports

UNPACKED = ROOT / "build" / "services"
ALERTMANAGER_PACKAGE = "prometheus-alertmanager"
ALERTMANAGER_DATA = "/usr/share/prometheus/alertmanager"
ETCD_PACKAGE = "etcd-server"
ETCD_PROTO_PACKAGES = ("golang-etcd-server-dev", "golang-github-gogo-protobuf-dev",
                       "golang-github-gogo-googleapis-dev")

Self = TypeVar("Self", bound="Service")


@contextmanager
def _locked() -> Iterator[None]:
    """Keeps parallel test workers from writing the same files."""
    UNPACKED.mkdir(parents=True, exist_ok=True)
    with (UNPACKED / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def unpack(*packages: str) -> Path:
    """Unpacks Debian packages, once, and returns the folder that stands for `/`."""
    with _locked():
        for package in packages:
            done = UNPACKED / f".{package}.unpacked"
            if not done.exists():
                _download_and_extract(package)
                done.touch()
    return UNPACKED


def _download_and_extract(package: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = subprocess.run(["apt-get", "download", package], cwd=folder,
                                  capture_output=True, text=True)
        if download.returncode != 0:
            raise RuntimeError(f"cannot download {package}:\n{download.stderr}")
        subprocess.run(["dpkg", "-x", next(Path(folder).glob("*.deb")), UNPACKED], check=True)


def _relocated_alertmanager() -> Path:
    """A copy of the program that looks for its templates in its working directory.

    Debian's build reads them from a fixed path, which exists only if the package is installed.
    """
    program = unpack(ALERTMANAGER_PACKAGE) / "usr/bin/prometheus-alertmanager"
    relocated = program.with_suffix(".relocated")
    with _locked():
        if not relocated.exists():
            here = b".".ljust(len(ALERTMANAGER_DATA), b"/")
            partial = program.with_suffix(".partial")
            partial.write_bytes(program.read_bytes().replace(ALERTMANAGER_DATA.encode(), here))
            partial.chmod(0o755)
            partial.rename(relocated)
    return relocated


def etcd_proto_roots() -> list[Path]:
    """The import roots of etcd's own .proto files."""
    source = unpack(*ETCD_PROTO_PACKAGES) / "usr/share/gocode/src"
    return [source / "go.etcd.io", source / "github.com/gogo/protobuf",
            source / "github.com/gogo/googleapis"]


class Service:
    """A running service at `host` (`127.0.0.1:PORT`), or `url`. Stopping keeps its data."""

    health_path = "/"

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.port, self.peer_port = free_ports(2)
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"
        self.daemon: Optional[Daemon] = None
        scratch.mkdir(parents=True, exist_ok=True)
        self.start()

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self) -> None:
        self.daemon = Daemon(self.command(), self.scratch / "log",
                             lambda: answers(self.url + self.health_path))

    def stop(self) -> None:
        if self.daemon:
            self.daemon.kill()
            self.daemon = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class Alertmanager(Service):
    """Prometheus Alertmanager with no integrations. Its API is under `url + "/api/v2"`."""

    health_path = "/-/ready"

    def command(self) -> list[str]:
        (self.scratch / "config.yml").write_text(
            "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
        shutil.copytree(unpack(ALERTMANAGER_PACKAGE) / ALERTMANAGER_DATA.lstrip("/"), self.scratch,
                        dirs_exist_ok=True)
        return [str(_relocated_alertmanager()), "--config.file=config.yml", "--storage.path=data",
                f"--web.listen-address={self.host}", "--cluster.listen-address="]


class Etcd(Service):
    """A one-member etcd, with gRPC and its JSON gateway on the same port."""

    health_path = "/health"

    def command(self) -> list[str]:
        peer = f"http://127.0.0.1:{self.peer_port}"
        return [str(unpack(ETCD_PACKAGE) / "usr/bin/etcd"), "--data-dir", "data",
                "--listen-client-urls", self.url, "--advertise-client-urls", self.url,
                "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer,
                "--initial-cluster", f"default={peer}",
                # A lone member need not wait the default second to elect itself.
                "--heartbeat-interval", "10", "--election-timeout", "100"]


if __name__ == "__main__":
    unpack(ALERTMANAGER_PACKAGE, ETCD_PACKAGE, *ETCD_PROTO_PACKAGES)
