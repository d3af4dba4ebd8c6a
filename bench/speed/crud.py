"""An API of any size: its OpenAPI document, and an application that keeps to it."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import Any, Callable

OPERATIONS_A_RESOURCE = 5
PAGE = 3
SYLLABLES = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru"]

KINDS: list[tuple[dict[str, Any], Callable[[Any], bool]]] = [
    ({"type": "string", "minLength": 1, "maxLength": 40},
     lambda value: isinstance(value, str) and 1 <= len(value) <= 40),
    ({"type": "integer", "minimum": 0, "maximum": 100000},
     lambda value: type(value) is int and 0 <= value <= 100000),
    ({"type": "string", "enum": ["low", "middle", "high"]},
     lambda value: value in ("low", "middle", "high")),
    ({"type": "boolean"}, lambda value: isinstance(value, bool)),
    ({"type": "string", "pattern": "^[A-Z]{2}-[0-9]{3}$"},
     lambda value: isinstance(value, str) and bool(re.fullmatch("[A-Z]{2}-[0-9]{3}", value))),
]


def word(number: int) -> str:
    """A name that means nothing, and shares no word with another."""
    return "".join(SYLLABLES[int(digit)] for digit in f"{number:03}") + "t"


def content(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def reply(status: int, body: Any) -> tuple[int, bytes]:
    return status, json.dumps(body).encode()


@dataclass
class Crud:
    """Every second resource lives inside the one before it."""

    operations: int
    fields: int = 10
    history: int = 0
    """Rows of about 50 bytes that each answer about one thing carries."""

    def __post_init__(self) -> None:
        self.kinds = {word(index) + "Value": KINDS[index % len(KINDS)]
                      for index in range(self.fields)}
        self.required = list(self.kinds)[:2]
        self.collections: dict[bytes, dict[str, Any]] = {}
        self.ids = itertools.count(1000)
        self.rows = [{"revision": index, "note": f"change number {index}"}
                     for index in range(self.history)]

    def document(self) -> dict[str, Any]:
        paths, schemas = {}, {}
        given = {"type": "object", "required": self.required, "additionalProperties": False,
                 "properties": {name: kind[0] for name, kind in self.kinds.items()}}
        history = {"type": "array", "items": {"type": "object", "properties": {
            "revision": {"type": "integer"}, "note": {"type": "string"}}}}
        for index in range(self.operations // OPERATIONS_A_RESOURCE):
            name, outer = word(index), word(index - 1) if index % 2 else None
            schemas[f"{name}Input"] = given
            schemas[name] = {"type": "object", "required": ["id"], "properties": {
                "id": {"type": "string"}, "history": history,
                **{field: kind[0] for field, kind in self.kinds.items()}}}
            paths.update(self._paths(name, outer))
        return {"openapi": "3.0.3", "info": {"title": "Generated", "version": "1"}, "paths": paths,
                "components": {"schemas": schemas}}

    @staticmethod
    def _paths(name: str, outer: str | None) -> dict[str, Any]:
        thing = {"$ref": f"#/components/schemas/{name}"}
        body = {"required": True, **content({"$ref": f"#/components/schemas/{name}Input"})}

        def operation(verb: str, status: int, schema: dict[str, Any], **more: Any) -> Any:
            return {"operationId": verb + name.title(), **more, "responses": {
                str(status): {"description": "Done", **content(schema)},
                "4XX": {"description": "Refused"}}}

        def parameters(path: str) -> Any:
            return [{"name": key, "in": "path", "required": True, "schema": {"type": "string"}}
                    for key in re.findall(r"{(\w+)}", path)]

        many = (f"/{outer}s/{{{outer}Id}}" if outer else "") + f"/{name}s"
        one = f"{many}/{{{name}Id}}"
        return {many: {"parameters": parameters(many),
                       "get": operation("list", 200, {"type": "array", "items": thing}),
                       "post": operation("create", 201, thing, requestBody=body)},
                one: {"parameters": parameters(one), "get": operation("get", 200, thing),
                      "put": operation("update", 200, thing, requestBody=body),
                      "delete": operation("delete", 200, {"type": "object"})}}

    def _complaint(self, given: Any) -> str | None:
        if not isinstance(given, dict):
            return "the body must be a JSON object"
        for name in self.required:
            if name not in given:
                return f"{name} is required"
        for name, value in given.items():
            if name not in self.kinds:
                return "unknown field"
            if not self.kinds[name][1](value):
                return f"{name} is not valid"
        return None

    def _exists(self, path: bytes) -> bool:
        collection, _, key = path.rpartition(b"/")
        return not path or key.decode("latin-1") in self.collections.get(collection, {})

    def __call__(self, method: bytes, target: bytes, body: bytes) -> tuple[int, bytes]:
        path = target.partition(b"?")[0]
        names_one = path.count(b"/") % 2 == 0
        outer, _, last = path.rpartition(b"/")
        if not self._exists(path if names_one else outer):
            return reply(404, {"error": "not found"})
        things = self.collections.setdefault(outer if names_one else path, {})
        key = last.decode("latin-1") if names_one else f"k{next(self.ids)}"
        if method == b"GET" and not names_one:
            return reply(200, list(itertools.islice(reversed(things.values()), PAGE)))
        if method == b"DELETE" and names_one:
            del things[key]
            return reply(200, {})
        if method == (b"PUT" if names_one else b"POST"):
            try:
                given = json.loads(body)
            except (ValueError, RecursionError):
                given = None
            if complaint := self._complaint(given):
                return reply(400, {"error": complaint})
            things[key] = {"id": key, **given}
        elif method != b"GET":
            return reply(405, {"error": "method not allowed"})
        return reply(201 if method == b"POST" else 200, {**things[key], "history": self.rows})
