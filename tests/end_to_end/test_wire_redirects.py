"""Steps follow redirects anywhere, without their credentials; cases stay within their origin."""

import pytest

from harness import Reply, free_port
from specs import document


def to(location, status=302):
    return Reply(status, headers={"Location": location})


@pytest.fixture(autouse=True)
def plan(project):
    project.environment(headers={"Cookie": "a=1", "X-Trace": "t"}, auth={
        "type": "apikey", "headerName": "X-Desk-Key",
        "credentials": {"key": {"source": "literal", "value": "desk-secret"}}})
    project.node("send", "POST /start", body='{"n": {{n}} }',
                 inputs={"n": {"type": "integer", "default": 5, "constraints": {"min": 1}}})
    project.plan("p", ["send"])


@pytest.mark.parametrize("status, method", [(301, "GET"), (302, "GET"), (303, "GET"),
                                            (307, "POST"), (308, "POST")])
def test_only_307_and_308_keep_a_post(aat, server, status, method):
    server.route("/start", to("end?x=1", status)).route("/end", 201)
    assert aat("run plan p", exit=0).step("send")["response"]["status"] == 201
    first, second = server.requests
    assert second.line == f"{method} /end?x=1"
    assert second.body == (first.body if method == "POST" else b"")
    assert bool(second.header("content-type")) == (method == "POST")
    assert second.header("x-desk-key") == "desk-secret"


def test_credentials_are_dropped_for_good_when_the_origin_changes(aat, server, make_server):
    other = make_server().route("/away", to(f"{server.url}/back"))
    server.route("/start", to(f"{other.url}/away")).route("/back", 200)
    aat("run plan p", exit=0)
    for request in other.requests[0], server.requests[1]:
        assert request.header("x-desk-key") is None and request.header("cookie") is None
        assert request.header("x-trace") == "t"


def test_a_step_follows_ten_redirects_and_no_more(aat, server):
    server.route("/start", to("/hop")).route("/hop", *[to("/hop")] * 9, 200, to("/hop"))
    aat("run plan p", exit=0)
    assert len(server.requests) == 11
    assert "stopped after 10 redirects" in aat("run plan p", exit=2).output
    assert len(server.requests) == 22


def test_a_redirect_leads_only_to_http(aat, server, project):
    server.route("/start", to(project.write("private.txt", "private words").as_uri()))
    run = aat("run plan p", exit=2)
    assert "not an HTTP URL" in run.output
    assert "private words" not in run.archive_path.read_text()


def test_a_3xx_without_a_location_is_the_response(aat, server):
    server.route("/start", 302)
    assert aat("run plan p", exit=0).step("send")["response"]["status"] == 302


def test_a_failure_after_a_redirect_says_so(aat, server):
    server.route("/start", to(f"http://127.0.0.1:{free_port()}/"))
    assert "after a redirect: cannot connect" in aat("run plan p", exit=2).output


def test_a_case_follows_only_within_its_origin(aat, server, make_server):
    other = make_server()
    server.route("/start", 200, to("/inside", 307)).route("/inside", to(other.url, 307))
    run = aat("run plan p --fuzz send --fuzz-case n.below-min --json", exit=0)
    case = run.json["steps"][-1]
    assert case["status"] == 307 and "finding" not in case["fuzz"]
    assert server.lines[1:] == ["POST /start", "POST /inside"] and other.requests == []


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
@pytest.mark.parametrize("status", [301, 302, 303])
def test_only_a_303_turns_another_write_into_a_get(aat, project, server, method, status):
    project.node("send", f"{method} /start", body="{}")
    server.route("/start", to("/end", status)).route("/end", 200)
    aat("run plan p", exit=0)
    second = server.requests[1]
    assert (second.method, second.body) == (("GET", b"") if status == 303 else (method, b"{}"))


@pytest.mark.parametrize("location, followed",
                         [("/books", []), ("/books/0/", ["DELETE /books/0/"])])
def test_a_302_does_not_take_a_case_s_delete_elsewhere(aat, project, server, location, followed):
    project.node("send", "DELETE /books/{{n}}",
                 inputs={"n": {"type": "integer", "default": 5, "constraints": {"min": 1}}})
    server.default = 204
    server.route("/books/0", to(location))
    aat("run plan p --fuzz send --fuzz-case n.below-min")
    assert server.lines[1:] == ["DELETE /books/0", *followed]


def describe(project, *statuses):
    project.write("openapi.yaml", document({"/start": {"post": {
        "operationId": "send", "responses": {status: {} for status in statuses}}}}))
    project.graph(oas="openapi.yaml")
    project.node("send", "POST /start", oas={"operationId": "send"})


@pytest.mark.parametrize("documented, status, keys, answer", [
    ("302", 302, {}, 302), ("303", 303, {}, 303), ("3XX", 307, {}, 307), ("303", 302, {}, 200),
    ("default", 302, {}, 200), ("302", 302, {"followRedirects": True}, 200)])
def test_a_redirect_that_the_operation_documents_is_its_answer(aat, project, server, documented,
                                                               status, keys, answer):
    describe(project, "200", documented)
    project.plan("p", [{"node": "send", **keys}])
    server.route("/start", to("/end", status)).route("/end", 200)
    run = aat("run plan p --oas-validate strict", exit=0)
    assert run.step("send")["response"]["status"] == answer
    assert len(server.requests) == (2 if answer == 200 else 1)


def test_a_step_can_stay_at_a_redirect_and_assert_on_it(aat, project, server):
    project.node("send", "POST /start", outputs={"next": "string"},
                 extract={"next": {"header": "Location"}})
    step = {"node": "send", "followRedirects": False, "assertions": [
        {"type": "status", "expect": 303},
        {"type": "fieldEquals", "path": "next", "value": "/end"}]}
    project.plan("p", [step], verification=[step])
    server.route("/start", to("/end", 303))
    run = aat("run plan p", exit=0)
    assert server.lines == ["POST /start"] * 2
    assert '"followRedirects":false' in "".join(run.archive_path.read_text().split())
