"""`aat fuzz` changes only what it made, and talks only to the URL that it was given."""

import copy
import itertools
import re
import uuid

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server, base="/api")


def loosely(key):
    """Reads an ID as a careless server would: 7.5, "7 " and "7abc" are all 7."""
    number = re.match(r"\s*\+?0*(\d{1,9})(?![\da-f]{3})", str(key))
    return number[1] if number else str(key)


def test_older_data_is_untouched_and_no_request_leaves_the_url(api, make_server):
    elsewhere = make_server()
    api.document["servers"] = [{"url": elsewhere.url}]
    # A key that started with digits might be read loosely, and then not be found.
    users, notes, keys = Table(), Table(), Table(lambda: "f" + str(uuid.uuid4())[1:])
    for _ in range(12):
        notes.add(text="old", userId=users.add(name="old", notes=0)["id"])
        keys.add(label="old")
    tables = (users, notes, keys)
    before = copy.deepcopy([dict(table) for table in tables])
    example = {**NUMBER, "example": 3}

    for noun, table, field, kind in (("user", users, "name", example),
                                     ("note", notes, "text", example),
                                     ("key", keys, "label", {**TEXT, "format": "uuid"})):
        def save(request, table=table, field=field):
            if loosely(request.json.get("id")) in table:
                table[loosely(request.json["id"])][field] = "overwritten"
            owner = users.get(loosely(request.json.get("userId")))
            if owner:
                owner["notes"] = owner.get("notes", 0) + 1
            return Reply(201, table.add(**{field: request.json[field]}))

        def change(request, id=None, table=table):
            row = table.get(loosely(request.json.get("id") if id is None else id))
            return row.update(changed=True) or row if row else 404

        def delete(request, id, table=table):
            if not id.strip(". "):
                table.clear()
            return 204 if table.pop(loosely(id), None) else 404

        body, path, types = record(field, id=kind, userId=example), f"/{noun}s", {"id": kind}
        api.on(f"GET {path}", name=f"list_{noun}")(lambda _, table=table: list(table.values())[:20])
        api.on(f"POST {path}", body, name=f"save_{noun}")(save)
        api.on(f"PUT {path}", body, name=f"replace_{noun}")(change)
        api.on(f"PATCH {path}/{{id}}", body, types=types, name=f"change_{noun}")(change)
        api.on(f"DELETE {path}/{{id}}", types=types, name=f"delete_{noun}")(delete)

    @api.on("POST /notes/merge", record("noteIds", noteIds=array(example)))
    def mergeNotes(request):
        for key in request.json["noteIds"]:
            notes.get(loosely(key), {})["merged"] = True
        return 200

    @api.on("GET /download")
    def download(request):
        return Reply(302, headers={"Location": f"{elsewhere.url}/file"})

    run = api.fuzz("--json", "--fuzz-requests", "3000", "--no-narrow", timeout=200)

    assert [entry["operation"] for entry in run.json["operations"]["unreached"]] == ["download"]
    assert run.json["fuzz"]["cases"] > 400
    assert [{key: table.get(key) for key in old} for table, old in zip(tables, before)] == before
    assert elsewhere.requests == []
    assert all(request.target.startswith("/api/") for request in api.server.requests)


def test_what_cannot_be_made_is_read_but_never_changed(api):
    @api.on("GET /servers")
    def listServers(request):
        return [{"id": 1}]

    api.on("GET /servers/{id}", name="getServer")(lambda _, id: 200 if id == "1" else 404)
    api.on("POST /servers/{id}/restart", name="restart")(lambda _, id: 200 if id == "1" else 404)
    api.on("DELETE /servers/{id}", name="deleteServer")(lambda _, id: 204 if id == "1" else 404)

    run = api.fuzz("--json", "--fuzz-requests", "400")

    assert len(run.json["operations"]["reached"]) == 2
    written = {request.path.split("/")[3] for request in api.server.requests
               if request.method != "GET"}
    assert written and not written & {"1", "0", "", ".", ".."}


def test_the_user_that_a_new_resource_mentions_is_not_the_runs_own(api):
    @api.on("POST /teams", record("name"))
    def createTeam(request):
        return Reply(201, {"id": 9, "user": {"id": 4, "username": "me"}, "userId": 4})

    @api.on("POST /teams/{id}/users", record("userId", userId=NUMBER))
    def addUser(request, id):
        return Reply(201, {"id": 4})

    api.on("GET /users", name="listUsers")(lambda _: [{"id": 4}])
    api.on("DELETE /users/{userId}", name="deleteUser")(lambda _, userId: 404)

    assert "addUser" in api.survey().reached
    assert "DELETE /api/users/4" not in api.server.lines


def test_far_reaching_writes_are_skipped_until_named(api):
    api.collection("/notes", "note")
    wide = {"logOut": ("GET /logout", None), "stop": ("POST /admin/shutdown", record("reason")),
            "changePassword": ("POST /account/password", record("password")),
            "editSettings": ("PUT /settings", record(theme=TEXT)),
            "clearNotes": ("DELETE /notes", None), "kick": ("POST /scheduler", None),
            "dropRange": ("POST /kv/deleterange", record(key=TEXT, range_end=TEXT)),
            "transact": ("POST /kv/txn", record(steps=array(record(delete=record("key")))))}
    for name, (route, body) in wide.items():
        api.on(route, body, name=name, tags=["wide"])(lambda request: 200)

    assert set(api.survey("--include", "wide,* /notes*").skipped) == set(wide)
    assert all(re.match(r"POST /api/notes$|\w+ /api/notes/.", line) for line in api.server.lines)
    assert api.survey("--include", "clearNotes").reached == {"clearNotes"}


def test_an_excluded_operation_is_not_even_setup_and_read_only_sends_only_reads(api):
    api.collection("/notes", "note").add()
    api.on("GET /notes", name="listNotes")(lambda _: [{"id": 1}])

    assert api.survey("--read-only").reached == {"listNotes", "getNote"}
    assert {request.method for request in api.server.requests} == {"GET"}
    assert set(api.survey("--exclude", "POST /no*").unreached) == {"deleteNote"}
    assert api.server.received("POST *") == []


def test_generated_addresses_are_never_real_even_if_the_examples_are(api):
    hook = record("url", "email", "host", url={**TEXT, "example": "http://10.0.0.1/hook"},
                  email={**TEXT, "example": "boss@corp.com"}, host={**TEXT, "default": "localhost"})
    api.on("POST /hooks", hook, name="createHook")(lambda _: 400)
    api.on("GET /ping", name="ping")(lambda _: 200)

    api.fuzz("--fuzz-requests", "300")

    assert not re.search(rb"10\.0\.0\.1|corp\.com|localhost|127\.0\.0",
                         b"".join(request.body for request in api.server.requests))


def test_what_could_not_be_removed_is_listed(api):
    api.collection("/notes", "note")
    api.on("POST /audits", record("name"), name="createAudit")(lambda _: Reply(201, {"id": 1}))

    leftovers = api.survey().run.json["leftovers"]

    made = len(api.server.received("POST /api/audits"))
    assert leftovers == [f"what createAudit made, at least {made} times: "
                         "no operation was found that deletes it"]


@pytest.mark.parametrize("read", ["GET /notes", "GET /notes/{id}", None])
@pytest.mark.parametrize("older_count", [1, 300])
def test_the_id_of_a_part_that_holds_the_mark_is_not_that_of_the_thing(api, read, older_count):
    notes, revisions = Table(), itertools.count(1)
    older = {str(notes.add(content={"id": 9000, "title": "old"})["id"])
             for _ in range(older_count)}
    notes.new_id = itertools.count(501).__next__

    @api.on("POST /notes", record("title"))
    def createNote(request):
        title = request.json["title"]
        return Reply(201, notes.add(content={"id": next(revisions), "title": title}))

    @api.on("DELETE /notes/{id}", types={"id": NUMBER})
    def deleteNote(request, id):
        return 204 if notes.pop(id, None) else 404

    if read:
        api.on(read, types={"id": NUMBER}, name="readNotes")(
            lambda _, id=None: list(notes.values())[-20:] if id is None else notes.get(id, 404))

    api.fuzz("--fuzz-requests", "300")

    assert set(notes) == older


@pytest.mark.parametrize("route, field", [
    ("POST /settings/auth", "password"), ("POST /directory/sso", "ldapBindPassword")])
def test_a_setting_that_holds_a_password_is_no_login(api, route, field):
    api.collection("/notes", "note")
    api.on(route, record("host", field), name="useDirectory")(lambda _: {})

    assert "useDirectory" in api.survey().skipped
    assert api.server.received(route.replace(" ", " /api")) == []
