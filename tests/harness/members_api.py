"""An API for members, with a login whose sessions end. It runs on a scripted `Server`."""

import base64
import email.utils
import json
import secrets
import threading
import time
from http.cookies import SimpleCookie
from typing import Any, Optional
from urllib.parse import quote

from .server import Reply, Request, Server

PASSWORDS = {"ann": 'open "sesame" & more', "bob": "bobs-own-password"}

Session = tuple[str, float, str]  # Its user, its end and its CSRF token.


def cookies_of(request: Request) -> dict[str, str]:
    return {name: morsel.value for name, morsel in SimpleCookie(request.header("cookie")).items()}


class MembersApi:
    """`POST /auth/login` takes `user` and `password`; all else needs a session and gives `{id: 1}`.

    `tells` is how a session and its end are handed out: as a token with "expires_in", as a "jwt",
    as a bare "token", or as a "cookie", which also makes writes need the CSRF header. The server's
    clock is `skew` seconds ahead. `seen` has the user, or the refusal, of each other request.
    """

    def __init__(self, server: Server, tells: str, seconds: int = 3600, skew: int = 0) -> None:
        self.tells, self.seconds, self.skew = tells, seconds, skew
        self.logins: list[str] = []
        self.seen: list[Any] = []
        self.issued: list[str] = []
        self.sessions: dict[str, Session] = {}
        self._lock = threading.Lock()
        server.default = self._serve
        server.route("POST /auth/login", self._log_in)

    def _now(self) -> float:
        return time.time() + self.skew

    def _log_in(self, request: Request) -> Reply:
        user = request.json["user"]
        self.logins.append(user)
        if request.json["password"] != PASSWORDS.get(user):
            return Reply(401, {"message": "Bad credentials", "got": request.json["password"]})
        end, token, csrf = self._now() + self.seconds, secrets.token_hex(12), secrets.token_hex(8)
        if self.tells == "jwt":
            end = int(end)
            claims = base64.urlsafe_b64encode(json.dumps({"exp": end}).encode()).decode()
            token = f"e30.{claims.rstrip('=')}.{token}"
        self.sessions[token] = (user, end, f"{csrf}==")
        self.issued += [token, f"{csrf}=="] if self.tells == "cookie" else [token]
        headers = [("Date", email.utils.formatdate(self._now(), usegmt=True))]
        if self.tells == "cookie":
            return Reply(204, headers=headers + [
                ("Set-Cookie", f"sid={token}; Path=/; HttpOnly; Max-Age={self.seconds}"),
                ("Set-Cookie", f"XSRF-TOKEN={quote(csrf + '==')}; Path=/")])
        lifetime = {"expires_in": self.seconds} if self.tells == "expires_in" else {}
        return Reply(200, {"data": {"accessToken": token, **lifetime}}, headers)

    def _refusal(self, request: Request, session: Optional[Session]) -> Optional[int]:
        if not session or self._now() >= session[1]:
            return 401
        needs_csrf = self.tells == "cookie" and request.method != "GET"
        return 403 if needs_csrf and request.header("x-xsrf-token") != session[2] else None

    def _serve(self, request: Request) -> Reply:
        token = (cookies_of(request).get("sid", "") if self.tells == "cookie"
                 else (request.header("authorization") or "").removeprefix("Bearer "))
        with self._lock:
            session = self.sessions.get(token)
            refusal = self._refusal(request, session)
            self.seen.append(refusal or session[0])
            if request.path == "/logout":
                self.sessions.pop(token, None)
        echo = list(request.headers.values())
        return Reply(refusal, {}) if refusal else Reply(200, {"id": 1, "echo": echo})
