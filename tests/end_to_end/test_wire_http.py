"""What goes out on an HTTP connection, and how replies are read."""

import base64
import gzip
import zlib

import pytest

from harness import DROP, RESET, Raw, Reply, free_port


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
    ("utf-8", b'{"id": 7}'),
], ids=["gzip", "two-members", "deflate", "not-an-encoding"])
def test_a_compressed_body_is_decoded_first(aat, server, project, encoding, body):
    server.default = Reply(200, body, {"Content-Encoding": encoding})
    project.node("get", "GET /", outputs={"id": "integer"})
    project.plan("p", ["get"])
    assert aat("run plan p", exit=0).step("get")["outputs"] == {"id": 7}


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


def test_a_connection_is_given_up_after_a_500(aat, server, project):
    server.route("/broken", 500).route("/fine", 200)
    project.node("broken", "GET /broken")
    project.node("fine", "GET /fine")
    project.plan("p", ["fine", {"node": "broken", "expectFailure": {"status": [500]}},
                       {"node": "fine", "id": "again"}])
    aat("run plan p", exit=0)
    assert [request.connection for request in server.requests] == [1, 1, 2]
