"""Puts an operation on a kind where its team would."""

from typing import Callable

from harness.server import Reply

from .api import Api, Call, Operation, Schema, record
from .kind import Kind

METHODS = {"create": "POST", "read": "GET", "list": "GET", "update": "PATCH", "delete": "DELETE"}


def add_route(api: Api, kind: Kind, verb: str, handler: Callable[[Call], Reply], trait: str, *,
              on_row: bool = False, method: str = "", status: int = 0, name: str = "",
              body: Schema | None = None, query: Schema | None = None,
              answer: Schema | None = None) -> Operation:
    """`verb` is a key of METHODS, or an action's word. The handler finds IDs among its values."""
    style, is_action = kind.style, verb not in METHODS
    method = method or METHODS.get(verb, "POST")
    word = style.language.verbs.get(verb, verb)
    in_parent = verb in ("create", "list") or not kind.shallow
    owners = ([kind.parent] if kind.parent and in_parent else []) + ([kind] if on_row else [])
    ids = {owner.parameter: owner.id_schema for owner in owners}

    if style.routes == "rest":
        path = f"/{kind.plural}" + (f"/{{{kind.parameter}}}" if on_row else "")
        if kind.parent and in_parent:
            path = f"/{kind.parent.plural}/{{{kind.parent.parameter}}}{path}"
        path += f"/{verb}" if is_action else ""
    elif style.routes == "query":
        path = f"/{kind.plural}" + (f"/{verb}" if is_action else "/item" if verb == "read" else "")
        query = _with_required(query, ids)
    else:
        path = f"/{kind.plural}.{word}"
        if method == "GET" or (body and body["type"] == "array"):
            query = _with_required(query, ids)
        else:
            body = _with_required(body, ids)
        method = "GET" if method == "GET" else "POST"

    noun = kind.noun if on_row or verb == "create" else kind.plural
    operation = Operation(
        name=name or style.operation_name(method, path, word, noun), method=method,
        path=style.prefix + path, handler=handler, trait=trait, status=status or 200,
        path_types=ids, query=query, body=body, answer=answer)
    api.add(operation)
    return operation


def _with_required(schema: Schema | None, members: dict[str, Schema]) -> Schema | None:
    if not schema or not members:
        return schema or (record(members) if members else None)
    return {**schema, "properties": {**members, **schema["properties"]},
            "required": list(dict.fromkeys([*members, *schema.get("required", [])]))}
