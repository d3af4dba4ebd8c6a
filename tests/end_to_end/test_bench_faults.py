"""The benchmark's ground truth: each fault is real, the fixed API is right, scoring is fair."""

import http.client
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

import jsonschema
import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "bench" / "faults"))
import score  # noqa: E402
from garage.api import FORM, SPEC_FILE, TOKENS, Api, Request, resolve  # noqa: E402
from garage.faults import FAULTS  # noqa: E402
from garage.server import serving  # noqa: E402

SPEC = json.loads(SPEC_FILE.read_text())
OPERATIONS = {operation["operationId"]: (method.upper(), path, operation)
              for path, item in resolve(SPEC["paths"], SPEC).items()
              for method, operation in item.items()}
BODIES = {
    "createQuote": {"service": "brakes", "distanceKm": 2.5, "urgent": False},
    "createCustomer": {"name": "Ines M", "email": "i@x.example", "company": "Acme", "tags": ["a"],
                       "birthDate": "1990-01-31",
                       "address": {"street": "1 Rue", "city": "Lyon", "postcode": "69001"}},
    "updateCustomer": {"name": "Ines L", "email": "l@x.example"},
    "addVehicle": {"plate": "AB-1", "model": "Golf", "year": 2019, "fuel": "petrol",
                   "engine": {"displacementCc": 1400, "turbo": True}},
    "recordMileage": {"value": 100, "unit": "km"},
    "openJob": {"symptoms": ["noise"], "window": {"from": "2031-01-02", "to": "2031-01-05"}},
    "addLine": {"item": {"kind": "labour", "task": "fit", "minutes": 30}, "discountPercent": 5},
    "addNote": {"text": "hello", "internal": "true"},
    "approveJob": {"approvedBy": "Ines"},
    "completeJob": {"checklist": [{"name": "road", "result": "passed"}]},
    "issueInvoice": {"dueInDays": 30},
    "payInvoice": {"method": "card", "instalments": 2},
}
LIFECYCLE = ["createCustomer", "addVehicle", "openJob", "addLine", "approveJob", "completeJob",
             "issueInvoice"]
MAKES = {"createCustomer": "customerId", "addVehicle": "vehicleId", "openJob": "jobId",
         "addLine": "lineId", "issueInvoice": "invoiceId"}
NEEDS = {"approveJob": 4, "completeJob": 5, "issueInvoice": 6}
WHOLE = object()


def with_null_types(node):
    if isinstance(node, list):
        return [with_null_types(item) for item in node]
    if not isinstance(node, dict):
        return node
    extra = {"type": [node["type"], "null"]} if node.get("nullable") else {}
    return {key: with_null_types(value) for key, value in node.items()} | extra


class User:
    """Calls the API in this process. A reply that breaks the spec has the status "off-spec"."""

    def __init__(self, api):
        self.api, self.ids = api, {}

    def prepare(self, name):
        """Takes the lifecycle as far as the operation needs."""
        path = OPERATIONS[name][1]
        depth = max([0] + [LIFECYCLE.index(maker) + 1 for maker, made in MAKES.items()
                           if f"{{{made}}}" in path])
        for step in LIFECYCLE[:NEEDS.get(name, depth)]:
            assert self.call(step) < 300
        return self

    def call(self, name, changes=None, parameters=None, token=TOKENS["alice"], body=WHOLE):
        method, path, operation = OPERATIONS[name]
        if body is WHOLE:
            body = BODIES.get(name, {}) | (changes or {})
        headers = {"authorization": f"Bearer {token}"} if token else {}
        ids, query = dict(self.ids), {}
        for parameter in operation.get("parameters", []):
            if parameter["name"] in (parameters or {}):
                place = {"path": ids, "query": query, "header": headers}[parameter["in"]]
                key = parameter["name"].lower() if place is headers else parameter["name"]
                place[key] = str(parameters[parameter["name"]])
        data = ""
        for media_type in operation.get("requestBody", {}).get("content", []):
            headers["content-type"] = media_type
            data = urlencode(body) if media_type == FORM else json.dumps(body)
        path = path.format(**{key: quote(str(value), safe="") for key, value in ids.items()})
        self.request = Request(method, f"/api{path}?{urlencode(query)}", headers, data.encode())
        response = self.api.answer(self.request)
        if response is None:
            return "dropped"
        self.reply = json.loads(response.body or "null")
        if response.status == 201 and name in MAKES:
            self.ids[MAKES[name]] = self.reply["id"]
        described = operation["responses"].get(str(response.status))
        if described and response.body:
            schema = with_null_types(described["content"]["application/json"]["schema"])
            if not jsonschema.Draft4Validator(schema).is_valid(self.reply):
                return "off-spec"
        return response.status


def sends(changes=None, **options):
    return lambda user, name: user.call(name, changes, **options)


def then(changes, *later):
    return lambda user, name: [user.call(name, changes), *map(user.call, later)][-1]


def after(*steps):
    return lambda user, name: [*map(user.call, steps), user.call(name)][-1]


def reads_back(changes, reader, member):
    return lambda user, name: (user.call(name, changes), user.call(reader), user.reply[member])[2]


def with_no_lines(user, name):
    user.call("openJob")
    return user.call(name)


def at_once(user, name):
    """Whether several succeed together. It tries a few times, as threads may start far apart."""
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            user.prepare(name)
            if list(pool.map(user.call, [name] * 4)).count(201) > 1:
                return True
    return False


# For each fault: how to set it off, what the faulty API shows, and what the fixed one shows.
EXHIBITS = {
    "blank-name": (sends({"name": " "}), 500, 422),
    "long-distance": (sends({"distanceKm": 2147484}), 500, 422),
    "quote-not-object": (sends(body=[]), 500, 400),
    "far-year": (sends({"year": 9997}), 500, 201),
    "model-cut": (reads_back({"model": "m" * 33}, "getVehicle", "model"), "m" * 32, "m" * 33),
    "half-updated": (reads_back({"email": "x"}, "getCustomer", "name"), "Ines L", "Ines M"),
    "far-due-date": (sends({"dueInDays": 3_000_000}), 500, 422),
    "search-is-regex": (sends(parameters={"q": "("}), 500, 200),
    "sort-by-stock": (sends(parameters={"sort": "stock"}), 500, 200),
    "zero-limit": (sends(parameters={"limit": 0}), 500, 200),
    "impossible-birthday": (sends({"birthDate": "1990-02-30"}), 500, 400),
    "foreign-cursor": (sends(parameters={"cursor": "x"}), 500, 400),
    "null-email": (sends({"email": None}), 500, 200),
    "no-postcode": (sends({"address": {"street": "s", "city": "c"}}), 500, 201),
    "zero-minutes": (sends({"item": {"kind": "labour", "task": "t", "minutes": 0}}), 500, 201),
    "tag-not-text": (sends({"tags": [None]}), 500, 400),
    "no-symptoms": (sends({"symptoms": []}), 500, 400),
    "skipped-check": (sends({"checklist": [{"name": "n", "result": "skipped"}]}), 500, 200),
    "reading-not-number": (sends({"value": "x"}), 500, 400),
    "miles-fraction": (sends({"unit": "mi"}), "off-spec", 201),
    "note-with-nul": (sends({"text": "a\0"}), "dropped", 201),
    "priority-not-number": (sends(parameters={"X-Priority": "high"}), 500, 400),
    "unknown-language": (sends(parameters={"Accept-Language": "nl"}), 500, 200),
    "key-not-uuid": (sends(parameters={"Idempotency-Key": "k"}), 500, 400),
    "equal-prices": (sends(parameters={"minPrice": 5, "maxPrice": 5}), 500, 200),
    "urgent-bodywork": (sends({"service": "bodywork", "urgent": True}), 500, 422),
    "electric-engine": (sends({"fuel": "electric"}), 500, 422),
    "backward-window": (sends({"window": {"from": "2031-01-02", "to": "2031-01-01"}}), 500, 422),
    "cash-instalments": (sends({"method": "cash"}), 500, 422),
    "empty-company": (then({"company": ""}, "listCustomers"), 500, 200),
    "foreign-plate": (then({"plate": "MÜ-1"}, *LIFECYCLE[2:]), 500, 404),
    "free-line": (then({"discountPercent": 100}, "approveJob", "completeJob"), 500, 200),
    "job-on-deleted-vehicle": (after("deleteVehicle"), 201, 404),
    "line-after-approval": (after("addLine", "approveJob"), 500, 409),
    "approve-empty-job": (with_no_lines, 500, 409),
    "remove-line-twice": (after("removeLine"), 500, 404),
    "invoice-twice": (after("issueInvoice"), 500, 409),
    "double-payment": (at_once, True, False),
    "anyones-customer": (sends(token=TOKENS["bob"]), 200, 404),
    "open-delete": (sends(token=None), 204, 401),
    "unverified-token": (sends(token="made-up"), 200, 401),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_shows_when_planted_and_is_noted_alone(name):
    provoke, faulty, fixed = EXHIBITS[name]
    operation = FAULTS[name].operation
    for planted, expected in [(FAULTS, faulty), ((), fixed)]:
        user = User(Api(frozenset(planted)))
        user.ids = dict.fromkeys(MAKES.values(), 0)
        assert provoke(user.prepare(operation), operation) == expected
        assert user.api.ledger.triggered() == ({name} if planted else set())


ODD = [None, "", " ", "a\0é😀'(", "a" * 60, "0001-01-01", "9999-12-31", "2031-02-30", 0, -1, 1.5,
       100, 9999, 2**64, 1e308, True, [], [None], {}]


def variants(value):
    """The value with one part of it replaced or left out."""
    yield from ODD
    if isinstance(value, dict):
        for key, member in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: variant} for variant in variants(member))
    elif isinstance(value, list):
        yield from ([variant] for variant in variants(value[0]))


@pytest.mark.parametrize("planted", [(), FAULTS], ids=["fixed", "faulty"])
def test_every_failure_is_a_planted_fault(planted):
    api = Api(frozenset(planted))
    failures = 0
    for name, (_, _, operation) in OPERATIONS.items():
        is_form = FORM in operation.get("requestBody", {}).get("content", {})
        cases = [{"body": body} for body in (variants(BODIES[name]) if name in BODIES else [])
                 if isinstance(body, dict) or not is_form]
        cases += [{"parameters": {parameter["name"]: value}}
                  for parameter in operation.get("parameters", []) for value in ODD]
        user = None
        for case in cases:
            user = user or User(api).prepare(name)
            status = user.call(name, **case)
            if status in (500, "dropped", "off-spec"):
                failures += 1
                assert api.ledger.faults_by_request[user.request.fingerprint()], (name, case)
            if status not in range(400, 500):
                if "customerId" in user.ids:
                    user.call("deleteCustomer")
                user = None
    assert bool(failures) == bool(planted)


def test_causes_are_scored_by_the_request_that_their_curl_line_sends(tmp_path):
    api = Api(frozenset(FAULTS))
    with serving(api.answer) as server:
        connection = http.client.HTTPConnection(server.host, timeout=30)
        causes = []
        for query, finding, fails in [
            ("limit=0", "server-error", True), ("sort=stock", "server-error", True),
            ("sort=stock&limit=1", "server-error", True), ("limit=1", "server-error", True),
            ("limit=0", "rejected-valid", False),
        ]:
            connection.request("GET", f"/api/parts?{query}",
                               headers={"Authorization": f"Bearer {TOKENS['alice']}"})
            connection.getresponse().read()
            causes.append({"finding": finding, "fails": fails,
                           "curl": f"curl -H \"Authorization: $TOKEN\" "
                                   f"'http://{server.host}/api/parts?{query}'"})
        result = score.score_causes(
            [(cause, score.request_of(cause, server, tmp_path)) for cause in causes], api.ledger,
            FAULTS)

    assert result.causes_by_fault == {"zero-limit": causes[:1], "sort-by-stock": causes[1:3]}
    assert (result.found_once, result.false_alarms, result.warnings) == (1, causes[3:4], causes[4:])
