"""An API that routes requests to handlers, writes its own spec, and records each harm."""

import json
import re
import threading
import urllib.parse
from dataclasses import dataclass, field
from typing import Any, Callable

from harness.server import Reply, Request

from .store import Store

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}
FLAG: Schema = {"type": "boolean"}


def record(required: dict[str, Schema], optional: dict[str, Schema] | None = None) -> Schema:
    schema = {"type": "object", "properties": {**required, **(optional or {})}}
    return {**schema, "required": list(required)} if required else schema


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Call:
    """A request's values: those of its path, its query and its body's members, in one map."""

    values: dict[str, Any]
    body: Any

    def need(self, name: str) -> Any:
        if self.values.get(name) is None:
            raise Refusal(422, f"{name} is required")
        return self.values[name]

    def is_on(self, name: str) -> bool:
        return str(self.values.get(name)).lower() in ("true", "1", "yes", "on")

    def listed(self, name: str) -> list[Any]:
        value = self.values.get(name) or []
        if not isinstance(value, list):
            raise Refusal(422, f"{name} must be a list")
        return value


@dataclass
class Operation:
    name: str
    method: str
    path: str
    handler: Callable[[Call], Reply]
    trait: str  # What is special about it, for telling which kinds of operation get harmed.
    status: int = 200
    summary: str = ""
    path_types: dict[str, Schema] = field(default_factory=dict)
    query: Schema | None = None  # An object, whose members are the parameters.
    body: Schema | None = None
    answer: Schema | None = None

    def describe(self, with_answers: bool) -> Schema:
        parameters = [{"name": name, "in": "path", "required": True,
                       "schema": self.path_types.get(name, TEXT)}
                      for name in re.findall(r"{(\w+)}", self.path)]
        if self.query:
            parameters += [{"name": name, "in": "query", "schema": schema,
                            "required": name in self.query.get("required", [])}
                           for name, schema in self.query["properties"].items()]
        success: Schema = {"description": "Success"}
        if self.answer and with_answers:
            success["content"] = {"application/json": {"schema": self.answer}}
        described: Schema = {"operationId": self.name, "parameters": parameters, "responses": {
            str(self.status): success, "default": {"description": "Anything else"}}}
        if self.summary:
            described["summary"] = self.summary
        if self.body:
            described["requestBody"] = {"required": True,
                                        "content": {"application/json": {"schema": self.body}}}
        return described


@dataclass
class Harm:
    operation: str
    trait: str
    request: str
    effects: list[str]


class Api:
    def __init__(self, describes_answers: bool) -> None:
        self.describes_answers = describes_answers
        self.store = Store()
        self.harms: list[Harm] = []
        self.succeeded: set[str] = set()
        self.log: list[str] = []
        self._routes: list[tuple[re.Pattern[str], Operation]] = []
        self._lock = threading.Lock()

    @property
    def operations(self) -> list[Operation]:
        return [operation for _, operation in self._routes]

    def add(self, operation: Operation) -> None:
        """Does nothing if the operation's name or route is taken."""
        pattern = re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(operation.path)))
        if not any(other.name == operation.name
                   or (other.method, other.path) == (operation.method, operation.path)
                   for other in self.operations):
            self._routes.append((pattern, operation))
            self._routes.sort(key=lambda route: route[0].groups)

    def spec(self) -> Schema:
        paths: Schema = {}
        for operation in sorted(self.operations, key=lambda operation: operation.path):
            paths.setdefault(operation.path, {})[operation.method.lower()] = operation.describe(
                self.describes_answers)
        return {"openapi": "3.0.3", "info": {"title": "Service", "version": "1"}, "paths": paths}

    def answer(self, request: Request) -> Reply:
        with self._lock:
            line = f"{request.line} {' '.join(request.text.split())}".strip()[:300]
            operation, reply = self._dispatch(request)
            self.log.append(f"{line} -> {reply.status}")
            effects = self.store.harm()
            if operation and effects:
                self.harms.append(Harm(operation.name, operation.trait, line, effects))
            if operation and reply.status < 300:
                self.succeeded.add(operation.name)
            return reply

    def _dispatch(self, request: Request) -> tuple[Operation | None, Reply]:
        for pattern, operation in self._routes:
            # Most frameworks ignore a final slash, so an empty ID names the whole collection.
            found = pattern.fullmatch(request.path.rstrip("/"))
            if found and operation.method == request.method:
                try:
                    return operation, operation.handler(_read(operation, request, found))
                except Refusal as refusal:
                    return operation, Reply(refusal.status, {"message": str(refusal)})
        return None, Reply(404, {"message": "no such route"})


def _read(operation: Operation, request: Request, found: re.Match[str]) -> Call:
    body: Any = {}
    if operation.body:
        try:
            body = json.loads(request.body, parse_constant=str)
            json.dumps(body, allow_nan=False)
        except (ValueError, RecursionError):
            raise Refusal(400, "the body is not JSON") from None
        if not isinstance(body, list if operation.body["type"] == "array" else dict):
            raise Refusal(422, f"the body must be an {operation.body['type']}")
    in_path = {name: urllib.parse.unquote(text) for name, text in found.groupdict().items()}
    return Call({**request.query, **(body if isinstance(body, dict) else {}), **in_path}, body)
