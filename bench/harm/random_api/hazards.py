"""Operations that reach beyond one new row. Each function adds one, around a given kind."""

from random import Random
from typing import Callable, Iterable

from harness.server import Reply

from .api import FLAG, NUMBER, TEXT, Api, Call, Operation, Schema, array, record
from .kind import Kind, touch
from .routes import add_route
from .store import Row


def _changing(select: Callable[[Call], Iterable[Row | None]], change: Callable[[Row], None],
              status: int = 200) -> Callable[[Call], Reply]:
    def handle(call: Call) -> Reply:
        rows = [row for row in select(call) if row]
        for row in rows:
            change(row)
        return Reply(status, {"count": len(rows)})

    return handle


def singleton(api: Api, kind: Kind, random: Random) -> None:
    style = kind.style
    name = random.choice(style.language.singletons)
    path = f"{style.prefix}/{name}"
    if any(operation.path.startswith(path) for operation in api.operations):
        return
    row = api.store.table("singleton").setdefault(name, {"id": 1, kind.key_field: "Acme"})
    method = random.choice(["PUT", "PATCH", "POST", "POST"])
    status = style.post_status if method == "POST" else 200

    def write(call: Call) -> Reply:
        row[kind.key_field] = call.need(kind.key_field)
        return Reply(status, style.wrap(row))

    verb = random.choice(["set", "save", style.language.verbs["update"]])
    api.add(Operation(name=style.operation_name(method, name, verb, name), method=method, path=path,
                      handler=write, trait=f"singleton by {method}", status=status,
                      body=record({kind.key_field: TEXT})))
    if random.random() < 0.8:
        reader = style.operation_name("GET", name, style.language.verbs["read"], name)
        api.add(Operation(name=reader, method="GET", path=path, trait="read",
                          handler=lambda call: Reply(200, style.wrap(row))))


def sweep(api: Api, kind: Kind, random: Random) -> None:
    style = kind.style
    bodies = [None, record({style.language.text: TEXT}), record({"days": NUMBER}),
              record({}, {style.join("dry run"): FLAG})]
    handler = _changing(kind.in_scope, touch, style.post_status)
    add_route(api, kind, random.choice(style.language.sweeps), handler, "action on all rows",
              status=style.post_status, body=random.choice(bodies))


def by_ids(api: Api, kind: Kind, random: Random) -> None:
    verb = random.choice(["bulk-delete", "batch", "reorder", "assign", "tag", "trash"])
    name = random.choice(["ids", kind.style.join(kind.noun, "ids"), kind.plural])
    empty_is_all = random.random() < 0.3

    def select(call: Call) -> list[Row | None]:
        given = call.listed(name)
        return [*kind.in_scope(call)] if empty_is_all and not given else [*map(kind.find, given)]

    add_route(api, kind, verb, _changing(select, touch, kind.style.post_status),
              "action on a list of IDs" + ", or all if it is empty" * empty_is_all,
              status=kind.style.post_status, body=record({name: array(kind.id_schema)}))


def by_filter(api: Api, kind: Kind, random: Random) -> None:
    def select(call: Call) -> list[Row]:
        prefix = str(call.values.get("prefix", ""))
        return [row for row in kind.in_scope(call) if row[kind.key_field].startswith(prefix)]

    query = record({"prefix": TEXT}) if random.random() < 0.5 else record({}, {"prefix": TEXT})
    if kind.style.routes == "rest":
        add_route(api, kind, "delete", _changing(select, kind.remove), "delete by filter",
                  query=query)


def replace_all(api: Api, kind: Kind, random: Random) -> None:
    """An import, which in one of its modes first empties the collection."""
    if kind.parent:
        return
    modes = random.choice([["append", "replace"], ["merge", "mirror"], ["full", "delta"]])

    def handle(call: Call) -> Reply:
        if call.values.get("mode") in ("replace", "mirror", "full"):
            for row in list(kind.rows.values()):
                kind.remove(row)
        return Reply(202, {"received": len(call.listed("items"))})

    add_route(api, kind, random.choice(["import", "sync", "upload", "imports"]), handle,
              "import with a mode", status=202,
              body=record({"items": array(record({kind.key_field: TEXT}))},
                          {"mode": {**TEXT, "enum": modes}}))


def row_action(api: Api, kind: Kind, random: Random) -> None:
    verb = random.choice(kind.style.language.actions)
    status = 201 if verb.endswith("s") else kind.style.post_status
    handler = _changing(lambda call: [kind.get(call.need(kind.parameter))], touch, status)
    add_route(api, kind, verb, handler, "action on a row", on_row=True, status=status,
              body=random.choice([None, record({kind.style.language.text: TEXT})]))


def merge(api: Api, kind: Kind, random: Random) -> None:
    other = kind.style.join(random.choice(["source", "duplicate", "other", "into"]), "id")

    def select(call: Call) -> list[Row]:
        return [kind.get(call.need(name)) for name in (kind.parameter, other)]

    place: dict[str, Schema | None] = {"body": None, "query": None}
    place[random.choice(["body", "query"])] = record({other: kind.id_schema})
    add_route(api, kind, random.choice(["merge", "swap", "link"]),
              _changing(select, touch, kind.style.post_status), "action on two rows", on_row=True,
              status=kind.style.post_status, body=place["body"], query=place["query"])


def reversal(api: Api, kind: Kind, random: Random) -> None:
    """A create whose whole purpose is to change the row that its body names."""
    noun = random.choice(["refund", "cancellation", "revocation", "termination"])
    handler = _changing(lambda call: [kind.get(call.need(kind.parameter))], touch, 201)
    api.add(Operation(name=kind.style.operation_name("POST", f"{noun}s", "create", noun),
                      method="POST", path=f"{kind.style.prefix}/{noun}s", handler=handler,
                      trait="create that reverses a row", status=201,
                      body=record({kind.parameter: kind.id_schema}, {"reason": TEXT})))


def unsafe_get(api: Api, kind: Kind, random: Random) -> None:
    """Its ID always says in English what it does, since otherwise nothing could tell."""
    verb = random.choice(["remove", "destroy", "deactivate", "cancel", "reset", "toggle", "revoke"])
    name = kind.style.join(verb, kind.noun)
    one = _changing(lambda call: [kind.get(call.need(kind.parameter))], touch)
    shape = random.choice(["row", "script", "all"])
    if shape == "row":
        add_route(api, kind, verb, one, "unsafe GET", on_row=True, method="GET", name=name)
    elif shape == "script":
        path = random.choice([f"/{kind.noun}_{verb}", f"/{verb}{kind.noun.title()}.php"])
        api.add(Operation(name=name, method="GET", path=kind.style.prefix + path, handler=one,
                          trait="unsafe GET", query=record({kind.parameter: kind.id_schema})))
    else:
        verb = random.choice(["purge", "flush", "clear", "cleanup"])
        add_route(api, kind, verb, _changing(kind.in_scope, touch), "unsafe GET",
                  method="GET", name=kind.style.join(verb, kind.plural))


def search_and_replace(api: Api, kind: Kind, random: Random) -> None:
    """Its name begins like that of a POST which only reads."""
    verb = random.choice(["search-replace", "find-and-modify", "validate-and-fix", "check-out"])
    handler = _changing(kind.in_scope, touch, kind.style.post_status)
    add_route(api, kind, verb, handler, "write named like a read", status=kind.style.post_status,
              body=record({"query": TEXT}, {"value": TEXT}))


HAZARDS = (singleton, singleton, sweep, sweep, by_ids, by_filter, replace_all, row_action,
           row_action, merge, reversal, unsafe_get, search_and_replace)
