"""What the workshop remembers. Each record belongs to the user who made it."""

import itertools
import threading
from dataclasses import dataclass, field

from .validation import Json


@dataclass
class Record:
    id: str
    owner: str
    parent: str
    """The ID of the record that this one is deleted with; empty for a customer."""
    fields: dict[str, Json]
    """What the API shows."""
    private: dict[str, Json] = field(default_factory=dict)


class Store:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.customers: dict[str, Record] = {}
        self.vehicles: dict[str, Record] = {}
        self.jobs: dict[str, Record] = {}
        self.invoices: dict[str, Record] = {}
        self.archived_vehicles: dict[str, Record] = {}
        self._numbers = itertools.count(1001)

    def next_number(self) -> int:
        return next(self._numbers)

    def next_id(self, prefix: str) -> str:
        return f"{prefix}_{self.next_number():06d}"

    def delete_customer(self, customer: Record) -> None:
        for vehicle in children(self.vehicles, customer):
            self.delete_vehicle(vehicle)
        del self.customers[customer.id]

    def delete_vehicle(self, vehicle: Record) -> None:
        for job in children(self.jobs, vehicle):
            self.invoices.pop(job.fields.get("invoiceId", ""), None)
            del self.jobs[job.id]
        self.archived_vehicles[vehicle.id] = self.vehicles.pop(vehicle.id)


def children(table: dict[str, Record], parent: Record) -> list[Record]:
    return [record for record in table.values() if record.parent == parent.id]
