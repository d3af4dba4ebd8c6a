"""Checks a value against the part of JSON Schema that openapi.json uses."""

import datetime
import re
from typing import Any, Iterator, NamedTuple

Json = Any

TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,),
    "array": (list,), "object": (dict,),
}
FORMATS = {
    "date": re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}"),
    "email": re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]+@[A-Za-z0-9.-]+", re.ASCII),
    "uuid": re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"),
}


class Problem(NamedTuple):
    place: str
    """Such as body.tags.*, where * is any element."""
    rule: str
    message: str


def from_text(text: str, schema: Json) -> Json:
    """Reads a parameter or form field as its type. Text that is not of that type stays text."""
    if schema["type"] == "integer" and re.fullmatch(r"-?[0-9]{1,30}", text):
        return int(text)
    if schema["type"] == "boolean" and text in ("true", "false"):
        return text == "true"
    return text


def check(value: Json, schema: Json, place: str) -> Iterator[Problem]:
    if "oneOf" in schema:
        # The branches exclude each other, so the nearest one decides.
        yield from min((list(check(value, branch, place)) for branch in schema["oneOf"]), key=len)
    elif value is None and schema.get("nullable"):
        return
    elif type(value) not in TYPES[schema["type"]]:
        yield Problem(place, "type", f"must be of type {schema['type']}")
    elif "enum" in schema and value not in schema["enum"]:
        yield Problem(place, "enum", f"must be one of {', '.join(schema['enum'])}")
    elif isinstance(value, str):
        yield from check_range(len(value), schema, "minLength", "maxLength", place)
        yield from check_format(value, schema.get("format"), place)
    elif isinstance(value, list):
        yield from check_range(len(value), schema, "minItems", "maxItems", place)
        for item in value:
            yield from check(item, schema["items"], f"{place}.*")
    elif isinstance(value, dict):
        yield from check_members(value, schema, place)
    else:
        yield from check_range(value, schema, "minimum", "maximum", place)


def check_range(size: float, schema: Json, low: str, high: str, place: str) -> Iterator[Problem]:
    if low in schema and size < schema[low]:
        yield Problem(place, low, f"is under its {low} of {schema[low]}")
    if high in schema and size > schema[high]:
        yield Problem(place, high, f"is over its {high} of {schema[high]}")


def check_format(text: str, name: str | None, place: str) -> Iterator[Problem]:
    if name and not FORMATS[name].fullmatch(text):
        yield Problem(place, "format", f"must be a valid {name}")
    elif name == "date":
        try:
            datetime.date.fromisoformat(text)
        except ValueError:
            yield Problem(place, "calendar", "must be a day that exists")


def check_members(members: dict[str, Json], schema: Json, place: str) -> Iterator[Problem]:
    for name, member_schema in schema["properties"].items():
        if name in members:
            yield from check(members[name], member_schema, f"{place}.{name}")
        elif name in schema.get("required", ()):
            yield Problem(f"{place}.{name}", "required", "is required")
