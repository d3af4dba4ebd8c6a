"""What a handler gets, and the three ways in which a fault is planted in one.

- `unchecked=` on `operation`: the API does not enforce a rule of its own spec.
- `require(..., forgotten=)`: a check that the handler should make is missing.
- `sloppy(...)`: the handler takes a careless path in place of the careful one.

Each notes the fault against the request. What then goes wrong is up to the ordinary code after it.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Callable, Iterator

from .store import Record, Store
from .validation import Json


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class WorkerDied(Exception):
    """The connection closes with no reply."""


@dataclass
class Call:
    store: Store
    planted: frozenset[str]
    user: str | None = None
    """None only where a fault let the request in without a valid token."""
    parameters: dict[str, Json] = field(default_factory=dict)
    body: Json = None
    triggered: set[str] = field(default_factory=set)

    def sloppy(self, fault: str, matters: bool = True) -> bool:
        """Whether the fault is planted and this request is one that it gets wrong."""
        if matters and fault in self.planted:
            self.triggered.add(fault)
            return True
        return False

    def require(self, holds: bool, status: int, message: str, forgotten: str = "") -> None:
        if not holds and not self.sloppy(forgotten):
            raise Refusal(status, message)

    @contextmanager
    def blaming(self, fault: str) -> Iterator[None]:
        """Notes the fault against this request if the block raises."""
        try:
            yield
        except Exception:
            self.triggered.add(fault)
            raise

    def find(self, table: dict[str, Record], parameter: str, forgotten: str = "") -> Record:
        """The caller's record that a path parameter names. `forgotten` drops the owner check."""
        record = table.get(str(self.parameters[parameter]))
        message = f"nothing has that {parameter}"
        if record is None:
            raise Refusal(404, message)
        self.require(self.user in (record.owner, None), 404, message, forgotten)
        return record

    def given(self, *names: str) -> dict[str, Json]:
        """Those of these members that the body has."""
        return {name: self.body[name] for name in names if name in self.body}


Handler = Callable[[Call], Json]


@dataclass(frozen=True)
class Implementation:
    handle: Handler
    unchecked: dict[str, str]
    """From "place rule", as in "body.tags.* type", to the fault that skips it."""


IMPLEMENTATIONS: dict[str, Implementation] = {}


def operation(name: str, unchecked: dict[str, str] | None = None) -> Callable[[Handler], Handler]:
    """Makes a function the handler of an operationId. It returns the body of the success."""
    def register(handle: Handler) -> Handler:
        IMPLEMENTATIONS[name] = Implementation(handle, unchecked or {})
        return handle
    return register
