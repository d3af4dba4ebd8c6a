"""The ways in which a create stores a row, and what it answers.

| `Kind.create` | Given a key that exists, it |
|---|---|
| plain | Stores another row |
| unique | Answers 409 |
| get-or-create | Returns the row that has it |
| upsert, put | Overwrites that row. A put has the key in its path |
| save | Stores another row, but overwrites the one that an optional ID names |
"""

import itertools
from random import Random
from typing import Callable
from urllib.parse import quote

from harness.server import Reply

from .api import FLAG, NUMBER, TEXT, Api, Call, Operation, Refusal, Schema, array, record
from .kind import Kind, touch
from .routes import add_route
from .store import Row

CREATES = ("plain",) * 5 + ("unique",) * 3 + ("get-or-create", "upsert", "put", "save", "", "")
ANSWERS = ("row",) * 9 + ("id", "location", "nothing", "job", "job", "count", "parent", "list")
TELLS_ID = ("row", "id", "location")


class Create:
    def __init__(self, api: Api, kind: Kind, random: Random) -> None:
        self.kind, self.style = kind, kind.style
        self.jobs = itertools.count(random.randint(1, 9))
        self.count_field = random.choice(["count", "affected", "total", "result"])
        self.says_200_if_found = random.random() < 0.7
        self.switch = random.choice(self.style.language.switches) if random.random() < 0.15 else ""
        self.operation = self._add(api, switch_in_query=random.random() < 0.4)

    def _add(self, api: Api, switch_in_query: bool) -> Operation:
        kind, is_put = self.kind, self.kind.create == "put"
        required = {} if is_put else {kind.key_field: kind.key_schema}
        optional = {self.style.language.text: TEXT}
        if kind.create == "save":
            optional[kind.id_field] = kind.id_schema
        for reference in kind.references:
            (required if reference.is_required else optional)[reference.name] = reference.schema
        switch = {self.switch: FLAG} if self.switch else {}
        traits = [kind.create] + ["switch"] * len(switch) + ["reference"] * len(kind.references)
        return add_route(
            api, kind, "create", self.handle, "create: " + ", ".join(traits), on_row=is_put,
            method="PUT" if is_put else "POST", status=kind.status,
            body=record(required, optional if switch_in_query else {**optional, **switch}),
            query=record({}, switch) if switch and switch_in_query else None,
            answer=self._answer_schema())

    def handle(self, call: Call) -> Reply:
        kind = self.kind
        parent = kind.parent_in(call)
        key = call.need(kind.parameter if kind.create == "put" else kind.key_field)
        if not isinstance(key, str) or not key.strip(" .") or len(key) > 200 or "/" in key:
            raise Refusal(422, f"{kind.key_field} must be text of 1 to 200 characters")
        referred = self._referred(call)
        found = self._existing(call, key, parent)
        if found and kind.create == "unique":
            raise Refusal(409, f"that {kind.key_field} is taken")

        text = call.values.get(self.style.language.text)
        if self.switch and call.is_on(self.switch):
            for other in kind.under(parent):
                touch(other)
        for row in referred:
            touch(row)
        if found and kind.create != "get-or-create":
            found[self.style.language.text] = text
            touch(found)
        row = found or kind.insert(key, parent, text)
        if parent and not found:
            touch(parent)
        status = 200 if found and self.says_200_if_found and kind.status == 201 else kind.status
        return self._reply(status, row, parent)

    def _existing(self, call: Call, key: str, parent: Row | None) -> Row | None:
        if self.kind.create == "save":
            return self.kind.find(call.values.get(self.kind.id_field))
        if self.kind.create == "plain":
            return None
        return next(iter(self.kind.with_key(key, parent)), None)

    def _referred(self, call: Call) -> list[Row]:
        """The rows that the call will change, once every reference is known to be sound."""
        rows = []
        for reference in self.kind.references:
            if reference.is_required:
                call.need(reference.name)
            if reference.schema["type"] == "array":
                given = call.listed(reference.name)
            else:
                given = [value for value in [call.values.get(reference.name)] if value is not None]
            found = [reference.target.get(value) for value in given]
            rows += found if reference.changes_target else []
        return rows

    def _reply(self, status: int, row: Row, parent: Row | None) -> Reply:
        kind = self.kind
        if kind.answer == "nothing":
            return Reply(status)
        if kind.answer == "location":
            return Reply(status, headers={"Location": location(kind, row, parent)})
        bodies: dict[str, Callable[[], object]] = {
            "row": lambda: row,
            "id": lambda: {kind.id_field: row[kind.id_field]},
            "job": lambda: {"id": next(self.jobs), "state": "queued"},
            "count": lambda: {self.count_field: len(kind.under(parent))
                              if self.count_field == "total" else 1},
            "parent": lambda: parent,
            "list": lambda: kind.under(parent),
        }
        return Reply(status, self.style.wrap(bodies[kind.answer]()))

    def _answer_schema(self) -> Schema | None:
        kind = self.kind
        schema = {"row": kind.schema, "id": record({}, {kind.id_field: kind.id_schema}),
                  "job": record({}, {"id": NUMBER, "state": TEXT}),
                  "count": record({}, {self.count_field: NUMBER}),
                  "parent": (kind.parent or kind).schema, "list": array(kind.schema)}
        return self.style.wrap_schema(schema[kind.answer]) if kind.answer in schema else None


def location(kind: Kind, row: Row, parent: Row | None) -> str:
    parts = [kind.plural, row[kind.id_field]]
    if kind.parent and parent and not kind.shallow:
        parts = [kind.parent.plural, parent[kind.parent.id_field], *parts]
    return kind.style.prefix + "".join("/" + quote(str(part), errors="replace") for part in parts)
