"""What a template file sends and extracts. tests/unit/lang has the rules of the language itself."""

import email

import pytest

from harness import Reply

LOAN = """
    adapter: lend
    request:
      method: POST
      path: /books/{{isbn}}/loans{{?notify}}?notify={{notify}}{{/notify}}
      headers:
        Content-Type: application/json
        X-Desk: "{{desk}}"
      body: |
        {"days": {{days}}{{?readers}},
         "readers": [{{#readers}}{"card": "{{.}}"}{{/readers}}]{{/readers}}}
    response:
      extract:
        loanId: loan.id
        state: {path: loan.state, default: out}
        lateCount: 'member.loans.#(late==true)#|#'
        loansLeft: {header: X-Loans-Left, optional: true}
      transform: |
        print("late", outputs.lateCount)
        outputs.inGoodStanding = outputs.lateCount == 0
        return outputs
"""


def defaults(**values):
    """Inputs of a custom type, which nothing converts."""
    return {name: {"type": "any", "optional": True} if value is None
            else {"type": "any", "default": {"value": value}} for name, value in values.items()}


def send(aat, project, server, request, *flags, **node):
    server.default = 200
    project.node("it", request, **node)
    project.plan("p", ["it"])
    aat("run plan p", *flags, exit=0)
    return server.requests[-1]


def test_a_whole_template_renders_extracts_and_transforms(aat, project, server):
    server.default = Reply(201, {"loan": {"id": 7}, "member": {"loans": [{"late": False}]}},
                           {"x-loans-left": "3"})
    project.node("lend", "POST /", outputs={
        "loanId": "integer", "state": "string", "lateCount": "integer", "loansLeft": "integer",
        "inGoodStanding": "boolean"},
        inputs=defaults(isbn="x/1", days=7, readers=["A", "B"], notify=None, desk=None))
    (project.path / "templates/lend.yaml").unlink()
    project.write("templates/Any Name.YML", LOAN)
    project.write("templates/below/ignored.yaml", "not: a template")
    project.plan("p", ["lend"])

    run = aat("run plan p", exit=0)

    [request] = server.requests
    assert (request.line, request.header("X-Desk")) == ("POST /books/x%2F1/loans", None)
    assert request.body == b'{"days": 7,\n "readers": [{"card": "A"},{"card": "B"}]}\n'
    assert run.step("lend")["outputs"] == {"loanId": 7, "state": "out", "lateCount": 0,
                                           "loansLeft": 3, "inGoodStanding": True}
    assert "late\t0\n" in run.stderr


def test_a_written_number_is_shortest_and_an_extracted_one_keeps_its_digits(aat, project, server):
    server.default = Reply(200, '{"price": 19.90, "id": 99999999999999999999, "all": [1.50]}')
    project.node("read", "GET /", outputs={"price": "float", "id": "integer", "all": "float[]"})
    project.node("it", "POST /{{id}}", body="[{{price}}, {{all}}, {{written}}, {{large}}]",
                 inputs={"price": "float", "id": "integer", "all": "float[]", "written": "float",
                         "large": "float"})
    project.plan("p", """
        execution:
          steps:
            - node: read
            - node: it
              values: {price: {from: read.price}, id: {from: read.id}, all: {from: read.all},
                       written: 19.90, large: 1e21}
    """)
    aat("run plan p", exit=0)
    assert server.lines[1] == "POST /99999999999999999999"
    assert server.requests[1].body == b"[19.90, [1.50], 19.9, 1000000000000000000000]"


@pytest.mark.parametrize("outer, body, content_type", [
    ({}, b' ["a\\"b c"] \n', None),
    ({"content-type": "text/plain"}, b' ["a"b c"] \n', "text/plain"),
    ({"Content-Type": "application/X-WWW-FORM-URLENCODED"}, b'["a%22b+c"]',
     "application/X-WWW-FORM-URLENCODED"),
])
def test_the_merged_content_type_picks_the_mode(aat, project, server, outer, body, content_type):
    project.environment(headers=outer)
    request = send(aat, project, server, "POST /", body=' ["{{x}}"] \n', headers={},
                   inputs=defaults(x='a"b c'))
    assert (request.body, request.header("Content-Type")) == (body, content_type)


def test_later_headers_win_and_only_the_template_is_rendered(aat, project, server):
    def layer(name, first):
        return {f"X-{number}" if number == first else f"x-{number}": name + "{{x}}"
                for number in range(first, 8)}

    server.default = 200
    project.environment(
        headers=layer("environment", 1), overrides=[{"match": "it", "headers": layer("route", 4)}],
        auth={"type": "apikey", "headerName": "X-5",
              "credentials": {"key": {"source": "literal", "value": "credential"}}})
    project.node("it", "GET /", headers=layer("template", 3), inputs=defaults(x="!"))
    project.plan("p", ["it"], headers=layer("plan", 2))
    project.write(".aat-overrides.yaml", {"headers": layer("found", 6)})
    project.write("named.yaml", {"headers": layer("named", 7)})

    aat("run plan p --overlay named.yaml", exit=0)

    assert [server.requests[0].header(f"X-{number}") for number in range(1, 8)] == [
        "environment{{x}}", "plan{{x}}", "template!", "route{{x}}", "credential", "found{{x}}",
        "named{{x}}"]


def test_a_header_of_an_empty_input_leaves_the_weaker_one(aat, project, server):
    project.environment(headers={"A": "weak", "D": "weak", "E": "weak"})
    request = send(aat, project, server, "GET /", headers={
        "A": "{{absent}}", "B": "{{list}}", "C": "{{map}}", "D": "{{?absent}}x{{/absent}}",
        "E": "{{blank}}{{blank}}", "F": "{{no}}", "G": "{{text}}"},
        inputs=defaults(absent=None, list=[], map={}, blank="", no=False, text='é "%'))
    assert [request.header(name) for name in "ABCDEFG"] == [
        "weak", None, None, "weak", "", "false", 'é "%']


@pytest.mark.parametrize("base, path, target", [
    ("/v1//?key=1", "a/../%2e/./b", "/v1/a/../%2e/./b?key=1"),
    ("/v1?key=1", "/a?&x=1&a[b]=%5B", "/v1/a?&x=1&a[b]=%5B"),
])
def test_the_url_is_kept_as_rendered(aat, project, server, base, path, target):
    project.environment(apiBaseUrl=server.url + base)
    assert send(aat, project, server, f"purge {path}").line == f"purge {target}"


def test_a_form_sets_its_type_and_a_stronger_header_may_not_change_it(aat, project, server):
    project.environment(headers={"Content-Type": "application/json"})
    request = send(aat, project, server, "POST /", inputs=defaults(meta={"b": 1, "a": "é"}),
                   form={"z": "a b", "meta": "{{meta}}", "items[]": [{"n": 1}]})
    assert request.header("Content-Type") == "application/x-www-form-urlencoded"
    assert request.body == b"z=a+b&meta[a]=%C3%A9&meta[b]=1&items[0][n]=1"

    project.write("json.yaml", {"headers": {"Content-Type": "application/json"}})
    assert "the form is sent as" in aat("run plan p --overlay json.yaml", exit=2).output
    assert len(server.requests) == 1


def test_a_multipart_body_is_read_back_by_another_parser(aat, project, server):
    project.write("files/logo.bin", b"\x00\xff\r\n--")
    request = send(aat, project, server, {"method": "POST", "path": "/", "multipart": {
        "title": "{{title}}", "left": "{{absent}}", "logo": {"file": "files/logo.bin"},
        "notes": {"content": "a,{{title}}", "filename": 'n".csv', "contentType": "text/csv"}}},
        inputs=defaults(title="é", absent=None))

    head = f"Content-Type: {request.header('Content-Type')}\r\n\r\n".encode()
    parts = email.message_from_bytes(head + request.body).get_payload()
    assert [(part.get_param("name", header="Content-Disposition"), part.get_filename(),
             part["Content-Type"], part.get_payload(decode=True)) for part in parts] == [
        ("title", None, None, "é".encode()),
        ("logo", "logo.bin", "application/octet-stream", b"\x00\xff\r\n--"),
        ("notes", "n%22.csv", "text/csv", "a,é".encode())]


def test_the_status_and_error_detection_come_before_extraction(aat, project, server):
    server.route("/refused", Reply(400, {"id": 1}))
    server.route("/detected", {"error": "no"})
    for name in ("refused", "detected"):
        project.node(name, f"GET /{name}", outputs={"id": "integer"},
                     transform="print('transformed') return outputs",
                     errorDetection=[{"path": "error", "rule": "exists"}])
        project.plan(name, [name])
        run = aat(f"run plan {name}", exit=1)
        assert not run.step(name).get("outputs")
        assert "transformed" not in run.output and "cannot extract" not in run.output


def test_a_header_is_converted_to_its_type_and_a_body_value_is_not(aat, project, server):
    server.default = Reply(200, {"n": "7"}, {"X-N": "7"})
    project.node("it", "GET /", outputs={"header": "integer", "body": "integer"},
                 extract={"header": {"header": "x-n"}, "body": "n"})
    project.plan("p", ["it"])
    assert aat("run plan p", exit=0).step("it")["outputs"] == {"header": 7, "body": "7"}


@pytest.mark.parametrize("node, message", [
    ({"outputs": {"id": "integer"}}, 'path "id" was not found'),
    ({"transform": "error('no luck')"}, "line 1: no luck"),
])
def test_a_failed_extraction_is_a_step_error_that_adapter_retries(aat, project, server, node,
                                                                  message):
    server.default = {}
    project.node("it", "GET /", **node)
    project.plan("p", [{"node": "it", "retry": {"max": 1, "on": ["adapter"]}}])
    assert message in aat("run plan p", exit=2).output
    assert len(server.requests) == 2


def test_every_problem_of_a_template_is_named_with_its_place(aat, project):
    project.node("it", "GET /")
    project.write("templates/again.yaml", {"adapter": "it",
                                           "request": {"method": "GET", "path": "/"}})
    project.write("templates/bad.yaml", """
        adapter: bad
        request:
          method: "{{verb}}"
          path: /a{{?x}}
          body: {a: 1}
          message: "{}"
          query: {a: 1}
        response:
          extract: {a: "b.#(c"}
    """)
    output = aat("validate", exit=1).output
    for expected in ("also declared in", "is not a method", "bad.yaml:4:9: error: request.path",
                     "bad.yaml:5:9: error: request.body must be text", "protocol: grpc",
                     'unknown key "query"', "bad.yaml:9:16: error: invalid path"):
        assert expected in output
