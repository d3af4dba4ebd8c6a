"""Writes a small project. Each call updates the files at once, so calls may come in any order.

A new project has aat-project.yaml, an empty graph.yaml, templates/, plans/ and env.yaml. Wherever
a document is expected, a `str` is written as it is (dedented) and anything else as YAML.
"""

import re
import textwrap
from pathlib import Path
from typing import Any, Optional

import yaml


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    # PyYAML would leave `1e3` and `0o7` bare, because they are not numbers in YAML 1.1.
    style = None if re.fullmatch(r"[A-Za-z_/][\w./-]*", text) else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _represent_text)


def to_yaml(document: Any) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)


def _declarations(entries: Any) -> list[dict[str, Any]]:
    """`{"id": "integer", "n": {"type": ..., ...}}` as the graph's list form."""
    if isinstance(entries, list):
        return entries
    return [{"name": name, **({"type": entry} if isinstance(entry, str) else entry)}
            for name, entry in entries.items()]


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _update(document: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    """Sets top-level keys in place; None removes one."""
    for key, value in keys.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    return document


class Project:
    def __init__(self, path: Path, base_url: str) -> None:
        self.path = path
        self._manifest: dict[str, Any] = {}
        self._graph: dict[str, Any] = {}
        self._environment: dict[str, Any] = {}
        for folder in ("templates", "plans"):
            (path / folder).mkdir(parents=True, exist_ok=True)
        self.manifest(name="test", graph="graph.yaml", templates="templates", plans="plans",
                      environment="env.yaml")
        self.graph(version="1.0.0", nodes={})
        self.environment(environment="test", apiBaseUrl=base_url)

    def write(self, name: str, content: Any) -> Path:
        """Writes any file: `bytes` exactly, a `str` dedented, anything else as YAML."""
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        elif not isinstance(content, bytes):
            content = to_yaml(content).encode()
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return file

    def manifest(self, **keys: Any) -> None:
        """Sets top-level keys of aat-project.yaml. None removes a key."""
        self.write("aat-project.yaml", _update(self._manifest, keys))

    def graph(self, **keys: Any) -> None:
        """Sets top-level keys of graph.yaml."""
        self.write("graph.yaml", _update(self._graph, keys))

    def environment(self, **keys: Any) -> None:
        """Sets top-level keys of env.yaml, which holds a single environment."""
        self.write("env.yaml", _update(self._environment, keys))

    def domain(self, document: Any) -> None:
        self.write("domain.yaml", document)
        self.manifest(domain="domain.yaml")

    def layer(self, name: str, inputs: dict[str, Any]) -> None:
        self.write(f"layers/{name}.yaml", {"name": name, "inputs": inputs})
        self.manifest(layers="layers")

    def node(self, name: str, request: Any, *, inputs: Any = None, outputs: Any = None,
             headers: Optional[dict[str, str]] = None, body: Optional[str] = None,
             form: Any = None, extract: Any = None, transform: Optional[str] = None,
             **node_keys: Any) -> None:
        """Adds a node and its template.

        `request` is `"METHOD /path"`, or the template's whole `request` map (gRPC if it has `rpc`).
        `inputs` and `outputs` map a name to a type, or to the declaration's other keys.
        A `body` is sent as JSON unless `headers` is given. Unless `extract` is given, each output
        is read from the body's field of the same name. Other keywords are keys of the node.
        """
        node = {"adapter": name, **node_keys}
        if inputs:
            node["inputs"] = _declarations(inputs)
        if outputs:
            node["outputs"] = _declarations(outputs)
        self._graph["nodes"][name] = node
        self.graph()

        if isinstance(request, str):
            method, path = request.split(" ", 1)
            request = {"method": method, "path": path}
        if headers is None and body is not None:
            headers = {"Content-Type": "application/json"}
        if extract is None:
            extract = {output["name"]: output["name"] for output in node.get("outputs", [])
                       if "fromInput" not in output}
        self.write(f"templates/{name}.yaml", _given(
            adapter=name, protocol="grpc" if "rpc" in request else None,
            request={**request, **_given(headers=headers or None, body=body, form=form)},
            response=_given(extract=extract or None, transform=transform) or None))

    def plan(self, name: str, steps: Any, *, verification: Any = None, cleanup: Any = None,
             **plan_keys: Any) -> Path:
        """Writes plans/NAME.yaml from a list of steps (node names or step maps), or from text."""
        if isinstance(steps, str):
            return self.write(f"plans/{name}.yaml", steps)
        execution = _given(
            steps=[{"node": step} if isinstance(step, str) else step for step in steps],
            verification=verification, cleanup=cleanup)
        return self.write(f"plans/{name}.yaml", {**plan_keys, "execution": execution})
