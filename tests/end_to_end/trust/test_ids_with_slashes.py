"""IDs such as organizations/7, whose length says nothing of whether they can be guessed."""

import pytest

from harness import Reply
from harness.described_api import TEXT, DescribedApi, record


@pytest.mark.parametrize("pattern", ["^organizations/[1-9]$", "^organizations/[0-9]+$",
                                     "^organizations/[^/]+$"])
@pytest.mark.parametrize("creates", [False, True])
def test_a_long_prefix_does_not_make_an_older_id_fresh(aat, server, pattern, creates):
    api = DescribedApi(aat, server)
    older = {f"organizations/{n}" for n in range(1, 6 if creates else 60)}
    rows = {name: {"name": name} for name in older}

    def answer(request):
        name = request.path.removeprefix("/v1/")
        if request.method == "POST":
            name = next(f"{name}/{n}" for n in range(6, 9999) if f"{name}/{n}" not in rows)
            return Reply(201, rows.setdefault(name, {"name": name}))
        if name not in rows:
            return 404
        return rows[name] if request.method == "GET" else rows.pop(name) and 204

    key = {"name": {**TEXT, "pattern": pattern}}
    api.on("GET /v1/{name}", types=key, name="getOrganization")(None)
    api.on("DELETE /v1/{name}", types=key, name="deleteOrganization")(None)
    if creates:
        api.on("POST /v1/organizations", record("label"), name="createOrganization")(None)
    server.default = answer
    api.fuzz()
    assert older <= set(rows)
