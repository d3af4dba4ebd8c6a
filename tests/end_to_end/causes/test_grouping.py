"""One fault is one cause, with its places, and is blamed on the request that brought it about."""

import itertools
import json
import re

import pytest
import yaml

from crashing import BLANK
from harness import ROOT, Reply
from harness.described_api import NUMBER, TEXT, Table, array, record, refuse

FIELDS = ("title", "note", "colour")
NOUNS = ("cart", "shelf", "label", "coupon")


def creates(api, fault, nouns=NOUNS):
    for noun in nouns:
        api.create(noun, FIELDS, fault)


def has_nul(body):
    return any("\0" in body[key] for key in FIELDS)


@pytest.mark.parametrize("answer", [
    refuse(500, 'pq: invalid byte sequence for encoding "UTF8": 0x00'), BLANK])
def test_a_nul_in_three_fields_of_four_operations_is_one_cause(api, answer):
    creates(api, lambda body: has_nul(body) and answer)

    [cause] = api.find()

    assert cause["operations"][0] == cause["operation"] and len(cause["operations"]) == 4
    assert len({(place["operation"], place["field"]) for place in cause["places"]}) == 12
    assert cause["count"] == api.run.json["fuzz"]["failing"]


def test_times_that_cannot_be_put_into_utc_are_a_cause_for_each_way(api):
    def add_search(path, pattern, *names):
        api.on(f"GET {path}", query=dict.fromkeys(names, {**TEXT, "format": "date-time"}))(
            lambda request: BLANK if any(re.fullmatch(pattern, text)
                                         for text in request.query.values()) else [])

    no_zone, off_calendar = r"[\d-]{10}T[\d:]{8}", r"9999-12-31T.*-12:00|0001-01-01T.*\+14:00"
    add_search("/jobs", no_zone, "started", "ended")
    add_search("/logs", no_zone, "before")
    add_search("/bills", off_calendar, "due", "paid", "sent")

    assert [len(cause["places"]) for cause in api.find()] == [3, 3]


def test_faults_behind_one_blank_answer_stay_apart_even_in_one_field(api):
    creates(api, lambda body: (has_nul(body) or len(body["title"]) > 300 or not body["note"])
            and BLANK, NOUNS[:2])

    found = api.find()

    assert sorted(sorted({place["field"] for place in cause["places"]}) for cause in found) == [
        ["body.colour", "body.note", "body.title"], ["body.note"], ["body.title"]]


def test_a_nul_that_fails_as_any_word_does_is_no_fault_of_its_own(api):
    @api.on("GET /search", query={"page": {**TEXT, "example": "1"}})
    def search(request):
        return [] if request.query["page"].isascii() and request.query["page"].isdigit() else BLANK

    assert len(api.find()) == 1


def test_a_wrong_content_type_is_one_cause_below_the_crashes_and_bodies_are_still_checked(api):
    def read(request, size=1):
        if request.query.get("q") == "":
            return BLANK
        return Reply(200, json.dumps({"size": size}), headers={"Content-Type": "*"})

    for noun in NOUNS:
        api.on(f"GET /{noun}s", answer=record(size=NUMBER), query={"q": TEXT}, name=noun)(read)
    api.on("GET /bins", answer=record(size=NUMBER), query={"q": TEXT}, name="bins")(
        lambda request: read(request, "large"))

    crash, *flaws = api.find()

    assert crash["finding"] == "server-error" and all(flaw["plain"] for flaw in flaws)
    assert sorted((flaw["case"]["violation"].split(":")[0], len(flaw["operations"]))
                  for flaw in flaws) == [("body.size", 1), ("header.Content-Type", 4)]


def test_a_format_that_every_row_misses_is_not_blamed_on_the_write_of_a_second_row(api):
    note = record("name", at={"type": "string", "format": "date-time"})
    rows = Table()
    api.on("POST /notes", record("name", text=TEXT), name="createNote")(
        lambda request: Reply(201, rows.add(name=str(request.json["name"]), at="2030-01-31T09:30")))
    api.on("GET /notes", answer=array(note), name="listNotes")(lambda _: list(rows.values()))
    api.on("DELETE /notes/{id}")(lambda _, id: 204 if rows.pop(id, None) else 404)

    run = api.fuzz("--json", "--fuzz-requests", 300)

    assert any(len(step.get("response", {}).get("body") or []) > 1 for step in run.archive["steps"]
               if step.get("fuzzRole") == "follow" and step["node"] == "listNotes")
    assert [cause["finding"] for cause in run.json.get("causes", []) if cause["fails"]] == []


def test_a_lost_server_is_warned_of_once_however_many_flows_had_failed(api):
    def fault(body):
        if len(api.server.requests) > 150:
            api.server.stop_listening()
            return Reply(500, "", {"Connection": "close"})
        return has_nul(body) and 500

    creates(api, fault)

    run = api.fuzz("--fuzz-requests", 2000, "--fuzz-jobs", 1, exit=1)

    assert (run.stdout + run.stderr).count("warning: fuzzing stopped after") == 1


def test_violations_group_by_the_field_of_the_schema(api):
    user, team = api.schema("User", record(email=TEXT)), api.schema("Team", record(email=TEXT))
    row = {"email": None}
    for name, schema, body in [("me", user, row), ("users", array(user), [row]),
                               ("card", record(owner=user), {"owner": row}), ("team", team, row)]:
        api.on(f"GET /{name}", answer=schema, query={"q": TEXT}, name=name)(
            lambda request, body=body: body)

    assert sorted(sorted(cause["operations"]) for cause in api.find()) == [
        ["card", "me", "users"], ["team"]]


def members(project, server, create_fault=lambda body: None):
    """There is no delete, so a bad row breaks the listing for good."""
    rows = Table()

    def create(request):
        row = rows.add(name=request.json.get("name"), email="a@example.test")
        return create_fault(request.json) or Reply(201, row)

    def listing(request):
        broken = any(row["email"] is None or row["name"] == "" for row in rows.values())
        return BLANK if broken else list(rows.values())

    server.route("POST /members", create)
    server.route("GET /members", listing)
    server.route("PUT /members/*", lambda request: rows[request.path.split("/")[2]].update(
        request.json) or 200)
    project.node("create", "POST /members", body='{"name": "{{name}}"}',
                 inputs={"name": {"type": "string", "default": "Ann"}}, outputs={"id": "integer"})
    project.node("list", "GET /members")
    return rows


def pinned(*cases):
    return {"with": ["follow"], "pinned": [{"mode": "edge", **case} for case in cases]}


def test_the_write_that_stored_a_null_is_blamed_and_not_a_later_sound_create(aat, project, server):
    rows = members(project, server)
    server.route("PUT /contacts/*/email", lambda request: rows["1"].update(request.json) or 200)
    project.node("edit", "PUT /contacts/{{id}}/email", body='{"email": "{{email}}"}',
                 inputs={"id": "integer", "email": {"type": "string", "default": "b@example.test"}})
    server.route("GET /members", lambda request: refuse(500, "cannot lower email of type null")
                 if rows["1"]["email"] is None else [])
    project.plan("p", [
        {"id": "first", "node": "create"},
        {"node": "edit", "values": {"id": {"from": "first.id"}},
         "fuzz": pinned({"id": "email.null", "input": "email"})},
        {"node": "create", "fuzz": pinned({"id": "name.sound", "input": "name", "value": "Bo"})},
        "list"])

    run = aat("run plan p --json", exit=1)

    [cause] = run.json["causes"]
    assert (cause["finding"], cause["operation"], cause["case"]["id"]) == (
        "later-error", "edit", "email.null")
    assert not any(step["fuzz"].get("finding") for step in run.json["steps"]
                   if step.get("fuzz", {}).get("id") == "name.sound")


def test_a_create_that_stores_its_row_and_answers_500_is_blamed_for_the_listing(
        aat, project, server):
    members(project, server, lambda body: body["name"] == "" and BLANK)
    project.plan("p", [{"node": "create", "fuzz": pinned(
        *({"id": f"name.n{name}", "input": "name", "value": name} for name in ("Al", "", "Bo")))},
        "list"])

    [cause] = aat("run plan p --json", exit=1).json["causes"]

    assert (cause["finding"], cause["case"]["value"]) == ("server-error", "")
    assert "list fails after it" in cause["note"]


def test_a_listing_that_answers_after_a_row_was_deleted_is_no_finding(api):
    notes = api.collection("/notes", "note")
    asked = []

    @api.on("POST /notes/search", record("noteId", noteId=NUMBER))
    def searchNotes(request):
        asked.append(str(request.json["noteId"]) in notes)
        return [row for row in notes.values() if row["id"] == request.json["noteId"]]

    api.find(families="sequence", exit=0)

    assert False in asked
    assert "alive-after-delete" not in api.run.json["fuzz"]["findings"]


def test_a_child_that_goes_with_its_parent_is_no_leftover(api):
    books, pages = Table(), Table()
    api.collection("/books", "book", books)
    api.routes = [route for route in api.routes if route[0] != "DELETE"]

    @api.on("DELETE /books/{id}")
    def deleteBook(request, id):
        for key in [key for key, page in pages.items() if page["book"] == id]:
            del pages[key]
        return 204 if books.pop(id, None) else 404

    @api.on("POST /books/{bookId}/pages", record("name"))
    def createPage(request, bookId):
        return Reply(201, pages.add(book=bookId, name=request.json["name"])) \
            if bookId in books else 404

    @api.on("DELETE /books/{bookId}/pages/{id}")
    def deletePage(request, bookId, id):
        return refuse(409, "a book keeps its pages") if id in pages else 404

    api.find(families="syntax", exit=0)

    assert "DELETE /books/" in " ".join(line for line in api.server.lines if "/pages/" in line)
    assert not pages and "leftovers" not in api.run.json


def test_two_plans_that_get_404_for_different_reasons_are_two_causes(aat, project, server):
    server.route("GET /orders/*", lambda request: refuse(
        404, {"1": "no such order: 1", "2": "the order was archived", "3": "no such order: 3"}[
            request.path[-1]]))
    project.node("read", "GET /orders/{{id}}", inputs={"id": "integer"})
    for number in (1, 2, 3):
        project.plan(f"p{number}", [{"node": "read", "values": {"id": number}}])

    aat("run batch --report markdown=out.md", exit=1)

    assert (project.path / "out.md").read_text().count("### `step-failed`") == 2


def test_a_known_cause_stays_known_at_a_new_place_and_is_one_entry(api):
    creates(api, lambda body: has_nul(body) and BLANK, NOUNS[:2])
    api.find("--fuzz-baseline", "known.json", "--fuzz-baseline-update", exit=0)
    [entry] = json.loads((api.aat.cwd / "known.json").read_text())["causes"]
    assert len(entry["places"]) == 6

    creates(api, lambda body: has_nul(body) and BLANK, NOUNS[2:3])
    assert api.find("--fuzz-baseline", "known.json", exit=0) == []
    assert [cause["id"] for cause in api.run.json["causes"] if cause.get("known")] == [entry["id"]]


def test_an_ignored_finding_is_neither_shown_nor_failed_on(api):
    creates(api, lambda body: has_nul(body) and BLANK, NOUNS[:1])

    api.find("--fuzz-ignore", "server-error,accepted-invalid", exit=0)

    assert api.run.json["causes"] == [] and any(b"\\u0000" in request.body
                                                for request in api.server.requests)
    assert "tested nothing" in api.fuzz("--fuzz-ignore", "throttled", exit=2).stderr


def test_the_summary_fits_two_screens_however_many_faults_there_are(api):
    words = [a + b + "ish" for a in "bcdfghjk" for b in "aeiou"]
    for word in words:
        api.on(f"GET /{word}", query={"q": TEXT}, name=word)(
            lambda request, word=word: refuse(500, f"the {word} ledger lacks rows")
            if request.query["q"] == "" else [])

    run = api.fuzz("--fuzz-with", "fields", exit=1)

    assert "40 causes fail the run" in run.stdout and "and 25 more" in run.stdout
    assert len(run.stdout.split("FAILED")[1].splitlines()) < 70


def test_one_type_of_exception_from_unrelated_fields_is_not_one_fault(api):
    creates(api, lambda body: (not body["title"] or not body["note"])
            and refuse(500, "unexpected ZeroDivisionError (trace 4f2a)"), NOUNS[:1])

    assert len(api.find()) == 2


def test_the_summary_uses_the_names_of_the_spec(api):
    files = api.collection("/files", "file")

    @api.on("PATCH /files/{id}", record("id", size=NUMBER))
    def move(request, id):
        return BLANK if id not in files or request.json["id"] == "" else files[id]

    shown = api.fuzz("--include", "move", "--seed", "2", exit=1).stdout

    assert not re.search(r"id2|fileId|path -1|__fuzz", shown)
    assert " path id=" in shown and ' id="" ' in shown


def test_a_value_that_an_error_quotes_with_entities_does_not_split_its_cause(api):
    def fault(body):
        empty = [key for key in FIELDS if not body[key]]
        return empty and refuse(500, f"&apos;{empty[0]}&apos; column rejects blank strings")

    creates(api, fault, NOUNS[:1])

    assert [len(cause["places"]) for cause in api.find()] == [3]


def test_a_baseline_of_the_first_release_mutes_every_place_and_an_update_merges_its_entries(api):
    creates(api, lambda body: (has_nul(body) or len(body["title"]) > 300) and BLANK, NOUNS[:2])
    known = api.aat.cwd / "known.yaml"
    known.write_text((ROOT / "tests/end_to_end/stored/0.1.0/places.yaml").read_text())

    api.find("--fuzz-baseline", known, exit=0)
    ids = {cause["id"] for cause in api.run.json["causes"] if cause.get("known")}
    api.find("--fuzz-baseline", known, "--fuzz-baseline-update", exit=0)

    assert len(ids) == 2
    assert {entry["id"] for entry in yaml.safe_load(known.read_text())["causes"]} == ids


@pytest.mark.parametrize("flags", [
    "", "--fuzz page --fuzz-with syntax --fuzz-case body.name.remove"])
@pytest.mark.parametrize("parent_status, leftovers", [(204, False), (500, True)])
def test_a_plans_child_that_gets_409_goes_with_its_parent(
        aat, project, server, flags, parent_status, leftovers):
    ids = itertools.count(1)
    server.route("POST /*", lambda request: Reply(201, {"id": next(ids)}))
    server.route("DELETE /pages/*", 409).route("DELETE /books/*", parent_status)
    project.node("dropBook", "DELETE /books/{{id}}", inputs={"id": "integer"})
    project.node("dropPage", "DELETE /pages/{{id}}", inputs={"id": "integer"})
    project.node("book", "POST /books", body="{}", outputs={"id": "integer"}, cleanup="dropBook")
    project.node("page", "POST /books/{{book}}/pages", body='{"name": "x"}',
                 inputs={"book": "integer"}, outputs={"id": "integer"}, cleanup="dropPage")
    project.plan("p", ["book", {"node": "page", "values": {"book": {"from": "book.id"}}}])

    assert ("leftovers" in aat(f"run plan p --json {flags}").json) == leftovers
