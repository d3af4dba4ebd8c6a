"""The API of project/: it accepts everything, as cheaply as Python can, and counts requests."""

import asyncio
import json
import re
import threading
from contextlib import contextmanager
from typing import Iterator, cast

BODY = json.dumps({"id": "ord_000123", "status": "created", "total": 10340, "currency": "USD",
                   "lines": [{"sku": "SKU-1001", "quantity": 1}]}).encode()
REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
    len(BODY), BODY)
LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")


class Server:
    def __init__(self, delay: float) -> None:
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
        if self.server.delay:
            asyncio.get_running_loop().call_later(self.server.delay, self.transport.write, REPLY)
        else:
            self.transport.write(REPLY)


@contextmanager
def serving(delay: float = 0) -> Iterator[Server]:
    """Serves on a free loopback port, answering after `delay` seconds."""
    server, loop = Server(delay), asyncio.new_event_loop()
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
