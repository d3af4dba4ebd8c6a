"""What goes out on an HTTP connection, and how replies are read."""

import base64
import gzip
import json
import zlib

import pytest

from harness import DROP, RESET, Raw, Reply, free_port

# `{"id": 7}`, as the brotli and zstd libraries write it.
BROTLI = bytes.fromhex("0b04807b226964223a20377d03")
ZSTD = bytes.fromhex("28b52ffd04584900007b226964223a20377d3a45ecd8")


def test_only_the_headers_that_http_needs_are_added(aat, server, project):
    server.default = 200
    body = "x" * 2_000_000  # Large enough that libcurl would add `Expect`.
    project.node("put", "POST /a/../b/./c?x[0]=%2f", body=body, headers={"X-Empty": ""})
    project.plan("p", ["put"])
    aat("run plan p", exit=0)
    request, = server.requests
    assert request.line == "POST /a/../b/./c?x[0]=%2f" and request.text == body
    assert request.headers.pop("user-agent").startswith("aat/")
    assert [name.lower() for name, _ in sorted(request.header_list)] == [
        "accept-encoding", "content-length", "host", "user-agent", "x-empty"]
    assert request.header("x-empty") == ""


def test_a_literal_space_or_accent_in_a_path_is_encoded(aat, server, project):
    server.default = 200
    project.node("get", "GET /café menu?q=a b")
    project.plan("p", ["get"])
    aat("run plan p", exit=0)
    assert server.lines == ["GET /caf%C3%A9%20menu?q=a%20b"]


def test_no_request_inherits_anything_from_the_one_before(aat, server, project):
    server.default = Reply(200, {}, {"Set-Cookie": "session=1"})
    project.node("post", "POST /", body="{}")
    project.node("head", "HEAD /")
    project.node("get", "GET /")
    project.node("put", "PUT /")
    project.node("delete", "DELETE /", body="[1]")
    project.plan("p", ["post", "head", "get", "put", "delete"])
    aat("run plan p", exit=0)
    assert [(r.method, r.header("content-length"), r.body) for r in server.requests] == [
        ("POST", "2", b"{}"), ("HEAD", None, b""), ("GET", None, b""), ("PUT", "0", b""),
        ("DELETE", "3", b"[1]")]
    assert server.connections == 1
    assert not any(request.header("cookie") for request in server.requests)


@pytest.mark.parametrize("answer", [DROP, RESET], ids=["closed", "reset"])
def test_a_request_on_a_kept_connection_is_never_sent_twice(aat, server, project, answer):
    server.route("/first", 200).route("/write", answer)
    project.node("first", "GET /first")
    project.node("write", "POST /write", body="{}")
    project.plan("p", ["first", "write"])
    assert server.host in aat("run plan p", exit=2).step("write")["error"]
    assert server.lines == ["GET /first", "POST /write"]


def test_a_connection_that_the_server_closed_is_replaced(aat, server, project):
    server.default = Raw(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}")
    project.node("get", "GET /")
    project.plan("p", ["get", {"node": "get", "id": "again"}])
    assert aat("run plan p", exit=0).step("again")["response"]["body"] == {}
    assert server.connections == 2


@pytest.mark.parametrize("answer, category", [(RESET, "transient"), (DROP, "network"),
                                              (None, "transient")])
def test_refused_and_reset_are_transient_and_the_rest_network(aat, server, project, answer,
                                                              category):
    server.default = answer
    if answer is None:
        project.environment(apiBaseUrl=f"http://127.0.0.1:{free_port()}")
    project.node("get", "GET /")
    project.plan("p", [{"node": "get", "retry": {"max": 0}}])
    assert aat("run plan p", exit=2).step("get")["errorClassification"]["category"] == category


@pytest.mark.parametrize("method, head", [
    ("DELETE", b"204 No Content"), ("GET", b"304 Not Modified\r\nContent-Length: 40"),
    ("HEAD", b"200 OK\r\nContent-Length: 999999999999\r\nContent-Encoding: gzip")])
def test_no_body_is_awaited_where_there_is_none(aat, server, project, method, head):
    server.default = Raw(b"HTTP/1.1 " + head + b"\r\n\r\n", close=False)
    project.node("call", f"{method} /")
    project.plan("p", ["call"])
    assert "body" not in aat("run plan p", exit=0).step("call")["response"]


@pytest.mark.parametrize("encoding, body", [
    ("gzip", gzip.compress(b'{"id": 7}')),
    ("GZIP", gzip.compress(b'{"id"') + gzip.compress(b": 7}")),
    ("deflate", zlib.compress(b'{"id": 7}')),
    ("deflate", zlib.compress(b'{"id": 7}')[2:-4]),
    ("gzip", gzip.compress(b'{"id":' + b" " * 100_000 + b"7}") + b"\0\0"),
    ("br", BROTLI),
    ("zstd", ZSTD),
    ("br, gzip", gzip.compress(BROTLI)),
    ("utf-8", b'{"id": 7}'),
], ids=["gzip", "two-members", "deflate", "bare-deflate", "long-and-padded", "br", "zstd",
        "stacked", "not-an-encoding"])
def test_a_compressed_body_is_decoded_first(aat, server, project, encoding, body):
    server.default = Reply(200, body, {"Content-Encoding": encoding})
    project.node("get", "GET /", outputs={"id": "integer"})
    project.plan("p", ["get"])
    assert aat("run plan p", exit=0).step("get")["outputs"] == {"id": 7}
    assert {"gzip", "br", "zstd"} <= set(server.requests[0].header("accept-encoding").split(", "))


@pytest.mark.parametrize("encoding", ["br", "zstd", "deflate"])
def test_a_body_that_does_not_decode_is_no_response(aat, server, project, encoding):
    server.default = Reply(200, b"\xff" * 40, {"Content-Encoding": encoding})
    project.node("get", "GET /")
    project.plan("p", ["get"])
    assert f"not valid {encoding}" in aat("run plan p", exit=2).step("get")["error"]


@pytest.mark.parametrize("encoding, body", [
    ("gzip", gzip.compress(b'{"id": 7}')), ("br", BROTLI), ("zstd", ZSTD),
], ids=["gzip", "br", "zstd"])
def test_compressed_data_that_stops_midway_is_no_response(aat, server, project, encoding, body):
    server.default = Reply(200, body[:-3], {"Content-Encoding": encoding})
    project.node("get", "GET /")
    project.plan("p", ["get"])
    assert f"not valid {encoding}" in aat("run plan p", exit=2).step("get")["error"]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_json_with_a_byte_order_mark_is_read(aat, server, project, codec):
    server.default = Reply(200, json.dumps({"id": 7}).encode(codec))
    project.node("get", "GET /", outputs={"id": "integer"})
    project.plan("p", ["get"])
    assert aat("run plan p", exit=0).step("get")["outputs"] == {"id": 7}


@pytest.mark.parametrize("length, is_sent",
                         [("7", True), ("3", False), ("70", False), ("x", False)])
def test_a_wrong_content_length_stops_the_request(aat, server, project, length, is_sent):
    server.default = 200
    project.node("post", "POST /", body='{"n":1}', headers={"Content-Length": length})
    project.plan("p", ["post"])
    run = aat("run plan p", exit=0 if is_sent else 2)
    assert len(server.requests) == is_sent
    assert is_sent or f'Content-Length is "{length}", but the body has 7 bytes' in run.output


def test_interim_replies_folded_headers_chunks_and_trailers_are_read(aat, server, project):
    server.default = Raw(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
                         b"HTTP/1.1 201 Created\r\nX-A: one\r\n two\r\nX-B: 1\r\nX-B: 2\r\n"
                         b"Transfer-Encoding: chunked\r\n\r\n"
                         b"2\r\n\xff\x00\r\n1\r\n\xfe\r\n0\r\nX-Sum: 9\r\n\r\n")
    project.node("get", "GET /")
    project.plan("p", ["get"])
    response = aat("run plan p", exit=0).step("get")["response"]
    assert response["status"] == 201 and "Link" not in response["headers"]
    assert (response["headers"]["X-A"], response["headers"]["X-B"]) == ("one two", "1, 2")
    assert response["trailers"] == {"X-Sum": "9"}
    assert base64.b64decode(response["bodyBase64"]) == b"\xff\x00\xfe"


def test_a_control_character_in_a_header_stops_the_request(aat, server, project):
    project.environment(headers={"X-Note": "a\r\nX-Injected: 1"})
    project.node("get", "GET /")
    project.plan("p", ["get"])
    assert "control character" in aat("run plan p", exit=2).output
    assert server.requests == []


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY"])
def test_the_proxy_variables_are_honoured(aat, server, make_server, project, variable):
    proxy = make_server()
    server.default = proxy.default = 200
    project.node("get", "GET /a?b=1")
    project.plan("p", ["get"])
    aat("run plan p", env={variable: proxy.url}, exit=0)
    assert (proxy.lines, server.lines) == ([f"GET {server.url}/a?b=1"], [])
    aat("run plan p", env={variable: proxy.url, "NO_PROXY": "127.0.0.1"}, exit=0)
    assert len(proxy.lines) == len(server.lines) == 1


@pytest.mark.parametrize("entries, is_direct", [
    ("{host}", True), ("other.test:80, {host}", True), ("a.test,*", True), ("127.0.0.0/8", True),
    ("127.0.0.1:1", False), ("other.test:{port}", False), ("[::1]:{port},:", False)])
def test_no_proxy_may_name_a_port(aat, server, make_server, project, entries, is_direct):
    proxy = make_server()
    server.default = proxy.default = 200
    project.node("get", "GET /")
    project.plan("p", ["get"])
    aat("run plan p", exit=0, env={"HTTP_PROXY": proxy.url,
                                   "NO_PROXY": entries.format(host=server.host, port=server.port)})
    assert (len(server.requests), len(proxy.requests)) == (is_direct, not is_direct)


def test_a_proxy_that_refuses_or_is_down_is_named(aat, server, make_server, project):
    proxy = make_server()
    proxy.default = 407
    project.environment(apiBaseUrl=f"https://{server.host}")
    project.node("get", "GET /")
    project.plan("p", ["get"])
    assert "407" in aat("run plan p", env={"HTTPS_PROXY": proxy.url}, exit=2).step("get")["error"]
    assert proxy.lines == [f"CONNECT {server.host}"]
    proxy.stop()
    assert "proxy" in aat("run plan p", env={"HTTPS_PROXY": proxy.url}, exit=2).step("get")["error"]


def test_an_empty_query_is_sent_without_its_question_mark(aat, project, server):
    project.node("list", "GET /books?{{?page}}page={{page}}{{/page}}",
                 inputs={"page": {"type": "integer", "optional": True}})
    project.plan("p", ["list"])
    server.default = 200

    aat("run plan p", exit=0)

    assert server.lines == ["GET /books"]


@pytest.mark.parametrize("line, body, answer, is_kept", [
    ("GET /odd", None, Reply(500), False),
    ("GET /odd", None, Reply(502), False),
    ("GET /odd", None, Reply(431), False),
    ("GET /odd", None, Reply(400, "<h1>Bad Request</h1>"), False),
    ("GET /odd?q=" + "x" * 9000, None, Reply(404, {}), False),
    ("POST /odd", "x" * 20_000, Reply(401, {}), False),
    ("GET /odd", "{}", Reply(405, {}), False),
    ("POST /odd", "{}", Reply(400, {"error": "no name"}), True),
], ids=["500", "502", "431", "unparsed", "large-head", "large-body", "odd-body", "plain-refusal"])
def test_a_connection_that_the_server_may_be_closing_is_given_up(aat, server, project, line, body,
                                                                 answer, is_kept):
    server.route("/odd", answer).route("/fine", 200)
    project.node("odd", line, body=body)
    project.node("fine", "GET /fine")
    project.plan("p", ["fine", {"node": "odd", "expectFailure": {"status": [answer.status]}},
                       {"node": "fine", "id": "again"}])
    aat("run plan p", exit=0)
    assert [request.connection for request in server.requests] == [1, 1, 1 if is_kept else 2]


def test_a_case_gets_the_length_of_its_own_body(aat, server, project):
    server.default = 200
    project.node("post", "POST /", body='{"n":{{n}} }',
                 inputs={"n": {"type": "integer", "default": 5}},
                 headers={"Content-Length": "8", "Content-Type": "application/json"})
    project.plan("p", ["post"])
    assert "not-sent" not in aat("run plan p --fuzz post", exit=0).stdout
    assert b'{"n":-1 }' in [request.body for request in server.requests]
