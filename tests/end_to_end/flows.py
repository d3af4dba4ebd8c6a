"""Runs many small plans in one batch, and tells apart what each of them sent.

A node made by `Flows.node` is `POST /NAME` with each input as a form field. Unless the test routes
that path, the server answers 200 with `{}`, or as the inputs `status` and `reply` say.
"""

import json
import textwrap
from collections import Counter

from harness import Reply

SCRIPTED = "status: {type: string, optional: true}, reply: {type: json, optional: true}"


class Run:
    """One plan's entry of the batch, its archive (if it has one) and the requests that it sent."""

    def __init__(self, entry, archive, requests):
        self.outcome, self.error = entry["outcome"], entry.get("error", "")
        self.archive, self.requests = archive, requests

    def __repr__(self):
        return f"<{self.outcome}: {self.error}>"

    @property
    def ids(self):
        return [step["stepId"] for step in self.archive["steps"] or []]

    @property
    def cleanup_ids(self):
        return [step["stepId"] for step in self.archive.get("cleanup", [])]

    @property
    def sent(self):
        """`node` or `node?form` of each request."""
        return [request.path[1:] + ("?" + request.text if request.body else "")
                for request in self.requests]

    @property
    def plan(self):
        """The `execution` section as it was loaded or composed."""
        return self.archive["metadata"]["plan"]["execution"]

    def planned(self, step_id):
        return next(step for step in self.plan["steps"] if step.get("id", step["node"]) == step_id)

    def step(self, step_id):
        records = (self.archive["steps"] or []) + self.archive.get("cleanup", [])
        return next(record for record in records if record["stepId"] == step_id)

    def inputs(self, step_id):
        assert step_id in self.ids, self
        return self.step(step_id)["inputs"]

    def sources(self, step_id):
        return {entry["inputName"]: entry["source"] for entry in self.step(step_id)["resolutions"]}

    def checks(self, step_id):
        """Whether each assertion passed, or "skipped"."""
        return ["skipped" if result.get("skipped") else result["passed"]
                for result in self.step(step_id)["validation"]["results"]]


class Flows:
    def __init__(self, aat, project, server):
        self.aat, self.project, self.server = aat, project, server
        self._turns = Counter()
        self._batches = 0
        self._graph = {"nodes": {}}
        server.default = self._scripted

    def _scripted(self, request):
        """`status` may list several, for the requests of one plan in turn. The last repeats."""
        statuses = request.form.get("status", "200").split()
        key = (self._batches, request.header("x-plan"), request.path, request.text)
        self._turns[key] += 1
        status = statuses[min(self._turns[key], len(statuses)) - 1]
        return Reply(int(status), request.form.get("reply", "{}"))

    def node(self, name, inputs="", outputs="", keys="", extract=None):
        """The arguments are the insides of YAML flow mappings: `id: string, n: {type: integer}`.

        They reach the graph as they are written, so an unquoted date stays unquoted. Every output
        is the body's field of the same name, and is missing if that is.
        """
        inputs, outputs = _entries(inputs), _entries(outputs)
        parts = [f"adapter: {name}", f"inputs: {_declarations(inputs)}",
                 f"outputs: {_declarations(outputs)}", keys]
        self._graph["nodes"][name] = "{" + ", ".join(filter(None, parts)) + "}"
        self.graph()
        rules = {output: {"path": output, "optional": True} for output in outputs}
        self.project.write(f"templates/{name}.yaml", {
            "adapter": name,
            "request": {"method": "POST", "path": f"/{name}",
                        "form": {key: "{{%s}}" % key for key in inputs} or None},
            "response": {"extract": {**rules, **(extract or {})}}})

    def graph(self, text=None):
        """Sets the graph's top-level keys but for `version` and `nodes`."""
        if text is not None:
            self._graph["rest"] = textwrap.dedent(text)
        nodes = "".join(f"  {name}: {node}\n" for name, node in self._graph["nodes"].items())
        self.project.write("graph.yaml",
                           f"version: 1.0.0\nnodes:\n{nodes}{self._graph.get('rest', '')}")

    def run(self, flags="", /, env=None, **plans):
        """Each plan is its list of steps in YAML, or else a whole file."""
        self._batches += 1
        folder = f"batch{self._batches}"
        for name, text in plans.items():
            self.project.write(f"plans/{folder}/{name}.yaml", _plan_file(name, text))
        first = len(self.server.requests)
        result = self.aat(f"run batch {folder} --json {flags}", env=env)
        assert len(result.json["runs"]) == len(plans), result
        runs = {}
        for entry in result.json["runs"]:
            name, path = entry["plan_name"].rpartition("/")[2], entry.get("archive_path")
            requests = [request for request in self.server.requests[first:]
                        if request.header("x-plan") == name or len(plans) == 1]
            runs[name] = Run(entry, path and json.loads((self.project.path / path).read_text()),
                             requests)
        return runs

    def one(self, plan, flags="", outcome="passed", **options):
        run = self.run(flags, only=plan, **options)["only"]
        assert run.outcome == outcome, run
        return run

    def _ends_in_errors(self, cases, flags):
        runs = self.run(flags, **{f"case{i}": plan for i, plan in enumerate(cases)})
        for i, (plan, message) in enumerate(cases.items()):
            run = runs[f"case{i}"]
            assert run.outcome == "error" and message in run.error, (plan, message, run)
        return runs.values()

    def refuses(self, cases, flags=""):
        """Each plan is refused with that message, before it sends anything."""
        first = len(self.server.requests)
        assert all(run.archive is None for run in self._ends_in_errors(cases, flags))
        assert self.server.requests[first:] == []

    def errs(self, cases, flags=""):
        """Each plan is valid, and its last step errs with that message without being sent."""
        for run in self._ends_in_errors(cases, flags):
            assert run.archive, run
            assert "request" not in run.archive["steps"][-1], run


def _plan_file(name, text):
    text = textwrap.dedent(text).strip()
    if text.startswith("kind:"):
        return text
    if text.startswith(("-", "[")):
        text = "execution:\n  steps:\n" + textwrap.indent(text, "    ")
    return text if "headers:" in text else f"{text}\nheaders: {{X-Plan: {name}}}\n"


def _entries(text):
    """Splits `a: x, b: {c: d, e: f}` at its outer commas."""
    pieces, depth = [""], 0
    for character in " ".join(text.split()):
        depth += (character in "{[") - (character in "}]")
        if character == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return dict(piece.strip().split(": ", 1) for piece in pieces if piece.strip())


def _declarations(entries):
    return "[" + ", ".join(
        f"{{name: {name}, {rest[1:]}" if rest.startswith("{") else f"{{name: {name}, type: {rest}}}"
        for name, rest in entries.items()) + "]"


def scripted_reply(body):
    """The `reply` entry of a step's values that makes the server answer with `body`."""
    return "reply: {raw: true, value: %s}" % json.dumps(json.dumps(body))
