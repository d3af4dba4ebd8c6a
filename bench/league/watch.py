"""Tells whether a service was left as found, from reads of its own and nothing that aat says."""

import json
from typing import Any

from instance import Instance


def snapshot(instance: Instance) -> dict[str, Any]:
    seen = {}
    for read in instance.service.watch:
        status, body = instance.send(read)
        try:
            content = steady(json.loads(body), instance.service.volatile)
        except ValueError:
            content = body.decode(errors="replace")
        seen[read.path] = {"status": status, "body": content}
    return seen


def steady(value: Any, volatile: list[str]) -> Any:
    """The value without the members that change by themselves, and with its lists in order."""
    if isinstance(value, dict):
        return {key: steady(value[key], volatile) for key in sorted(value) if key not in volatile}
    if isinstance(value, list):
        return sorted((steady(item, volatile) for item in value), key=json.dumps)
    return value


def differences(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [path for path in before if before[path] != after[path]]
