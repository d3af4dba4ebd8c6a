"""node/notes.js, over REST, gRPC or GraphQL, and `aat fuzz` on it."""

from pathlib import Path
from typing import Any, Callable

from .node_servers import NodeServer
from .program import Aat, Result

SCHEMAS = {"rest": Path(__file__).parent / "notes" / "notes.yaml",
           "grpc": Path(__file__).parent / "notes" / "notes.proto",
           "graphql": Path(__file__).parent / "notes" / "notes.graphql"}
PACKAGES = {"grpc": ("@grpc/grpc-js", "@grpc/proto-loader", "@grpc/reflection"),
            "graphql": ("graphql",), "rest": ()}
FEW_CASES = ("--fuzz-with", "fields", "--fuzz-cases", "1", "--no-narrow")


class NotesApi:
    def __init__(self, aat: Aat, make_node_server: Callable[..., NodeServer], protocol: str,
                 **settings: Any) -> None:
        self.aat, self.schema = aat, SCHEMAS[protocol]
        self.server = make_node_server("notes", *PACKAGES[protocol], protocol=protocol,
                                       schema=self.schema, **settings)
        host = self.server.host
        self.url = {"rest": f"http://{host}", "grpc": f"grpc://{host}",
                    "graphql": f"http://{host}/graphql"}[protocol]
        self.source = self.schema if protocol == "rest" else self.url

    def name(self, operation: str) -> str:
        """As this protocol spells it."""
        return operation[0].upper() + operation[1:] if self.url.startswith("grpc") else operation

    @property
    def calls(self) -> set[str]:
        return {entry["call"] for entry in self.server.records if entry.get("call")}

    def fuzz(self, *flags: Any, source: Any = None, **options: Any) -> Result:
        __tracebackhide__ = True
        return self.aat("fuzz --seed 1 --json --fuzz-jobs 1 --fuzz-requests 900",
                        source or self.source, "--url", self.url, *flags, **options)


def listed(run: Result, key: str) -> set[str]:
    """The operations that are `reached`, `unreached` or `skipped`, in lowerCamelCase."""
    return {entry["operation"][0].lower() + entry["operation"][1:]
            for entry in run.json["operations"][key]}
