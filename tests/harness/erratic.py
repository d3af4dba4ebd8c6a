"""Answers for any OpenAPI document as a confused server might: it takes some requests and refuses
others, in many wordings that name the document's own fields. The seed decides which."""

import json
import random
import re
import uuid

from harness import Reply

WORDINGS = (
    "{a} is required", "missing field `{a}`", "{a}: must be one of [{b}, {c}]",
    "unknown field {a}", "{a} must not be set together with {b}", "no such {a}: {value}",
    "either {a} or {b} must be given", "{a}.{b}[0].{c}: Invalid value: \"{value}\"",
    "{a} must be at least 12 characters", "{a} must be between 3 and 7", "{value} already exists",
    "{a} must match ^[a-z]+-[0-9]$", "the {a} is not ready yet", "{a} must be approved first",
    "limit of {a} reached", "expected {a} to be an object", "not implemented", "{a}", "",
    "Content-Type must be application/merge-patch+json", "{a} is required\n{b} is required")
REFUSALS = (400, 400, 400, 422, 422, 404, 404, 409, 403, 405, 412, 415, 500, 501)


def _names(node):
    if isinstance(node, dict):
        if isinstance(node.get("properties"), dict):
            yield from node["properties"]
        if "in" in node and isinstance(node.get("name"), str):
            yield node["name"]
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _names(child)


class Erratic:
    """Give an instance to `Server.default`."""

    def __init__(self, document, seed):
        self.document, self.seed = document, seed
        self.random = random.Random(seed)
        self.names = sorted(map(str, set(_names(document)))) or ["name"]
        self.rows = {}
        self.routes = [
            (re.compile(re.sub(r"\\\{.*?\\\}", "[^/]+", re.escape(path.rstrip("/"))) + "/?$"), item)
            for path, item in sorted(document["paths"].items(), key=lambda at: at[0].count("{"))]

    def __call__(self, request):
        item = next((item for route, item in self.routes if route.match(request.path)), {})
        operation = item.get(request.method.lower(), {})
        try:
            sent = json.loads(request.body)
        except (ValueError, RecursionError):
            sent = None
        sent = sent if isinstance(sent, dict) else {}
        # The same kind of request mostly gets the same kind of answer, so the search has leads.
        kind = (self.seed, request.method, list(item), operation.get("operationId"), sorted(sent),
                sorted(request.query))
        dice = self.random if self.random.random() < 0.05 else random.Random(ascii(kind))
        if dice.random() < (0.2 if request.method in ("GET", "DELETE") else 0.55):
            return self.refuse(dice, request, operation, sent)
        return self.accept(dice, request, operation, sent)

    def resolve(self, node):
        for _ in range(10):
            if not (isinstance(node, dict) and str(node.get("$ref")).startswith("#/")):
                break
            keys, node = node["$ref"][2:].split("/"), self.document
            for key in keys:
                node = node.get(key, {}) if isinstance(node, dict) else {}
        return node if isinstance(node, dict) else {}

    def schema_of(self, holder):
        holder = self.resolve(holder)
        return self.resolve(next(iter(holder.get("content", {}).values()), holder).get("schema"))

    def refuse(self, dice, request, operation, sent):
        near = sorted(map(str, {*sent, *_names(operation),
                                *_names(self.schema_of(operation.get("requestBody")))}))
        a, b, c = (dice.choice(near if near and dice.random() < 0.8 else self.names) for _ in "abc")
        value = str(sent.get(a, request.path.rpartition("/")[2]))[:80]
        text = dice.choice(WORDINGS).format(a=a, b=b, c=c, value=value)
        return Reply(dice.choice(REFUSALS), json.dumps(dice.choice((
            {"message": text}, {"errors": {a: [text]}}, {"errors": [text, b]}, text, {},
            {"detail": [{"loc": ["body", a, 0], "msg": text}]}))),
            {"Content-Type": "application/json"})

    def sample(self, schema, depth=0):
        schema = self.resolve(schema)
        if "properties" in schema and depth < 3:
            return {str(name): self.sample(child, depth + 1)
                    for name, child in list(schema["properties"].items())[:20]}
        if schema.get("type") == "array":
            return [self.sample(schema.get("items"), depth + 1)]
        if schema.get("type") in ("integer", "number"):
            return self.random.randrange(1, 5000)
        return str(uuid.UUID(int=self.random.getrandbits(128))) if depth < 4 else None

    def accept(self, dice, request, operation, sent):
        path = request.path.rstrip("/")
        if request.method == "DELETE":
            self.rows.pop(path, None)
            return 204
        body = self.sample(self.schema_of(next(iter(operation.get("responses", {}).values()), {})))
        if request.method == "GET":
            rows = [row for key, row in self.rows.items() if key.rpartition("/")[0] == path]
            body = self.rows.get(path) or rows[:20] or dice.choice((body, []))
        else:
            body = {"id": self.random.randrange(1, 10 ** 6),
                    **(body if isinstance(body, dict) else {}), **sent}
            self.rows[f"{path}/{body['id']}" if request.method == "POST" else path] = body
        status = dice.choice((200, 201, 201, 202)) if request.method == "POST" else 200
        return Reply(status, json.dumps(body), {"Content-Type": "application/json"})
