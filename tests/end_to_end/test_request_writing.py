"""How a spec's styles, media types and paths reach the wire: in the plain request of `aat fuzz`,
in its cases, in the project that it saves and in the one that `aat generate` writes."""

import email.parser
import gzip
import io
import json
import re
import struct
import tarfile
import urllib.parse
import zipfile
import zlib
from xml.etree import ElementTree

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record, refuse

BINARY = {"type": "string", "format": "binary"}
PAIR = {"type": "array", "items": NUMBER, "minItems": 2}
POINT = record("x", "y", x=NUMBER, y=NUMBER)
JSON = {"200": {"description": "", "content": {"application/json": {"schema": record()}}}}


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def describe(api, route, swagger=False, **keys):
    """Makes the document one operation, `it`, which the server takes whatever it is sent."""
    method, path = route.split(" ")
    api.server.default = {}
    api.document = {**({"swagger": "2.0", "info": api.document["info"]} if swagger
                       else api.document),
                    "paths": {path: {method.lower(): {
                        "operationId": "it", "responses": {"200": {"description": ""}}, **keys}}}}


def body(media, schema, **keys):
    return {"required": True, "content": {media: {"schema": schema, **keys}}}


def plain_requests(api, *flags):
    """The first request of the search, and that of the saved project."""
    api.reaches_all("--disposable", *flags)
    return api.server.requests[0], api.server.requests[-1]


def generated_request(api, project, **values):
    project.write("openapi.json", json.dumps(api.document))
    api.aat("generate --oas openapi.json --force", exit=0)
    project.plan("send", [{"node": "it", "values": {
        name: {"value": value} for name, value in values.items()}}])
    api.aat("run plan send --oas-validate strict", exit=0)
    return api.server.requests[-1]


def parts_of(request):
    """By name: the file name, the type and the bytes."""
    message = email.parser.BytesParser().parsebytes(
        f"Content-Type: {request.header('Content-Type')}\r\n\r\n".encode() + request.body)
    boundary = message.get_boundary().encode()
    parts = {}
    for text in request.body.split(b"--" + boundary)[1:-1]:
        head, _, content = text[:-2].partition(b"\r\n\r\n")
        head = head.decode(errors="replace")
        found = [re.search(pattern, head) for pattern in (
            r'; name="([^"]*)"', r'filename="([^"]*)"', r"Content-Type: (.*)")]
        name, filename, kind = (match and match[1] for match in found)
        parts[name] = (filename, kind, content)
    return parts


def wire_text(request, place):
    return urllib.parse.unquote_plus({
        "path": request.path.removeprefix("/it/"), "query": request.target.partition("?")[2],
        "header": request.header("v") or "", "cookie": request.header("Cookie") or "",
        "formData": request.text}[place])


STYLES = [
    ("query", PAIR, {"explode": False}, "v=1,2"),
    ("query", PAIR, {"style": "pipeDelimited"}, "v=1|2"),
    ("query", PAIR, {"style": "spaceDelimited"}, "v=1 2"),
    ("query", POINT, {"explode": False}, "v=x,1,y,2"),
    ("query", PAIR, {"collectionFormat": None}, "v=1,2"),
    ("query", PAIR, {"collectionFormat": "tsv"}, "v=1\t2"),
    ("formData", PAIR, {"collectionFormat": None}, "v=1,2"),
    ("formData", PAIR, {"collectionFormat": "pipes"}, "v=1|2"),
    ("header", PAIR, {}, "1,2"),
    ("header", POINT, {}, "x,1,y,2"),
    ("header", POINT, {"explode": True}, "x=1,y=2"),
    ("cookie", PAIR, {}, "v=1; v=2"),
    ("cookie", PAIR, {"explode": False}, "v=1,2"),
    ("path", POINT, {}, "x,1,y,2"),
    ("path", PAIR, {"style": "label", "explode": True}, ".1.2"),
    ("path", PAIR, {"style": "matrix", "explode": True}, ";v=1;v=2"),
    ("path", POINT, {"style": "matrix", "explode": True}, ";x=1;y=2"),
]


@pytest.mark.parametrize("place, schema, keys, text", STYLES)
def test_a_list_or_an_object_is_sent_in_its_style(api, project, place, schema, keys, text):
    swagger = "collectionFormat" in keys
    declared = {"name": "v", "in": place, "required": True, **(schema if swagger else {
        "schema": schema}), **{key: value for key, value in keys.items() if value is not None}}
    describe(api, {"path": "GET /it/{v}", "formData": "POST /it"}.get(place, "GET /it"), swagger,
             parameters=[declared])
    shape = re.compile(re.sub(r"\d", r"-?\\d+", re.escape(text)))

    assert all(shape.fullmatch(wire_text(request, place)) for request in plain_requests(api))

    api.server.requests.clear()
    api.fuzz("--disposable", "--fuzz-with", "fields", "--no-narrow")
    sent = {wire_text(request, place) for request in api.server.requests}
    assert len([each for each in sent if shape.fullmatch(each)]) > 2
    assert not [each for each in sent if re.search(r'\[-?\d+,|\{"x"', each)]

    value = [1, 2] if schema is PAIR else {"x": 1, "y": 2}
    assert wire_text(generated_request(api, project, v=value), place) == text


def test_a_deep_object_numbers_the_objects_of_a_list(api, project):
    describe(api, "GET /it", parameters=[{
        "name": "f", "in": "query", "required": True, "style": "deepObject",
        "schema": record("at", at=array(record("x", x={"enum": [1]})))}])
    requests = [*plain_requests(api), generated_request(api, project, f_at=[{"x": 1}])]
    assert {request.target for request in requests} == {"/it?f[at][0][x]=1"}


def test_a_form_field_follows_its_encoding(api):
    describe(api, "POST /it", requestBody=body(
        "application/x-www-form-urlencoded",
        record("ids", "at", "deep", "doc", ids=PAIR, at=POINT, deep=POINT,
               doc=record("say", say={"enum": ['"hi"']})),
        encoding={"ids": {"explode": False}, "at": {"explode": False},
                  "deep": {"style": "deepObject"}, "doc": {"contentType": "application/json"}}))
    for request in plain_requests(api):
        form = {name: re.sub(r"\d+", "N", value) for name, value in request.form.items()}
        assert json.loads(form.pop("doc")) == {"say": '"hi"'}
        assert form == {"ids": "N,N", "at": "x,N,y,N", "deep[x]": "N", "deep[y]": "N"}


@pytest.mark.parametrize("mapping, name", [
    ({}, "Cat"), ({"cat": "#/components/schemas/Cat"}, "cat")])
def test_an_inherited_discriminator_names_the_child(api, project, mapping, name):
    pet = api.schema("Pet", {**record("kind"),
                             "discriminator": {"propertyName": "kind", "mapping": mapping}})
    api.schema("Dog", {"allOf": [pet]})
    cat = api.schema("Cat", {"allOf": [pet, record("lives", lives=NUMBER)]})
    describe(api, "POST /it", requestBody=body("application/json", cat))
    requests = [*plain_requests(api), generated_request(api, project, lives=9)]
    assert [request.json["kind"] for request in requests] == [name] * 3


@pytest.mark.parametrize("swagger, keys, accept", [
    (False, {"responses": JSON}, "application/json"),
    (False, {"responses": {"200": {"description": "", "content": {"text/csv": {}}}}}, None),
    (True, {"parameters": [{"name": "Accept", "in": "header", **TEXT}]}, "application/json"),
    (True, {"parameters": [{"name": "Accept", "in": "header", **TEXT,
                            "default": "application/x.v2+json"}]}, "application/x.v2+json")])
def test_the_documented_type_is_asked_for(api, project, swagger, keys, accept):
    describe(api, "GET /it", swagger, **keys)
    if not accept:
        accept, api.server.default = "text/csv", Reply(200, "a,b", {"Content-Type": "text/csv"})
    api.reaches_all()
    generated_request(api, project)
    assert {request.header("Accept") for request in api.server.requests} == {accept}


def test_the_users_accept_header_beats_the_specs(api):
    describe(api, "GET /it", responses=JSON)
    api.reaches_all("-H", "Accept: application/x.v2+json")
    assert {each.header("Accept") for each in api.server.requests} == {"application/x.v2+json"}


def check_png(data):
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, at = {}, 8
    while at < len(data):
        [size] = struct.unpack_from(">I", data, at)
        chunk = data[at + 4:at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size) == (zlib.crc32(chunk),)
        chunks[chunk[:4]], at = chunk[4:], at + 12 + size
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    return b"IEND" in chunks and len(zlib.decompress(chunks[b"IDAT"])) == height * (1 + 3 * width)


def check_jpeg(data):
    markers, at = [], 2
    while 0xDA not in markers:
        assert data[at] == 0xFF
        markers.append(data[at + 1])
        at += 2 + struct.unpack_from(">H", data, at + 2)[0]
    return data[:2] + data[-2:] == b"\xff\xd8\xff\xd9" and {0xC0, 0xC4, 0xDB} < set(markers)


def check_pdf(data):
    table = data[int(data.split()[-2]):]
    offsets = re.findall(rb"(\d{10}) 00000 n", table)
    return table.startswith(b"xref") and offsets and all(
        data[int(offset):].startswith(b"%d 0 obj" % number)
        for number, offset in enumerate(offsets, 1))


def check_tar(data):
    archive = tarfile.open(fileobj=io.BytesIO(data), mode="r:")
    return archive.extractfile(archive.getnames()[0]).read()


def check_zip(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return archive.read(archive.namelist()[0])


FILES = {
    "image/png": ("png", check_png), "image/jpeg": ("jpg", check_jpeg),
    "image/gif": ("gif", lambda data: data.startswith(b"GIF89a") and data.endswith(b";")),
    "application/pdf": ("pdf", check_pdf), "application/zip": ("zip", check_zip),
    "application/gzip": ("gz", gzip.decompress), "application/x-tar": ("tar", check_tar),
    "application/x-tar+gzip": ("tgz", lambda data: check_tar(gzip.decompress(data))),
    "text/csv": ("csv", lambda data: [row.count(b",") for row in data.split()] == [1, 1]),
    "application/json": ("json", json.loads),
    "application/xml": ("xml", lambda data: ElementTree.fromstring(data).text),
    "text/plain": ("txt", bytes.decode)}


def test_each_part_is_a_valid_file_of_its_declared_type(api, project):
    types = {f"f{index}": kind for index, kind in enumerate(FILES)}
    describe(api, "POST /it", requestBody=body(
        "multipart/form-data", record(*types, **dict.fromkeys(types, BINARY)),
        encoding={name: {"contentType": f"{kind}, x/y"} for name, kind in types.items()}))
    first, saved = plain_requests(api)
    for request in first, saved, generated_request(api, project, **dict.fromkeys(types, "ink")):
        for name, (filename, kind, content) in parts_of(request).items():
            extension, check = FILES[types[name]]
            assert kind == types[name] and check(content)
            assert filename.endswith(extension) or (filename, extension) == (name, "txt")
    assert parts_of(first)["f0"][0] != parts_of(saved)["f0"][0]


@pytest.mark.parametrize("name, schema, kind", [
    ("avatar", BINARY, "image/png"), ("file", BINARY, "text/plain"),
    ("file", {**BINARY, "description": "A JPEG or PNG image"}, "image/jpeg"),
    ("file", {**TEXT, "contentMediaType": "application/pdf"}, "application/pdf"),
    ("photos", array(BINARY), "image/png")])
def test_a_file_is_chosen_by_what_its_field_says(api, name, schema, kind):
    describe(api, "POST /it", requestBody=body("multipart/form-data", record(**{name: schema})))
    for request in plain_requests(api):
        _, sent_kind, content = parts_of(request)[name]
        assert sent_kind == kind and FILES[kind][1](content)


@pytest.mark.parametrize("media, summary, sent, kind", [
    ("image/*", "", "image/png", "image/png"), ("text/csv", "", "text/csv", "text/csv"),
    ("application/octet-stream", "Upload a ZIP", "application/octet-stream", "application/zip")])
def test_a_raw_body_is_a_valid_file(api, media, summary, sent, kind):
    describe(api, "POST /it", summary=summary, requestBody=body(media, BINARY))
    for request in plain_requests(api):
        assert request.header("Content-Type") == sent and FILES[kind][1](request.body)


def add_books(api, answers_in_xml=False):
    """A collection that takes only XML. Returns its rows."""
    books, space = Table(), "{urn:books}"
    book = api.schema("Book", {
        "xml": {"name": "book", "namespace": "urn:books"}, **record(
            "isbn", "title", "tags", "pages", id={**NUMBER, "readOnly": True},
            isbn={**TEXT, "xml": {"attribute": True}}, title={**TEXT, "xml": {"name": "Title"}},
            tags={**array({**TEXT, "xml": {"name": "tag"}}), "xml": {"wrapped": True}},
            pages={**NUMBER, "minimum": 1, "maximum": 900}, note=TEXT)})
    api.collection("/books", "book", books)
    api.routes = [route for route in api.routes if route[0] != "POST"]

    @api.on("POST /books", book, media="application/xml")
    def createBook(request):
        try:
            root = ElementTree.fromstring(request.body)
        except (ElementTree.ParseError, LookupError):
            return refuse(400, "not XML")
        pages = int(root.find(space + "pages").text)
        if root.tag != space + "book" or root.find(space + "tags") is None or pages > 900:
            return refuse(400, "not a book")
        if pages == 900:
            return refuse(500, "too thick")
        row = books.add(isbn=root.attrib["isbn"], title=root.find(space + "Title").text)
        if answers_in_xml:
            return Reply(201, f'<book xmlns="urn:books"><id>{row["id"]}</id></book>',
                         {"Content-Type": "application/xml"})
        return Reply(201, row)

    if answers_in_xml:
        api.document["paths"]["/books"]["post"]["responses"]["2XX"]["content"] = {
            "application/xml": {"schema": {"xml": {"name": "book"}, **record(id=NUMBER)}}}
    return books


@pytest.mark.parametrize("answers_in_xml", [False, True])
def test_an_xml_body_follows_its_schema(api, answers_in_xml):
    books = add_books(api, answers_in_xml)
    api.reaches_all()
    assert re.fullmatch(
        r'<\?xml .*\?>\n<book xmlns="urn:books" isbn="\w+"><Title>\w+</Title>'
        r"<tags><tag>\w+</tag></tags><pages>\d+</pages></book>\n",
        api.server.received("POST /books")[-1].text)
    assert books == {}


def test_a_server_may_ask_for_another_encoding_of_the_same_fields(api):
    @api.on("POST /notes", record("text"))
    def createNote(request):
        if "urlencoded" not in request.header("Content-Type"):
            return refuse(415, "send application/x-www-form-urlencoded")
        return Reply(201, {"text": request.form["text"]})

    assert api.survey().reached == {"createNote"}


@pytest.mark.parametrize("media, schema", [
    ("application/json-patch+json", array(record("op", "path", value={}))),
    ("application/json-patch+json", {"type": "object"}),
    ("application/merge-patch+json", {"type": "object"})])
def test_a_patch_changes_a_property_of_its_resource(api, media, schema):
    notes = api.collection("/notes", "note")
    api.document["paths"]["/notes/{id}"]["get"]["responses"]["2XX"]["content"] = {
        "application/json": {"schema": record("id", "name", id=NUMBER, colour=TEXT)}}

    @api.on("PATCH /notes/{id}", schema, media=media)
    def patchNote(request, id):
        changes = request.json if "merge" in media else {
            step["path"][1:]: step["value"] for step in request.json if step["op"] == "replace"}
        if list(changes) != ["name"] or request.header("Content-Type") != media:
            return refuse(422, "it does not apply")
        notes[id].update(changes)
        return notes[id]

    assert "patchNote" in api.survey().reached
    assert api.server.received("PATCH /notes/*")[0].json


def add_racks(api, key, schema):
    """Racks and their slots, each known by a name that holds its collection's."""
    rows = {"racks/1": {"name": "racks/1"}, "racks/1/slots/1": {"name": "racks/1/slots/1"}}
    numbers = iter(range(2, 100_000))

    def answer(request):
        name = request.path.removeprefix("/v1/")
        if request.method == "POST" and re.fullmatch(r"racks(/\d+/slots)?", name):
            if name != "racks" and name.removesuffix("/slots") not in rows:
                return 404
            name = f"{name}/{next(numbers)}"
            return Reply(201, rows.setdefault(name, {"name": name}))
        if name not in rows:
            return 404
        return rows[name] if request.method == "GET" else rows.pop(name) and 204

    def operation(name, variable=None, form=None, **keys):
        parameters = [{"name": variable, "in": "path", "required": True, "schema": schema(form)}]
        return {"operationId": name, "parameters": parameters if variable else [], **keys,
                "responses": {"2XX": {"description": ""}, "default": {"description": ""}}}

    made = {"requestBody": body("application/json", record("label"))}
    api.server.default = answer
    api.document["paths"] = {
        "/v1/racks": {"post": operation("createRack", **made)},
        f"/v1/{key('name', 'racks/*')}": {
            verb: operation(f"{verb}Rack", "name", "racks/*") for verb in ("get", "delete")},
        f"/v1/{key('parent', 'racks/*')}/slots": {
            "post": operation("createSlot", "parent", "racks/*", **made)},
        f"/v1/{key('slot', 'racks/*/slots/*')}": {
            verb: operation(f"{verb}Slot", "slot", "racks/*/slots/*")
            for verb in ("get", "delete")}}
    return rows


@pytest.mark.parametrize("key, schema", [
    (lambda name, form: f"{{{name}}}",
     lambda form: {**TEXT, "pattern": f"^{form}$".replace("*", "[^/]+")}),
    (lambda name, form: f"{{{name}={form}}}", lambda form: TEXT)])
def test_an_id_keeps_its_slashes_and_no_write_leaves_its_route(api, key, schema):
    rows = add_racks(api, key, schema)
    api.reaches_all()
    api.fuzz("--no-narrow", "--fuzz-cases", "150")
    assert list(rows) == ["racks/1", "racks/1/slots/1"]
    for request in api.server.received("DELETE *"):
        assert re.fullmatch(r"/v1/racks/[^/]+(/slots/[^/]+)?", request.path)
        assert not {".", ".."} & set(request.path.split("/"))


@pytest.mark.parametrize("variable", ["path*", "path=**", "+path"])
@pytest.mark.parametrize("value, target", [
    ("a b/c.txt", "/files/a%20b/c.txt"), ("a/../b", "/files/a%2F..%2Fb"),
    ("a//b", "/files/a%2F%2Fb")])
def test_a_wildcard_keeps_only_the_slashes_that_stay_in_its_route(
        api, project, variable, value, target):
    describe(api, f"GET /files/{{{variable}}}")
    assert generated_request(api, project, path=value).target == target


@pytest.mark.parametrize("schema, empty", [(None, b""), ({"type": "object"}, b"{}")])
def test_a_body_that_the_spec_does_not_describe_is_sent_once_it_is_asked_for(api, schema, empty):
    @api.on("POST /notes", schema)
    def createNote(request):
        if not request.body or "title" not in request.json:
            return refuse(400, 'missing required field "title"')
        return Reply(201, {})

    first, saved = plain_requests(api)
    assert (first.body, list(saved.json)) == (empty, ["title"])
