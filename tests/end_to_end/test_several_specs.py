"""A project whose nodes belong to two specs that share an operation ID."""

import json

from harness.described_api import TEXT, DescribedApi


def test_fuzzing_one_spec_learns_nothing_from_the_nodes_of_the_other(aat, project, server):
    api = DescribedApi(aat, server)
    api.on("GET /users", name="listUsers", query={"team": TEXT})(lambda request: [])
    for name in ("openapi.json", "other.json"):
        project.write(name, json.dumps(api.document))
    project.graph(oas="openapi.json")
    for node, link in (("foreign", {"spec": "other.json"}), ("own", {})):
        project.node(node, "GET /users?team={{team}}", oas={"operationId": "listUsers", **link},
                     inputs={"team": {"type": "string", "default": node}})
        project.plan(node, [node])

    api.survey("--manifest", ".", "--include", "listUsers", exit=0)

    teams = [sent.query.get("team") for sent in server.requests]
    assert teams[0] == "own"
    assert teams.count("foreign") == 1, "only its own plan sends it, as written"
