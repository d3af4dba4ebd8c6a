"""A small HTTP/1.1 server on loopback: a thread per connection, and one write per reply."""

import socketserver
import threading
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Callable, Iterator

from .api import Request, Response, error
from .call import Refusal

MAX_LINE = 256 * 1024
MAX_HEADERS = 100
MAX_BODY = 8 * 1024 * 1024

Application = Callable[[Request], Response | None]


class Connection(socketserver.StreamRequestHandler):
    server: "Server"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError, EOFError):
            try:
                while self._serve_one():
                    pass
            except Refusal as refusal:
                self._send(error(refusal.status, str(refusal)), keep_alive=False)

    def _serve_one(self) -> bool:
        request = self._read_request()
        response = self.server.application(request)
        if response is None:
            return False
        keep_alive = request.headers.get("connection", "").lower() != "close"
        self._send(response, keep_alive, with_body=request.method != "HEAD")
        return keep_alive

    def _read_line(self) -> str:
        line = self.rfile.readline(MAX_LINE)
        if len(line) == MAX_LINE:
            raise Refusal(400, "a line of the request is too long")
        if not line.endswith(b"\n"):
            raise EOFError
        return line.rstrip(b"\r\n").decode("latin-1")

    def _read_headers(self) -> dict[str, str]:
        headers: dict[str, str] = {}
        for _ in range(MAX_HEADERS):
            line = self._read_line()
            if not line:
                return headers
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip(" \t")
        raise Refusal(400, "the request has too many headers")

    def _read_request(self) -> Request:
        words = self._read_line().split(" ")
        if len(words) != 3:
            raise Refusal(400, "the request line is malformed")
        headers = self._read_headers()
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not (length.isascii() and length.isdigit()):
            raise Refusal(411, "a body needs a Content-Length")
        if len(length) > 10 or int(length) > MAX_BODY:
            raise Refusal(413, "the body is too large")
        if headers.get("expect", "").lower() == "100-continue":
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        return Request(words[0], words[1], headers, self.rfile.read(int(length)))

    def _send(self, response: Response, keep_alive: bool, with_body: bool = True) -> None:
        head = f"HTTP/1.1 {response.status} {HTTPStatus(response.status).phrase}\r\n"
        if response.body:
            head += f"Content-Type: application/json\r\nContent-Length: {len(response.body)}\r\n"
        if not keep_alive:
            head += "Connection: close\r\n"
        self.wfile.write(f"{head}\r\n".encode() + (response.body if with_body else b""))


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, application: Application, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Connection)
        self.application = application
        self.host = f"127.0.0.1:{self.server_address[1]}"


@contextmanager
def serving(application: Application) -> Iterator[Server]:
    """Serves on a free port, from another thread."""
    with Server(application) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
