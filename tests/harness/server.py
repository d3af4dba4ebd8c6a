"""A scripted HTTP/1.1 keep-alive server on raw sockets, which records the bytes it receives.

`server.route("METHOD /path", answer, ...)` says what to answer. The method is optional, the path
is a glob matched without the query, and a later route beats an earlier one. Several answers are
given in turn and the last repeats. A request that matches no route gets `server.default`, a 404.

| An answer is | And sends |
|---|---|
| `Reply(status, body, headers, delay=)` | That. A body that is not `bytes` or `str` goes as JSON |
| a dict or a list; an int | 200 with that JSON; that status with no body |
| `Raw(bytes or an iterable of bytes, close=True)` | Exactly those bytes |
| `DROP`, `RESET`, `HANG` | Nothing: closes, resets, or keeps the client waiting |
| a function of the `Request` | Whichever of these it returns. An exception fails the test |
"""

import fnmatch
import http
import json
import socket
import ssl
import struct
import threading
import time
import urllib.parse
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Iterable, Optional, Union

DROP = object()
RESET = object()
HANG = object()


@dataclass
class Request:
    """One request as received. Text fields are decoded as UTF-8, with surrogate escapes."""

    method: str
    target: str  # The path and query, still percent-encoded.
    header_list: list[tuple[str, str]]
    body: bytes
    raw: bytes  # Request line, headers and body.
    connection: int  # Which of the server's connections carried it, from 1.
    received_at: float = field(default_factory=time.monotonic)

    @property
    def line(self) -> str:
        return f"{self.method} {self.target}"

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return _form_fields(self.target.partition("?")[2])

    @property
    def headers(self) -> dict[str, str]:
        """By lower-cased name, with repeats joined by `, `."""
        joined: dict[str, str] = {}
        for name, value in self.header_list:
            key = name.lower()
            joined[key] = f"{joined[key]}, {value}" if key in joined else value
        return joined

    def header(self, name: str) -> Optional[str]:
        return self.headers.get(name.lower())

    @property
    def text(self) -> str:
        return _decode(self.body)

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def form(self) -> dict[str, str]:
        return _form_fields(self.text)


@dataclass
class Reply:
    status: int = 200
    body: Any = b""
    headers: Any = ()  # A dict, or a list of pairs for repeated names.
    delay: float = 0

    def encode(self, method: str) -> bytes:
        headers = list(self.headers.items() if isinstance(self.headers, dict) else self.headers)
        names = {name.lower() for name, _ in headers}
        body = self.body
        if not isinstance(body, (bytes, str)):
            body = json.dumps(body)
            if "content-type" not in names:
                headers.append(("Content-Type", "application/json"))
        if isinstance(body, str):
            body = body.encode()
        if self.status not in (204, 304) and not names & {"content-length", "transfer-encoding"}:
            headers.append(("Content-Length", len(body)))
        lines = [f"HTTP/1.1 {self.status} {_REASONS.get(self.status, 'Unknown')}"]
        lines += [f"{name}: {value}" for name, value in headers]
        head = "\r\n".join(lines + ["", ""]).encode(errors="surrogateescape")
        return head if method == "HEAD" or self.status in (204, 304) else head + body


@dataclass
class Raw:
    data: Union[bytes, Iterable[bytes]]
    close: bool = True


_REASONS = {status.value: status.phrase for status in http.HTTPStatus}


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _form_fields(text: str) -> dict[str, str]:
    return dict(urllib.parse.parse_qsl(text, keep_blank_values=True, errors="surrogateescape"))


def _read_request(stream: BinaryIO, connection: int) -> Optional[Request]:
    """The next request, or None once the client has gone."""
    lines = [stream.readline()]
    while lines[-1] not in (b"\r\n", b""):
        lines.append(stream.readline())
    if len(lines) < 2 or not lines[-1]:
        return None
    method, _, rest = _decode(lines[0]).partition(" ")
    fields = (_decode(line).partition(":") for line in lines[1:-1])
    headers = [(name, value.strip(" \t\r\n")) for name, _, value in fields]
    lengths = [value for name, value in headers if name.lower() == "content-length"]
    body = stream.read(int(lengths[0])) if lengths and lengths[0].isdigit() else b""
    return Request(method, rest.rpartition(" ")[0], headers, body, b"".join(lines) + body,
                   connection)


class Server:
    """Listens at `url` (or `host`, or `port`) until `stop()`; `start()` brings it back."""

    def __init__(self, tls: Optional[ssl.SSLContext] = None) -> None:
        self.requests: list[Request] = []
        self.default: Any = Reply(404, {"error": "no such route"})
        self.connections = 0
        self.failures: list[Exception] = []
        self.port = 0
        self._tls = tls
        self._routes: list[tuple[str, str, list[Any]]] = []
        self._open: set[socket.socket] = set()
        self._changed = threading.Condition()
        self.start()
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"

    def route(self, pattern: str, *answers: Any) -> "Server":
        method, _, path = pattern.rpartition(" ")
        with self._changed:
            self._routes.insert(0, (method, path, list(answers)))
        return self

    @property
    def lines(self) -> list[str]:
        """`METHOD /target` of each request so far."""
        return [request.line for request in self.requests]

    def received(self, pattern: str) -> list[Request]:
        """The requests that a route with this pattern would match."""
        method, _, path = pattern.rpartition(" ")
        return [request for request in self.requests if self._matches(method, path, request)]

    def wait_for(self, pattern: str, count: int = 1, timeout: float = 30) -> None:
        """Blocks until `count` matching requests have arrived."""
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.received(pattern)) >= count, timeout)
        assert arrived, f"waited for {pattern}, but received only {self.lines}"

    def start(self) -> None:
        self._stopped = threading.Event()
        self._listener = socket.create_server(("127.0.0.1", self.port), backlog=128)
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(self._listener,), daemon=True).start()

    def stop(self) -> None:
        """Closes the listener and every connection, as a crash would. An answer may call it."""
        with self._changed:
            self._stopped.set()
            for open_socket in [self._listener, *self._open]:
                try:
                    open_socket.shutdown(socket.SHUT_RDWR)  # Wakes the thread blocked on it.
                except OSError:
                    pass
            self._listener.close()

    def stop_listening(self) -> None:
        """Refuses new connections, and goes on serving the open ones."""
        self._listener.shutdown(socket.SHUT_RDWR)

    @staticmethod
    def _matches(method: str, path: str, request: Request) -> bool:
        return method in ("", "*", request.method) and fnmatch.fnmatchcase(request.path, path)

    def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                client, _ = listener.accept()
            except OSError:
                return
            self.connections += 1
            threading.Thread(target=self._serve, args=(client, self.connections),
                             daemon=True).start()

    def _serve(self, client: socket.socket, connection: int) -> None:
        try:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                client = self._tls.wrap_socket(client, server_side=True)
            with self._changed:
                self._open.add(client)
            with client.makefile("rb") as stream:
                while not self._stopped.is_set():
                    request = _read_request(stream, connection)
                    if not request or not self._send(client, request, self._record(request)):
                        break
        except OSError:
            pass  # The client left, which some tests want.
        except Exception as failure:
            self.failures.append(failure)
        finally:
            with self._changed:
                self._open.discard(client)
                client.close()

    def _record(self, request: Request) -> Any:
        """Keeps the request and picks its answer."""
        with self._changed:
            self.requests.append(request)
            self._changed.notify_all()
            for method, path, answers in self._routes:
                if self._matches(method, path, request):
                    return answers.pop(0) if len(answers) > 1 else answers[0]
        return self.default

    def _send(self, client: socket.socket, request: Request, answer: Any) -> bool:
        """Returns whether the connection stays open."""
        if callable(answer):
            answer = answer(request)
        if answer is HANG:
            self._stopped.wait()
        if answer is RESET:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        if answer is HANG or answer is RESET or answer is DROP:
            return False
        if isinstance(answer, Raw):
            for piece in [answer.data] if isinstance(answer.data, bytes) else answer.data:
                client.sendall(piece)
            return not answer.close
        if isinstance(answer, int):
            answer = Reply(answer)
        elif isinstance(answer, (dict, list)):
            answer = Reply(200, answer)
        if answer.delay:
            self._stopped.wait(answer.delay)
        client.sendall(answer.encode(request.method))
        return True
