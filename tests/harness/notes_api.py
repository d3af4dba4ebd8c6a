"""node/notes.js, over gRPC or GraphQL, and `aat fuzz` on it."""

from pathlib import Path
from typing import Any, Callable

from .node_servers import NodeServer
from .program import Aat, Result

SCHEMAS = {"grpc": Path(__file__).parent / "notes" / "notes.proto",
           "graphql": Path(__file__).parent / "notes" / "notes.graphql"}
PACKAGES = {"grpc": ("@grpc/grpc-js", "@grpc/proto-loader", "@grpc/reflection"),
            "graphql": ("graphql",)}
FEW_CASES = ("--fuzz-with", "fields", "--fuzz-cases", "1", "--no-narrow")


class NotesApi:
    def __init__(self, aat: Aat, make_node_server: Callable[..., NodeServer], protocol: str,
                 **settings: Any) -> None:
        self.aat, self.schema = aat, SCHEMAS[protocol]
        self.server = make_node_server("notes", *PACKAGES[protocol], protocol=protocol,
                                       schema=self.schema, **settings)
        host = self.server.host
        self.url = f"grpc://{host}" if protocol == "grpc" else f"http://{host}/graphql"

    @property
    def calls(self) -> set[str]:
        return {entry["call"] for entry in self.server.records if entry.get("call")}

    def fuzz(self, *flags: Any, source: Any = None, **options: Any) -> Result:
        __tracebackhide__ = True
        return self.aat("fuzz --seed 1 --json --fuzz-jobs 1 --fuzz-requests 900",
                        source or self.url, "--url", self.url, *flags, **options)


def listed(run: Result, key: str) -> set[str]:
    """The operations that are `reached`, `unreached` or `skipped`, in lowerCamelCase."""
    return {entry["operation"][0].lower() + entry["operation"][1:]
            for entry in run.json["operations"][key]}
