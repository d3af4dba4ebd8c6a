"""An API that is its own OpenAPI document, for testing `aat fuzz`.

    api = DescribedApi(aat, server)
    notes = api.collection("/notes", "note")

    @api.on("POST /notes/{id}/pin")
    def pinNote(request, id):
        return 204 if id in notes else 404

    assert api.survey().reached == {"createNote", "getNote", "deleteNote", "pinNote"}

A handler's name is its operation ID. It gets the path's parameters as text, and returns any answer
that server.py takes. One that raises KeyError, TypeError or ValueError answers 400.
"""

import itertools
import json
import re
import urllib.parse
from dataclasses import dataclass
from typing import Any, Callable, Optional

from .program import Aat, Result, Running
from .server import Reply, Request, Server

TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}


def record(*required: str, **properties: Any) -> dict[str, Any]:
    """An object schema. A required name that is not given a schema is a string."""
    schema = {"type": "object", "properties": {**dict.fromkeys(required, TEXT), **properties}}
    return {**schema, "required": list(required)} if required else schema


def array(items: Any) -> dict[str, Any]:
    return {"type": "array", "items": items}


def refuse(status: int, message: str) -> Reply:
    return Reply(status, {"message": message})


class Table(dict[str, Any]):
    """Rows by their ID as text. IDs are small numbers unless `new_id` makes others."""

    def __init__(self, new_id: Optional[Callable[[], Any]] = None) -> None:
        super().__init__()
        self.new_id = new_id or itertools.count(1).__next__

    def add(self, **fields: Any) -> Any:
        row = {**fields, "id": self.new_id()}
        self[str(row["id"])] = row
        return row


@dataclass
class Survey:
    run: Result
    reached: set[str]
    unreached: dict[str, str]
    skipped: dict[str, str]


class DescribedApi:
    def __init__(self, aat: Aat, server: Server, base: str = "") -> None:
        self.aat, self.server, self.base = aat, server, base
        self.document: Any = {"openapi": "3.0.3", "info": {"title": "Test", "version": "1"},
                              "paths": {}, "components": {"schemas": {}}}
        self.routes: list[tuple[str, re.Pattern[str], Callable[..., Any]]] = []
        server.default = self.answer

    def schema(self, name: str, schema: Any) -> dict[str, str]:
        self.document["components"]["schemas"][name] = schema
        return {"$ref": f"#/components/schemas/{name}"}

    def on(self, route: str, body: Any = None, answer: Any = None, *, name: str = "",
           media: str = "application/json", types: Any = (), query: Any = (), links: Any = None,
           **more: Any) -> Callable[[Any], Any]:
        """`types` has the schemas of path parameters, and `query` those of required ones."""
        method, path = route.split(" ")
        parameters = [{"name": key, "in": "path", "required": True,
                       "schema": dict(types).get(key, TEXT)}
                      for key in re.findall(r"{(\w+)}", path)]
        parameters += [{"name": key, "in": "query", "required": True, "schema": schema}
                       for key, schema in dict(query).items()]
        success: Any = {"description": "", "links": links or {}}
        if answer:
            success["content"] = {"application/json": {"schema": answer}}
        operation = {"parameters": parameters, **more,
                     "responses": {"2XX": success, "default": {"description": ""}}}
        if body:
            operation["requestBody"] = {"required": True, "content": {media: {"schema": body}}}

        def register(handler: Any) -> Any:
            self.document["paths"].setdefault(path, {})[method.lower()] = {
                "operationId": name or handler.__name__, **operation}
            pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/:]*)", self.base + path)
            self.routes.append((method, re.compile(pattern), handler))
            self.routes.sort(key=lambda entry: entry[1].groups)
            return handler

        return register

    def collection(self, path: str, noun: str, table: Optional[Table] = None) -> Table:
        """Adds createNoun, getNoun and deleteNoun, for rows that have a name."""
        rows = Table() if table is None else table
        title = noun.capitalize()
        self.on(f"POST {path}", record("name"), name=f"create{title}")(
            lambda request, **parents: Reply(201, rows.add(name=request.json["name"])))
        self.on(f"GET {path}/{{id}}", name=f"get{title}")(
            lambda request, id, **parents: rows.get(id, 404))
        self.on(f"DELETE {path}/{{id}}", name=f"delete{title}")(
            lambda request, id, **parents: 204 if rows.pop(id, None) else 404)
        return rows

    def answer(self, request: Request) -> Any:
        for method, pattern, handler in self.routes:
            found = pattern.fullmatch(request.path)
            if found and method == request.method:
                keys = {key: urllib.parse.unquote(text) for key, text in found.groupdict().items()}
                try:
                    return handler(request, **keys)
                except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
                    return refuse(400, "bad request")
        return refuse(404, "no such route")

    def start(self, *flags: Any, **options: Any) -> Running:
        (self.aat.cwd / "openapi.json").write_text(json.dumps(self.document))
        return self.aat.start("fuzz openapi.json --seed 1 --url", self.server.url + self.base,
                              *flags, **options)

    def fuzz(self, *flags: Any, exit: Optional[int] = None, timeout: float = 60,
             **options: Any) -> Result:
        __tracebackhide__ = True
        return self.start(*flags, **options).finish(exit=exit, timeout=timeout)

    def survey(self, *flags: Any, **options: Any) -> Survey:
        """Finds the flows, and sends as few cases as it can."""
        __tracebackhide__ = True
        run = self.fuzz("--json", "--fuzz-with", "syntax", "--fuzz-cases", "1", "--no-narrow",
                        *flags, **options)
        lists = {key: {entry["operation"]: entry.get("reason") for entry in entries}
                 for key, entries in run.json["operations"].items()}
        return Survey(run, set(lists["reached"]), lists["unreached"], lists["skipped"])

    def reaches_all(self, *flags: Any) -> Survey:
        """Asserts that every operation is reached, by a project that validates and passes."""
        __tracebackhide__ = True
        survey = self.survey("--save-project", "saved", *flags)
        assert (survey.unreached, survey.skipped) == ({}, {}), "\n".join(self.server.lines)
        self.aat("validate --strict --manifest saved", exit=0)
        self.aat("run batch --quiet --manifest saved", exit=0)
        return survey
