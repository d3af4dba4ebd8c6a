"""The second benchmark's ground truth: each fault is real, and the fixed API is right."""

import json
import sys
from urllib.parse import urlencode

import jsonschema
import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "bench" / "faults"))
from garage.api import Request  # noqa: E402
from garage.faults import Ledger  # noqa: E402
from subjects import SUBJECTS  # noqa: E402

OFFICE = SUBJECTS["boxoffice"]
MOMENT = "2031-01-02T10:00:00Z"
INPUTS = {
    "venue.create": {"title": "Hall", "capacity": 5, "timezone": "UTC", "notes": "n"},
    "venue.search": {"text": "H", "orderBy": "id", "page": 1, "perPage": 5},
    "venue.update": {"changes": {"title": "Barn", "notes": "m"}},
    "show.create": {"title": "Gala", "startsAt": MOMENT, "labels": ["a"],
                    "price": {"amount": 100, "currency": "EUR"}},
    "show.search": {"since": MOMENT, "until": MOMENT, "label": "a"},
    "show.report": {"groupBy": "promo"},
    "promo.create": {"percentOff": 5},
    "promo.info": {"withUses": "false"},
    "order.place": {"seats": 2, "buyer": {"name": "Ana", "email": "a@x.example"}},
    "order.refund": {"reason": "ill"},
}
LIFECYCLE = ["venue.create", "promo.create", "show.create", "show.publish", "order.place"]


class User:
    """A reply that breaks the spec has the status "off-spec"."""

    def __init__(self, api):
        self.api, self.ids, self.calls = api, {}, 0
        self.paths = json.loads(api.answer(Request("GET", "/swagger.json", {}, b"")).body)["paths"]

    def prepare(self):
        assert [self.call(name) for name in LIFECYCLE] == [200] * len(LIFECYCLE)
        self.api.ledger = Ledger()
        return self

    def plain(self, name):
        self.calls += 1
        return self.ids | {"code": f"code{self.calls}"} | INPUTS.get(name, {})

    def call(self, name, changes=None, key=OFFICE.credential, data=None):
        (method, operation), = self.paths[f"/{name}"].items()
        given = self.plain(name) | (changes or {})
        given = {member: value for member, value in given.items() if value is not ...}
        query, body = (urlencode(given), "") if method == "get" else ("", data or json.dumps(given))
        self.request = Request(method.upper(), f"/rpc/{name}?{query}", {"x-api-key": key},
                               body.encode())
        response = self.api.answer(self.request)
        self.reply = json.loads(response.body)
        if response.status == 200 and name in LIFECYCLE:
            self.ids[name.split(".")[0]] = self.reply["result"]["id"]
        schema = operation["responses"]["200" if response.status == 200 else "default"]["schema"]
        fits = jsonschema.Draft4Validator(schema).is_valid(self.reply)
        return response.status if fits else "off-spec"


def sends(changes=None, **options):
    return lambda user, name: user.call(name, changes, **options)


def twice(changes=None):
    return lambda user, name: [user.call(name, changes) for _ in range(2)][-1]


def odd_receipt(user, name):
    user.call(name, {"price": {"amount": 1, "currency": "euro"}})
    return [*map(user.call, ["show.publish", "order.place", "order.receipt"])][-1]


# For each fault: how to set it off, what the faulty API shows, and what the fixed one shows.
EXHIBITS = {
    "unknown-timezone": (sends({"timezone": "Mars"}), 500, 400),
    "long-title": (sends({"title": "t" * 256}), 500, 400),
    "huge-capacity": (sends({"capacity": 2**31}), 500, 400),
    "page-zero": (sends({"page": 0}), 500, 400),
    "unknown-column": (sends({"orderBy": "x"}), 500, 400),
    "lone-quote": (sends({"text": "o'"}), 500, 200),
    "malformed-id": (sends({"venue": "x"}), 500, 404),
    "empty-update": (sends({"changes": {}}), 500, 400),
    "notes-cut": (lambda user, name: user.call(name, {"changes": {"notes": "n" * 101}})
                  and len(user.reply["result"]["notes"]), 100, 101),
    "venue-in-use": (sends(), 500, 409),
    "missing-venue": (sends({"venue": "ven_0000000"}), 500, 404),
    "invalid-start": (sends({"startsAt": "soon"}), 500, 400),
    "null-price": (sends({"price": None}), 500, 400),
    "labels-not-list": (sends({"labels": "a"}), 500, 400),
    "odd-currency": (odd_receipt, 500, 200),
    "until-alone": (sends({"since": ...}), 500, 200),
    "empty-report": (lambda user, name: user.call("show.create")
                     and user.call(name, {"groupBy": "buyer"}), 500, 200),
    "open-report": (sends(key=""), 200, 401),
    "broken-json": (sends(data="{"), 500, 400),
    "duplicate-code": (twice({"code": "same"}), 500, 409),
    "two-discounts": (sends({"amountOff": 1}), 500, 400),
    "count-as-text": (sends({"withUses": "true"}), "off-spec", 200),
    "half-a-seat": (sends({"seats": 1.5}), 500, 400),
    "emoji-name": (sends({"buyer": {"name": "😀", "email": "a@x.example"}}), 500, 200),
    "anyones-order": (sends(key=OFFICE.other_credential), 200, 404),
    "reason-with-nul": (sends({"reason": "a\0"}), 500, 400),
    "refund-twice": (twice(), 500, 409),
}


@pytest.fixture(scope="module", params=[False, True], ids=["faulty", "fixed"])
def user(request):
    with OFFICE.start(request.param) as api:
        yield User(api)


@pytest.mark.parametrize("name", OFFICE.faults)
def test_a_fault_shows_when_planted_and_is_noted_alone(user, name):
    provoke, faulty, fixed = EXHIBITS[name]
    shown = provoke(user.prepare(), OFFICE.faults[name].operation)
    assert shown == (faulty if user.api.planted else fixed)
    assert user.api.ledger.triggered() == {name} & user.api.planted


ODD = [..., None, "", "a\0é😀'(", "a" * 300, "9999-12-31T23:59:59-12:00", 0, -1, 1.5, 2**64, True,
       [], [None], {}, {"name": None}, {"notes": 1}, {"amount": -1, "currency": ""}]


def test_every_failure_is_a_planted_fault(user):
    failures = 0
    for name in [path[1:] for path in user.paths]:
        user.prepare()
        for member in [name.split(".")[0], *INPUTS.get(name, {})]:
            for value in ODD:
                if user.call(name, {member: value}) in (500, "off-spec"):
                    failures += 1
                    assert user.api.ledger.faults_by_request[user.request.fingerprint()], name
    assert bool(failures) == bool(user.api.planted)
