"""A login is known as one whatever its password is called."""

import pytest

from harness import Reply
from harness.described_api import DescribedApi, record, refuse

NAMES = ["password", "passwd", "userPassword"]


@pytest.mark.parametrize("field", NAMES)
def test_a_login_that_takes_no_credential_is_no_bypass(aat, server, field):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    api.on("POST /sessions", record("username", field), name="openSession")(
        lambda request: Reply(201, {"state": "open"}))
    api.document["components"]["securitySchemes"] = {"user": {"type": "http", "scheme": "bearer"}}
    api.document["security"] = [{"user": []}]
    server.default = lambda request: (
        api.answer(request)
        if request.path == "/sessions" or request.header("Authorization") == "Bearer t0ken-1"
        else refuse(401, "who?"))

    api.fuzz("-H", "Authorization: Bearer t0ken-1", "--fuzz-with", "auth", "--disposable",
             exit=0)

    assert any(not sent.header("Authorization") for sent in server.received("POST /sessions"))


@pytest.mark.parametrize("field", NAMES)
def test_a_user_is_registered_before_the_login(aat, server, field):
    api, users = DescribedApi(aat, server), {}
    api.on("POST /databases", record("name", "dbPassword"), name="createDatabase")(
        lambda request: Reply(201, {"id": 1}))

    @api.on("POST /users", record("username", field))
    def createUser(request):
        users[request.json["username"]] = request.json[field]
        return Reply(201, {"id": len(users), "username": request.json["username"]})

    @api.on("POST /login", record("username", field))
    def logIn(request):
        is_known = users.get(request.json["username"]) == request.json[field]
        return {"state": "open"} if is_known else refuse(400, "no")

    assert "logIn" in api.survey().reached
