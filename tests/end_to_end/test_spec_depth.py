"""Faults that `aat fuzz` finds only by putting operations together."""

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record, refuse


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def causes(run):
    return [(cause["operation"], cause["finding"]) for cause in run.json["causes"]
            if cause["fails"]]


def test_a_stored_value_is_followed_into_a_read_that_computes_with_it(api):
    halls = api.collection("/halls", "hall")

    @api.on("PUT /halls/{id}", record("seats", seats={**NUMBER, "minimum": 0, "example": 5}))
    def resizeHall(request, id):
        halls[id]["seats"] = request.json["seats"]
        return halls[id]

    @api.on("GET /halls/{id}/occupancy")
    def getOccupancy(request, id):
        return Reply(500, "division by zero") if halls[id].get("seats") == 0 else {}

    run = api.fuzz("--json", "--fuzz-with", "follow", exit=1)

    assert causes(run) == [("resizeHall", "later-error")]


@pytest.mark.parametrize("route", ["/tags/name/{name}", "/tags/by-name/{name}"])
def test_a_segment_that_names_the_field_to_look_up_by_is_no_collection(api, route):
    tags = api.collection("/tags", "tag")

    @api.on(f"PATCH {route}", record("note"))
    def annotateTag(request, name):
        return 200 if name in {tag["name"] for tag in tags.values()} else 404

    api.reaches_all()


def test_a_path_with_a_final_slash_keeps_its_parameters_apart(api):
    @api.on("GET /grid/{row}/{column}/", types={"row": NUMBER, "column": NUMBER})
    def getCell(request, row, column):
        if row == "9223372036854775807":
            return Reply(500, "no such row")
        return Reply(500, "bad column") if column == "9223372036854775807" else 200

    run = api.fuzz("--json", "--fuzz-with", "fields", exit=1)

    assert {cause["case"]["field"] for cause in run.json["causes"] if cause["fails"]} == {
        "path.row", "path.column"}


def test_an_update_is_given_real_ids_for_its_optional_references(api):
    notes, labels = api.collection("/notes", "note"), api.collection("/labels", "label")

    @api.on("PATCH /notes/{id}", record(title=TEXT, labelIds=array(NUMBER)))
    def editNote(request, id):
        given = [str(label) for label in request.json.get("labelIds", [])]
        if id not in notes or not set(given) <= set(labels):
            return 404
        return 200 if len(set(given)) == len(given) else Reply(500, "duplicate key")

    run = api.fuzz("--json", "--include", "editNote", "--fuzz-with", "fields", exit=1)

    assert causes(run) == [("editNote", "server-error")] and not labels


def test_a_header_of_every_operation_does_not_use_up_a_short_budget(api):
    for n in range(12):
        api.on(f"GET /sums/{n}", name=f"sum{n}", query={"n": NUMBER})(lambda request: 200)
        api.document["paths"][f"/sums/{n}"]["get"]["parameters"].append(
            {"name": "X-Client", "in": "header", "schema": TEXT})

    api.fuzz("--fuzz-with", "fields", "--fuzz-requests", "180", exit=0)

    tried = {request.path for request in api.server.requests if request.header("X-Client")}
    assert tried == {f"/sums/{n}" for n in range(6)}


def test_a_value_that_breaks_two_later_steps_alike_is_one_cause(api):
    pages = api.collection("/pages", "page")

    @api.on("PUT /pages/{id}", record("width", width={**NUMBER, "example": 5}))
    def resizePage(request, id):
        pages[id]["width"] = int(request.json["width"])
        return 204

    for view, breaks in (("preview", lambda width: width == 0), ("print", lambda width: width < 1)):
        api.on(f"GET /pages/{{id}}/{view}", name=view)(
            lambda request, id, breaks=breaks: 500 if breaks(pages[id].get("width", 1)) else {})

    run = api.fuzz("--json", "--include", "resizePage,preview,print", "--fuzz-with", "follow",
                   exit=1)

    assert causes(run) == [("resizePage", "later-error")]


def test_a_refusal_that_speaks_of_dns_gets_a_name_in_full(api):
    @api.on("POST /zones", record(name=TEXT))
    def createZone(request):
        name = request.json["name"]
        return 201 if name.endswith(".") else refuse(422, f"DNS name '{name}' is not absolute")

    api.reaches_all()


def half_done(run):
    return {cause["operation"] for cause in run.json["causes"]
            if cause["finding"] == "refused-but-changed"}


@pytest.mark.parametrize("atomic", [True, False])
def test_a_write_that_is_refused_half_way_is_noticed(api, atomic):
    shops = Table()
    body = record(name=TEXT, floor={**NUMBER, "minimum": 0})

    def write(request, save):
        valid = request.json.get("floor", 0) >= 0
        saved = save({"name": request.json["name"]}) if valid or not atomic else None
        return saved or 204 if valid else refuse(422, "no such floor")

    api.collection("/shops", "shop", shops)
    api.routes = [route for route in api.routes if route[0] != "POST"]
    api.on("POST /shops", body, name="createShop")(
        lambda request: write(request, lambda row: Reply(201, shops.add(**row))))
    api.on("PATCH /shops/{id}", body, name="editShop")(
        lambda request, id: write(request, shops[id].update))
    api.on("GET /shops", name="listShops")(lambda request: list(shops.values()))

    run = api.fuzz("--json", "--fuzz-with", "fields,readback", exit=0)

    assert half_done(run) == (set() if atomic else {"createShop", "editShop"})


@pytest.mark.parametrize("words, exit", [
    ("internal_error", 1), ("TypeError: Cannot read properties of null", 1),
    ("the size is invalid", 0), ("internal notes have no size", 0)])
def test_a_crash_that_is_answered_with_200_is_a_server_error(api, words, exit):
    @api.on("POST /boxes/search", record("size", size=NUMBER))
    def searchBoxes(request):
        return {"ok": False, "error": words} if request.json["size"] == 0 else {"ok": True}

    run = api.fuzz("--json", "--fuzz-requests", "300", exit=exit)

    causes = [cause for cause in run.json.get("causes", []) if cause["fails"]]
    assert [cause["finding"] for cause in causes] == ["server-error"] * exit
    assert any(b'"size": 0' in sent.body for sent in api.server.requests)
    for cause in causes:
        api.aat(cause["replay"].removeprefix("aat "), exit=1)
