"""How the summary of `aat fuzz` stays short when there is much to tell."""

import pytest

from harness import Reply
from harness.described_api import NUMBER, DescribedApi, record

PAGE = "<!doctype html>\n<html><head><title> Server Error </title></head></html>"


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def test_one_mistake_in_several_operations_is_shown_once(api):
    for noun in ("pen", "ink"):
        rows = api.collection(f"/{noun}s", noun)
        api.on(f"GET /{noun}s/{{id}}/size", name=f"{noun}Size", types={"id": NUMBER})(
            lambda request, id: Reply(500, PAGE) if int(id) >= 2 ** 63 else {})
        api.on(f"GET /{noun}s", answer=record(count=NUMBER), name=f"{noun}Count")(
            lambda request, rows=rows: {"count": str(len(rows))})

    shown = api.fuzz("--include", "penSize,inkSize,penCount,inkCount", exit=1).stdout

    assert "2 causes fail the run:" in shown
    assert shown.count("resend:") == 2 and " set path id=" in shown
    assert "answer: a page titled Server Error\n" in shown
    assert shown.count("breaks: body.count: must be an integer, not a string\n") == 1


def test_a_field_that_breaks_the_spec_at_two_depths_is_shown_once(api):
    pen = record(size=NUMBER)
    api.on("GET /pen", answer=pen, name="pen", query={"n": NUMBER})(lambda _: {"size": None})
    api.on("GET /box", answer=record(pen=pen), name="box", query={"n": NUMBER})(
        lambda _: {"pen": {"size": None}})

    shown = api.fuzz("--fuzz-with", "fields", exit=1).stdout

    assert "1 cause fails the run:" in shown
    assert shown.count("size: must be an integer, not null\n") == 1


def test_past_five_causes_the_rest_are_short_and_warnings_are_sampled(api):
    for n in range(12):
        api.on(f"GET /sums/{n}", name=f"sum{n}", query={f"n{n}": {**NUMBER, "maximum": 5}})(
            lambda request: 500 if "not-a-number" in request.target else 200)

    shown = api.fuzz("--fuzz-with", "syntax", "--no-narrow", exit=1).stdout

    assert shown.count("\n  server-error ") == 12 and shown.count("resend:") == 5
    assert shown.count("\n  accepted-invalid ") == 2 and "more; --json and the HTML" in shown
