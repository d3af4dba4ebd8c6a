"""HTTPS over HTTP/2, against Node's server."""

import pytest


@pytest.fixture
def start(project, make_node_server, certificates):
    def start(http1=True):
        server = make_node_server("http2", key=certificates.server_key,
                                  cert=certificates.server_cert, http1=http1)
        project.environment(apiBaseUrl=f"https://{server.host}",
                            tls={"caFile": str(certificates.ca)})
        return server

    project.node("get", "GET /")
    project.node("post", "POST /", body="{}", outputs={"length": "integer"})
    project.node("large", "POST /", body="x" * 200_000, outputs={"length": "integer"})
    return start


def steps(*nodes, **keys):
    return [{"node": node, "id": f"s{number}", **keys} for number, node in enumerate(nodes)]


def test_it_is_used_where_a_server_offers_both(aat, project, start):
    server = start()
    project.node("br", "GET /br", outputs={"id": "integer"})
    project.plan("p", steps("get", "post", "br"))
    run = aat("run plan p", exit=0)
    assert (run.step("s1")["outputs"], run.step("s2")["outputs"]) == ({"length": 2}, {"id": 7})
    assert [record["version"] for record in server.records] == ["2.0"] * 3
    assert len({record["peer"] for record in server.records}) == 1


def test_a_server_without_http_1_keeps_one_connection(aat, project, start):
    server = start(http1=False)
    project.plan("p", steps("large", "get", "post", "large"))
    assert aat("run plan p", exit=0).step("s3")["outputs"] == {"length": 200_000}
    assert len(server.records) == 4 and len({record["peer"] for record in server.records}) == 1


@pytest.mark.parametrize("path, keys", [
    ("/", {"body": "x" * 200_000}), ("/?q=" + "x" * 9000, {}), ("/?q=%zz", {}),
    ("/", {"headers": {"X-Note": "padded "}}), ("/", {"headers": {"Connection": "keep-alive"}}),
], ids=["large-body", "large-head", "broken-escape", "padded-value", "connection-header"])
def test_a_request_that_it_would_cut_off_goes_over_http_1(aat, project, start, path, keys):
    server = start()
    project.node("odd", f"POST {path}", **keys)
    project.plan("p", steps("get", "odd", "get"))
    aat("run plan p", exit=0)
    assert [record["version"] for record in server.records] == ["2.0", "1.1", "2.0"]


@pytest.mark.parametrize("size", [2, 15_000, 100_000])
def test_a_refusal_that_comes_before_the_body_is_read_is_the_answer(aat, project, start, size):
    server = start()
    project.node("refused", "POST /refuse", body="x" * size)
    project.plan("p", steps(*["refused"] * 40, expectFailure={"status": [401]}))
    assert aat("run plan p", exit=0).step("s39")["response"]["body"] == {"error": "unread"}
    assert len(server.records) == 40


def test_a_connection_is_renewed_before_a_server_would_end_it(aat, project, start):
    server = start()
    project.plan("p", steps(*["post"] * 100))
    aat("run plan p", exit=0)
    assert len({record["peer"] for record in server.records}) == 2


@pytest.mark.parametrize("path", ["/drop", "/reset"])
def test_a_request_that_gets_no_answer_is_not_sent_again(aat, project, start, path):
    server = start()
    project.node("lost", f"POST {path}", body="{}")
    project.plan("p", ["get", "lost"])
    assert server.host in aat("run plan p", exit=2).step("lost")["error"]
    assert [record["path"] for record in server.records] == ["/", path]
