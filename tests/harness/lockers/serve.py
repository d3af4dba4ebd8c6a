"""The Lockers service on python3-grpcio. Usage: serve.py SETTINGS_AS_JSON (see grpc_server.py).

A call's `x-act` metadata, or else the entry of `acts` for its weight, says how to answer: a status
name, `details`, `hang`, `die`, `gzip`, `garbage`, `foreign-any` or `any-in-any`. By default it
echoes.
"""

import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

SETTINGS = json.loads(sys.argv[1])
FILES = descriptor_pb2.FileDescriptorSet.FromString(Path(SETTINGS["descriptors"]).read_bytes()).file
POOL = descriptor_pool.DescriptorPool()
for described in FILES:
    POOL.Add(described)
Parcel = message_factory.MessageFactory(POOL).GetPrototype(
    POOL.FindMessageTypeByName("lockers.v1.Parcel"))


def field(number, payload):
    """A length-delimited protobuf field."""
    length, prefix = len(payload), bytearray([number << 3 | 2])
    while length > 127:
        prefix.append(length & 127 | 128)
        length >>= 7
    return bytes(prefix) + bytes([length]) + payload


def packed(type_name, payload):
    return field(1, b"type.googleapis.com/" + type_name) + field(2, payload)


def status_with_details():
    violation = field(1, field(1, b"label") + field(2, b"too long"))
    details = [packed(b"google.rpc.BadRequest", violation),
               packed(b"google.rpc.RetryInfo", field(1, b"\x08\x02")),
               packed(b"lockers.v1.Place", field(1, b"N1")),
               packed(b"elsewhere.Mystery", field(1, b"?"))]
    return b"\x08\x03" + field(2, b"refused") + b"".join(field(3, detail) for detail in details)


def record(method, context, message):
    metadata = {key: value.hex() if isinstance(value, bytes) else value
                for key, value in context.invocation_metadata()}
    with open(SETTINGS["calls"], "a") as calls:
        print(json.dumps({"method": method, "peer": context.peer(), "metadata": metadata,
                          "message": message}), file=calls)
    return metadata


def echo(request, context):
    parcel = Parcel.FromString(request)
    metadata = record("Echo", context, json_format.MessageToDict(parcel, descriptor_pool=POOL))
    act = metadata.get("x-act") or SETTINGS["acts"].get(str(parcel.weight_grams))
    if act == "die":
        os._exit(1)
    if act == "hang":
        threading.Event().wait(60)
    if act == "details":
        context.set_trailing_metadata([("grpc-status-details-bin", status_with_details())])
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, "refused")
    if act in grpc.StatusCode.__members__:
        context.abort(grpc.StatusCode[act], "no r\u00f6om: 100%")
    if act == "gzip":
        context.set_compression(grpc.Compression.Gzip)
    context.send_initial_metadata([("x-door", "7"), ("x-both", "initial")])
    context.set_trailing_metadata([("x-left", "3"), ("x-both", "trailer"), ("x-raw-bin", b"\xff")])
    if act in ("foreign-any", "any-in-any"):
        attachment = packed(b"elsewhere.Mystery", field(1, b"?"))
        for _ in range(8 if act == "any-in-any" else 0):
            attachment = packed(b"google.protobuf.Any", attachment)
        return b"\x9a\x01" + field(1, attachment)[1:]
    return b"\x0a\x7fcut" if act == "garbage" else request


def reflect(questions, context):
    """Sends one file at a time, so that the client has to ask for each import."""
    for question in questions:
        subject = question[2:].decode()
        record("reflect", context, subject)
        name = "lockers.proto" if subject == "lockers.v1.Lockers" else subject
        found = [file.SerializeToString() for file in FILES if file.name == name]
        yield field(4, field(1, found[0])) if found else field(7, b"\x08\x05")


def main():
    server = grpc.server(ThreadPoolExecutor(8))
    services = {"lockers.v1.Lockers": {"Echo": grpc.unary_unary_rpc_method_handler(echo)}}
    if SETTINGS["reflection"]:
        services[f"grpc.reflection.{SETTINGS['reflection']}.ServerReflection"] = {
            "ServerReflectionInfo": grpc.stream_stream_rpc_method_handler(reflect)}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*service) for service in services.items()])
    if SETTINGS["tls"]:
        key, certificate, client_ca = (path and Path(path).read_bytes() for path in SETTINGS["tls"])
        server.add_secure_port(SETTINGS["listen"], grpc.ssl_server_credentials(
            [(key, certificate)], client_ca, require_client_auth=bool(client_ca)))
    else:
        server.add_insecure_port(SETTINGS["listen"])
    server.start()
    Path(SETTINGS["ready"]).touch()
    server.wait_for_termination()


main()
