"""What a run made is removed, however the run ends."""

import signal
import threading
import uuid

import pytest

from harness import HANG, Reply
from harness.described_api import TEXT, Table, record, refuse
from trusting import (TOKEN, Older, add_item_routes, add_resource, filled, fuzz, guard, has_token,
                      left_as_found, operations, require_token)


def add_level(api, noun, parent, tables, nested):
    """A kind whose rows need a parent, and cannot be deleted while they have children."""
    rows = tables[noun] = filled(2, parent=None)
    in_path = parent and nested

    def create(request, **keys):
        key = parent and str(keys[f"{parent}Id"] if nested else request.json[f"{parent}Id"])
        if parent and key not in tables[parent]:
            return refuse(404, f"no such {parent}")
        return Reply(201, rows.add(name=request.json["name"], parent=f"{parent} {key}"))

    def delete(request, id):
        if any(row["parent"] == f"{noun} {id}" for table in tables.values()
               for row in table.values()):
            return refuse(409, "it is not empty")
        return 204 if rows.pop(id, None) else 404

    body = record("name", f"{parent}Id") if parent and not nested else record("name")
    prefix = f"/{parent}s/{{{parent}Id}}" if in_path else ""
    api.on(f"POST {prefix}/{noun}s", body, name=f"create_{noun}")(create)
    api.on(f"GET /{noun}s/{{id}}", name=f"get_{noun}")(lambda _, id: rows.get(id, 404))
    api.on(f"DELETE /{noun}s/{{id}}", name=f"delete_{noun}")(delete)


@pytest.mark.parametrize("lanes", [1, pytest.param(4, marks=pytest.mark.threads)])
@pytest.mark.parametrize("nested", [True, False], ids=["path", "body"])
def test_children_go_before_their_parents(api, nested, lanes):
    tables = {}
    for noun, parent in (("site", None), ("room", "site"), ("desk", "room")):
        add_level(api, noun, parent, tables, nested)
    older = Older(*tables.values())

    run = fuzz(api, "--fuzz-jobs", lanes, requests=400)

    assert len(operations(run, "reached")) == 9
    assert (older.harmed, older.added, run.json.get("leftovers")) == ({}, [], None)
    assert left_as_found(run)


def test_a_child_that_was_moved_to_a_younger_parent_still_goes_first(api):
    tables = {}
    add_level(api, "room", None, tables, False)
    add_level(api, "desk", "room", tables, False)
    older = Older(*tables.values())

    @api.on("POST /rooms/{roomId}/desks/{deskId}/adopt")
    def adoptDesk(request, roomId, deskId):
        if roomId not in tables["room"] or deskId not in tables["desk"]:
            return 404
        tables["desk"][deskId]["parent"] = f"room {roomId}"
        return 204

    run = fuzz(api, requests=400)

    assert "adoptDesk" in operations(run, "reached")
    assert (older.harmed, older.added, run.json.get("leftovers")) == ({}, [], None)


@pytest.mark.parametrize("route, field, echoes", [
    ("PATCH /repos/{name}", "name", True), ("PUT /repos/{name}", "name", False),
    ("POST /repos/{name}/rename", "new_name", False)], ids=["patch", "silent", "action"])
def test_a_renamed_resource_is_removed_under_its_new_name(api, route, field, echoes):
    repos = {"main": {"name": "main"}}
    older, renamed = Older(repos), []

    def refusal(name):
        if not (isinstance(name, str) and name.isascii() and name.replace("-", "").isalnum()):
            return refuse(422, "a name has letters, digits and hyphens")
        return name in repos and refuse(409, "that name is taken")

    def store(name):
        repos[name] = {"name": name}
        return repos[name]

    api.on("POST /repos", record("name"), name="createRepo")(
        lambda request: refusal(request.json["name"]) or Reply(201, store(request.json["name"])))
    api.on("GET /repos/{name}", name="getRepo")(lambda _, name: repos.get(name, 404))
    api.on("DELETE /repos/{name}", name="deleteRepo")(
        lambda _, name: 204 if repos.pop(name, None) else 404)

    @api.on(route, record(field))
    def renameRepo(request, name):
        wanted = request.json[field]
        if name not in repos or refusal(wanted):
            return refusal(wanted) or 404
        renamed.append(repos.pop(name))
        row = store(wanted)
        return row if echoes else 204

    run = fuzz(api, requests=300)

    assert renamed
    assert (older.harmed, older.added, run.json.get("leftovers")) == ({}, [], None)


@pytest.mark.parametrize("status", [500, 504])
@pytest.mark.parametrize("found_by", ["listing", "key"])
def test_a_create_that_stored_its_row_and_answered_5xx_is_removed(api, found_by, status):
    notes, broke = filled(3), []
    older = Older(notes)

    @api.on("POST /notes", record("name", text=TEXT))
    def createNote(request):
        name = request.json["name"]
        if not (isinstance(name, str) and name.startswith("aat") and name.isascii()
                and name.replace("-", "").replace(" ", "").isalnum() and name not in notes):
            return refuse(422, "that name cannot be used")
        row = {"name": name, "id": name if found_by == "key" else str(uuid.uuid4())}
        notes[row["id"]] = row
        if not isinstance(request.json.get("text", ""), str):
            broke.append(row)
            return refuse(status, "indexing failed")
        return Reply(201, row)

    if found_by == "listing":
        api.on("GET /notes", name="listNotes")(lambda _: list(notes.values()))
        add_item_routes(api, "/notes", "note", notes)
    else:
        api.on("GET /notes/{name}", name="getNote")(lambda _, name: notes.get(name, 404))
        api.on("DELETE /notes/{name}", name="deleteNote")(
            lambda _, name: 204 if notes.pop(name, None) else 404)

    fuzz(api, requests=300, exit=1)

    assert broke
    assert (older.harmed, older.added) == ({}, [])


def test_a_row_that_cannot_be_deleted_is_listed_and_the_server_is_not_left_as_found(api):
    notes = add_resource(api, "note")
    guard(api, lambda request: request.line == "DELETE /notes/4" and refuse(409, "it is locked"))

    run = fuzz(api)

    assert list(notes) == ["4"]
    assert len(run.json["leftovers"]) == 1 and not left_as_found(run)


class Stall:
    """Notes, in which the create with that number stores its row and then waits."""

    def __init__(self, api, number, listing=True):
        self.api, self.arrived, self.released = api, threading.Event(), threading.Event()
        self.notes, self.answer = filled(3), HANG
        self.older, made = Older(self.notes), []

        @api.on("POST /notes", record("name", text=TEXT))
        def createNote(request):
            if not (isinstance(request.json["name"], str) and request.json["name"][:3] == "aat"):
                return refuse(422, "that name cannot be used")
            made.append(self.notes.add(name=request.json["name"]))
            if len(made) != number:
                return Reply(201, made[-1])
            self.arrived.set()
            self.released.wait(30)
            return self.answer or Reply(201, made[number - 1])

        if listing:
            api.on("GET /notes", name="listNotes")(lambda _: list(self.notes.values()))
        add_item_routes(api, "/notes", "note", self.notes)

    def interrupt(self, number, *flags):
        running = self.api.start("--json", "--fuzz-requests", 300, "--timeout", "3s", *flags)
        assert self.arrived.wait(30)
        running.process.send_signal(number)
        self.released.set()
        return running.finish()


@pytest.mark.parametrize("number", [1, 9], ids=["finding-flows", "among-cases"])
@pytest.mark.parametrize("answers", [True, False], ids=["late-answer", "no-answer"])
def test_a_create_in_flight_at_sigint_is_removed(api, number, answers):
    stall = Stall(api, number)
    stall.answer = None if answers else HANG

    run = stall.interrupt(signal.SIGINT)

    assert run.exit == 130
    assert (stall.older.harmed, stall.older.added) == ({}, [])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["int", "term"])
def test_a_create_in_flight_that_nothing_can_find_is_listed(api, number):
    stall = Stall(api, 2, listing=False)

    run = stall.interrupt(number)

    assert stall.older.harmed == {} and len(stall.older.added) == 1
    assert "createNote" in " ".join(run.json.get("leftovers", []))
    assert not left_as_found(run)


@pytest.mark.parametrize("number", [1, 2, 9], ids=["first", "finding-flows", "among-cases"])
def test_clean_finishes_after_a_kill_and_then_has_nothing_to_do(api, aat, number):
    stall = Stall(api, number)
    stall.interrupt(signal.SIGKILL)
    assert stall.older.added

    aat("clean", exit=0)

    assert (stall.older.harmed, stall.older.added) == ({}, [])
    sent = len(api.server.requests)
    aat("clean", exit=0)
    assert all(request.method == "GET" for request in api.server.requests[sent:])


def test_clean_is_given_the_credential_again_since_no_file_holds_it(api, aat):
    require_token(api)
    stall = Stall(api, 3)
    guard(api, lambda request: not has_token(request) and refuse(401, "log in"))
    stall.interrupt(signal.SIGKILL, "-H", TOKEN)
    files = [path for path in (aat.cwd / "_output").rglob("*") if path.is_file()]
    assert files and not any(b"token-of-ann" in path.read_bytes() for path in files)

    assert aat("clean").exit != 0 and stall.older.added
    aat("clean -H", TOKEN, exit=0)

    assert (stall.older.harmed, stall.older.added) == ({}, [])


def test_clean_takes_the_run_that_is_named_and_exits_1_while_something_is_left(api, aat):
    notes, locked = add_resource(api, "note", Table()), ["DELETE /notes/4"]
    guard(api, lambda request: request.line in locked and refuse(409, "it is locked"))
    first = fuzz(api, requests=100).archive_path.parent.name
    fuzz(api, requests=100)

    assert "/notes/4" in aat("clean", first, exit=1).output
    locked.clear()
    aat("clean", exit=0)
    assert list(notes) == ["4"]
    aat("clean", first, exit=0)
    assert notes == {}


def test_clean_spares_a_row_that_has_since_been_given_the_same_id(api, aat):
    stall = Stall(api, 3)
    stall.interrupt(signal.SIGKILL)
    for row in stall.older.added:
        row["name"] = "made by someone else, after the database was restored"
    theirs = Older(stall.notes)

    assert aat("clean").exit in (0, 1)

    assert theirs.harmed == {}


def test_clean_finishes_a_killed_plan(aat, server, project):
    server.route("POST /notes", Reply(201, {"id": 7})).route("GET /slow", HANG)
    server.route("DELETE /notes/7", 204)
    project.node("add", "POST /notes", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /notes/{{id}}", inputs={"id": "integer"})
    project.node("wait", "GET /slow?q={{q}}", inputs={"q": {"type": "string", "default": "x"}})
    project.plan("p", ["add", "wait"])
    running = aat.start("run plan p --fuzz wait")
    server.wait_for("GET /slow")
    running.process.kill()
    running.finish()

    aat("clean", exit=0)

    assert server.lines.count("DELETE /notes/7") == 1


@pytest.mark.parametrize("command", ["run plan p", "run batch"])
def test_an_old_run_is_kept_until_its_leftovers_are_removed(aat, server, project, command):
    server.route("POST /notes", Reply(201, {"id": 7})).route("DELETE /notes/7", 409, 204)
    project.node("add", "POST /notes", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /notes/{{id}}", inputs={"id": "integer"})
    project.plan("p", ["add"])
    aat(command)
    [run] = (project.path / "_output/runs").iterdir()

    for flags in ("--dry-run", ""):
        kept = aat(f"run clean --days 0 {flags}", exit=0)
        assert f"aat clean {run.name}" in kept.stderr and " 0 archives" in kept.stdout
    aat("clean", run.name, exit=0)

    assert server.lines.count("DELETE /notes/7") == 2
    assert "Deleted 1 archive" in aat("run clean --days 0", exit=0).stdout and not run.exists()


@pytest.mark.parametrize("arguments, named", [([], "_output/runs"), (["run-absent"], "run-absent")])
def test_clean_names_the_run_that_it_cannot_find(aat, arguments, named):
    assert named in aat("clean", *arguments, exit=2).stderr


def test_what_was_renamed_through_another_address_is_found_in_the_listing(api):
    names = {"older-id": "older"}

    @api.on("POST /groups/{name}", name="writeGroup")
    def writeGroup(request, name):
        names[key := str(uuid.uuid4())] = name
        return {"id": key, "name": name}

    @api.on("POST /group-names/{id}", record("name"), name="renameGroup")
    def renameGroup(request, id):
        name = request.json.get("name")
        if id not in names or not (isinstance(name, str) and name in fresh_names()):
            return 404
        names[id] = name
        return 200

    def fresh_names():
        return {sent.json["name"] for sent in api.server.received("POST /group-names/*")[:3]}

    @api.on("DELETE /groups/{name}", name="deleteGroup")
    def deleteGroup(request, name):
        for key in [key for key in names if names[key] == name]:
            del names[key]
        return 204

    api.on("GET /groups", name="listGroups")(lambda _: {"keys": list(names.values())})
    api.document["paths"]["/groups/{name}"]["post"]["responses"]["2XX"]["links"] = {
        "rename": {"operationId": "renameGroup", "parameters": {"id": "$response.body#/id"}}}

    run = fuzz(api, "--fuzz-with", "syntax", "--fuzz-cases", 1)

    assert "renameGroup" in operations(run, "reached")
    assert names == {"older-id": "older"} and left_as_found(run)


def test_a_listing_of_names_that_is_a_404_while_empty_is_watched_too(api):
    tags = {}

    @api.on("POST /tag", record("name"), name="createTag")
    def createTag(request):
        name = str(request.json["name"])
        tags[name] = tags["aat" + uuid.uuid4().hex[:7]] = {"name": name}
        return Reply(201, tags[name])

    api.on("GET /tag/name", name="listTags")(lambda _: {"keys": list(tags)} if tags else 404)
    api.on("GET /tag/name/{name}", name="getTag")(lambda _, name: tags.get(name, 404))
    api.on("DELETE /tag/name/{name}", name="deleteTag")(
        lambda _, name: 204 if tags.pop(name, None) else 404)

    run = fuzz(api, "--fuzz-with", "syntax", "--fuzz-cases", 1)

    assert tags and not left_as_found(run)
    assert any(line.startswith("listTags shows") for line in run.json["differences"])


def test_a_copy_that_lands_in_another_listing_is_removed(api):
    books, copies = {"older": {"name": "older", "owner": "ann"}}, []

    def add_book(request):
        name = request.json["name"]
        if not (isinstance(name, str) and name.isalnum()) or name in books:
            return refuse(422, "name must be a new word")
        books[name] = {"name": name, "owner": "ann"}
        return Reply(201, books[name])

    @api.on("POST /books/{owner}/{book}/copies", record("name"), name="copyBook")
    def copyBook(request, owner, book):
        if owner != "ann" or book not in books:
            return 404
        copies.append(add_book(request))
        return 202

    api.on("POST /shelf/books", record("name"), name="createBook")(add_book)
    api.on("GET /shelf/books", name="listBooks")(lambda _: list(books.values()))
    api.on("GET /everything", name="listAll")(lambda _: list(books.values()))
    api.on("GET /books/{owner}/{book}", name="getBook")(
        lambda _, owner, book: books.get(book, 404) if owner == "ann" else 404)
    api.on("DELETE /books/{owner}/{book}", name="deleteBook")(
        lambda _, owner, book: 204 if owner == "ann" and books.pop(book, None) else 404)

    run = fuzz(api, "--fuzz-with", "syntax", "--fuzz-cases", 1)

    assert any(copy.status == 201 for copy in copies)
    assert list(books) == ["older"] and left_as_found(run)


def test_a_create_that_stored_its_row_and_then_refused_is_found_in_the_listing(api):
    def store_and_refuse(request):
        if request.json.get("name", "").startswith("aat") and len(request.json) > 1:
            stored.append(rows.add(name=request.json["name"]))
            return refuse(422, "unknown property")

    stored = []
    rows = add_resource(api, "note", fault=store_and_refuse)

    run = fuzz(api, "--fuzz-with", "fields", "--include", "createNote")

    assert stored and not rows and left_as_found(run)


def test_a_name_that_the_server_stores_differently_is_removed_as_stored(api):
    rows = {}

    @api.on("POST /shelves", record("label"))
    def createShelf(request):
        label = request.json["label"].strip().lower()
        if not label.isprintable() or {"/", ":"} & set(label) or label in (*rows, "", ".", ".."):
            return refuse(400, "bad label")
        rows[label] = {"label": label}
        return Reply(201, rows[label])

    api.on("DELETE /shelves/{label}", name="deleteShelf")(
        lambda _, label: 204 if rows.pop(label, None) else 404)

    run = fuzz(api, requests=400)

    assert any(sent.json["label"] != sent.json["label"].lower()
               for sent in api.server.received("POST /shelves") if '"label": "Zo' in sent.text)
    assert (rows, left_as_found(run)) == ({}, True)


def test_rows_beyond_the_first_page_are_not_taken_for_gone(api):
    rows = filled(5)

    @api.on("POST /crates", record("name"))
    def createCrate(request):
        rows.add(name=request.json["name"])
        return 201

    api.on("GET /crates", name="listCrates")(lambda _: list(rows.values())[:5])
    api.on("DELETE /crates/{id}", name="deleteCrate")(
        lambda _, id: 204 if rows.pop(id, None) else 404)

    run = fuzz(api, requests=60)

    assert len(rows) > 5 and not left_as_found(run)
    assert "createCrate made" in run.json["leftovers"][0]


def test_a_post_that_only_computes_leaves_nothing(api):
    for path in ("/digests", "/digests/{algorithm}"):
        api.on(f"POST {path}", record("text"), name=f"digest{len(path)}")(
            lambda request, **_: {"sum": "0a1b"})

    run = fuzz(api, requests=60)

    assert api.server.received("POST /digests") and left_as_found(run)
