"""What the tests of harm, verdicts, cleanup and baselines share."""

import copy
import re

from harness import Reply
from harness.described_api import NUMBER, TEXT, Table, record, refuse

TOKEN = "Authorization: Bearer token-of-ann"
NOTE = record("name", size=NUMBER, text=TEXT)


class Older:
    """The rows that these tables hold now."""

    def __init__(self, *tables):
        self.tables = tables
        self.rows = [copy.deepcopy(dict(table)) for table in tables]

    @property
    def harmed(self):
        """Each older row that has changed or gone, by its key, as it is now."""
        return {key: table.get(key) for table, rows in zip(self.tables, self.rows)
                for key, row in rows.items() if table.get(key) != row}

    @property
    def added(self):
        return [row for table, rows in zip(self.tables, self.rows)
                for key, row in table.items() if key not in rows]


def filled(count, new_id=None, **fields):
    table = Table(new_id)
    for number in range(count):
        table.add(name=f"older {number}", **copy.deepcopy(fields))
    return table


def add_item_routes(api, path, noun, rows, reader=True):
    """Adds getNoun, editNoun and deleteNoun."""
    title = noun.capitalize()

    def edit(request, id):
        if id not in rows:
            return 404
        rows[id]["text"] = request.json.get("text")
        return rows[id]

    if reader:
        api.on(f"GET {path}/{{id}}", name=f"get{title}")(lambda _, id: rows.get(id, 404))
    api.on(f"PATCH {path}/{{id}}", record(text=TEXT), name=f"edit{title}")(edit)
    api.on(f"DELETE {path}/{{id}}", name=f"delete{title}")(
        lambda _, id: 204 if rows.pop(id, None) else 404)


def add_resource(api, noun, rows=None, fault=lambda request: None):
    """Five sound operations under /NOUNs. What `fault` returns is the create's answer."""
    rows = Table() if rows is None else rows
    path, title = f"/{noun}s", noun.capitalize()

    def create(request):
        if not isinstance(request.json["name"], str):
            return refuse(422, "name must be text")
        return fault(request) or Reply(201, rows.add(name=request.json["name"]))

    api.on(f"POST {path}", NOTE, name=f"create{title}")(create)
    api.on(f"GET {path}", name=f"list{title}s")(lambda _: list(rows.values()))
    add_item_routes(api, path, noun, rows)
    return rows


def guard(api, check):
    """Whatever `check(request)` returns is answered in the API's place."""
    api.server.default = lambda request: check(request) or api.answer(request)


def require_token(api):
    api.document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    api.document["security"] = [{"token": []}]


def has_token(request):
    return f"Authorization: {request.header('authorization')}" == TOKEN


def fuzz(api, *flags, requests=200, **options):
    __tracebackhide__ = True
    return api.fuzz("--json", "--no-narrow", "--fuzz-requests", requests, *flags, **options)


def operations(run, kind):
    return {entry["operation"] for entry in run.json["operations"][kind]}


def causes(run, finding):
    return [cause for cause in run.json.get("causes", []) if cause["finding"] == finding]


def left_as_found(run):
    return run.json["left_as_found"]


def harm(run):
    """Whether each harmful operation was undone."""
    assert all(entry["reason"] for entry in run.json.get("harm", []))
    return {entry["operation"]: entry.get("undone", False) for entry in run.json.get("harm", [])}


def assert_inconclusive(run, reason=r"\w"):
    __tracebackhide__ = True
    assert (run.json["outcome"], run.exit) == ("inconclusive", 2), run.json.get("error")
    assert re.search(reason, run.json["error"], re.IGNORECASE), run.json["error"]
