"""A tracker of cards on boards, as a project with a spec and as a server, for `--fuzz-with`.

The plan `flow` is board, card, label, edit, read, list, close. Boards are B1, B2, ... and cards 1,
2, ... in the order made. The server has no fault until a test plants one.
"""

import json
import re
import shlex
import threading

from harness import Reply

BOARD = {"boardId": {"type": "string", "default": {"from": "board.boardId"}}}
CARD = {"cardId": {"type": "integer", "default": {"from": "card.cardId"}}}
ROUTES = {
    "board": "POST /boards", "dropBoard": "DELETE /boards/{boardId}",
    "card": "POST /boards/{boardId}/cards", "list": "GET /boards/{boardId}/cards",
    "read": "GET /cards/{cardId}", "dropCard": "DELETE /cards/{cardId}",
    "label": "POST /cards/{cardId}/label", "edit": "POST /cards/{cardId}/edit",
    "close": "POST /cards/{cardId}/close",
}
FIELDS = {"title": str, "points": int, "urgent": bool, "size": str, "tags": list}
EDIT_SCHEMA = {"type": "object", "required": ["title", "points"], "properties": {
    "title": {"type": "string"}, "points": {"type": "integer"}, "urgent": {"type": "boolean"},
    "size": {"enum": ["small", "large"]}, "tags": {"type": "array", "items": {"type": "string"}}}}
STEPS = ["board", "card", "label", {"node": "edit", "dependsOn": ["label"]},
         {"node": "read", "dependsOn": ["edit"]}, {"node": "list", "dependsOn": ["edit"]},
         {"node": "close", "dependsOn": ["edit"]}]


def crash(text="boom"):
    return Reply(500, {"error": text})


def bearer(token):
    return {"type": "bearer", "credentials": {"token": {"source": "literal", "value": token}}}


def cases(run):
    """The fuzz record of each case, by case ID."""
    return {step["fuzz"]["id"]: step["fuzz"] for step in run.json["steps"] if "fuzz" in step}


def causes(run, finding=None):
    return [cause for cause in run.json["causes"]
            if (cause["finding"] == finding if finding else cause["fails"])]


def sends(cause):
    """What the cause's smallest case sets, by input or patch path."""
    case = cause["case"]
    if "patch" not in case:
        return {case["input"]: case["value"]}
    return {patch.get("path"): patch.get("value") for patch in case["patch"]}


class Call:
    """What a planted fault sees: the user, the JSON body, and the card that the path names."""

    def __init__(self, request, key, card):
        self.request, self.key, self.card = request, key, card
        self.user = (request.header("authorization") or "").removeprefix("Bearer token-of-")
        try:
            self.body = json.loads(request.body)
        except (ValueError, RecursionError):
            self.body = None
        if not isinstance(self.body, dict):
            self.body = {}

    @property
    def points(self):
        return self.body["points"] if type(self.body.get("points")) is int else 3

    @property
    def title(self):
        return self.body["title"] if isinstance(self.body.get("title"), str) else "?"


class Tracker:
    def __init__(self, aat, server, project):
        self.aat, self.server, self.project = aat, server, project
        self.lock = threading.Lock()
        self.faults = {}
        self.checks_users = True
        self.reuses_ids = False
        self.reset()
        self.node("board", outputs={"boardId": "string"}, cleanup="dropBoard")
        self.node("card", inputs=BOARD, outputs={"cardId": "integer"}, cleanup="dropCard")
        self.node("edit", body='{"title": "{{title}}", "points": {{points}}}', inputs={
            **CARD, "title": {"type": "string", "default": "Plan"},
            "points": {"type": "integer", "default": 3}})
        for name in ("dropBoard", "list"):
            self.node(name, inputs=BOARD)
        for name in ("dropCard", "read", "label", "close"):
            self.node(name, inputs=CARD)
        self.spec()
        project.environment(auth=bearer("token-of-ann"), otherAuth=bearer("token-of-bob"))
        project.plan("flow", STEPS)
        server.default = self._serve

    def node(self, name, **keys):
        self.project.node(name, ROUTES[name].replace("{", "{{").replace("}", "}}"),
                          oas={"operationId": name}, **keys)

    def spec(self, edit=EDIT_SCHEMA):
        card = {"properties": {"points": {"type": "integer"}}}
        paths = {}
        for name, route in ROUTES.items():
            method, path = route.split()
            paths.setdefault(path, {})[method.lower()] = {
                "operationId": name, "responses": {"default": {"description": ""}},
                "parameters": [{"name": key, "in": "path", "required": True, "schema": {}}
                               for key in re.findall(r"{(\w+)}", path)]}
        paths["/cards/{cardId}/edit"]["post"]["requestBody"] = {
            "required": True, "content": {"application/json": {"schema": edit}}}
        paths["/cards/{cardId}"]["get"]["responses"]["200"] = {
            "description": "", "content": {"application/json": {"schema": card}}}
        self.project.write("openapi.yaml", {
            "openapi": "3.0.3", "info": {"title": "Tracker", "version": "1"}, "paths": paths,
            "security": [{"token": []}],
            "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}})
        self.project.graph(oas="openapi.yaml")

    def plant(self, operation, fault):
        """`fault(call)` answers ahead of the operation, unless it gives None or False."""
        self.faults[operation] = fault

    def reset(self):
        """Makes it a fresh server with the same faults."""
        self.trace, self.boards, self.cards = [], {}, {}
        self._boards_made = self._cards_made = 0
        self.server.requests.clear()

    def fuzz(self, target, families, flags="", exit=0):
        __tracebackhide__ = True
        self.reset()
        return self.aat(f"run plan flow --json --fuzz {target} --fuzz-with {families} {flags}",
                        exit=exit)

    def replay(self, cause, exit):
        __tracebackhide__ = True
        self.reset()
        return self.aat(shlex.split(cause["replay"])[1:], "--json", exit=exit)

    @property
    def after_plan(self):
        return self.trace[self.trace.index("close 1") + 1:]

    def count(self, operation):
        return sum(entry.split()[0] == operation for entry in self.trace)

    def _serve(self, request):
        for name, route in ROUTES.items():
            found = re.fullmatch(re.sub(r"{\w+}", "([^/]+)", route),
                                 f"{request.method} {request.path}")
            if found:
                key = found[1] if found.groups() else ""
                with self.lock:
                    self.trace.append(f"{name} {key}".strip())
                    call = Call(request, key, self.cards.get(key))
                    planted = name in self.faults and self.faults[name](call)
                    return planted or self._usual(name, call)
        return 404

    def _usual(self, name, call):
        if self.checks_users and call.user not in ("ann", "bob"):
            return 401
        if name == "board":
            self._boards_made += 1
            self.boards[f"B{self._boards_made}"] = {"owner": call.user}
            return Reply(201, {"boardId": f"B{self._boards_made}"})
        thing = self.boards.get(call.key) if "boardId" in ROUTES[name] else call.card
        if not thing or (self.checks_users and thing["owner"] != call.user):
            return 404
        return getattr(self, "_" + name)(call) or Reply(200, {})

    def _card(self, call):
        if self.reuses_ids:
            self._cards_made = max(map(int, self.cards), default=0)
        self._cards_made += 1
        self.cards[str(self._cards_made)] = {"owner": call.user, "board": call.key, "title": "New"}
        return Reply(201, {"cardId": self._cards_made})

    def _dropBoard(self, call):
        del self.boards[call.key]
        self.cards = {key: card for key, card in self.cards.items() if card["board"] != call.key}

    def _dropCard(self, call):
        del self.cards[call.key]

    def _list(self, call):
        return [card["title"] for card in self.cards.values() if card["board"] == call.key]

    def _read(self, call):
        return dict(call.card)

    def _label(self, call):
        call.card["labelled"] = True

    def _edit(self, call):
        body = call.body
        if ("title" not in body or "points" not in body
                or body.get("size", "small") not in ("small", "large")
                or any(key in body and type(body[key]) is not kind for key, kind in FIELDS.items())
                or not all(isinstance(tag, str) for tag in body.get("tags", []))):
            return 400
        if call.card.get("closed"):
            return 409
        call.card.update({key: body[key] for key in FIELDS if key in body})

    def _close(self, call):
        if call.card.get("closed"):
            return 409
        call.card["closed"] = True
