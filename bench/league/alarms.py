"""Checks each failing cause against the answers, the server's log and the spec.

The spec is applied with python3-jsonschema, which shares nothing with aat's validator.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import jsonschema

from description import Verdict

RESOLVER_CRASH = re.compile(r"Cannot (return null|read prop|convert undefined)|is not a function")
CRASH = re.compile(r"\bpanic\b|Traceback \(most recent|Exception\b|Segmentation fault")
FORMATS = {
    "int32": lambda value: not isinstance(value, int) or -2**31 <= value < 2**31,
    "int64": lambda value: not isinstance(value, int) or -2**63 <= value < 2**63,
    "date-time": lambda value: not isinstance(value, str) or re.fullmatch(
        r"\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)", value),
}


@dataclass
class Evidence:
    archive: Any
    spec: Any
    log: str  # From the start of the run.
    has_died: bool

    @cached_property
    def document(self) -> Any:
        return _with_nulls(self.spec)


def false_alarms(evidence: Evidence, verdicts: list[Verdict]) -> list[str]:
    """One line for each failing cause that nothing backs. A verdict overrules the evidence."""
    alarms = []
    for cause in evidence.archive.get("causes", []):
        labels = [verdict.real for verdict in verdicts if verdict.finding == cause["finding"]
                  and fnmatchcase(cause["operation"], verdict.operation)]
        if cause.get("fails") and not (labels[0] if labels else _is_backed(cause, evidence)):
            case = cause.get("case", {})
            said = case.get("violation") or cause.get("error") or cause.get("note") or ""
            alarms.append(f"{cause['finding']} on {cause['operation']} ({case.get('id')}) {said}")
    return alarms


def _is_backed(cause: Any, evidence: Evidence) -> bool:
    exchanges = [{**cause, "node": cause["operation"]}]
    if cause["finding"] == "later-error":
        exchanges += [cause["later"]] if "later" in cause else []
        exchanges += [step for step in evidence.archive["steps"] or []
                      if step.get("fuzzSetup") == cause.get("stepId", "")]
    elif cause["finding"] == "schema-violation":
        return _breaks_spec(exchanges[0], evidence)
    elif cause["finding"] == "logged-crash":
        return bool(CRASH.search(evidence.log.replace("PANIC", "panic")))
    elif cause["finding"] not in ("server-error", "no-response"):
        return False
    return any(_is_failure(exchange, evidence)
               or (cause["finding"] == "later-error" and _breaks_spec(exchange, evidence))
               for exchange in exchanges)


def _is_failure(exchange: Any, evidence: Evidence) -> bool:
    if "response" in exchange:
        body = exchange["response"].get("body")
        errors = body.get("errors") if isinstance(body, dict) else None
        return exchange["response"]["status"] >= 500 or bool(RESOLVER_CRASH.search(str(errors)))
    # A request that merely timed out may be a long poll, which is meant to wait.
    timed_out = re.search(r"time[d ]*out|within", exchange.get("error", ""))
    return evidence.has_died or (not timed_out and bool(CRASH.search(evidence.log)))


def _breaks_spec(exchange: Any, evidence: Evidence) -> bool:
    document, response = evidence.document, exchange.get("response")
    operation = response and _find_operation(evidence, exchange["node"])
    if not operation:
        return False
    resolver = jsonschema.RefResolver("", document)
    listed, status = operation.get("responses", {}), str(response["status"])
    described: Any = next((listed[key] for key in (status, f"{status[0]}XX", "default")
                           if key in listed), {})
    if "$ref" in described:
        described = resolver.resolve(described["$ref"])[1]
    content = described.get("content", {})
    if "schema" in described:
        produced = operation.get("produces") or document.get("produces") or ["*/*"]
        content = dict.fromkeys(produced, described)
    if not content or response["status"] in (204, 304):
        return False

    headers = {name.lower(): value for name, value in response.get("headers", {}).items()}
    media = headers.get("content-type", "").partition(";")[0].strip().lower()
    matching = [entry for name, entry in content.items()
                if fnmatchcase(media, name.partition(";")[0].strip().lower())]
    if not matching or "json" not in media:
        return not matching
    formats = jsonschema.FormatChecker(["uuid", "date", "email"])
    for name, is_right in FORMATS.items():
        formats.checks(name)(is_right)
    is_modern = str(document.get("openapi", "3.0")) >= "3.1"
    validator = jsonschema.Draft202012Validator if is_modern else jsonschema.Draft4Validator
    return not validator(matching[0].get("schema", {}), resolver=resolver,
                         format_checker=formats).is_valid(response.get("body"))


def _find_operation(evidence: Evidence, name: str) -> Any:
    for entries in evidence.archive.get("operations", {}).values():
        for entry in entries:
            if entry.get("operation") == name:
                item = evidence.document["paths"].get(entry["path"], {})
                return item.get(entry["method"].lower())
    return None


def _with_nulls(value: Any) -> Any:
    """The spec with text for keys, and with `nullable` said in the words of JSON Schema."""
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    plain = {str(key): _with_nulls(member) for key, member in value.items()}
    if plain.get("nullable") is True or plain.get("x-nullable") is True:
        return {"anyOf": [plain, {"type": "null"}]}
    return plain
