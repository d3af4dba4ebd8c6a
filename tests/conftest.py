"""The fixtures of every pytest suite. harness/__init__.py shows how to use them."""

import pytest

from harness import Aat, Project, Server
from harness.certificates import Certificates
from harness.grpc_server import GrpcServer
from harness.node_servers import NodeServer
from harness.paths import SHARED_DATA
from harness.sandbox import Sandbox
from harness.services import Alertmanager, Etcd


@pytest.fixture
def make_server():
    servers = []

    def make(**options):
        servers.append(Server(**options))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()
    for server in servers:
        if server.failures:
            raise server.failures[0]


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture
def make_grpc_server(tmp_path_factory):
    servers = []

    def make(**options):
        servers.append(GrpcServer(tmp_path_factory.mktemp("grpc"), **options))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


@pytest.fixture
def make_node_server(tmp_path_factory):
    servers = []

    def make(name, *packages, **settings):
        servers.append(NodeServer(tmp_path_factory.mktemp(name), name, *packages, **settings))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture
def project(tmp_path, server):
    return Project(tmp_path, server.url)


@pytest.fixture
def aat(tmp_path):
    runner = Aat(tmp_path, home=tmp_path / "home")
    yield runner
    runner.close()


@pytest.fixture
def make_sandbox(tmp_path_factory, aat):
    """`make_sandbox("--no-auth")` starts a sandbox with more flags."""
    sandboxes = []

    def make(*flags):
        sandboxes.append(Sandbox(tmp_path_factory.mktemp("sandbox"), aat, *flags))
        return sandboxes[-1]

    yield make
    for sandbox in sandboxes:
        sandbox.stop()


@pytest.fixture
def sandbox(make_sandbox):
    return make_sandbox()


@pytest.fixture
def buggy_sandbox(make_sandbox):
    return make_sandbox("--buggy")


@pytest.fixture
def alertmanager(tmp_path_factory):
    with Alertmanager(tmp_path_factory.mktemp("alertmanager")) as service:
        yield service


@pytest.fixture
def etcd(tmp_path_factory):
    with Etcd(tmp_path_factory.mktemp("etcd")) as service:
        yield service


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip(f"needs the public test data in {SHARED_DATA}")
    return SHARED_DATA
