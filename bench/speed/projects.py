"""Projects that are too large, or too tied to a download, to be kept as files."""

import json
import shutil
from pathlib import Path
from typing import Any


def write(path: Path, document: Any) -> None:
    """As JSON, which is YAML too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1))


def write_frame(folder: Path, host: str, graph: dict[str, Any]) -> None:
    write(folder / "aat-project.yaml", {"name": "bench", "graph": "graph.yaml", "plans": "plans",
                                        "templates": "templates", "environment": "env.yaml"})
    write(folder / "env.yaml", {"environment": "bench", "apiBaseUrl": f"http://{host}"})
    write(folder / "graph.yaml", {"version": "1.0.0", **graph})


def write_one_step(folder: Path, host: str, spec: Path) -> None:
    """The plan `one`, whose only step is linked to an operation of GitHub's spec."""
    write_frame(folder, host, {"oas": str(spec), "nodes": {
        "repository": {"adapter": "repository", "oas": {"operationId": "repos/get"}}}})
    write(folder / "templates/repository.yaml",
          {"adapter": "repository", "request": {"method": "GET", "path": "/repos/ann/notes"}})
    write(folder / "plans/one.yaml", {"execution": {"steps": [{"node": "repository"}]}})


def write_large(folder: Path, node_count: int) -> None:
    """Chains of eight nodes, each wired to the one before, and a plan for every four nodes."""
    nodes = {}
    for index in range(node_count):
        name = f"node{index}"
        parent = {"from": f"node{index - 1}.id"} if index % 8 else "root"
        nodes[name] = {
            "adapter": name, "outputs": [{"name": "id", "type": "string"}],
            "inputs": [{"name": "parent", "type": "string", "default": parent},
                       {"name": "count", "type": "integer", "default": 1}]}
        write(folder / f"templates/{name}.yaml", {
            "adapter": name, "response": {"extract": {"id": "id"}},
            "request": {"method": "POST", "path": "/things/{{parent}}",
                        "body": '{"count": {{count}}}'}})
    write_frame(folder, "127.0.0.1:1", {"nodes": nodes})
    for index in range(node_count // 4):
        first = index // 2 * 8
        write(folder / f"plans/plan{index}.yaml", {"execution": {"steps": [
            {"node": f"node{first + offset}", "assertions": [{"type": "status", "expect": 201}]}
            for offset in range(8)]}})


def write_many_steps(folder: Path, source: Path) -> None:
    """The project in `source`, with the plan `many`: ten carts, and an order in each."""
    shutil.copytree(source, folder)
    write(folder / "plans/many.yaml", {"execution": {"steps": [
        step for index in range(10) for step in (
            {"id": f"cart{index}", "node": "createCart"},
            {"id": f"order{index}", "node": "placeOrder",
             "values": {"cartId": {"from": f"cart{index}.cartId"}}})]}})
