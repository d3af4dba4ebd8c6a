"""A small lending library, for tests that need a run to look at rather than a particular API."""

import itertools

from .project import Project
from .server import Reply, Request, Server

BOOKS = {"books": [{"id": 7, "title": "Emma", "tags": ["novel"]},
                   {"id": 8, "title": "Walden", "tags": [], "lent": None}], "total": 2}


def build_library(project: Project, server: Server) -> None:
    """Adds the nodes findBooks, openLoan, getLoan and closeLoan, and the plan `lend`.

    openLoan takes `days` from 1 to 28. It answers 500 for 28, and accepts 0.
    """
    loan_ids = itertools.count(1)

    def open_loan(request: Request) -> Reply:
        try:
            days = request.json["days"]
        except (ValueError, KeyError, TypeError, RecursionError):
            return Reply(400, {"error": "unreadable"})
        if days == 28:
            return Reply(500, {"error": "calendar overflow"})
        if type(days) is not int or not 0 <= days < 28:
            return Reply(400, {"error": "bad days"})
        return Reply(201, {"loanId": f"L{next(loan_ids)}", "due": "2027-03-18"})

    server.route("GET /books", BOOKS)
    server.route("POST /loans", open_loan)
    server.route("GET /loans/*", {"state": "open"})
    server.route("DELETE /loans/*", 204)
    project.node("findBooks", "GET /books", outputs={"bookId": "integer"},
                 extract={"bookId": "books.0.id"})
    project.node("openLoan", "POST /loans", body='{"book": {{bookId}}, "days": {{days}}}',
                 inputs={"bookId": {"type": "integer", "default": {"from": "findBooks.bookId"}},
                         "days": {"type": "integer", "default": 14,
                                  "constraints": {"min": 1, "max": 28}}},
                 outputs={"loanId": "string", "due": {"type": "string", "display": "Due"}},
                 cleanup="closeLoan")
    project.node("getLoan", "GET /loans/{{loanId}}", inputs={"loanId": "string"},
                 outputs={"state": "string"})
    project.node("closeLoan", "DELETE /loans/{{loanId}}", inputs={"loanId": "string"})
    project.plan(
        "lend",
        ["findBooks", {"id": "loan", "node": "openLoan",
                       "assertions": [{"type": "status", "expect": 201}]}],
        verification=[{"node": "getLoan"}], intent={"description": "Lend a book"})
