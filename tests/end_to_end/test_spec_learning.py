"""`aat fuzz` reaches an operation by what the server's answers tell."""

import base64
import datetime
import re
import time
import uuid

import pytest

from harness import Raw, Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record, refuse


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def optional(**properties):
    return {"type": "object", "properties": properties}


def test_a_refusal_is_matched_loosely_and_at_any_depth(api):
    body = optional(
        comment=TEXT, ownerEmail=TEXT, archiveUri=TEXT, messageRetentionPeriod=TEXT,
        delivery=optional(mode=TEXT, deadLetter=optional(queue=optional(name=TEXT))))

    @api.on("POST /topics", body, name="createTopic")
    def createTopic(request):
        sent = request.json
        if {"ownerEmail", "archiveUri"} & set(sent):
            return refuse(400, "not available on this plan")
        if not re.fullmatch(r"\d+h", sent.get("messageRetentionPeriod", "")):
            return refuse(400, "A valid retention period is not set")
        if "deadLetter" not in sent.get("delivery", {}):
            return refuse(400, "dead_letter is missing")
        return 201

    api.reaches_all()


STRUCTURED = {
    "problem": {"title": "Bad", "errors": [{"pointer": "#/owner/nick", "detail": "is required"}]},
    "pydantic": {"detail": [{"loc": ["body", "owner", "nick"], "msg": "Field required",
                             "type": "missing", "input": {"title": "x"}}]},
    "google": {"code": 3, "message": "bad", "details": [
        {"fieldViolations": [{"field": "owner.nick", "description": "must be set"}]}]},
    "json-api": {"errors": [{"source": {"pointer": "/data/owner/nick"}, "title": "is blank"}]},
    "by-field": {"owner": {"nick": ["may not be blank"]}},
}


@pytest.mark.parametrize("error", STRUCTURED.values(), ids=STRUCTURED)
def test_a_structured_error_is_taken_at_its_word(api, error):
    person = optional(age=NUMBER, nick=TEXT)

    @api.on("POST /pets", optional(nick=TEXT, walker=person, owner=person), name="createPet")
    def createPet(request):
        return 201 if "nick" in request.json.get("owner", {}) else Reply(422, error)

    api.reaches_all()

    assert set(api.server.received("POST /pets")[1].json) == {"owner"}


def days_ahead(text):
    return (datetime.date.fromisoformat(text) - datetime.date.today()).days


OFFERS = {
    "dates": ({**TEXT, "format": "date"}, "dueDate must be between 7 and 90 days from today",
              lambda value: 7 <= days_ahead(value) <= 90),
    "duration": (TEXT, "invalid duration", lambda value: re.fullmatch(r"\d+[hms]", value)),
    "number": (NUMBER, "dueDate must be greater than 4000", lambda value: 4000 < value < 5000),
    "length": (TEXT, "dueDate must be at least 40 characters", lambda value: len(value) >= 40),
    "pattern": (TEXT, "dueDate does not match ^Q[1-4]-[0-9]{4}$",
                lambda value: re.fullmatch(r"Q[1-4]-\d{4}", value)),
    "last-of-list": (TEXT, "dueDate should be soon, later or never",
                     lambda value: value == "never"),
}


@pytest.mark.parametrize("schema, message, is_good", OFFERS.values(), ids=OFFERS)
def test_values_bounds_and_formats_are_taken_from_the_text(api, schema, message, is_good):
    @api.on("POST /loans", record("dueDate", dueDate=schema), name="createLoan")
    def createLoan(request):
        return 201 if is_good(request.json["dueDate"]) else refuse(422, message)

    api.reaches_all()


def test_a_415_names_the_type_that_it_wants(api):
    @api.on("POST /notes", record("text"), name="createNote")
    def createNote(request):
        if request.header("Content-Type") != "application/vnd.notes.v2+json":
            return refuse(415, "send application/vnd.notes.v2+json")
        return 201

    api.reaches_all()


def test_what_is_learnt_of_a_field_holds_for_its_namesakes(api):
    def create(request):
        return 201 if request.json["tier"] == "gold" else refuse(400, "tier must be 'gold'")

    api.on("POST /plans", record("tier"), name="createPlan")(create)
    api.on("POST /seats", record("tier"), name="createSeat")(create)

    api.reaches_all()

    assert api.server.received("POST /seats")[0].json == {"tier": "gold"}


def test_a_silent_refusal_is_climbed(api):
    names = [f"option{letter}" for letter in "ABCDEFGH"]

    @api.on("POST /jobs", optional(**dict.fromkeys(names, TEXT)), name="createJob")
    def createJob(request):
        return 201 if "optionF" in request.json and "optionH" not in request.json else 400

    api.reaches_all()


def test_a_listed_thing_shows_a_valid_body_but_does_not_lend_its_name(api):
    older = [{"id": n, "name": f"old-{n}", "engine": "zx-81", "region": "mars-2"} for n in (1, 2)]
    api.on("GET /stores", name="listStores")(lambda _: older)

    @api.on("POST /stores", optional(name=TEXT, engine=TEXT, region=TEXT), name="createStore")
    def createStore(request):
        wanted = {"engine": "zx-81", "region": "mars-2"}
        return 201 if wanted.items() <= request.json.items() else 400

    api.on("GET /stores/{id}", name="getStore")(lambda _, id: older[0])

    api.reaches_all()

    assert not [sent for sent in api.server.received("POST /stores") if b"old-" in sent.body]


def test_a_property_that_the_spec_lacks_is_added(api):
    api.collection("/roles", "role")

    @api.on("POST /members", record("name"), name="createMember")
    def createMember(request):
        return 201 if request.json.get("role") else refuse(400, "role is a required field")

    assert "createMember" in api.survey("--save-project", "saved").reached
    api.aat("run batch --quiet --manifest saved", exit=0)


def test_a_body_that_the_spec_is_silent_about_is_built(api):
    @api.on("POST /tags", name="createTag")
    def createTag(request):
        if not request.body:
            return refuse(400, "unexpected end of input")
        return 201 if "label" in request.json else refuse(422, "label can't be blank")

    assert api.survey().reached == {"createTag"}


def test_a_free_form_object_gets_the_keys_that_are_asked_for(api):
    @api.on("POST /hooks", record("config", config={"type": "object"}), name="createHook")
    def createHook(request):
        config = request.json["config"]
        if "target_url" not in config:
            return refuse(422, "missing option 'target_url'")
        if not isinstance(config.get("events"), list):
            return refuse(422, "'events' is required, as an array")
        return 201 if config["target_url"].startswith("https://") else 400

    api.reaches_all()


def test_a_field_that_repeats_a_new_key_agrees_with_it(api):
    @api.on("PUT /queues/{queueId}", record("queueId"), name="putQueue")
    def putQueue(request, queueId):
        return 200 if request.json["queueId"] == queueId else 400

    api.reaches_all()


def test_an_answer_with_an_address_shows_what_its_operation_makes(api):
    scans = set()

    @api.on("POST /tools/create-picture", record("name"), name="createPicture")
    def createPicture(request):
        scans.add(key := str(uuid.uuid4()))
        return {"ID": key, "Path": f"/scans/{key}"}

    def find(request, id):
        return 200 if id in scans else 404

    api.on("GET /scans/{id}", name="getScan")(find)
    api.on("PATCH /scans/{id}", optional(note=TEXT), name="editScan")(find)

    api.reaches_all()


def test_a_listing_that_is_a_map_gives_its_keys(api):
    api.on("GET /loggers", name="listLoggers")(lambda _: {"data": {"core": "info", "db": "warn"}})
    api.on("GET /loggers/{name}", name="getLogger")(
        lambda _, name: 200 if name == "core" else 404)

    api.reaches_all()


@pytest.mark.parametrize("status", [201, 202])
def test_a_resource_that_is_not_ready_is_waited_for(api, status):
    made = {}

    def state(key):
        born = made.get(key)
        return born and ("ready" if time.monotonic() - born > 0.3 else "pending")

    @api.on("POST /clusters", record("name"), name="createCluster")
    def createCluster(request):
        made[key := str(uuid.uuid4())] = time.monotonic()
        return Reply(status, {"id": key, "state": "pending"}, {"Location": f"/clusters/{key}"})

    api.on("GET /clusters/{id}", name="getCluster")(
        lambda _, id: {"state": state(id)} if state(id) else 404)
    api.on("POST /clusters/{id}/nodes", record("name"), name="createNode")(
        lambda _, id: {"ready": 201, "pending": 409, None: 404}[state(id)])

    api.reaches_all()


def test_a_resource_that_shows_only_after_a_moment_is_waited_for(api):
    made = {}

    @api.on("POST /docs", record("name"), name="createDoc")
    def createDoc(request):
        made[key := str(uuid.uuid4())] = time.monotonic() + 0.3
        return Reply(201, {"id": key})

    api.on("GET /docs/{id}", name="getDoc")(
        lambda _, id: 200 if made.get(id, 1e18) < time.monotonic() else 404)

    api.reaches_all()


def test_the_summary_groups_obstacles_and_says_what_would_help(api):
    api.on("GET /ping", name="ping")(lambda _: 200)
    api.on("POST /vouchers", record("coupon"), name="createVoucher")(
        lambda _: refuse(422, "no such coupon"))
    for name in ("a", "b", "c"):
        api.on(f"GET /{name}", name=name)(lambda _: refuse(400, "the index is cold"))
    api.on("GET /audit", name="audit")(lambda _: refuse(403, "auditing is not enabled"))

    run = api.fuzz("--fuzz-requests", 200, "--min-reached", "0%")
    lines = [line for line in run.stdout.splitlines() if line.startswith("aat:   ")]

    assert lines == [
        'aat:   not reached  a and 2 more: 400 {"message":"the index is cold"}',
        'aat:   not reached  createVoucher: 422 {"message":"no such coupon"}',
        "aat:                try --set 'createVoucher.coupon=VALUE'",
        'aat:   not offered  audit: 403 {"message":"auditing is not enabled"}']
    assert len(api.server.received("GET /audit")) <= 3


def test_an_array_of_required_parts_is_filled(api):
    @api.on("POST /routes", optional(name=TEXT, stops=array(optional(city=TEXT, minutes=NUMBER))),
            name="createRoute")
    def createRoute(request):
        stops = request.json.get("stops")
        if not stops:
            return refuse(400, "at least one stop is needed")
        return 201 if "minutes" in stops[0] else refuse(400, "stops[0].minutes must be set")

    api.reaches_all()


def test_a_refusal_that_names_a_kind_shows_who_supplies_the_field(api):
    types = api.collection("/label-types", "labelType")

    @api.on("POST /labels", record("type"), name="createLabel")
    def createLabel(request):
        wanted = request.json["type"]
        return 201 if str(wanted) in types else refuse(400, f"Label type '{wanted}' does not exist")

    api.reaches_all()


def test_a_path_that_refuses_one_name_of_a_thing_gets_another(api):
    users = {}

    @api.on("POST /users", record("username"), name="createUser")
    def createUser(request):
        users[key := uuid.uuid4().hex] = request.json["username"]
        return Reply(201, {"username": users[key], "number": key})

    api.on("POST /users/{user}/boxes", record("name"), name="createBox")(
        lambda _, user: 201 if user in users else refuse(400, '"user" must be hexadecimal'))

    api.reaches_all()


def test_a_create_that_works_only_once_is_given_a_fresh_key(api):
    taken = set()

    @api.on("POST /inboxes", optional(address=TEXT), name="createInbox")
    def createInbox(request):
        address = request.json.get("address", "")
        if address in taken:
            return refuse(400, "this address already exists")
        taken.add(address)
        return Reply(201, {"id": str(uuid.uuid4())})

    api.on("GET /inboxes/{id}", name="getInbox")(lambda _, id: 200)

    api.reaches_all()


def test_an_address_is_tried_under_a_domain_that_validators_know(api):
    @api.on("POST /guests", record("email"), name="createGuest")
    def createGuest(request):
        is_known = request.json["email"].endswith("@example.com")
        return 201 if is_known else refuse(400, '"email" must be a valid email')

    api.reaches_all()


def test_a_job_that_fails_after_an_accepted_case_is_a_finding(api):
    jobs = {}

    @api.on("POST /exports", record("pages", pages={**NUMBER, "minimum": 0}), name="createExport")
    def createExport(request):
        pages = request.json.get("pages")
        if type(pages) is not int or pages < 0:
            return 422
        jobs[key := str(uuid.uuid4())] = ["queued", "failed" if pages == 0 else "done"]
        return Reply(202, {}, {"Location": f"/jobs/{key}"})

    @api.on("GET /jobs/{id}", name="getJob")
    def getJob(request, id):
        states = jobs.get(id)
        return {"state": states.pop(0) if states[1:] else states[0]} if states else 404

    run = api.fuzz("--json", "--fuzz-with", "fields,follow", exit=1)

    [cause] = [cause for cause in run.json["causes"] if cause["fails"]]
    assert (cause["operation"], cause["finding"]) == ("createExport", "later-error")
    assert "a job that failed" in cause["note"] and cause["confirmed"]


def labelled(message):
    """A refusal with members that share their names with optional fields of the request."""
    return Reply(422, {"flavour": "Problem", "schemaVersion": "v1", "message": message})


def test_the_labels_of_an_error_are_no_complaints(api):
    @api.on("POST /pens", optional(flavour=TEXT, schemaVersion=TEXT, colour=TEXT), name="createPen")
    def createPen(request):
        return 201 if "colour" in request.json else labelled("a colour is required")

    api.reaches_all()

    assert [set(sent.json) for sent in api.server.received("POST /pens")[:2]] == [set(), {"colour"}]


def test_a_path_is_followed_deeper_than_the_tree_and_past_namesakes(api):
    part = record("name", maker=optional(name=TEXT, town=TEXT), colour=TEXT)
    frame = optional(plan=optional(frame=optional(parts=array(part))))

    @api.on("POST /bikes", optional(rider=optional(colour=TEXT), order=frame), name="createBike")
    def createBike(request):
        parts = request.json.get("order", {}).get("plan", {}).get("frame", {}).get("parts")
        if not parts:
            return labelled("order.plan.frame.parts: missing")
        faults = [f"order.plan.frame.parts[0].{path}: missing"
                  for path, found in (("colour", parts[0].get("colour")),
                                      ("maker.town", parts[0].get("maker", {}).get("town")))
                  if not found]
        return labelled(f"bad bike: [{', '.join(faults)}]") if faults else 201

    api.reaches_all()

    sent = api.server.received("POST /bikes")[:3]
    assert "rider" not in sent[2].json
    assert set(sent[2].json["order"]["plan"]["frame"]["parts"][0]) == {"name", "maker", "colour"}


def test_an_update_may_refuse_what_the_create_needed_and_ask_for_more(api):
    pools = Table()
    api.on("POST /pools", record("name", "slots"), name="createPool")(
        lambda request: Reply(201, pools.add(**request.json)))
    api.on("DELETE /pools/{id}")(lambda _, id: 204 if pools.pop(id, None) else 404)

    @api.on("PATCH /pools/{id}", record(slots=TEXT, deferred=TEXT), name="editPool")
    def editPool(request, id):
        missing = [name for name in ("slots", "deferred") if name not in request.json]
        if id not in pools:
            return 404
        return refuse(422, f"{missing[0]} is required") if missing else 200

    assert "editPool" in api.survey().reached


def test_an_update_is_given_what_the_create_needed_and_the_name_of_its_path(api):
    rooms = {}
    room = optional(metadata=optional(name=TEXT), **{f"wall{n}": TEXT for n in "ABCDEFGH"})

    def lacks(sent):
        return [f"wall{n}: missing" for n in "ACEFGH" if f"wall{n}" not in sent]

    @api.on("POST /rooms", room, name="createRoom")
    def createRoom(request):
        if lacks(request.json):
            return Reply(422, {"errors": lacks(request.json)})
        rooms[request.json["metadata"]["name"]] = request.json
        return Reply(201, request.json)

    @api.on("PUT /rooms/{name}", room, name="replaceRoom")
    def replaceRoom(request, name):
        if name not in rooms:
            return 404
        return 400 if request.json["metadata"]["name"] != name or lacks(request.json) else 200

    api.reaches_all()

    first, second = api.server.received("PUT /rooms/*")[:2]
    assert (len(lacks(first.json)), lacks(second.json)) == (6, [])


def test_a_property_that_is_quoted_is_added_although_others_have_a_like_name(api):
    @api.on("POST /links", optional(shelf_from=TEXT, shelf_to=TEXT), name="createLink")
    def createLink(request):
        return 201 if "shelf" in request.json else refuse(400, '"shelf" is required')

    assert api.survey().reached == {"createLink"}


def test_a_required_list_is_tried_empty(api):
    @api.on("POST /boards", record("name", "columns", columns=array({"type": "object"})))
    def createBoard(request):
        return 403 if request.json["columns"] else 201

    api.reaches_all()


def test_a_map_gets_the_key_and_the_kind_of_value_that_are_asked_for(api):
    sizes = {"type": "object", "additionalProperties": TEXT}

    @api.on("POST /disks", optional(plan=optional(sizes=sizes)), name="createDisk")
    def createDisk(request):
        sent = request.json.get("plan", {}).get("sizes", {})
        if not all(size.isdigit() for size in sent.values()):
            return refuse(400, "amounts must match ^[0-9]{3}$")
        return 201 if set(sent) == {"spare"} else refuse(422, "plan.sizes[spare]: required")

    api.reaches_all()


def test_few_tries_are_spent_under_a_key_that_names_nothing(api):
    filters = [{"name": name, "in": "query", "schema": TEXT} for name in ("plane", "gate", "crew")]

    @api.on("GET /planes/{id}/flights")
    def listFlights(request, id):
        return refuse(403, f"no plane with ID {id}, or its gate or crew is hidden")

    api.document["paths"]["/planes/{id}/flights"]["get"]["parameters"] += filters

    assert api.fuzz("--fuzz-cases", "1", "--fuzz-with", "syntax").exit != 0
    assert len(api.server.received("GET /planes/*")) <= 6


def test_a_declared_stream_that_has_nothing_to_say_is_reached(api):
    def silence():
        yield b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
        yield b"Transfer-Encoding: chunked\r\n\r\n"

    @api.on("GET /changes")
    def followChanges(request):
        return Raw(silence(), close=False)

    answer = api.document["paths"]["/changes"]["get"]["responses"]["2XX"]
    answer["content"] = {"application/json": {}, "application/json;stream=true": {}}

    assert api.survey().reached == {"followChanges"}


@pytest.mark.parametrize("other", [NUMBER, TEXT], ids=["apart", "overlapping"])
def test_the_alternative_that_was_sent_is_given_other_values(api, other):
    contact = {"oneOf": [{**TEXT, "maxLength": 60}, other]}

    @api.on("POST /cards", record("contact", contact=contact))
    def createCard(request):
        return 201 if "@" in str(request.json["contact"]) else refuse(400, "contact is no email")

    api.reaches_all()


def test_a_listing_that_the_runs_writes_have_filled_is_read_again(api):
    events, notes = Table(lambda: uuid.uuid4().hex), Table()
    api.on("GET /events", name="listEvents")(lambda request: list(events.values()))
    api.on("GET /events/{id}", name="getEvent")(lambda request, id: events.get(id, 404))

    @api.on("POST /notes", record("name"))
    def createNote(request):
        events.add()
        return Reply(201, notes.add(**request.json))

    assert api.survey().reached == {"listEvents", "getEvent", "createNote"}


def test_an_answer_may_name_its_parent_by_kind(api):
    albums = set()

    @api.on("POST /photos", record("name"))
    def createPhoto(request):
        albums.add(album := uuid.uuid4().hex)
        return Reply(201, {"id": uuid.uuid4().hex, "parentAlbum": album})

    api.on("GET /albums/{id}/size", name="getSize")(
        lambda request, id: 200 if id in albums else 404)

    api.reaches_all()


def test_what_a_refusal_blames_is_taken_out_of_the_way(api):
    drafts = api.collection("/drafts", "draft")

    @api.on("POST /releases", record("name"))
    def createRelease(request):
        for draft in drafts.values():
            return refuse(400, f"the draft {draft['name']} is not finished")
        return 201

    assert "createRelease" in api.survey().reached


@pytest.mark.parametrize("path, key", [("/filters/{filter}", "filter"), ("/ranges/{id}", "id")])
def test_a_collection_may_be_named_like_a_way_to_pick_many(api, path, key):
    rows = Table()
    api.on(f"POST {path.rsplit('/', 1)[0]}", record("name"), name="create")(
        lambda request: Reply(201, rows.add(**request.json)))
    api.on(f"DELETE {path}", name="delete")(
        lambda request, **keys: 204 if rows.pop(keys[key], None) else 404)

    api.reaches_all()


def test_a_verb_of_looking_up_is_no_kind(api):
    for kind in ("user", "site"):
        rows = api.collection(f"/{kind}s", kind)
        api.on(f"GET /{kind}s/resolve/{{name}}", name=f"resolve{kind}")(
            lambda request, name, rows=rows:
            next((row for row in rows.values() if row["name"] == name), 404))

    api.reaches_all()


def test_a_create_whose_first_success_cannot_be_repeated_is_not_settled_for(api):
    taken = set()

    @api.on("POST /inboxes", optional(name=TEXT, address=TEXT))
    def createInbox(request):
        address = request.json.get("address", "default@example.com")
        if "@" not in address:
            return refuse(400, "address is no email")
        if address in taken:
            return refuse(400, "this address already exists")
        taken.add(address)
        return Reply(201, {"id": uuid.uuid4().hex, **request.json})

    api.on("GET /inboxes/{id}", name="getInbox")(lambda request, id: 200)

    api.reaches_all()


@pytest.mark.parametrize("can_delete", [True, False])
def test_a_quota_that_the_search_has_filled_does_not_end_it(api, can_delete):
    teams = Table(lambda: uuid.uuid4().hex)
    api.on("POST /teams", record("name"), name="createTeam")(
        lambda request: Reply(201, teams.add(**request.json)) if len(teams) < 3
        else refuse(400, "upgrade for more"))
    for action in ("paint", "fund", "train", "rank", "brief"):
        api.on(f"POST /teams/{{id}}/{action}", name=action)(
            lambda request, id: 200 if id in teams else 404)
    if can_delete:
        api.on("DELETE /teams/{id}", name="deleteTeam")(
            lambda request, id: 204 if teams.pop(id, None) else 404)

    assert api.survey().unreached == {}


@pytest.mark.parametrize("required, status", [(True, 400), (False, 400), (False, 401)])
def test_a_field_that_has_only_the_name_of_a_kind_gets_an_id(api, required, status):
    squads = api.collection("/squads", "squad", Table(lambda: uuid.uuid4().hex))

    @api.on("POST /radios", record("name", *["squad"] * required, squad=TEXT))
    def createRadio(request):
        if "squad" not in request.json:
            return refuse(400, "squad is required")
        squad = request.json["squad"]
        return 201 if squad in squads else refuse(status, f"you are not in squad {squad}")

    api.reaches_all()


@pytest.mark.parametrize("flags", [(), ("--timeout", "20s")], ids=["by itself", "told"])
def test_an_operation_that_is_only_slow_is_reached(api, flags):
    api.collection("/notes", "note")
    api.on("GET /notes/{id}/report", name="getReport")(lambda request, id: Reply(200, delay=2.5))

    assert "getReport" in api.survey("--fuzz-requests", "40", *flags).reached


def test_the_obstacle_that_is_reported_is_not_one_of_the_searchs_own_making(api):
    @api.on("POST /trips", optional(visa=TEXT, seatClass=TEXT))
    def createTrip(request):
        if "seatClass" in request.json:
            return refuse(400, f"{request.json['seatClass']} is not offered")
        return Reply(400, {"frame": {"ref": "x" * 200}, "message": "no seat is free today"})

    api.collection("/notes", "note")

    assert api.survey().unreached == {"createTrip": "400 no seat is free today"}


def is_ssh_key(text):
    kind, blob = text.split(" ")
    blob = base64.b64decode(blob, validate=True)
    return blob[:19] == b"\0\0\0\x0b" + kind.encode() + b"\0\0\0\x20" and len(blob) == 51


@pytest.mark.parametrize("name, description, is_good", [
    ("image", "In base64", lambda text: base64.b64decode(text).startswith(b"\x89PNG")),
    ("content", "An SSH public key", is_ssh_key)])
def test_a_picture_and_a_public_key_are_made_up(api, name, description, is_good):
    @api.on("POST /badges", record(name, **{name: {**TEXT, "description": description}}))
    def createBadge(request):
        try:
            return 201 if is_good(request.json[name]) else refuse(400, f"bad {name}")
        except ValueError:
            return refuse(400, f"bad {name}")

    api.reaches_all()


def test_a_container_that_nothing_makes_or_lists_is_tried_as_default(api):
    for kind in ("job", "queue"):
        api.collection(f"/realms/{{realm}}/{kind}s", kind)
    api.server.default = lambda request: (
        api.answer(request) if request.path.startswith("/realms/default/") else 404)

    api.reaches_all()


def test_an_object_that_is_asked_for_gets_its_plainest_part(api):
    selector = optional(rules=array(record("key", "operator")), tags={"type": "object"})

    @api.on("POST /alarms", optional(selector=selector))
    def createAlarm(request):
        return 201 if request.json.get("selector") else refuse(400, "selector is required")

    api.reaches_all()

    assert api.server.received("POST /alarms")[1].json == {"selector": {"tags": {"aat": "1"}}}


def test_a_key_that_is_asked_of_an_object_is_tried_in_each_of_its_maps(api):
    amounts = {"type": "object", "additionalProperties": TEXT}

    @api.on("POST /disks", record("name", needs=optional(most=amounts, least=amounts)))
    def createDisk(request):
        if set(request.json.get("needs", {}).get("least", {})) == {"space"}:
            return 201
        return refuse(422, f'disk "{request.json["name"]}" is bad: body.needs[space]: required')

    api.reaches_all()
