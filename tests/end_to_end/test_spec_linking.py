"""How `aat fuzz` finds which answer supplies each ID."""

import json
import uuid

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record, refuse


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def uuids():
    return Table(lambda: str(uuid.uuid4()))


def test_a_declared_link_beats_every_name(api):
    links = {"use": {"operationId": "useVoucher",
                     "parameters": {"path.code": "$response.body#/issued/0/secret"}}}

    @api.on("POST /promotions", record("name"), links=links)
    def createPromotion(request):
        return Reply(201, {"id": 1, "code": "decoy", "issued": [{"secret": "s3"}]})

    @api.on("GET /redeem/{code}")
    def useVoucher(request, code):
        return 200 if code == "s3" else 404

    api.reaches_all()
    assert "GET /redeem/decoy" not in api.server.lines


def test_ids_are_found_under_other_names_and_in_keys_of_several_parts(api):
    repos, issues = {}, Table()
    issues.add()

    @api.on("POST /user/repos", record("name"))
    def createRepo(request):
        repos[request.json["name"]] = {}
        return Reply(201, {"id": 77, "owner": {"id": 3, "login": "ann"}})

    @api.on("DELETE /repos/{owner}/{repo}")
    def deleteRepo(request, owner, repo):
        return 204 if owner == "ann" and repos.pop(repo, None) is not None else 404

    @api.on("POST /repos/{owner}/{repo}/issues", record("title"))
    def createIssue(request, owner, repo):
        number = len(repos[repo]) + 1
        repos[repo][str(number)] = issues.add(number=number, user={"id": 3})
        return Reply(201, repos[repo][str(number)])

    @api.on("PATCH /repos/{owner}/{repo}/issues/{index}", record(body=TEXT),
            types={"index": NUMBER})
    def editIssue(request, owner, repo, index):
        return repos.get(repo, {}).get(index, 404)

    api.reaches_all()
    assert repos == {}


def test_ids_are_found_inside_envelopes_and_cleaned_up(api):
    widgets = uuids()

    @api.on("POST /widgets", record("data", data=record("name")))
    def createWidget(request):
        row = widgets.add(name=request.json["data"]["name"])
        return Reply(201, {"meta": {"id": "request-1"}, "data": {"widget": row}})

    @api.on("GET /widgets/{widgetId}")
    def getWidget(request, widgetId):
        return {"data": widgets[widgetId]} if widgetId in widgets else 404

    @api.on("DELETE /widgets/{widgetId}")
    def deleteWidget(request, widgetId):
        return 204 if widgets.pop(widgetId, None) else 404

    api.reaches_all()
    assert widgets == {}


def test_an_id_is_taken_from_the_location_header(api):
    files = uuids()

    @api.on("POST /files", record("title"), media="application/x-www-form-urlencoded")
    def createFile(request):
        row = files.add(title=request.form["title"])
        return Reply(201, headers={"Location": f"http://elsewhere.invalid/files/{row['id']}/?v=1"})

    @api.on("DELETE /files/{id}")
    def deleteFile(request, id):
        return 204 if files.pop(id, None) else 404

    api.reaches_all()
    assert files == {}


def test_a_put_to_a_new_name_creates_and_that_name_is_used_again(api):
    buckets = {"old": {}}

    @api.on("PUT /buckets/{bucket}", types={"bucket": {**TEXT, "pattern": "^[a-z]{4,20}$"}})
    def putBucket(request, bucket):
        buckets.setdefault(bucket, {})
        return 200

    @api.on("GET /buckets")
    def listBuckets(request):
        return list(buckets)

    @api.on("PUT /buckets/{bucket}/objects/{key}", TEXT, media="text/plain")
    def putObject(request, bucket, key):
        buckets[bucket][key] = request.text
        return 200

    @api.on("GET /buckets/{bucket}/objects/{key}")
    def getObject(request, bucket, key):
        return 200 if key in buckets.get(bucket, {}) else 404

    @api.on("DELETE /buckets/{bucket}")
    def deleteBucket(request, bucket):
        return 204 if buckets.pop(bucket, None) is not None else 404

    api.reaches_all()
    assert buckets == {"old": {}}


def test_ids_in_bodies_come_from_makers_and_from_listings_of_what_cannot_be_made(api):
    customers = api.collection("/customers", "customer")

    @api.on("GET /products")
    def listProducts(request):
        return {"results": [{"sku": "SOLD-OUT"}, {"sku": "A-7"}]}

    line = record("sku", "quantity", quantity=NUMBER)

    @api.on("POST /orders", record("customer", "lines", customer=record("id", id=NUMBER),
                                   lines=array(line)))
    def createOrder(request):
        if str(request.json["customer"]["id"]) not in customers:
            return 404
        return 201 if request.json["lines"][0]["sku"] == "A-7" else refuse(409, "out of stock")

    api.reaches_all()


def test_an_id_that_only_a_listing_shows_is_found_by_the_name_that_was_sent(api):
    hosts = Table()
    hosts.add(name="old")

    @api.on("POST /hosts", record("name"))
    def createHost(request):
        hosts.add(name=request.json["name"])
        return 204

    @api.on("GET /hosts")
    def listHosts(request):
        return {"data": list(hosts.values())}

    @api.on("PATCH /hosts/{id}", record(note=TEXT), types={"id": NUMBER})
    def editHost(request, id):
        hosts[id]["note"] = request.json["note"]
        return 200

    @api.on("DELETE /hosts/{id}", types={"id": NUMBER})
    def deleteHost(request, id):
        return 204 if hosts.pop(id, None) else 404

    api.reaches_all()
    api.fuzz("--fuzz-requests", "300")

    assert hosts["1"] == {"id": 1, "name": "old"}
    assert len(api.server.received("PATCH *")) > 20


def test_a_listing_that_is_empty_later_fails_no_plan_that_takes_nothing_from_it(api):
    answers = [[{"id": "a1"}]]
    api.on("GET /guests", name="listGuests")(lambda _: answers.pop() if answers else [])
    api.on("GET /guests/{id}", name="getGuest")(lambda _, id: 403)

    assert api.survey("--save-project", "saved").reached == {"listGuests"}
    api.aat("run plan listGuests --manifest saved", exit=0)


def test_a_login_is_given_what_the_registration_was_sent(api):
    passwords = {}

    @api.on("POST /auth/login", record("username", "password"))
    def logIn(request):
        return 200 if passwords.get(request.json["username"]) == request.json["password"] else 401

    @api.on("POST /auth/register", record("username", "password"))
    def register(request):
        passwords[request.json["username"]] = request.json["password"]
        return 201

    api.reaches_all()


def test_two_slots_of_one_kind_get_two_resources(api):
    accounts = api.collection("/accounts", "account", uuids())

    @api.on("POST /transfers", record("fromAccountId", "toAccountId"))
    def createTransfer(request):
        ends = {request.json["fromAccountId"], request.json["toAccountId"]}
        return 201 if len(ends & set(accounts)) == 2 else 422

    api.reaches_all()


def test_a_schema_name_tells_what_an_action_makes(api):
    carts, orders = api.collection("/carts", "cart"), Table(iter(range(500, 900)).__next__)
    order = api.schema("OrderDto", record("id", id=NUMBER))

    @api.on("POST /carts/{id}/checkout", answer=order)
    def checkout(request, id):
        return orders.add() if id in carts else 404

    @api.on("POST /orders/{id}/cancel")
    def cancelOrder(request, id):
        return orders.get(id, 404)

    api.reaches_all()


def test_rpc_style_posts_are_linked_by_their_verbs_and_nouns(api):
    channels = uuids()
    channels.add(name="general")
    before = dict(channels)

    def find(request):
        return channels.get(request.json.get("channel"))

    @api.on("POST /channels.create", record(name=TEXT))
    def a(request):
        return {"ok": True, "channel": channels.add(name=request.json["name"])}

    @api.on("POST /channels.list", record(limit=NUMBER))
    def b(request):
        return {"ok": True, "channels": list(channels.values())}

    @api.on("POST /channels.rename", record(channel=TEXT, nick=TEXT))
    def c(request):
        if not find(request) or "nick" not in request.json:
            return {"ok": False, "error": "missing_nick" if find(request) else "not_found"}
        find(request)["name"] = request.json["nick"]
        return {"ok": True}

    @api.on("POST /channels.delete", record(channel=TEXT))
    def d(request):
        return {"ok": channels.pop(request.json.get("channel"), None) is not None}

    api.reaches_all()
    assert channels == before and next(iter(before.values()))["name"] == "general"
    assert any("nick" in request.text for request in api.server.received("/channels.rename"))


def test_an_id_in_the_query_and_a_custom_method_are_linked(api):
    tasks = Table()

    @api.on("POST /v1/tasks", record("title"))
    def createTask(request):
        return tasks.add()

    @api.on("POST /v1/tasks/{task}:archive")
    def archiveTask(request, task):
        return tasks.get(task, 404)

    @api.on("DELETE /v1/tasks", query={"taskId": NUMBER})
    def deleteTask(request):
        return 204 if tasks.pop(request.query["taskId"], None) else 404

    api.reaches_all()
    assert tasks == {}


def test_a_read_shows_which_of_several_ids_the_path_wants(api):
    tickets = {str(key): {"id": 50 + key, "key": key, "title": "old"} for key in range(1, 200)}
    old = json.dumps(tickets)

    @api.on("POST /tickets", record("title"))
    def createTicket(request):
        key = max(map(int, tickets)) + 1
        tickets[str(key)] = {"id": key - 150, "key": key, "title": request.json["title"]}
        return Reply(201, tickets[str(key)])

    @api.on("DELETE /tickets/{ticket}", types={"ticket": NUMBER})
    def deleteTicket(request, ticket):
        return 204 if tickets.pop(ticket, None) else 404

    @api.on("GET /tickets/{ticket}", types={"ticket": NUMBER})
    def getTicket(request, ticket):
        return tickets.get(ticket, 404)

    api.reaches_all()
    assert json.dumps(tickets) == old


def test_a_swagger_2_spec_with_form_data_and_a_file_is_reached(api, aat, server):
    albums = api.collection("/albums", "album")
    key = {"name": "id", "in": "path", "required": True, "type": "integer"}
    done = {"responses": {"200": {"description": ""}}}

    @api.on("POST /albums/{id}/photos")
    def addPhoto(request, id):
        is_upload = b'name="photo"; filename=' in request.body and b'name="caption"' in request.body
        return 201 if id in albums and is_upload else 400

    api.document = {"swagger": "2.0", "info": api.document["info"], "paths": {
        "/albums": {"post": {"parameters": [
            {"name": "body", "in": "body", "schema": record("name")}], **done}},
        "/albums/{id}": {"parameters": [key], "delete": done},
        "/albums/{id}/photos": {"post": {"consumes": ["multipart/form-data"], "parameters": [
            key, {"name": "photo", "in": "formData", "type": "file", "required": True},
            {"name": "caption", "in": "formData", "type": "string", "required": True}], **done}}}}

    assert len(api.reaches_all().reached) == 3
    assert albums == {}


def test_the_id_of_the_call_beside_a_result_is_not_that_of_the_thing(api):
    notes = Table()
    for _ in range(5):
        notes.add(title="old")
    older = set(notes)

    @api.on("POST /notes", record("title"))
    def createNote(request):
        return {"id": 1, "result": notes.add(title=request.json["title"])}

    @api.on("GET /notes/{id}", types={"id": NUMBER})
    def getNote(request, id):
        return {"id": 1, "result": notes[id]} if id in notes else 404

    @api.on("DELETE /notes/{id}", types={"id": NUMBER})
    def deleteNote(request, id):
        return {"id": 1, "result": notes.pop(id)} if id in notes else 404

    assert api.survey().reached == {"createNote", "getNote", "deleteNote"}
    assert set(notes) == older
