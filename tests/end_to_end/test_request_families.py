"""What the fields, syntax, pairs and random families put on the wire, and how it is judged."""

import json

from harness import Reply
from specs import INTEGER, STRING, array, document, operation, parameter, record


def link(project, method, path, described, request=None, **node):
    """A plan of one step, whose node has that operation."""
    described["responses"]["default"] = {}
    project.write("spec.yaml", document({path: {method.lower(): described}}))
    project.graph(oas="spec.yaml")
    project.node("it", f"{method} {request or path}", oas={"operationId": "it"}, **node)
    project.plan("p", ["it"])


def fuzz(aat, families, *flags, exit=0):
    return aat(f"run plan p --fuzz it --fuzz-with {families} --json --seed 1", *flags, exit=exit)


def records(run):
    return {step["fuzz"]["id"]: step["fuzz"] for step in run.archive["steps"] if "fuzz" in step}


def findings(run):
    return {name: case["finding"] for name, case in records(run).items() if case.get("finding")}


def test_fields_that_the_template_never_sends_arrive_in_their_style(aat, project, server):
    server.default = Reply(200, {})
    pay = {"oneOf": [record("card", card=STRING), record("coins", coins={"enum": [5]})]}
    link(project, "POST", "/orders", operation(
        "it", parameter("sizes", "query", array({"enum": [7]}), explode=False),
        parameter("X-Rush", "header", {"type": "boolean"}),
        parameter("theme", "cookie", {"enum": ["dark"]}),
        body=record("n", n={**INTEGER, "maximum": 9007199254740993}, pay=pay)),
        body='{ "n" : 1, "price": 19.90 }')

    cases = records(fuzz(aat, "fields"))

    bodies = {request.body for request in server.requests}
    assert b'{ "n" : 9007199254740993, "price": 19.90 }' in bodies
    assert b'{ "n" : 1, "price": 19.90,"pay":{"coins":5} }' in bodies
    assert "POST /orders?sizes=7%2C7" in server.lines
    assert {"true", "false"} < {request.header("X-Rush") for request in server.requests}
    assert "theme=dark" in {request.header("Cookie") for request in server.requests}
    assert cases["fields.body.n.at-max"]["mode"] == "positive"
    assert cases["fields.body.n.above-max"]["finding"] == "accepted-invalid"
    assert "not-sent" not in {case.get("finding") for case in cases.values()}


def test_without_a_spec_a_null_element_is_found_and_nothing_else(aat, project, server):
    server.default = lambda request: 500 if b"null]" in request.body else 200
    project.node("it", "POST /tags", body='{"tags": ["a"]}')
    project.plan("p", ["it"])

    run = fuzz(aat, "fields,pairs", exit=1)

    assert findings(run) == dict.fromkeys(
        ["fields.body.tags.0.null", "fields.body.tags.null-after"], "server-error")
    assert b'{"tags": ["a","a"]}' in {request.body for request in server.requests}


def test_without_a_spec_form_fields_are_varied(aat, project, server):
    server.default = 200
    project.node("it", "POST /pay", form={"cents": 5, "card": {"expires": "2031-01-31"}})
    project.plan("p", ["it"])

    assert findings(fuzz(aat, "fields,syntax")) == {}

    assert {b"cents=2147483648&card[expires]=2031-01-31", b"cents=5",
            b"cents=5&card[expires]=9999-12-31", b"cents=5&card[expires]=2031-01-31&cents=5",
            b"cents=5&card[expires]=no-such%FF%C3z"} < {sent.body for sent in server.requests}


def test_text_that_looks_like_another_type_is_a_valid_string(aat, project, server):
    server.default = 200
    link(project, "GET", "/a", operation("it", parameter("label", "query"),
                                         parameter("X-Note", "header")))

    assert findings(fuzz(aat, "fields,random")) == {}

    assert "GET /a?label=12345" in server.lines
    for request in server.requests:
        head = request.raw.decode(errors="replace").split("\r\n")[1:-2]
        assert all(": " in line or line.endswith(":") for line in head)
        assert not any(character in "".join(head) for character in "\0\r\n")


def test_a_value_that_changes_the_route_is_not_blamed_on_the_operation(aat, project, server):
    server.default = Reply(200, "<html>", {"Content-Type": "text/html"})
    server.route("GET /bins/*/size", {"size": 1})
    for other in ("..", ".", "", "a%2Fb"):
        server.route(f"GET /bins/{other}/size", server.default)
    link(project, "GET", "/bins/{name}/size",
         operation("it", parameter("name", "path", required=True), answer=record(size=INTEGER)),
         request="/bins/b1/size")

    assert findings(fuzz(aat, "fields")) == {}

    assert {"GET /bins/../size", "GET /bins/./size", "GET /bins//size",
            "GET /bins/a%2Fb/size"} < set(server.lines)


def test_broken_requests_arrive_broken_and_a_lenient_label_is_no_finding(aat, project, server):
    def answer(request):
        try:
            return 200 if isinstance(json.loads(request.body).get("name", ""), str) else 400
        except (ValueError, RecursionError, AttributeError):
            return 400

    server.default = answer
    link(project, "POST", "/a", operation("it", body=record(name=STRING)), body='{"name":"ann"}')

    assert findings(fuzz(aat, "syntax")) == {}

    assert {b"", b'{"name"', b"null", b'["text"]', b'{"name":"ann","name":"ann"}',
            b'{"name":"a\xff\xc3z"}', b"[" * 20000 + b"]" * 20000} < {
                request.body for request in server.requests}
    assert {None, "text/plain"} < {request.header("Content-Type") for request in server.requests}


def test_a_fault_that_needs_two_values_is_found_and_narrowed_to_them(aat, project, server):
    def answer(request):
        return 500 if request.query.get("p2") == "c" and request.query.get("n") == "0" else 200

    server.default = answer
    choices = [parameter(f"p{i}", "query", {"enum": ["a", "b", "c"]}) for i in range(8)]
    link(project, "GET", "/a", operation("it", *choices, parameter("n", "query", INTEGER)))

    run = fuzz(aat, "pairs", exit=1)

    [cause] = run.json["causes"]
    assert {(patch["path"], str(patch["value"])) for patch in cause["case"]["patch"]} == {
        ("p2", "c"), ("n", "0")}
    assert len(records(run)) < 60


def test_a_copied_id_is_that_of_the_copy_and_survives_saving(aat, project, server):
    made = iter(range(100, 1000))
    server.route("POST /folders", lambda request: {"id": next(made)})
    server.route("PATCH /folders/*", lambda request: (
        500 if request.path == f"/folders/{request.json.get('parentId')}" else 200))
    link(project, "PATCH", "/folders/{id}", operation(
        "it", parameter("id", "path", INTEGER, required=True), body=record(parentId=INTEGER)),
        request="/folders/{{id}}", body="{}", inputs={"id": "integer"})
    project.node("make", "POST /folders", outputs={"id": "integer"})
    project.plan("p", ["make", {"node": "it", "values": {"id": {"from": "make.id"}}}])

    run = fuzz(aat, "pairs", "--fuzz-save", "saved", exit=1)
    assert findings(run) == {"pairs.body.parentId.same-as-id": "server-error"}

    aat("run plan", run.json["fuzz_saved"][0], exit=1)
    last = server.received("PATCH /folders/*")[-1]
    assert last.body == b'{"parentId":%d}' % (next(made) - 1)


def test_odd_values_replay_byte_for_byte_from_a_saved_plan(aat, project, server):
    faults = {b'{"v":1e999,"s":"x"}': "infinite", b'{"v":1.5,"s":"a\\ud800z"}': "surrogate",
              b'{"v":1.5,"s":"a\xff\xc3z"}': "undecodable"}
    server.default = lambda sent: Reply(500, faults[sent.body]) if sent.body in faults else 200
    project.node("it", "POST /a", body='{"v":1.5,"s":"x"}')
    project.plan("p", ["it"])

    saved = fuzz(aat, "fields,syntax", "--no-narrow", "--fuzz-save", "saved", exit=1)

    replayed = []
    for plan in saved.json["fuzz_saved"]:
        aat("run plan", plan, "--no-narrow", exit=1)
        replayed.append(server.requests[-1].body)
    assert sorted(replayed) == sorted(faults)


def test_random_cases_follow_the_seed_and_number_100_without_a_budget(aat, project, server):
    server.default = 200
    link(project, "GET", "/a", operation("it", parameter("q", "query"),
                                         parameter("n", "query", INTEGER)))

    def lines(seed):
        server.requests.clear()
        run = aat(f"run plan p --fuzz it --fuzz-with random --seed {seed}", exit=0)
        assert list(records(run)) == [f"random.{i}" for i in range(1, 101)]
        return server.lines

    assert lines(1) == lines(1) != lines(2)


def test_a_vast_operation_stays_small_and_says_what_was_left_out(aat, project, server):
    server.default = 200
    flags = [parameter(f"p{i}", "query", {"type": "boolean"}) for i in range(60)]
    twice = {f"S{i}": record(a={"$ref": f"#/components/schemas/S{i + 1}"},
                             b={"$ref": f"#/components/schemas/S{i + 1}"}) for i in range(30)}
    described = operation("it", *flags, body={"$ref": "#/components/schemas/S0"})
    link(project, "POST", "/a", described, body="{}")
    project.write("spec.yaml", document({"/a": {"post": described}},
                                        components={"schemas": {**twice, "S30": STRING}}))

    run = aat("run plan p --fuzz it --fuzz-with fields,pairs --fuzz-requests 5", exit=0,
              memory_mb=300)

    assert "outermost fields get cases" in run.output and "fields are paired" in run.output


def test_a_descriptor_gives_cases_that_the_codec_can_all_send(aat, project, make_grpc_server):
    lockers = make_grpc_server()
    rpc = "lockers.v1.Lockers/Echo"
    project.manifest(proto=str(lockers.descriptors))
    project.environment(apiBaseUrl=lockers.url)
    project.node("it", {"rpc": rpc, "message": '{"weight_grams": 5, "pin": "1234"}'}, proto=rpc)
    project.plan("p", ["it"])

    # The server fails on a Timestamp outside the years 1 to 9999, which it cannot print.
    assert findings(fuzz(aat, "fields,syntax", "--no-narrow", exit=1)) == dict.fromkeys(
        ["fields.body.due.past-last-date", "fields.body.due.before-first-date"], "server-error")

    messages = [call["message"] for call in lockers.calls]
    happy = messages[0]
    without_pin = {key: value for key, value in happy.items() if key != "pin"}
    for expected in ({**happy, "weightGrams": 2147483647}, {**happy, "size": "LARGE"},
                     {**happy, "size": 987654}, {**happy, "serial": "9223372036854775807"},
                     {**happy, "price": "NaN"}, {**without_pin, "badge": 4294967295}):
        assert expected in messages
    assert any(message.get("stops") and len(message["stops"]) > 100 for message in messages)
