"""Where protobuf types come from, and what `aat validate` checks against them."""

import shutil

import pytest

from harness.grpc_server import LOCKERS, LOCKERS_PROTO, compile_descriptors

ECHO = "lockers.v1.Lockers/Echo"


def validate(aat, project, exit, rpc=ECHO, message="{}", path=None):
    project.environment(apiBaseUrl="grpc://127.0.0.1:9")
    project.node("echo", {"rpc": rpc, "message": message}, proto=rpc,
                 inputs={"x": {"type": "string", "default": "x"}} if "{{x}}" in message else None,
                 outputs=path and {"out": "string"}, extract=path and {"out": path})
    return aat("validate", exit=exit).output


@pytest.fixture(autouse=True)
def sources(project):
    project.manifest(proto=str(LOCKERS_PROTO))


@pytest.mark.parametrize("rpc, cause", [
    ("lockers.v1.Locker/Echo", 'did you mean "lockers.v1.Lockers"'),
    ("lockers.v1.Lockers/Ecko", 'did you mean "Echo"'),
    ("lockers.v1.Lockers/Track", "streaming"),
])
def test_the_method_must_exist_and_take_one_message(aat, project, rpc, cause):
    assert cause in validate(aat, project, 1, rpc=rpc)


def test_an_input_must_be_placed_at_a_field_of_the_request(aat, project):
    validate(aat, project, 0, message='{"stops": [{"post_code": "{{x}}"}], '
             '"notes": {"1": "{{x}}"}, "extra": {"any": {"thing": "{{x}}"} } }')
    output = validate(aat, project, 1, message='{"stops": [{"postCod": "{{x}}"}]}')
    assert 'lockers.v1.Place has no field "postCod"' in output and "echo.yaml" in output


@pytest.mark.parametrize("path", [
    "origin.within.postCode", "stops.0.postCode", "stops.#", 'stops.#(postCode=="a").postCode',
    "notes.7", "extra.a.b", "stops.@reverse.0.nonsense", "$.tags[0]"])
def test_a_path_that_the_reply_can_have_passes(aat, project, path):
    validate(aat, project, 0, path=path)


@pytest.mark.parametrize("path, cause", [
    ("weight_grams", 'did you mean "weightGrams"'),
    ("stops.postCode", "is a list"),
    ("label.first", "is a single value"),
    ("due.seconds", "is a single value"),
    ("origin.#", "is not a list"),
    ("colour", 'has no field "colour"'),
])
def test_a_path_that_the_reply_cannot_have_fails(aat, project, path, cause):
    assert cause in validate(aat, project, 1, path=path)


def test_imports_are_found_beside_the_file_and_in_proto_paths(aat, project):
    for name, folder in (("lockers.proto", "api"), ("place.proto", "common")):
        (project.path / folder).mkdir()
        shutil.copy(LOCKERS / name, project.path / folder)
    project.manifest(proto="api/lockers.proto")
    output = validate(aat, project, 1)
    assert "lockers.proto:10" in output and "place.proto" in output and "protoPaths" in output
    project.manifest(protoPaths=["common"])
    validate(aat, project, 0)


def test_a_file_that_is_both_named_and_imported_loads_once(aat, project):
    project.manifest(proto=[str(LOCKERS / "place.proto"), str(LOCKERS_PROTO)])
    validate(aat, project, 0)


def test_a_source_file_may_be_saved_as_utf16(aat, project):
    shutil.copy(LOCKERS / "place.proto", project.path)
    project.write("a.proto", LOCKERS_PROTO.read_text().replace("\n", "\r\n").encode("utf-16"))
    project.manifest(proto="a.proto")
    validate(aat, project, 0)


@pytest.mark.parametrize("name, content, cause", [
    ("a.proto", b'syntax = "proto3";\nmessage A { string a = ; }\n', "a.proto:2:24"),
    ("a.proto", b'syntax = "proto3";\n' + b"message A {" * 100_000, "limit of 512"),
    ("a.pb", b"hello, world", "not a protobuf descriptor set"),
    ("a.pb", b"", "not a protobuf descriptor set"),
    ("a.proto", b'// Lockers\nedition = "2023";\nmessage A { string a = 1; }\n',
     "a.proto:2:1: error: protobuf editions are not supported"),
    ("a.pb", b"\n\x13\n\x07a.protob\x08editions", "protobuf editions are not supported"),
], ids=["syntax", "nesting", "not-a-set", "empty", "edition", "compiled-edition"])
def test_a_broken_file_is_refused_with_its_cause(aat, project, name, content, cause):
    project.write(name, content)
    project.manifest(proto=name)
    assert cause in validate(aat, project, 1)


def test_a_descriptor_set_without_its_imports_says_how_to_build_one(aat, project):
    project.manifest(proto=str(compile_descriptors(project.path / "partial.pb")))
    assert "--include_imports" in validate(aat, project, 1)


def test_validation_asks_no_server_about_reflected_types(aat, project):
    project.manifest(proto="reflection")
    validate(aat, project, 0, rpc="any.Service/Method", path="any.field")
