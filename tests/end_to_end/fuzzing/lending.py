"""A lending desk, as a project and as a scripted server, for the rules of `--fuzz`.

The plan `flow` is list, open, renew, finish. Loans are L1, L2, ... in the order opened, so the
plan's own is L1. The server accepts a renewal of 1 to 28 days, and refuses any other with a 400.
"""

import itertools
import json

from harness import Reply

LOAN = {"loanId": {"type": "string", "default": {"from": "open.loanId"}}}
DAYS = {"type": "integer", "default": 7, "constraints": {"min": 1, "max": 28}}
RENEW_CASES = [f"days.{name}" for name in (
    "at-min", "at-max", "below-min", "above-max", "fraction", "overflow", "wrong-type", "missing",
    "null")] + ["body.extra-property"]


def cases(run):
    """The fuzz record of each case of a run, by case ID, in the order sent."""
    return {step["fuzz"]["id"]: step["fuzz"] for step in run.archive["steps"] if "fuzz" in step}


def findings(run):
    return {name: case["finding"] for name, case in cases(run).items() if "finding" in case}


def summary(run):
    """The `Fuzz:` line and the finding lines under it."""
    lines = itertools.dropwhile(lambda line: not line.startswith("Fuzz:"), run.stdout.splitlines())
    return [next(lines), *itertools.takewhile(lambda line: line.startswith("  "), lines)]


class Desk:
    def __init__(self, aat, server, project):
        self.aat, self.server, self.project = aat, server, project
        self.trace = []
        self._loans = 0
        self._answers = {}
        project.node("list", "GET /books", outputs={"isbn": "string"})
        project.node("open", "POST /loans", body='{"isbn": "{{isbn}}"}', cleanup="close",
                     inputs={"isbn": {"type": "string", "default": {"from": "list.isbn"}}},
                     outputs={"loanId": "string"})
        project.node("close", "DELETE /loans/{{loanId}}", inputs={"loanId": "string"})
        project.node("read", "GET /loans/{{loanId}}/read?days={{days}}",
                     inputs={**LOAN, "days": DAYS})
        for action in ("stamp", "finish"):
            project.node(action, "POST /loans/{{loanId}}/" + action, inputs=LOAN)
        self.renew()
        self.plan()
        server.default = self._serve

    def renew(self, days=DAYS, body='{"days": {{days}}}', **keys):
        """Declares the node `renew` anew."""
        self.project.node("renew", "POST /loans/{{loanId}}/renew", body=body,
                          inputs={**LOAN, "days": days}, **keys)

    def plan(self, steps=None, name="flow", **renew_keys):
        steps = steps or ["list", "open", {"node": "renew", **renew_keys}, "finish"]
        self.project.plan(name, steps)

    def answer(self, entry, *answers):
        """Answers the requests with that trace entry (or its first two words) in turn."""
        self._answers[entry] = list(answers)

    def answer_days(self, days, *answers):
        self.answer(f"days {days}", *answers)

    def spec(self, days=None, responses=("200", "400"), **body):
        """Links `renew` to an OpenAPI operation. A 200 must hold the string `due`."""
        due = {"required": ["due"], "properties": {"due": {"type": "string"}}}
        schema = {"type": "object", "properties": {"days": days or {}}, **body}
        self.project.write("openapi.yaml", {
            "openapi": "3.0.3", "info": {"title": "Desk", "version": "1"},
            "paths": {"/loans/{loanId}/renew": {"post": {
                "operationId": "renew",
                "parameters": [{"name": "loanId", "in": "path", "required": True,
                                "schema": {"type": "string"}}],
                "requestBody": {"content": {"application/json": {"schema": schema}}},
                "responses": {status: {"description": "", **(
                    {"content": {"application/json": {"schema": due}}} if status == "200" else {})}
                    for status in responses}}}}})
        self.project.graph(oas="openapi.yaml")
        return {"oas": {"operationId": "renew"}}

    def run(self, flags="", exit=0):
        """Runs `flow` on a desk with no loans."""
        __tracebackhide__ = True
        self.trace, self._loans = [], 0
        self.server.requests.clear()
        return self.aat(f"run plan flow {flags}", exit=exit)

    def fuzz(self, names="", flags="", exit=0):
        """Fuzzes `renew`, with only these strategies of `days` if any is named."""
        __tracebackhide__ = True
        chosen = "".join(f" --fuzz-case days.{name}" for name in names.split())
        return self.run(f"--fuzz renew{chosen} {flags}", exit)

    @property
    def after_plan(self):
        """The trace between the plan's last step and the cleanup."""
        later = self.trace[self.trace.index("finish L1") + 1:]
        return [entry for entry in later if not entry.startswith("close")]

    @property
    def renewals(self):
        return [request.text for request in self.server.received("*/renew")]

    def _serve(self, request):
        parts = request.path.split("/")[2:]
        days = request.query.get("days")
        if request.path == "/books":
            entry, usual = "list", {"isbn": "b1"}
        elif not parts:
            self._loans += 1
            entry, usual = f"open L{self._loans}", Reply(201, {"loanId": f"L{self._loans}"})
        elif request.method == "DELETE":
            entry, usual = f"close {parts[0]}", 204
        elif parts[1] in ("renew", "read"):
            days = json.dumps(request.json.get("days")) if request.body else days
            allowed = days in map(str, range(1, 29))
            entry, usual = f"{parts[1]} {parts[0]} {days}", {"due": "soon"} if allowed else 400
        else:
            entry, usual = f"{parts[1]} {parts[0]}", {}
        self.trace.append(entry)
        for key in (entry, " ".join(entry.split()[:2]), f"days {days}"):
            if self._answers.get(key):
                answers = self._answers[key]
                answer = answers.pop(0) if len(answers) > 1 else answers[0]
                return usual if answer is None else answer
        return usual
