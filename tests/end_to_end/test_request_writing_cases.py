"""Cases keep how a request is written: XML, uploads, forms, subtypes, IDs with slashes."""

import re

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, record, refuse
from test_request_writing import (BINARY, FILES, JSON, PAIR, add_books, add_racks, body, describe,
                                  parts_of)


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def test_an_xml_body_is_fuzzed_as_xml(api):
    books = add_books(api)
    run = api.fuzz("--fuzz-with", "fields,syntax", exit=1)

    assert "pages" in run.stdout and "900" in run.stdout and books == {}
    sent = [request.text for request in api.server.received("POST /books")]
    for piece in ("<note>", "<tags></tags>", "</tag><tag>", '<book xmlns="urn:books"><Title>',
                  'isbn=""', "<pages>901</pages>", "&lt;", "<aat-fuzz/>"):
        assert any(piece in text for text in sent), piece
    assert not any(text.startswith("{") for text in sent)


def test_a_case_leaves_the_wired_id_in_an_xml_body_as_its_setup_gave_it(api):
    crates = api.collection("/crates", "crate")
    live = []

    @api.on("POST /labels", record("crateId", "text", crateId=NUMBER, colour=TEXT),
            media="application/xml")
    def createLabel(request):
        crate = re.search(rb"<crateId>(\d+)</crateId>", request.body)
        is_live = bool(crate) and crate[1].decode() in crates
        if b"<colour>" in request.body:
            live.append(is_live)
        return Reply(201, {}) if is_live else refuse(404, "no such crate")

    api.fuzz("--fuzz-with", "fields", "--fuzz-scope", "isolated", "--include", "createLabel")
    assert len(live) > 3 and all(live)


def test_a_download_that_fails_for_the_name_of_its_upload_is_a_finding(api):
    files = Table()

    @api.on("POST /files", record("file", file={**BINARY, "description": "A PDF"}),
            media="multipart/form-data")
    def uploadFile(request):
        name, _, content = parts_of(request)["file"]
        if not name or not content.startswith(b"%PDF"):
            return refuse(400, "not a PDF")
        return Reply(201, {"id": files.add(name=name)["id"]})

    @api.on("GET /files/{id}/content")
    def downloadFile(request, id):
        if id not in files:
            return 404
        return Reply(200, b"%PDF") if files[id]["name"].isascii() else refuse(500, "bad header")

    @api.on("DELETE /files/{id}")
    def deleteFile(request, id):
        return 204 if files.pop(id, None) else 404

    run = api.fuzz("--fuzz-with", "fields,follow", exit=1)

    assert "later-error" in run.stdout and 'filename file="請求' in run.stdout
    assert files == {}
    names = re.findall(rb'filename="([^"]*)"', b"".join(each.body for each in api.server.requests))
    for shape in (rb"", rb"aat\d+", rb"aat-folder/aat\d+\.pdf", rb".*%22.*", rb"\w{300,}\.pdf"):
        assert any(re.fullmatch(shape, name) for name in names), shape


def test_a_case_adds_an_optional_file_as_a_file_of_its_type(api):
    describe(api, "POST /it", requestBody=body(
        "multipart/form-data", record("title", cover=BINARY),
        encoding={"cover": {"contentType": "image/png"}}))
    api.fuzz("--disposable", "--fuzz-with", "fields")
    covers = [parts_of(request)["cover"] for request in api.server.requests
              if b'name="cover"' in request.body]
    assert all(name is not None for name, _, _ in covers)
    pictures = [(kind, content) for name, kind, content in covers if name.endswith(".png")]
    assert pictures and all(kind == "image/png" and FILES[kind][1](data) for kind, data in pictures)


def test_cases_vary_the_last_segment_of_an_id(api):
    rows = add_racks(api, lambda name, form: f"{{{name}={form}}}", lambda form: TEXT)
    api.fuzz("--fuzz-with", "fields,syntax", "--no-narrow")
    odd = [request.path for request in api.server.received("DELETE *") if "such" in request.path]
    assert {re.sub(r"\b\d+/|no(%20|-)such.*", "", path) for path in odd} == {
        "/v1/racks/", "/v1/racks/slots/"}
    assert list(rows) == ["racks/1", "racks/1/slots/1"]


def cases_of(api):
    """The requests of a run's cases, by the field that each varies."""
    run = api.fuzz("--disposable", "--fuzz-with", "fields", "--no-narrow", "--fuzz-jobs", "1")
    fields = [step["fuzz"].get("field") for step in run.archive["steps"]
              if "fuzz" in step and "response" in step]
    assert len(fields) > 5
    return list(zip(fields, api.server.requests[-len(fields):]))


def test_cases_keep_an_inherited_discriminator(api):
    pet = api.schema("Pet", {**record("kind"), "discriminator": {"propertyName": "kind"}})
    api.schema("Dog", {"allOf": [pet]})
    cat = api.schema("Cat", {"allOf": [pet, record("lives", lives=NUMBER)]})
    describe(api, "POST /it", requestBody=body("application/json", cat))
    kinds = [request.json["kind"] for field, request in cases_of(api) if "lives" in (field or "")]
    assert len(kinds) > 3 and set(kinds) == {"Cat"}


def test_cases_keep_the_type_and_the_file_of_a_part(api):
    describe(api, "POST /it", requestBody=body(
        "multipart/form-data", record("title", "cover", cover=BINARY),
        encoding={"cover": {"contentType": "image/png"}}))
    covers = [parts_of(request)["cover"] for field, request in cases_of(api)
              if "title" in (field or "")]
    assert len(covers) > 3
    assert all(kind == "image/png" and FILES[kind][1](data) for _, kind, data in covers)


def test_cases_keep_the_encoding_of_a_form_field(api):
    describe(api, "POST /it", requestBody=body(
        "application/x-www-form-urlencoded", record("ids", ids=PAIR),
        encoding={"ids": {"explode": False}}))
    sent = [request.text for _, request in cases_of(api)]
    assert len({text for text in sent if re.fullmatch(r"ids=-?\d+(,|%2C)-?\d+", text)}) > 2
    assert not [text for text in sent if text.count("ids=") > 1]


def test_cases_ask_for_the_documented_type(api):
    describe(api, "GET /it", responses=JSON, parameters=[{"name": "q", "in": "query",
                                                          "schema": TEXT}])
    assert {request.header("Accept") for _, request in cases_of(api)} == {"application/json"}
