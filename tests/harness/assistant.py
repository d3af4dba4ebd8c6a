"""Speaks JSON-RPC to `aat mcp serve`, a line at a time, as an assistant's client does."""

import itertools
import json
import re
import threading
from typing import Any, Optional

import yaml

from .program import Aat, Result

STATELESS = "2026-07-28"


def fenced(text: str, language: str) -> Any:
    """The first fenced block of YAML or JSON in some Markdown, parsed."""
    block = re.search(rf"^(`{{3,}}){language}\n(.*?)^\1$", text, re.MULTILINE | re.DOTALL)
    assert block, f"no {language} block in:\n{text}"
    return json.loads(block[2]) if language == "json" else yaml.safe_load(block[2])


class Assistant:
    """Opens with the handshake of `revision`; None sends none. Keywords go to `Aat.start`."""

    def __init__(self, aat: Aat, flags: str = "", revision: Optional[str] = "2025-11-25",
                 **options: Any) -> None:
        self.running = aat.start(f"mcp serve {flags}", **options)
        self.revision = revision
        self.transcript: list[tuple[str, Any]] = []  # Each request's method, and its reply.
        self._ids = itertools.count(1)
        if revision not in (None, STATELESS):
            self.welcome = self.result("initialize", protocolVersion=revision, capabilities={},
                                       clientInfo={"name": "test", "version": "1"})
            self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def send(self, message: Any) -> None:
        """Sends `bytes` as they are and anything else as JSON, then a newline."""
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.running.process.stdin.write(line + b"\n")
        self.running.process.stdin.flush()

    def receive(self) -> Any:
        watchdog = threading.Timer(60, self.running.process.kill)
        watchdog.start()
        line = self.running.process.stdout.readline()
        watchdog.cancel()
        assert line, f"no reply\n{self.close(exit=None)}"
        return json.loads(line)

    def request(self, method: str, /, **params: Any) -> Any:
        if self.revision == STATELESS:
            params.setdefault("_meta", {"io.modelcontextprotocol/protocolVersion": STATELESS,
                                        "io.modelcontextprotocol/clientCapabilities": {}})
        number = next(self._ids)
        self.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        reply = self.receive()
        assert reply["id"] == number, reply
        self.transcript.append((method, reply))
        return reply

    def result(self, method: str, /, **params: Any) -> Any:
        reply = self.request(method, **params)
        assert "result" in reply, reply
        return reply["result"]

    def call(self, tool: str, /, **arguments: Any) -> str:
        """The text of a tool's result, which must not be an error."""
        return self._text(tool, arguments, False)

    def refusal(self, tool: str, /, **arguments: Any) -> str:
        """The text of a tool's result, which must be an error."""
        return self._text(tool, arguments, True)

    def read(self, uri: str) -> str:
        return self.result("resources/read", uri=uri)["contents"][0]["text"]

    def close(self, exit: Optional[int] = 0) -> Result:
        return self.running.finish(exit=exit)

    def _text(self, tool: str, arguments: dict[str, Any], is_error: bool) -> str:
        result = self.result("tools/call", name=tool, arguments=arguments)
        text = result["content"][0]["text"]
        assert result.get("isError", False) == is_error, text
        return text
