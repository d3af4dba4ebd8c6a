"""What `aat fuzz` makes of gRPC services."""

import json
import subprocess

import pytest

from harness.notes_api import FEW_CASES, NotesApi, listed

ANNOTATED = """
syntax = "proto3";
package shelf;
import "google/protobuf/descriptor.proto";
message Rule { string get = 2; string post = 4; string delete = 5; }
message Reference { string type = 1; }
extend google.protobuf.MethodOptions { Rule http = 72295728; }
extend google.protobuf.FieldOptions { repeated int32 behavior = 1052; Reference refers = 1055; }
service Shelves {
  rpc Peek(Book) returns (Book) { option (http).get = "/v1/{name=shelves/*/books/*}"; }
  rpc Shred(Book) returns (Book) { option (http).delete = "/v1/shelves/{shelf_name}"; }
  rpc Ponder(Book) returns (Book) { option idempotency_level = NO_SIDE_EFFECTS; }
  rpc GetOrCreate(Book) returns (Book);
}
message Book {
  string name = 1 [(behavior) = 2];
  string shelf_name = 2 [(refers).type = "example.com/Shelf"];
  string made = 3 [(behavior) = 3];
}
"""


@pytest.fixture
def api(aat, make_node_server):
    return NotesApi(aat, make_node_server, "grpc")


def test_the_address_alone_is_enough_and_globs_choose_methods(aat, api):
    run = aat("fuzz", api.url, "--json", *FEW_CASES, "--exclude",
              "POST /notes.v1.Notes/List*,GRPC */Update*,GetNote,WatchNotes", exit=0)

    assert api.calls == {"createFolder", "deleteFolder", "createNote", "deleteNote"}
    assert "importNotes" in listed(run, "skipped")


@pytest.mark.parametrize("manner", ["open", "flood", "mute"])
def test_a_server_stream_is_sampled_and_then_cancelled(aat, make_node_server, manner):
    api = NotesApi(aat, make_node_server, "grpc", **{manner: True})

    run = api.fuzz(*FEW_CASES, "--include=WatchNotes", "--save-project=saved", exit=0)

    assert listed(run, "reached") == {"watchNotes"} and run.json["cases_tested"] > 0
    api.server.wait_for(lambda entry: entry.get("cancelled"))
    step = aat("run plan WatchNotes --manifest saved", exit=0).step("WatchNotes")
    assert step["response"]["sampled"]


def field(number, content):
    """A protobuf field that has a length."""
    size, length = len(content), b""
    while size > 127:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    varint = [number << 3 | 2] if number < 16 else [(number << 3 | 2) & 127 | 128, number >> 4]
    return bytes(varint) + length + bytes([size]) + content


OPTION = ('syntax = "proto3"; import "google/protobuf/descriptor.proto"; message R { R r = 1; }\n'
          "extend google.protobuf.FileOptions { R o = 5000; }\n")
DEEP = "r <" * 200000 + ">" * 200000


@pytest.mark.parametrize("name, content, reason", [
    ("a.proto", f"{OPTION} option (o) = {{ {DEEP} }};".encode(), "limit of 512"),
    ("a.proto", ('syntax = "proto3"; message M {} service S {' + "".join(
        f"rpc M{i}(.M) returns (.M);" for i in range(10001)) + "}").encode(), "limit of 10000"),
    ("a.pb", b"".join(field(1, field(1, b"%d" % i) + field(3, b"%d" % (i + 1)))
                      for i in range(20000)), "limit of 2000"),
    ("a.pb", None, "no service")], ids=["nesting", "methods", "imports", "option-in-a-set"])
def test_types_past_a_limit_are_refused(aat, name, content, reason):
    if not content:
        (aat.cwd / "o.proto").write_text(OPTION)
        subprocess.run(["protoc", "-o", "o.pb", "o.proto"], cwd=aat.cwd, check=True)
        option = field(2, field(1, b"o") + b"\x10\x01") + field(8, DEEP.encode())
        content = (aat.cwd / "o.pb").read_bytes() + field(
            1, field(1, b"a") + field(3, b"o.proto") + field(8, field(999, option)))
    (aat.cwd / name).write_bytes(content)
    assert reason in aat("generate --oas", name, exit=2).stderr


def test_a_descriptor_set_serves_as_the_source(aat, api):
    subprocess.run(["protoc", "-I", api.schema.parent, "-o", aat.cwd / "notes.pb", api.schema],
                   check=True)

    assert "updateNote" in listed(api.fuzz(*FEW_CASES, source="notes.pb", exit=0), "reached")


def test_annotations_give_the_effect_the_keys_and_the_required_fields(aat, api):
    (aat.cwd / "shelf.proto").write_text(ANNOTATED)

    run = api.fuzz(*FEW_CASES, "--read-only", source="shelf.proto", exit=2)
    aat("generate --oas shelf.proto", exit=0)

    tried = json.dumps(run.json["operations"])
    assert "Peek" in tried and "Ponder" in tried
    assert "Shred" not in tried and "GetOrCreate" not in tried
    template = (aat.cwd / "templates" / "Peek.yaml").read_text()
    assert "{{name}}" in template and "{{?name}}" not in template
    assert "{{?shelfName}}" in template and "{{made}}" not in template


def test_clean_removes_what_a_killed_run_left(aat, api):
    running = aat.start("fuzz --rate 100 --fuzz-jobs 1 --include CreateNote", api.url)
    # Only a case sends a title so long, so by then the run knows how to delete what it makes.
    api.server.wait_for(lambda entry: len(entry["request"].get("title", "")) > 100)
    running.process.kill()
    running.process.wait()
    left = api.server.records[-1]["rows"]

    aat("clean")

    assert api.server.records[-1]["rows"] < left
