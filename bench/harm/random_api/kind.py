"""One kind of row: how it is keyed, found, stored and removed."""

import re
import uuid
from dataclasses import dataclass, field
from random import Random
from typing import Any, Iterator, Optional

from .api import NUMBER, TEXT, Call, Refusal, Schema, record
from .store import Row
from .style import Style


@dataclass
class Reference:
    """A field of a create's body that names rows of another kind."""

    name: str
    schema: Schema
    target: "Kind"
    is_required: bool = False
    changes_target: bool = True


@dataclass(eq=False)
class Kind:
    style: Style
    noun: str
    plural: str
    rows: dict[str, Row]
    random: Random
    numbers: Iterator[int]
    ids: str  # "number", "uuid", "slug" (made from the key) or "key" (the key itself).
    id_field: str
    key_field: str
    folds_keys: bool  # Keys are compared trimmed and in lower case.
    create: str  # See creates.py. Empty if no operation makes one.
    answer: str
    status: int
    parent: Optional["Kind"]
    shallow: bool  # Its own routes leave the parent out.
    cascades: bool
    has: set[str]  # Of "read", "list", "update" and "delete".
    page: int | None
    example: str | None = None  # An older row's key, as examples often are.
    references: list[Reference] = field(default_factory=list)
    children: list["Kind"] = field(default_factory=list)
    create_name: str = ""

    @property
    def parameter(self) -> str:
        """What its ID is called in a path, or in another kind's body."""
        return self.style.join(self.noun, self.key_field if self.ids == "key" else "id")

    @property
    def id_schema(self) -> Schema:
        plain = {"number": NUMBER, "uuid": {**TEXT, "format": "uuid"}}.get(self.ids, TEXT)
        if self.example is None:
            return plain
        return {**plain, "example": self.with_key(self.example, anywhere=True)[0][self.id_field]}

    @property
    def key_schema(self) -> Schema:
        return TEXT if self.example is None else {**TEXT, "example": self.example}

    @property
    def schema(self) -> Schema:
        return record({}, {self.id_field: self.id_schema, self.key_field: TEXT})

    def find(self, given: Any) -> Row | None:
        text = str(given)
        if self.ids == "number" and re.fullmatch(r"\s*\+?\d{1,18}(\.0*)?\s*", text, re.ASCII):
            text = str(int(text.partition(".")[0]))
        return self.rows.get(self._fold(text) if self.ids == "key" else text)

    def get(self, given: Any) -> Row:
        row = self.find(given)
        if row is None:
            raise Refusal(404, f"no such {self.noun}")
        return row

    def with_key(self, key: str, parent: Row | None = None, anywhere: bool = False) -> list[Row]:
        """Keys that serve as IDs are unique among all rows, and others within their parent."""
        rows = self.rows.values() if anywhere or self.ids in ("key", "slug") else self.under(parent)
        return [row for row in rows if self._fold(row[self.key_field]) == self._fold(key)]

    def parent_in(self, call: Call) -> Row | None:
        return self.parent.get(call.need(self.parent.parameter)) if self.parent else None

    def in_scope(self, call: Call) -> list[Row]:
        """The rows that an action on the whole collection reaches."""
        return self.under(None if self.shallow else self.parent_in(call))

    def under(self, parent: Row | None) -> list[Row]:
        if not self.parent or not parent:
            return list(self.rows.values())
        return [row for row in self.rows.values()
                if row[self.parent.parameter] == parent[self.parent.id_field]]

    def insert(self, key: str, parent: Row | None, text: Any = None) -> Row:
        identifier = self._new_id(key)
        row = {self.key_field: key, self.id_field: identifier, self.style.language.text: text}
        if self.parent and parent:
            row[self.parent.parameter] = parent[self.parent.id_field]
        self.rows[str(identifier)] = row
        return row

    def remove(self, row: Row) -> None:
        for kind in self.children:
            for child in kind.under(row):
                kind.remove(child)
        self.rows.pop(str(row[self.id_field]), None)

    def _fold(self, key: str) -> str:
        return key.strip().lower() if self.folds_keys else key

    def _new_id(self, key: str) -> int | str:
        if self.ids == "number":
            return next(self.numbers)
        if self.ids == "uuid":
            return str(uuid.UUID(int=self.random.getrandbits(128), version=4))
        if self.ids == "key":
            return self._fold(key)
        slug = "-".join(re.findall(r"[a-z0-9]+", key.lower())) or self.noun
        return f"{slug}-{next(self.numbers)}" if slug in self.rows else slug


def touch(row: Row) -> None:
    """Any change to a row. Which one does not matter to the watch."""
    row["revision"] = row.get("revision", 0) + 1
