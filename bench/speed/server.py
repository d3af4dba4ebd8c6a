"""An HTTP server that is as cheap as Python can make it, and counts requests."""

import asyncio
import json
import re
import threading
from contextlib import contextmanager
from typing import Callable, Iterator, cast

BODY = json.dumps({"id": "ord_000123", "status": "created", "total": 10340, "currency": "USD",
                   "lines": [{"sku": "SKU-1001", "quantity": 1}]}).encode()
HEAD = b"HTTP/1.1 %d Done\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")

Application = Callable[[bytes, bytes, bytes], tuple[int, bytes]]
"""From a method, a target and a body to a status and a body."""


def accept_all(method: bytes, target: bytes, body: bytes) -> tuple[int, bytes]:
    """The API of project/."""
    return 200, BODY


class Server:
    def __init__(self, application: Application, delay: float) -> None:
        self.application = application
        self.delay = delay
        self.requests = 0
        self.host = ""


class Connection(asyncio.Protocol):
    def __init__(self, server: Server) -> None:
        self.server = server
        self.pending = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.pending += data
        head, complete, body = self.pending.partition(b"\r\n\r\n")
        length = LENGTH.search(head)
        if not complete or len(body) < (int(length[1]) if length else 0):
            return
        self.pending = b""
        self.server.requests += 1
        method, target, _ = head.split(b" ", 2)
        status, answer = self.server.application(method, target, body)
        reply = HEAD % (status, len(answer)) + (b"" if method == b"HEAD" else answer)
        if self.server.delay:
            asyncio.get_running_loop().call_later(self.server.delay, self.transport.write, reply)
        else:
            self.transport.write(reply)


@contextmanager
def serving(application: Application = accept_all, delay: float = 0) -> Iterator[Server]:
    """Serves on a free loopback port, answering after `delay` seconds."""
    server, loop = Server(application, delay), asyncio.new_event_loop()
    listener = loop.run_until_complete(
        loop.create_server(lambda: Connection(server), "127.0.0.1", 0))
    server.host = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield server
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        listener.close()
        loop.close()
