"""gRPC's HTTP/2 connection, against a server that is scripted frame by frame."""

import socket
import struct
import threading
from contextlib import suppress

import pytest

from harness import HANG, Raw
from harness.grpc_server import LOCKERS_PROTO

DATA, HEADERS, RESET, SETTINGS, GOAWAY = 0, 1, 3, 4, 7
END_STREAM, END_HEADERS = 1, 4
NO_ERROR, REFUSED_STREAM = 0, 7


def frame(kind, stream, payload=b"", flags=0):
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def fields(stream, flags, *lines):
    """Each line is `name value`, written as a literal that HPACK does not index."""
    block = b"".join(b"\0" + b"".join(bytes([len(part)]) + part for part in line.split(b" ", 1))
                     for line in lines)
    return frame(HEADERS, stream, block, END_HEADERS | flags)


def reset(code):
    return lambda stream: frame(RESET, stream, struct.pack(">I", code))


def ok(stream, message=b"\0\0\0\0\0"):
    return (fields(stream, 0, b":status 200") + frame(DATA, stream, message)
            + fields(stream, END_STREAM, b"grpc-status 0"))


def go_away(last_stream):
    return frame(GOAWAY, 0, struct.pack(">II", last_stream, NO_ERROR))


class FrameServer:
    """Gives each call the next of `answers`, as soon as its headers arrive. `calls` holds the
    number of the connection that each came on."""

    def __init__(self):
        self.answers, self.calls = [], []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.host = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.tunnels = None
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            for number in range(1, 10):
                with self.listener.accept()[0] as client, suppress(ConnectionError):
                    self.serve(client, number)

    def serve(self, client, number):
        with client.makefile("rb") as incoming:
            if self.tunnels is not None:
                self.tunnels.append(list(iter(incoming.readline, b"\r\n"))[0])
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            incoming.read(len(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"))
            client.sendall(frame(SETTINGS, 0))
            while head := incoming.read(9):
                incoming.read(int.from_bytes(head[:3], "big"))
                if head[3] == HEADERS:
                    self.calls.append(number)
                    client.sendall(self.answers.pop(0)(int.from_bytes(head[5:], "big")))


@pytest.fixture
def frames(project):
    server = FrameServer()
    project.environment(apiBaseUrl=f"grpc://{server.host}")
    yield server
    server.listener.shutdown(socket.SHUT_RDWR)
    server.listener.close()


@pytest.fixture(autouse=True)
def plan(project):
    """Two calls, each too large to be sent before the server opens its window."""
    rpc = "lockers.v1.Lockers/Echo"
    project.manifest(proto=str(LOCKERS_PROTO))
    project.node("echo", {"rpc": rpc, "message": '{"label": "%s"}' % ("x" * 70_000)}, proto=rpc)
    project.plan("p", [{"node": "echo", "id": name, "retry": {"max": 0}} for name in "ab"])


def test_an_answer_counts_even_if_the_server_then_resets_the_unread_request(aat, frames):
    frames.answers = [ok, lambda stream: fields(stream, END_STREAM, b":status 200",
                                                b"grpc-status 16") + reset(NO_ERROR)(stream)]
    assert aat("run plan p", exit=1).step("b")["response"]["grpcCode"] == "UNAUTHENTICATED"
    assert frames.calls == [1, 1]


def test_a_status_message_may_end_in_a_space(aat, frames):
    frames.answers = [lambda stream: fields(stream, END_STREAM, b":status 200", b"grpc-status 3",
                                            b"grpc-message unknown cluster: ")]
    assert aat("run plan p", exit=1).step("a")["response"]["grpcCode"] == "INVALID_ARGUMENT"


def test_a_call_that_the_server_declined_goes_out_again_on_a_new_connection(aat, frames):
    frames.answers = [lambda stream: go_away(0), lambda stream: go_away(stream) + ok(stream),
                      reset(REFUSED_STREAM), ok]
    aat("run plan p", exit=0)
    assert frames.calls == [1, 2, 3, 4]


@pytest.mark.parametrize("answers, cause", [
    ([reset(REFUSED_STREAM)] * 2, "it declines calls"),
    ([lambda stream: b"\xff" * 99], "not valid HTTP/2"),
    ([lambda stream: ok(stream, b"\0\0\0\0\x09cut")], "without exactly one whole gRPC message"),
    ([lambda stream: fields(stream, END_STREAM, b":status 502")], "HTTP status 502"),
], ids=["declined-twice", "garbage", "cut-message", "plain-http"])
def test_any_other_failure_is_unavailable_and_is_not_sent_again(aat, frames, answers, cause):
    frames.answers = list(answers)
    response = aat("run plan p", exit=1).step("a")["response"]
    assert response["grpcCode"] == "UNAVAILABLE" and cause in response["grpcMessage"]
    assert len(frames.calls) == len(answers)


@pytest.mark.parametrize("answer, code", [
    (reset(0), "INTERNAL"), (reset(2), "INTERNAL"), (reset(8), "CANCELLED"),
    (reset(11), "RESOURCE_EXHAUSTED"), (reset(12), "PERMISSION_DENIED"),
    (lambda stream: fields(stream, END_STREAM, b"no status"), "INTERNAL")])
def test_a_reset_has_the_status_of_its_code_and_ends_the_connection(aat, project, frames, answer,
                                                                    code):
    frames.answers = [answer, ok]
    project.plan("p", [{"node": "echo", "id": "a", "expectFailure": {"status": [code]}}, "echo"])
    assert "cut off with HTTP/2 error" in aat("run plan p", exit=0).step("a")["response"][
        "grpcMessage"]
    assert frames.calls == [1, 2]


def test_a_connection_that_carried_large_metadata_is_given_up(aat, project, frames):
    frames.answers = [ok, ok]
    project.environment(headers={"x-note": "x" * 9000})
    aat("run plan p", exit=0)
    assert frames.calls == [1, 2]


def test_a_call_is_tunnelled_through_the_proxy_for_https(aat, frames, project, server):
    frames.answers, frames.tunnels = [ok, ok], []
    project.environment(apiBaseUrl=f"grpc://{server.host}")
    aat("run plan p", env={"HTTPS_PROXY": f"http://{frames.host}"}, exit=0)
    assert frames.tunnels == [f"CONNECT {server.host} HTTP/1.1\r\n".encode()]
    assert server.connections == 0


def test_a_server_that_is_not_grpc_is_named_as_the_cause(aat, project, server):
    project.environment(apiBaseUrl=f"grpc://{server.host}")
    server.default = Raw(b"HTTP/1.1 400 Bad Request\r\n\r\n", close=False)
    assert "does not speak HTTP/2" in aat("run plan p", exit=1).stdout
    server.default = HANG
    assert "timed out after 200ms" in aat("run plan p --timeout 200ms", exit=2).stdout
