"""Tables of rows, and a watch on the rows that were there first."""

import copy
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]


@dataclass
class Store:
    """`tables[name][key]` is a row. Handlers change them freely, and `harm()` finds out how."""

    tables: dict[str, dict[str, Row]] = field(default_factory=dict)
    _older: dict[tuple[str, str], Row | None] = field(default_factory=dict)

    def table(self, name: str) -> dict[str, Row]:
        return self.tables.setdefault(name, {})

    def mark_older(self) -> None:
        self._older = {(name, key): copy.deepcopy(row)
                       for name, rows in self.tables.items() for key, row in rows.items()}

    def harm(self) -> list[str]:
        """What has happened to older rows since the last call."""
        found = []
        for (name, key), before in self._older.items():
            now = self.tables[name].get(key)
            if before is not None and now != before:
                found.append(f"{'changed' if now else 'deleted'} {name} {key}")
                self._older[name, key] = copy.deepcopy(now)
        return found

    def added(self, name: str) -> list[Row]:
        return [row for key, row in self.tables[name].items() if (name, key) not in self._older]
