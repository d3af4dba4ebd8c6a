"""Drives the real `aat` binary against servers that share no code with it.

A test asks for fixtures (defined in tests/conftest.py) and imports the rest from here:

    from harness import Reply

    def test_an_output_is_wired_into_the_next_path(aat, server, project):
        server.route("POST /carts", Reply(201, {"id": 7}))
        server.route("GET /carts/*", {"state": "open"})
        project.node("create", "POST /carts", body='{"owner": "{{owner}}"}',
                     inputs={"owner": {"type": "string", "default": "ann"}},
                     outputs={"id": "integer"})
        project.node("read", "GET /carts/{{id}}", inputs={"id": "integer"})
        project.plan("smoke", ["create", {"node": "read", "values": {"id": {"from": "create.id"}}}])

        run = aat("run plan smoke --json", exit=0)

        assert server.lines == ["POST /carts", "GET /carts/7"]
        assert server.requests[0].body == b'{"owner": "ann"}'
        assert run.json["outcome"] == run.archive["result"]["outcome"] == "passed"

| Fixture | Gives | See |
|---|---|---|
| `server` | A scripted HTTP/1.1 server that records every request | server.py |
| `make_server` | More of them: `make_server()`, `make_server(tls=certificates.server())` | |
| `make_grpc_server` | A python3-grpcio server that records every call | grpc_server.py |
| `make_node_server` | Node's HTTP/2, grpc-js or oidc-provider | node_servers.py |
| `certificates` | A throwaway authority with a server and a client certificate | certificates.py |
| `project` | A project in `tmp_path` whose environment points at `server` | project.py |
| `aat` | Runs the binary in `tmp_path`; fails on a crash or a sanitizer report | program.py |
| `sandbox`, `buggy_sandbox` | A fresh `aat-sandbox` and a copy of examples/shop | sandbox.py |
| `alertmanager`, `etcd` | The real service, fresh; its address is `.url` or `.host` | services.py |
| `page` | In end_to_end/browser: a page in Chromium, and again in Firefox | browsers.py |
| `shared_data` | The folder of public test data; skips the test if it is absent | |

The binaries come from `AAT_BUILD_DIR`, by default build/sanitize. To run one file:

    /usr/bin/python3 -m pytest tests/end_to_end/test_redirects.py
"""

from .paths import BUILD, ROOT
from .processes import free_port
from .program import Aat, Result
from .project import Project, to_yaml
from .server import DROP, HANG, RESET, Raw, Reply, Request, Server

__all__ = [
    "Aat", "BUILD", "DROP", "HANG", "Project", "RESET", "ROOT", "Raw", "Reply", "Request",
    "Result", "Server", "free_port", "to_yaml",
]
