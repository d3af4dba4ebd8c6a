"""How `aat fuzz` turns a refused request into one that works."""

import re
import uuid

import pytest

from harness import Reply
from harness.described_api import (FLAG, NUMBER, TEXT, DescribedApi, Table, array, record, refuse)


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def test_the_fields_that_an_error_names_are_added_one_after_another(api):
    noise = {f"extra{n}": TEXT for n in range(9)}

    @api.on("POST /people", record(birthDate={**TEXT, "format": "date"}, home=record("city"),
                                   **noise))
    def createPerson(request):
        if set(noise) & set(request.json):
            return 400
        if "birthDate" not in request.json:
            return Reply(422, {"errors": {"birth_date": ["is blank"]}})
        return 201 if "home" in request.json else refuse(422, "Home must be given")

    api.reaches_all()


def test_an_optional_field_that_the_api_needs_is_given_other_values_not_dropped(api):
    @api.on("POST /zones", record(name=TEXT))
    def createZone(request):
        if "name" not in request.json:
            return refuse(422, "name is missing")
        return 201 if request.json["name"].endswith(".") else refuse(422, "name is not canonical")

    api.reaches_all()


def test_optional_fields_are_tried_when_the_error_names_none(api):
    @api.on("POST /alarms", record(hour=NUMBER, sound=TEXT))
    def createAlarm(request):
        return 201 if {"hour", "sound"} <= set(request.json) else 400

    api.reaches_all()


def test_examples_are_used_where_needed_and_names_stay_unique(api):
    names = set()

    @api.on("POST /shops", record("name", "region", name={**TEXT, "example": "Corner"},
                                  region={**TEXT, "example": "eu-north"}))
    def createShop(request):
        if request.json["region"] != "eu-north":
            return 400
        if request.json["name"] in names:
            return 409
        names.add(request.json["name"])
        return 201

    api.reaches_all()


def test_a_value_that_must_fit_a_pattern_is_new_each_time(api):
    plates = []

    @api.on("POST /cars", record("plate", plate={**TEXT, "pattern": r"^[A-Z]{4}-\d{5}$"}))
    def createCar(request):
        plate = request.json["plate"]
        if not re.fullmatch(r"[A-Z]{4}-\d{5}", plate) or plate in plates:
            return 409
        plates.append(plate)
        return 201

    api.reaches_all()
    assert len(plates) >= 3


def test_values_suit_their_names_and_come_from_the_error_or_a_list_of_allowed_ones(api):
    @api.on("POST /labels", record("color", "ownerEmail", "startsAt", "endsAt", "tier"))
    def createLabel(request):
        body = request.json
        if not (re.fullmatch("#[0-9a-f]{6}", body["color"]) and "@" in body["ownerEmail"]
                and body["startsAt"] < body["endsAt"]):
            return 400
        return 201 if body["tier"] == "gold" else refuse(400, "tier must be one of: gold, silver")

    @api.on("GET /limits", answer=record(allowed_reactions=array(TEXT)))
    def getLimits(request):
        return {"allowed_reactions": ["+1"]}

    api.collection("/contents", "content")

    @api.on("POST /reactions", record("content"))
    def createReaction(request):
        return 201 if request.json["content"] == "+1" else 403

    api.reaches_all()


def test_an_amount_is_taken_from_the_resource_that_it_must_match(api):
    orders = Table()

    @api.on("POST /orders", record("name"))
    def createOrder(request):
        return Reply(201, orders.add(subtotal=5, total=4200 + len(orders)))

    @api.on("POST /payments", record("orderId", "amount", orderId=NUMBER, amount=NUMBER))
    def createPayment(request):
        total = orders[str(request.json["orderId"])]["total"]
        return 201 if request.json["amount"] == total else refuse(422, "wrong amount")

    api.reaches_all()


def test_another_alternative_of_a_one_of_is_tried(api):
    @api.on("POST /payouts", {"oneOf": [record("iban"), record("wallet")]})
    def createPayout(request):
        return 201 if set(request.json) == {"wallet"} else 400

    api.reaches_all()


def test_another_maker_is_tried_when_the_first_one_makes_the_wrong_sort(api):
    teams, projects = api.collection("/teams", "team"), Table()

    @api.on("POST /me/projects", record("name"))
    def createOwnProject(request):
        return Reply(201, projects.add(shared=False))

    @api.on("POST /teams/{id}/projects", record("name"))
    def createTeamProject(request, id):
        return Reply(201, projects.add(shared=True)) if id in teams else 404

    @api.on("POST /invitations", record("projectId", projectId=NUMBER))
    def createInvitation(request):
        return 201 if projects[str(request.json["projectId"])]["shared"] else 404

    api.reaches_all("--include", "createOwnProject,createInvitation")


def test_the_actions_that_bring_about_a_state_come_first_whatever_their_order(api):
    posts = api.collection("/posts", "post")
    moves = {"archive": ("published", "archived"), "publish": ("approved", "published"),
             "discard": (None, "discarded"), "approve": ("submitted", "approved"),
             "submit": (None, "submitted")}
    for action, (before, after) in moves.items():
        @api.on(f"POST /posts/{{id}}/{action}", name=action)
        def move(request, id, before=before, after=after):
            if posts[id].get("state") != before:
                return 409
            posts[id]["state"] = after
            return 200

    api.reaches_all()
    plan = (api.aat.cwd / "saved/plans/archive.yaml").read_text()
    assert re.findall(r"node: (\w+)", plan)[:5] == [
        "createPost", "submit", "approve", "publish", "archive"]


def test_a_complaint_about_a_resource_in_the_body_leads_to_its_actions(api):
    events = api.collection("/events", "event", Table(lambda: str(uuid.uuid4())))

    @api.on("POST /bookings", record("event", "tier", event={**TEXT, "format": "uuid"}))
    def createBooking(request):
        event = events[request.json["event"]]
        if not event.get("published"):
            return refuse(409, "Event is not published")
        return 201 if request.json["tier"] == event["tier"] else refuse(404, "Tier not found")

    @api.on("PUT /events/{id}/tiers", record("code"))
    def putTier(request, id):
        events[id]["tier"] = request.json["code"]
        return 200

    @api.on("POST /events/{id}/publish")
    def publish(request, id):
        events[id]["published"] = "tier" in events[id]
        return 200 if events[id]["published"] else refuse(409, "Add a tier first")

    api.reaches_all()


def test_if_match_is_given_the_etag_of_a_read(api):
    pages = api.collection("/pages", "page")
    api.routes = [route for route in api.routes if route[0] != "GET"]

    @api.on("GET /pages/{id}")
    def getPage(request, id):
        return Reply(200, pages[id], {"ETag": f'"v{id}"'})

    @api.on("PUT /pages/{id}", record("text"))
    def editPage(request, id):
        return 200 if request.header("If-Match") == f'"v{id}"' else 428

    api.document["paths"]["/pages/{id}"]["put"]["parameters"].append(
        {"name": "If-Match", "in": "header", "schema": TEXT})

    api.reaches_all()


def test_operations_that_wait_for_one_create_share_a_line(api):
    api.collection("/zones", "zone")
    api.routes = [route for route in api.routes if route[0] != "POST"]
    api.on("POST /zones", record("name"), name="createZone")(lambda _: refuse(403, "no quota"))
    api.on("GET /ping", name="ping")(lambda _: 200)

    run = api.fuzz("--fuzz-requests", "200", exit=2)

    assert 'createZone, which holds up 2 more: 403 {"message":"no quota"}' in run.stdout
    assert "getZone" not in run.stdout.partition("Fuzz:")[0]


def test_a_parent_is_made_with_its_flags_set_when_a_plain_one_is_too_bare(api):
    repos = Table()

    @api.on("POST /repos", record("name", auto_init=FLAG))
    def createRepo(request):
        return Reply(201, repos.add(filled=request.json.get("auto_init")))

    @api.on("GET /repos/{id}/commits")
    def listCommits(request, id):
        return [{"sha": f"c0ffee{id}"}] if repos[id]["filled"] else refuse(409, "it is bare")

    @api.on("GET /repos/{id}/commits/{sha}")
    def getCommit(request, id, sha):
        return 200 if sha == f"c0ffee{id}" else 404

    api.reaches_all()


def test_a_delete_takes_away_what_the_post_to_its_path_put_there(api):
    posts, tags = api.collection("/posts", "post"), set()

    @api.on("POST /posts/{id}/tags", record("label"))
    def addTag(request, id):
        tags.add((posts[id]["id"], request.json["label"]))
        return 201

    @api.on("DELETE /posts/{id}/tags", record("label"))
    def removeTag(request, id):
        return 204 if (int(id), request.json["label"]) in tags else 404

    api.reaches_all()


def test_a_field_of_the_same_name_far_away_starts_no_search_there(api):
    boards = api.collection("/boards", "board")
    api.collection("/forums", "forum")
    api.on("POST /forums/{id}/reviews", record("text"), record(position=NUMBER),
           name="createReview")(lambda _, id: 422)

    @api.on("PATCH /boards/{id}/pin/{position}", types={"position": NUMBER})
    def movePin(request, id, position):
        return 204 if id in boards and position == "1" else 500

    assert api.survey("--include", "movePin").reached == {"movePin"}
    assert api.server.received("/forums*") == []


def test_repair_is_bounded_and_the_last_answer_is_reported(api):
    api.collection("/notes", "note")

    @api.on("POST /riddles", record("a", "b", "c", "d", e=TEXT, f=NUMBER))
    def createRiddle(request):
        return refuse(422, f"a b c d e f, says riddle {'x' * (len(api.server.lines) % 11)}")

    survey = api.survey("--save-project", "saved", exit=0)

    assert survey.unreached["createRiddle"].startswith('422 {"message":"a b c d e f')
    assert len(api.server.received("POST /riddles")) <= 60
    assert (api.aat.cwd / "saved/drafts/createRiddle.yaml").exists()
    api.aat("validate --strict --manifest saved", exit=0)
    api.aat("run batch --manifest saved", exit=0)
