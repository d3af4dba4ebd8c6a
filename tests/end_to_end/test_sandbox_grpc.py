"""The sandbox's gRPC listener, called by grpcio with types that protoc reads from the example."""

import queue
import subprocess

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from harness import BUILD, ROOT

CHARGE = "/shop.v1.Payments/Charge"
KEY = [("x-api-key", "pay-demo-key")]


@pytest.fixture(scope="module")
def proto_file(tmp_path_factory):
    output = tmp_path_factory.mktemp("proto") / "payments.pb"
    subprocess.run(["protoc", f"--descriptor_set_out={output}", "payments.proto"],
                   cwd=ROOT / "examples" / "shop" / "proto", check=True)
    return descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file[0]


@pytest.fixture
def channel(sandbox):
    with grpc.insecure_channel(sandbox.grpc_host, [("grpc.enable_http_proxy", 0)]) as opened:
        yield opened


def refusal(call, *arguments, **options):
    with pytest.raises(grpc.RpcError) as caught:
        call(*arguments, timeout=30, **options)
    return caught.value.code().name, caught.value.details().split(":")[0]


def test_a_charge_pays_an_order_made_over_http(sandbox, channel, proto_file):
    pool = descriptor_pool.DescriptorPool()
    pool.Add(proto_file)
    request, response = (
        message_factory.MessageFactory(pool).GetPrototype(pool.FindMessageTypeByName(name))
        for name in ("shop.v1.ChargeRequest", "shop.v1.ChargeResponse"))
    charge = channel.unary_unary(CHARGE, request.SerializeToString, response.FromString)
    sandbox.call("POST", "/eu/v1/carts", {})
    sandbox.call("POST", "/eu/v1/carts/cart_0001/items", {"sku": "SKU-1001", "quantity": 1})
    sandbox.call("POST", "/eu/v1/carts/cart_0001/checkout",
                 {"shippingTier": "standard", "postalCode": "10115"})
    good = dict(region="eu", order_id="ord_0001", amount=8778, currency="EUR", method="card",
                card_number="4242424242424242")

    assert refusal(charge, request(**good)) == ("UNAUTHENTICATED", "UNAUTHORIZED")
    for change, expected in [
        ({"region": "eu/v1/x"}, ("NOT_FOUND", "REGION_NOT_FOUND")),
        ({"region": ""}, ("NOT_FOUND", "REGION_NOT_FOUND")),
        ({"region": "us"}, ("NOT_FOUND", "NOT_FOUND")),
        ({"amount": -1}, ("INVALID_ARGUMENT", "VALIDATION_ERROR")),
        ({"amount": 1}, ("INVALID_ARGUMENT", "AMOUNT_MISMATCH")),
        ({"card_number": "4000000000000002"}, ("FAILED_PRECONDITION", "CARD_DECLINED")),
    ]:
        assert refusal(charge, request(**good | change), metadata=KEY) == expected

    # Longer than one HTTP/2 frame and than the first flow-control window.
    payment = charge(request(**good, paypal_email="a" * 200_000), metadata=KEY, timeout=30)
    assert (payment.amount, payment.amount_display) == (8778, "€87.78")
    assert sandbox.call("GET", "/eu/v1/orders/ord_0001")[1]["status"] == "paid"


def test_bad_calls_are_refused_and_the_connection_goes_on(channel):
    charge = channel.unary_unary(CHARGE)
    assert refusal(channel.unary_unary("/shop.v1.Payments/Refund"), b"")[0] == "UNIMPLEMENTED"
    assert refusal(charge, b"\x0a" * 2_000_000)[0] == "RESOURCE_EXHAUSTED"
    for message in [b"\x0a\x7fus", b"\x0a\x01\xff", b"\xff" * 11, b"\x0b"] * 30:
        assert refusal(charge, message) == ("INVALID_ARGUMENT", "the message is not valid protobuf")


def field(number, payload):
    """A length-delimited protobuf field of under 16,384 bytes."""
    size = len(payload)
    varint = [size] if size < 128 else [size % 128 + 128, size // 128]
    return bytes([number << 3 | 2, *varint]) + payload


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_serves_what_protoc_makes_of_the_example(channel, proto_file, version):
    questions = queue.Queue()
    reflect = channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo")
    answers = reflect(iter(questions.get, None), timeout=30)

    def ask(question):
        questions.put(question)
        return next(answers).removeprefix(field(2, question))

    try:
        the_file = field(4, field(1, proto_file.SerializeToString()))
        assert ask(field(7, b"")) == field(6, field(1, field(1, b"shop.v1.Payments")))
        assert ask(field(4, b"shop.v1.Payments")) == the_file
        assert ask(field(3, b"payments.proto")) == the_file
        assert ask(field(4, b"shop.v1.Orders")) == field(
            7, b"\x08\x05" + field(2, b"no such file, symbol or extension"))
    finally:
        questions.put(None)
    assert (list(answers), answers.code().name) == ([], "OK")


def test_init_writes_a_grpc_example_that_runs(aat, sandbox, tmp_path):
    def init(name):
        return subprocess.run([BUILD / "aat-sandbox", "init", "--example", name, tmp_path / name],
                              capture_output=True, text=True)

    refused = init("grpc")
    assert refused.returncode == 2 and "grpc-payments" in refused.stderr
    command = init("grpc-payments").stdout.split("run there: aat ")[1].strip()
    folder = tmp_path / "grpc-payments"
    sandbox.adopt(folder)
    aat("validate --strict", cwd=folder, exit=0)
    aat("run batch", cwd=folder, exit=0)
    assert aat(command, cwd=folder, exit=0).step("charge")["outputs"] == {"orderStatus": "paid"}


def test_the_planted_fault_is_found_from_a_plan_and_met_by_reflection(aat, buggy_sandbox):
    shop = buggy_sandbox
    run = shop.aat("run plan grpc-payment --fuzz checkout --fuzz-with follow --json",
                   "--fuzz-input", "postalCode", exit=1)
    assert any("grpcCharge got INTERNAL" in cause["note"] for cause in run.json["causes"]
               if cause["finding"] == "later-error")

    # No method makes an order, so a run with no project has to be given one.
    cart = shop.call("POST", "/us/v1/carts", {})[1]["cartId"]
    shop.call("POST", f"/us/v1/carts/{cart}/items", {"sku": "SKU-1001", "quantity": 1})
    order = shop.call("POST", f"/us/v1/carts/{cart}/checkout",
                      {"shippingTier": "standard", "postalCode": "\u00eb"})[1]
    known = {"region": "us", "orderId": order["orderId"], "amount": order["total"],
             "currency": "USD", "method": "paypal", "paypalEmail": "a@b.example"}
    run = aat(f"fuzz grpc://{shop.grpc_host} --include Charge --json --fuzz-requests 100",
              "-H", "x-api-key: pay-demo-key",
              *(f"--set={name}={value}" for name, value in known.items()), exit=2)
    assert "INTERNAL_ERROR: verifying the address" in run.json["error"]
