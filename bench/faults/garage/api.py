"""Routes a request by openapi.json, checks it against that document, and runs its handler."""

import hashlib
import importlib
import json
import math
import re
import secrets
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .call import IMPLEMENTATIONS, Call, Implementation, Refusal, WorkerDied
from .faults import Ledger
from .store import Store
from .validation import Json, Problem, check, from_text

SPEC_FILE = Path(__file__).resolve().parent.parent / "openapi.json"
BASE_PATH = "/api"
TOKENS = {"alice": "garage-token-alice", "bob": "garage-token-bob"}
FORM = "application/x-www-form-urlencoded"
MAX_NESTING = 32

for _handlers in ("billing", "catalog", "customers", "jobs", "vehicles"):
    importlib.import_module(f".{_handlers}", __package__)


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes

    def fingerprint(self) -> bytes:
        """Tells requests apart by all that a handler reads, except the credential."""
        headers = [self.headers.get(name)
                   for name in ("x-priority", "accept-language", "idempotency-key")]
        parts = (self.method, self.target, headers, self.body)
        return hashlib.sha256(repr(parts).encode()).digest()


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""


@dataclass(frozen=True)
class Route:
    method: str
    pattern: re.Pattern[str]
    operation: Json
    implementation: Implementation

    @property
    def success(self) -> int:
        return int(min(self.operation["responses"]))


def resolve(node: Json, document: Json) -> Json:
    """A copy with each $ref replaced by its target. The document has no cycles."""
    if isinstance(node, list):
        return [resolve(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        return resolve(document["components"][section][name], document)
    return {key: resolve(value, document) for key, value in node.items()}


def load_routes() -> list[Route]:
    document = json.loads(SPEC_FILE.read_text())
    return [
        Route(method.upper(), re.compile(BASE_PATH + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", path)),
              operation, IMPLEMENTATIONS[operation["operationId"]])
        for path, operations in resolve(document["paths"], document).items()
        for method, operation in operations.items()
    ]


def error(status: int, message: str) -> Response:
    return Response(status, json.dumps({"message": message}).encode())


def is_storable(value: Json, depth: int = 0) -> bool:
    """Whether it can be sent back as JSON: no infinity, lone surrogate or deep nesting."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return depth < MAX_NESTING and all(is_storable(item, depth + 1) for item in value)
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)
    return not isinstance(value, float) or math.isfinite(value)


def parse_pairs(encoded: bytes) -> dict[str, str]:
    try:
        return dict(urllib.parse.parse_qsl(encoded.decode(), True, errors="strict"))
    except ValueError:
        raise Refusal(400, "the parameters are not UTF-8") from None


def parse_body(request: Request, media_type: str, schema: Json) -> Json:
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != media_type:
        raise Refusal(415, f"the body must be {media_type}")
    if media_type == FORM:
        return {name: from_text(text, schema["properties"][name])
                for name, text in parse_pairs(request.body).items() if name in schema["properties"]}
    try:
        body = json.loads(request.body.decode())
    except (ValueError, RecursionError):
        raise Refusal(400, "the body is not JSON") from None
    if not is_storable(body):
        raise Refusal(400, "the body holds a value that cannot be stored")
    return body


def read_inputs(call: Call, request: Request, route: Route,
                segments: dict[str, str]) -> Iterator[Problem]:
    """Fills in the call's parameters and body, and yields what breaks the spec."""
    query = parse_pairs(request.target.partition("?")[2].encode("latin-1"))
    for parameter in route.operation.get("parameters", []):
        name, schema = parameter["name"], parameter["schema"]
        if parameter["in"] == "path":
            text: str | None = urllib.parse.unquote(segments[name])
        elif parameter["in"] == "query":
            text = query.get(name)
        else:
            text = request.headers.get(name.lower())
        if text is not None:
            call.parameters[name] = from_text(text, schema)
            yield from check(call.parameters[name], schema, name)
    for media_type, content in route.operation.get("requestBody", {}).get("content", {}).items():
        call.body = parse_body(request, media_type, content["schema"])
        yield from check(call.body, content["schema"], "body")


def authenticate(call: Call, request: Request, unchecked: dict[str, str]) -> None:
    header = request.headers.get("authorization")
    call.user = next((user for user, token in TOKENS.items() if header == f"Bearer {token}"), None)
    rule = "token wrong" if header else "token missing"
    call.require(call.user is not None, 401, "a valid bearer token is required",
                 unchecked.get(rule, ""))


class Api:
    def __init__(self, planted: frozenset[str]) -> None:
        self.planted = planted
        self.store = Store()
        self.ledger = Ledger()
        self._routes = load_routes()

    def answer(self, request: Request) -> Response | None:
        """None means that the connection is dropped."""
        if (request.method, request.target) == ("GET", "/openapi.json"):
            return Response(200, SPEC_FILE.read_bytes())
        call = Call(self.store, self.planted)
        with self.store.lock:
            try:
                return self._dispatch(call, request)
            except Refusal as refusal:
                return error(refusal.status, str(refusal))
            except WorkerDied:
                return None
            except Exception as crash:
                trace = secrets.token_hex(8)
                return error(500, f"unexpected {type(crash).__name__} (trace {trace})")
            finally:
                self.ledger.record(request.fingerprint(), call.triggered)

    def _find_route(self, request: Request) -> tuple[Route, dict[str, str]]:
        path = request.target.partition("?")[0]
        refusal = Refusal(404, "no such path")
        for route in self._routes:
            if match := route.pattern.fullmatch(path):
                if route.method == request.method:
                    return route, match.groupdict()
                refusal = Refusal(405, "this path does not take that method")
        raise refusal

    def _dispatch(self, call: Call, request: Request) -> Response:
        route, segments = self._find_route(request)
        unchecked = route.implementation.unchecked
        authenticate(call, request, unchecked)
        for place, rule, message in read_inputs(call, request, route, segments):
            call.require(False, 400, f"{place} {message}", unchecked.get(f"{place} {rule}", ""))
        body = route.implementation.handle(call)
        return Response(route.success, b"" if body is None else json.dumps(body).encode())
