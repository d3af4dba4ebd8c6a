"""An invoicing API with two tenants, whose users log in for a short token or a session cookie.

Every path is under /tenants/{tenant}. With `is_buggy`, reading an invoice checks only that the user
belongs to the tenant in the path, and sending one does not check the CSRF header.
"""

import secrets
import time
from http.cookies import SimpleCookie

from .described_api import NUMBER, DescribedApi, Table, record, refuse
from .server import Reply

USERS = {"ann": ("ann-pass-1", "acme"), "bob": ("bob-pass-2", "globex")}
PASSWORDS = {"AAT_PASSWORD": "ann-pass-1", "AAT_OTHER_PASSWORD": "bob-pass-2"}
COUPON = "K7-ZEBRA"


class InvoicingApi(DescribedApi):
    def __init__(self, aat, server, *, cookies=False, lifetime=3600.0, is_buggy=False):
        super().__init__(aat, server)
        self.cookies, self.lifetime, self.is_buggy = cookies, lifetime, is_buggy
        self.sessions, self.invoices, self.expired = {}, Table(), []
        self.document["components"]["securitySchemes"] = {"user": (
            {"type": "apiKey", "in": "cookie", "name": "sid"} if cookies
            else {"type": "http", "scheme": "bearer"})}
        self.document["security"] = [{"user": []}]
        self.on("POST /auth/login", record("user", "password"), name="logIn", security=[])(
            self.log_in)
        one = "/tenants/{tenant}/invoices/{id}"
        self.guard("POST /tenants/{tenant}/invoices", "createInvoice", self.create,
                   record("title", "amount", amount=NUMBER))
        self.guard(f"GET {one}", "getInvoice", lambda request, row: row)
        self.guard(f"DELETE {one}", "deleteInvoice",
                   lambda request, row: self.invoices.pop(str(row["id"]), None) and 204 or 404)
        self.guard(f"POST {one}/send", "sendInvoice", lambda request, row: row)
        self.guard(f"POST {one}/discount", "discountInvoice", lambda request, row: (
            row if request.json["coupon"] == COUPON else refuse(422, "no")), record("coupon"))

    def log_in(self, request):
        name = request.json["user"]
        if USERS.get(name, [None])[0] != request.json["password"]:
            return refuse(401, "wrong name or password")
        token = secrets.token_hex(12)
        self.sessions[token] = (USERS[name][1], time.monotonic() + self.lifetime)
        if not self.cookies:
            return {"data": {"refreshToken": "not-this-one", "accessToken": token}}
        return Reply(204, headers=[("Set-Cookie", f"sid={token}; HttpOnly; Path=/"),
                                   ("Set-Cookie", f"XSRF-TOKEN={token[::-1]}; Path=/")])

    def create(self, request, tenant):
        return Reply(201, self.invoices.add(title=str(request.json["title"]), tenant=tenant))

    def token_of(self, request):
        if not self.cookies:
            return (request.header("Authorization") or "").removeprefix("Bearer ")
        cookie = SimpleCookie(request.header("Cookie") or "").get("sid")
        return cookie.value if cookie else ""

    def guard(self, route, name, handler, body=None):
        @self.on(route, body, name=name, types={"id": NUMBER})
        def guarded(request, tenant, id=None):
            token = self.token_of(request)
            own, ends = self.sessions.get(token, (None, 0))
            if time.monotonic() >= ends:
                self.expired += [request] if own else []
                return refuse(401, "log in")
            checks_csrf = not (self.is_buggy and name == "sendInvoice")
            if (self.cookies and request.method != "GET" and checks_csrf
                    and request.header("X-XSRF-TOKEN") != token[::-1]):
                return refuse(403, "no CSRF token")
            if tenant != own:
                return refuse(403, "not yours")
            if id is None:
                return handler(request, tenant)
            row = self.invoices.get(id)
            if not row or (row["tenant"] != own and not (self.is_buggy and name == "getInvoice")):
                return refuse(404, "no such invoice")
            return handler(request, row)
