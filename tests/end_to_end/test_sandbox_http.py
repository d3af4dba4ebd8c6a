"""aat-sandbox over HTTP, with no aat involved. Every reply is also checked against the spec."""

import base64
import http.client
import json
import random
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from urllib.parse import quote

import jsonschema
import pytest
import yaml

from harness import BUILD, ROOT

EXAMPLE = ROOT / "examples" / "shop"
SPEC = yaml.safe_load((EXAMPLE / "openapi.yaml").read_text())
PROGRAM = str(BUILD / "aat-sandbox")
CLIENT = "client_id=aat-shop&client_secret=aat-shop-secret"
PAYMENTS_KEY = {"X-API-Key": "pay-demo-key"}
CHECKOUT = {"shippingTier": "standard", "postalCode": "97205"}


def plain_schema(node):
    """Inlines references, and turns OpenAPI 3.0's `nullable` into JSON Schema."""
    if isinstance(node, list):
        return [plain_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        return plain_schema(SPEC["components"][section][name])
    schema = {key: plain_schema(value) for key, value in node.items()}
    if schema.get("nullable"):
        schema["type"] = [schema["type"], "null"]
    return schema


PATHS = plain_schema(SPEC["paths"])


def operation_of(method, path):
    return next((item.get(method.lower()) for template, item in PATHS.items()
                 if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path.split("?")[0])), None)


def json_schema_of(part):
    return jsonschema.Draft4Validator(part["content"]["application/json"]["schema"],
                                      format_checker=jsonschema.FormatChecker(["date"]))


class Client:
    def __init__(self, sandbox, region="us"):
        self.region = region
        self.api = http.client.HTTPConnection(sandbox.api_host, timeout=30)
        self.pay = http.client.HTTPConnection(sandbox.pay_host, timeout=30)
        _, grant = self.send("POST", "/oauth/token", f"{CLIENT}&grant_type=client_credentials")
        self.token = grant["access_token"]

    def send(self, method, path, body=None, headers=None, connection=None):
        connection = connection or self.api
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        self.headers = reply.headers
        return reply.status, json.loads(reply.read() or "null")

    def call(self, method, path, body=None):
        """Gives the status and the body, or for an error its code."""
        payments = path.startswith("/payments")
        status, reply = self.send(
            method, f"/{self.region}/v1{path}",
            json.dumps(body) if isinstance(body, dict) else body,
            PAYMENTS_KEY if payments else {"Authorization": f"Bearer {self.token}"},
            self.pay if payments else self.api)
        operation = operation_of(method, path)
        if operation and reply is not None:
            json_schema_of(operation["responses"]["default" if status == 500 else str(status)]
                           ).validate(reply)
        return status, reply["error"]["code"] if status >= 400 else reply

    def ok(self, method, path, body=None):
        status, reply = self.call(method, path, body)
        assert status < 300, reply
        return reply

    def cart(self, *skus, **fields):
        path = "/carts/" + self.ok("POST", "/carts", fields)["cartId"]
        for sku in skus:
            self.ok("POST", f"{path}/items", {"sku": sku, "quantity": 1})
        return path

    def order(self, **fields):
        return self.ok("POST", f"{self.cart('SKU-1001')}/checkout", CHECKOUT | fields)

    def charge(self, order, **fields):
        return self.call("POST", "/payments/charges", charge_of(order) | fields)

    def shipment(self):
        order = self.order()
        self.charge(order)
        return self.ok("POST", f"/orders/{order['orderId']}/ship")


def charge_of(order):
    return {"orderId": order["orderId"], "amount": order["total"], "currency": order["currency"],
            "method": "card", "cardNumber": "4242424242424242"}


@pytest.fixture
def shop(sandbox):
    return Client(sandbox)


def test_the_token_endpoint_takes_both_grants_and_names_each_refusal(shop):
    basic = {"Authorization": "Basic " + base64.b64encode(b"aat-shop:aat-shop-secret").decode()}
    status, grant = shop.send("POST", "/oauth/token",
                              "grant_type=password&username=demo&password=demo", basic)
    assert (status, grant["token_type"], grant["expires_in"]) == (200, "Bearer", 3600)
    for form, refusal in [
        ("", (401, "invalid_client")),
        (f"{CLIENT}x&grant_type=client_credentials", (401, "invalid_client")),
        (f"{CLIENT}&grant_type=password&username=demo&password=x", (400, "invalid_grant")),
        (f"{CLIENT}&grant_type=implicit", (400, "unsupported_grant_type")),
    ]:
        status, reply = shop.send("POST", "/oauth/token", form)
        assert (status, reply["error"]) == refusal


def test_each_service_has_its_own_paths_and_credential(shop):
    bearer, key = {"Authorization": f"Bearer {shop.token}"}, PAYMENTS_KEY
    assert shop.send("GET", "/us/v1/products", headers=key)[0] == 401
    assert shop.send("GET", "/us/v1/products", None, {"Authorization": "Bearer shop-1-0"})[0] == 401
    assert shop.send("POST", "/us/v1/payments/refunds", "{}", bearer, shop.pay)[0] == 401
    assert shop.send("POST", "/us/v1/payments/refunds", "{}", key | bearer)[0] == 404
    assert shop.send("GET", "/us/v1/products", None, key | bearer, shop.pay)[0] == 404
    assert shop.send("GET", "/uk/v1/products")[1]["error"]["code"] == "REGION_NOT_FOUND"
    assert shop.call("PUT", "/carts/cart_0001") == (405, "METHOD_NOT_ALLOWED")
    assert shop.headers["Allow"] == "GET, DELETE"


def test_no_auth_asks_for_nothing(make_sandbox):
    shop = Client(make_sandbox("--no-auth"))
    assert shop.send("GET", "/us/v1/inventory/SKU-1004")[0] == 200
    assert shop.send("POST", "/us/v1/payments/refunds", "{}", connection=shop.pay)[0] == 400


def test_the_rate_limit_is_announced_and_never_enforced(shop):
    shop.ok("GET", "/orders")
    assert (shop.headers["RateLimit-Limit"], shop.headers["RateLimit-Remaining"]) == ("600", "599")
    assert 1 <= int(shop.headers["RateLimit-Reset"]) <= 60
    bearer = {"Authorization": f"Bearer {shop.token}"}
    assert {shop.send("GET", "/us/v1/orders", None, bearer)[0] for _ in range(610)} == {200}


def test_totals_follow_the_region_the_tier_and_the_coupon(sandbox):
    for region, tier, coupon, expected in [
        ("us", "standard", None, (0, 599, 742, "$103.40")),
        ("us", "overnight", "save10", (900, 2999, 668, "$117.66")),
        ("us", "express", "FreeShip", (0, 0, 742, "$97.41")),
        ("eu", "standard", None, (0, 499, 1380, "€87.78")),
        ("eu", "express", "EU-ONLY", (828, 1299, 1242, "€87.50")),
    ]:
        shop = Client(sandbox, region)
        cart = shop.cart("SKU-1001")
        if coupon:
            discounted = shop.ok("POST", f"{cart}/coupon", {"code": coupon})
            assert discounted["couponCode"] == coupon.upper()
        order = shop.ok("POST", f"{cart}/checkout", CHECKOUT | {"shippingTier": tier})
        assert itemgetter("discount", "shipping", "tax", "totalDisplay")(order) == expected
    assert (order["orderId"], order["receiptNumber"]) == ("ord_0002", "RCPT-EU-0002")


def test_a_cart_adds_up_lines_and_refuses_in_order(shop):
    cart = shop.cart("SKU-1001", "SKU-1006", "SKU-1001")
    assert shop.ok("GET", cart)["lines"] == [{"sku": "SKU-1001", "quantity": 2},
                                             {"sku": "SKU-1006", "quantity": 1}]
    invalid, missing = (400, "VALIDATION_ERROR"), (404, "NOT_FOUND")
    for path, body, refusal in [
        ("/carts", {"customerEmail": "nobody"}, invalid),
        ("/carts/cart_9999/items", {"sku": "SKU-1001", "quantity": 0}, invalid),
        ("/carts/cart_1/items", {"sku": "SKU-1001", "quantity": 1}, missing),
        (f"{cart}/items", {"sku": "SKU-9", "quantity": 1}, missing),
        (f"{cart}/items", {"sku": "SKU-1001", "quantity": 2**63}, invalid),
        (f"{cart}/items", {"sku": "SKU-1001", "quantity": 2**63 - 1}, (409, "OUT_OF_STOCK")),
        (f"{cart}/items", {"sku": "SKU-1001", "quantity": 41}, (409, "OUT_OF_STOCK")),
        (f"{cart}/items", {"sku": "SKU-1005", "quantity": 1}, (409, "OUT_OF_STOCK")),
        (f"{cart}/coupon", {"code": "SAVE99"}, (404, "COUPON_INVALID")),
        (f"{cart}/coupon", {"code": "EU-ONLY"}, (422, "COUPON_NOT_VALID_IN_REGION")),
        (f"{cart}/checkout", CHECKOUT | {"deliveryDate": "2031-02-30"}, invalid),
        (f"{shop.cart()}/checkout", CHECKOUT, (409, "CART_EMPTY")),
    ]:
        assert shop.call("POST", path, body) == refusal, (path, body)
    shop.ok("POST", f"{cart}/checkout", CHECKOUT)
    for action, body in [("items", {"sku": "SKU-9", "quantity": 1}), ("coupon", {"code": "x"}),
                         ("checkout", CHECKOUT)]:
        assert shop.call("POST", f"{cart}/{action}", body) == (409, "CART_NOT_OPEN")
    shop.region = "eu"
    assert shop.call("GET", cart) == missing
    assert shop.call("POST", f"{shop.cart('SKU-1002')}/checkout",
                     CHECKOUT | {"shippingTier": "overnight"}) == (422, "TIER_NOT_AVAILABLE")


def test_an_order_moves_only_along_its_lifecycle(shop):
    order = shop.order()
    path, refused = f"/orders/{order['orderId']}", (409, "INVALID_TRANSITION")
    assert shop.call("POST", f"{path}/ship") == refused
    assert shop.charge(order)[1]["orderStatus"] == "paid"
    assert shop.charge(order) == refused
    shipment = "/shipments/" + shop.ok("POST", f"{path}/ship")["shipmentId"]
    assert shop.call("POST", f"{path}/cancel") == refused
    assert shop.call("POST", f"{path}/returns", {"reason": "x"}) == refused
    assert shop.ok("POST", f"{shipment}/deliver")["status"] == "delivered"
    assert shop.call("POST", f"{shipment}/deliver") == refused
    assert shop.ok("POST", f"{path}/returns", {"reason": "x"})["rmaNumber"] == "RMA-US-0001"
    assert shop.ok("GET", path)["paymentStatus"] == "captured"
    assert shop.call("DELETE", path) == (204, None)
    assert shop.call("GET", shipment) == shop.call("GET", path) == (404, "NOT_FOUND")

    cancelled = shop.ok("POST", f"/orders/{shop.order()['orderId']}/cancel")
    assert (cancelled["status"], shop.charge(cancelled)) == ("cancelled", refused)


def test_charges_and_refunds_name_what_is_wrong(shop):
    order = shop.order()
    refund = {"orderId": order["orderId"]}
    for fields, refusal in [
        ({"method": "paypal"}, (400, "VALIDATION_ERROR")),
        ({"orderId": "ord_0099"}, (404, "NOT_FOUND")),
        ({"currency": "EUR", "amount": 1}, (422, "CURRENCY_MISMATCH")),
        ({"amount": 1}, (422, "AMOUNT_MISMATCH")),
        ({"cardNumber": "4000000000000002"}, (402, "CARD_DECLINED")),
        ({"method": "gift_card", "giftCardCode": "GC-1"}, (404, "GIFT_CARD_INVALID")),
        ({"method": "gift_card", "giftCardCode": "GC-100-DEMO"}, (402, "INSUFFICIENT_FUNDS")),
    ]:
        assert shop.charge(order, **fields) == refusal
    assert shop.call("POST", "/payments/refunds", refund) == (409, "PAYMENT_NOT_REFUNDABLE")
    assert shop.charge(order, method="gift_card", giftCardCode="GC-500-DEMO")[0] == 201
    part = shop.ok("POST", "/payments/refunds", refund | {"amount": 340})
    assert part["paymentStatus"] == "partially_refunded"
    assert shop.call("POST", "/payments/refunds", refund | {"amount": 10001})[0] == 422
    rest = shop.ok("POST", "/payments/refunds", refund)
    assert (rest["amount"], rest["paymentStatus"]) == (10000, "refunded")
    assert shop.call("POST", "/payments/refunds", refund) == (409, "PAYMENT_NOT_REFUNDABLE")


def test_orders_are_listed_by_page_and_by_customer(shop):
    for email in ["a+b@x.example", "c@x.example", "a+b@x.example"]:
        shop.order(customerEmail=email)

    def page(query):
        reply = shop.ok("GET", f"/orders?{query}")
        return [order["orderId"][-1] for order in reply["orders"]], reply["meta"]["after"]

    assert page("limit=2") == (["1", "2"], "ord_0002")
    shop.ok("DELETE", "/orders/ord_0002")
    assert page("limit=2&after=ord_0002") == (["3"], None)
    assert page("&customerEmail=a%2Bb%40x.example") == (["1", "3"], None)
    assert {shop.call("GET", f"/orders?limit={bad}")[0] for bad in [0, 101, "x", ""]} == {400}


def test_the_warehouse_and_the_carrier_fail_at_first(sandbox, shop):
    def stock(client):
        return client.ok("GET", "/inventory/SKU-1004")["status"]

    assert [stock(shop), stock(shop), stock(Client(sandbox))] == ["ERROR", "OK", "ERROR"]
    path = "/shipments/" + shop.shipment()["shipmentId"]
    for _ in range(2):
        assert shop.call("GET", path) == (503, "TRACKING_UNAVAILABLE")
        assert shop.headers["Retry-After"] == "1"
    assert shop.ok("GET", path)["status"] == "in_transit"


def test_a_reset_wipes_data_and_counters_but_keeps_tokens(shop):
    shop.shipment()
    assert shop.send("GET", "/admin/state")[1] == {"carts": 1, "orders": 1, "shipments": 1}
    shop.send("POST", "/admin/reset")
    assert shop.send("GET", "/admin/state")[1] == {"carts": 0, "orders": 0, "shipments": 0}
    assert shop.cart() == "/carts/cart_0001"


def test_a_body_gets_a_400_exactly_when_it_breaks_the_spec(shop):
    odd = [None, "", "x", "a@b", "\0é😀", "2031-02-28", "paypal", 0, 1, -1, 1.5, True, [], {}]
    order = shop.order()
    for path, good in [
        ("/carts", {"customerEmail": "a@b"}),
        (f"{shop.cart()}/items", {"sku": "SKU-1006", "quantity": 1}),
        (f"{shop.cart()}/coupon", {"code": "SAVE10"}),
        (f"{shop.cart()}/checkout", CHECKOUT),
        (f"/orders/{order['orderId']}/returns", {"reason": "x"}),
        ("/payments/charges", charge_of(order)),
        ("/payments/refunds", {"orderId": order["orderId"]}),
    ]:
        schema = json_schema_of(operation_of("POST", path)["requestBody"])
        for name in schema.schema["properties"]:
            without = {key: value for key, value in good.items() if key != name}
            for body in [without, *(good | {name: value} for value in odd)]:
                assert (shop.call("POST", path, body)[0] != 400) == schema.is_valid(body), body


def test_no_bytes_upset_the_server(sandbox, shop):
    draw = random.Random(1)
    good = json.dumps(CHECKOUT | {"notes": "é\ud800"}).encode()
    cart = shop.cart()
    for _ in range(200):
        body = bytearray(good)
        body[draw.randrange(len(body))] = draw.randrange(256)
        assert shop.call("POST", f"{cart}/checkout", bytes(body))[0] in (400, 409)
        junk = quote(draw.randbytes(draw.randrange(1, 30)), safe="")
        assert shop.call("GET", f"/orders/ord_{junk}")[0] == 404
        assert shop.call("GET", f"/orders?after={junk}&{junk}&customerEmail={junk}%")[0] == 200
    assert shop.call("GET", f"{cart}%00")[0] == shop.call("GET", "/carts/" + "a" * 70_000)[0] == 404
    assert shop.call("POST", "/carts", b"[" * 100_000)[0] == 400
    assert shop.send("POST", "/us/v1/carts", b" " * 3_000_000)[0] == 413
    for port in sandbox.ports:
        for start in [b"", b"GET  HTTP/1.1\r\n\r\n", b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
                      b"POST /us/v1/carts HTTP/1.1\r\nContent-Length: 900\r\n\r\n"]:
            with socket.create_connection(("127.0.0.1", port)) as connection:
                connection.sendall(start + draw.randbytes(200))
    assert shop.ok("GET", cart)["status"] == "open"


@pytest.mark.threads
def test_of_many_charges_at_once_one_succeeds(sandbox, shop):
    order = shop.order()
    clients = [Client(sandbox) for _ in range(8)]
    with ThreadPoolExecutor(len(clients)) as pool:
        statuses = sorted(pool.map(lambda client: client.charge(order)[0], clients))
    assert statuses == [201] + [409] * 7


@pytest.mark.parametrize("flags, expected", [
    ((), [400, 400, 201, 201, 422, 422, 201]),
    (("--buggy",), [500, 500, 201, 500, 422, 500, 500]),
])
def test_the_planted_faults_exist_only_when_asked_for(make_sandbox, flags, expected):
    shop = Client(make_sandbox(*flags))
    paid = shop.shipment()["orderId"]

    def check_out(**fields):
        return shop.call("POST", f"{shop.cart('SKU-1001')}/checkout", CHECKOUT | fields)

    replies = [
        shop.call("POST", f"{shop.cart()}/items", {"sku": "SKU-1001", "quantity": 0}),
        check_out(postalCode=None), check_out(notes="é" * 255), check_out(notes="a" * 256),
        shop.call("POST", "/payments/refunds", {"orderId": paid, "amount": 2**31 - 1}),
        shop.call("POST", "/payments/refunds", {"orderId": paid, "amount": 2**31}),
        shop.charge(shop.order(postalCode="〒100")),
    ]
    assert [status for status, _ in replies] == expected


def test_port_zero_is_announced_and_a_signal_ends_a_slow_request():
    command = [PROGRAM, "serve", "--api-port=0", "--pay-port=0", "--grpc-port=0", "--latency=1000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as server:
        try:
            lines = [server.stdout.readline().split() for _ in range(4)]
            assert [line[0] for line in lines] == ["shop", "payments", "grpc", "ready"]
            server.api_host, server.pay_host = (line[1].split("//")[1] for line in lines[:2])
            shop = Client(server)
            order = shop.order()
            shop.pay.request("POST", "/us/v1/payments/charges", json.dumps(charge_of(order)),
                             PAYMENTS_KEY)
            # The charge takes effect at once; only its reply waits.
            assert any(shop.ok("GET", "/orders/ord_0001")["status"] == "paid" for _ in range(5000))

            taken = subprocess.run([*command, "--pay-port", server.pay_host.split(":")[1]],
                                   capture_output=True, text=True, timeout=30)
            assert (taken.returncode, "--pay-port" in taken.stderr) == (1, True)
            server.send_signal(signal.SIGTERM)
            assert "201 POST /us/v1/carts\n" in server.communicate(timeout=30)[1]
            assert server.returncode == 0
        finally:
            server.kill()


def test_init_writes_the_example_and_spares_a_folder_in_use(tmp_path):
    def init(*flags):
        return subprocess.run([PROGRAM, "init", tmp_path / "a" / "shop", *flags],
                              capture_output=True, text=True)

    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*")
                if path.is_file() and "_output" not in path.parts}

    assert init().returncode == 0
    assert files(tmp_path / "a" / "shop") == files(EXAMPLE)
    graph = tmp_path / "a" / "shop" / "graph.yaml"
    graph.write_text("mine")
    refused = init()
    assert (refused.returncode, graph.read_text()) == (1, "mine")
    assert "not empty" in refused.stderr
    assert init("--force").returncode == 0
    assert graph.read_text() != "mine"


def test_the_spec_is_served(shop):
    shop.api.request("GET", "/openapi.yaml")
    assert shop.api.getresponse().read() == (EXAMPLE / "openapi.yaml").read_bytes()
