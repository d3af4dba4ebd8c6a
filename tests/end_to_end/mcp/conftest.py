import pytest

from harness import Reply
from harness.assistant import Assistant


@pytest.fixture
def connect(aat):
    """Starts servers, and checks that each ends cleanly with nothing more on stdout."""
    assistants = []

    def start(*arguments, **options):
        assistants.append(Assistant(aat, *arguments, **options))
        return assistants[-1]

    yield start
    for assistant in assistants:
        if assistant.running.process.returncode is None:
            assert assistant.close().stdout == ""


@pytest.fixture
def library(project, server):
    """A project whose plan `loan` joins and borrows. The API fails on a loan of no days."""
    server.route("POST /members", Reply(201, {"id": "m1"}))
    server.route("POST /members/*/loans", lambda request: Reply(
        500 if b'"days": 0' in request.body else 201, {"due": "soon", "books": [{"isbn": "1"}]}))
    server.route("DELETE /members/*", 204)
    project.manifest(archives="runs")
    project.node("join", "POST /members", outputs={"id": "string"}, cleanup="leave")
    project.node("leave", "DELETE /members/{{id}}", inputs={"id": "string"})
    project.node("lend", "POST /members/{{id}}/loans?desk={{desk}}",
                 body='{"days": {{days}}, "note": "{{note}}", "kind": "book"}',
                 inputs={"id": {"type": "string", "default": {"from": "join.id"}},
                         "desk": {"type": "enum[front, back]", "default": "front"},
                         "days": {"type": "integer", "default": 7, "constraints": {"min": 1}},
                         "note": {"type": "string", "default": "n"}},
                 outputs={"due": "string"})
    project.plan("loan", ["join", {"id": "borrow", "node": "lend"}])
    return project
