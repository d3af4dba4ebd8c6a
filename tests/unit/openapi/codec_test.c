/* Parameters in each style, against the style examples of the OpenAPI specification. */
#include "openapi/codec.h"
#include "openapi/specs.h"

#define TEXT "{type: string}", "blue"
#define LIST_OF "{type: array, items: {type: string}}", "[blue, black]"
#define OBJECT                                                                                     \
    "{type: object, properties: {R: {type: integer}, G: {type: integer}}}", "{R: 100, G: 200}"

static const struct {
    const char *place, *schema, *value, *wire;
} rows[] = {
    {"in: path", TEXT, "blue"},
    {"in: path", LIST_OF, "blue,black"},
    {"in: path", OBJECT, "R,100,G,200"},
    {"in: path, explode: true", OBJECT, "R=100,G=200"},
    {"in: path", "{type: string}", "a b/c", "a%20b%2Fc"},
    {"in: path, style: label", TEXT, ".blue"},
    {"in: path, style: label", LIST_OF, ".blue,black"},
    {"in: path, style: label, explode: true", LIST_OF, ".blue.black"},
    {"in: path, style: label, explode: true", OBJECT, ".R=100.G=200"},
    {"in: path, style: matrix", TEXT, ";color=blue"},
    {"in: path, style: matrix", LIST_OF, ";color=blue,black"},
    {"in: path, style: matrix", OBJECT, ";color=R,100,G,200"},
    {"in: path, style: matrix, explode: true", LIST_OF, ";color=blue;color=black"},
    {"in: path, style: matrix, explode: true", OBJECT, ";R=100;G=200"},
    {"in: query", TEXT, "color=blue"},
    {"in: query", LIST_OF, "color=blue&color=black"},
    {"in: query", OBJECT, "R=100&G=200"},
    {"in: query", "{type: object}", "{}", "color="},
    {"in: query", "{type: array, items: {type: integer}}", "[]", "color="},
    {"in: query, explode: false", LIST_OF, "color=blue,black"},
    {"in: query, explode: false", OBJECT, "color=R,100,G,200"},
    {"in: query, style: spaceDelimited", LIST_OF, "color=blue%20black"},
    {"in: query, style: pipeDelimited", LIST_OF, "color=blue%7Cblack"},
    {"in: query, style: deepObject, explode: true", OBJECT, "color[R]=100&color[G]=200"},
    {"in: header", LIST_OF, "blue,black"},
    {"in: header", OBJECT, "R,100,G,200"},
    {"in: header, explode: true", OBJECT, "R=100,G=200"},
    {"in: cookie", TEXT, "color=blue"},
    {"in: cookie", LIST_OF, "color=blue; color=black"},
};

static Request carrying(Arena *arena, ParameterLocation location, String wire) {
    Request request = {.method = "POST", .target = STRING("/paint/x")};
    if (location == PARAMETER_IN_PATH)
        request.target = string_concat(arena, STRING("/paint/"), wire);
    else if (location == PARAMETER_IN_QUERY)
        request.target = string_concat(arena, STRING("/paint/x?"), wire);
    else
        headers_set(arena, &request.headers,
                    string_of(location == PARAMETER_IN_COOKIE ? "Cookie" : "Color"), wire);
    return request;
}

TEST(each_style_is_written_and_read_back) {
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *keys = text_format(arena, "parameters: [{name: color, %s, schema: %s}]",
                                       rows[i].place, rows[i].schema);
        const OpenApiOperation *operation = operation_of(arena, V3_1, "/paint/{color}", keys);
        const OpenApiParameter *parameter = operation->parameters.items;
        const Value *value = unit_value(arena, rows[i].value);
        wrong +=
            wrong_if_differs(keys, rows[i].value,
                             openapi_encode_parameter(arena, parameter, value).bytes, rows[i].wire);
        Request request = carrying(arena, parameter->location, string_of(rows[i].wire));
        const Value *read = openapi_decode_parameter(arena, operation, parameter, &request);
        wrong += wrong_if_differs(keys, rows[i].wire, json_encode(arena, read).bytes,
                                  json_encode(arena, value).bytes);
    }
    assert_int_equal(wrong, 0);
}

TEST(each_kind_of_body_is_read) {
    static const char *const bodies[][2] = {
        {"application/json", "{\"n\": 7, \"ids\": [1, 2], \"at\": {\"x\": \"&\"}}"},
        {"application/x-www-form-urlencoded", "n=7&ids=1&ids=2&at=%7B%22x%22:%22%26%22%7D"},
        {"application/xml", "<a><n>7</n><ids>1</ids><ids>2</ids><at x='&amp;'/></a>"},
        {"multipart/form-data; boundary=B",
         "--B\r\nContent-Disposition: form-data; name=n\r\n\r\n7\r\n"
         "--B\r\nContent-Disposition: form-data; name=ids\r\n\r\n1\r\n"
         "--B\r\nContent-Disposition: form-data; name=\"ids\"\r\n\r\n2\r\n"
         "--B\r\nContent-Disposition: form-data; name=at\r\n\r\n{\"x\": \"&\"}\r\n--B--"}};
    const OpenApiOperation *operation =
        operation_of(arena, V3_0, "/a",
                     "requestBody: {content: {'*/*': {schema: {properties: {n: {type: integer}, "
                     "ids: {items: {type: integer}}, at: {type: object}}}}}}");
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_json_is(openapi_decode_body(arena, operation->body.items, string_of(bodies[i][0]),
                                           string_of(bodies[i][1]), &(Error){.arena = arena}),
                       "{\"n\":7,\"ids\":[1,2],\"at\":{\"x\":\"&\"}}");
}

TEST(xml_is_written_as_its_schema_says_and_read_back) {
    static const char *const properties[][3] = {
        {"{type: string}", "'a<b'", "<r><p>a&lt;b</p></r>"},
        {"{type: integer, xml: {name: n, attribute: true}}", "7", "<r n=\"7\"></r>"},
        {"{type: string, xml: {nodeType: text}}", "x", "<r>x</r>"},
        {"{type: string, xml: {prefix: s, namespace: 'urn:s'}}", "x",
         "<r><s:p xmlns:s=\"urn:s\">x</s:p></r>"},
        {"{type: array, items: {type: string}, xml: {name: unused}}", "[a, b]",
         "<r><p>a</p><p>b</p></r>"},
        {"{type: array, items: {type: string}, xml: {wrapped: true}}", "[a]",
         "<r><p><p>a</p></p></r>"},
        {"{type: array, items: {xml: {name: i}}, xml: {name: all, wrapped: true}}", "[a]",
         "<r><all><i>a</i></all></r>"},
        {"{type: object}", "{k: v}", "<r><p><k>v</k></p></r>"},
    };
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const char *keys = text_format(
            arena, "requestBody: {content: {text/xml: {schema: {properties: {p: %s}}}}}",
            properties[i][0]);
        const Schema *schema = operation_of(arena, V3_1, "/a", keys)->body.items->schema;
        const Value *value = unit_value(arena, text_format(arena, "{p: %s}", properties[i][1]));
        Buffer text = {.arena = arena};
        xml_write(&text, openapi_encode_xml(arena, schema, STRING("r"), value));
        assert_string_is(buffer_string(&text), properties[i][2]);
        assert_json_is(openapi_decode_xml(arena, schema, xml_parse(arena, buffer_string(&text))),
                       json_encode(arena, value).bytes);
    }
    assert_null(xml_parse(arena, STRING("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>")));
    assert_null(xml_parse(arena, string_repeat(arena, STRING("<a>"), 20000)));
}

TEST(a_path_parameter_takes_the_slashes_that_it_declares) {
    static const struct {
        const char *path, *pattern, *target, *value;
        bool keeps_route;
    } paths[] = {
        {"/v1/{id}", "^racks/[^/]+$", "/base/v1/racks/7", "racks/7", true},
        {"/v1/{id}", "^racks/[^/]+$", "/v1/users/7", "users/7", false},
        {"/v1/{id}", "^racks/[^/]+$", "/v1/racks/..", "racks/..", false},
        {"/v1/{id}", "^racks/[^/]+$", "/v1/racks/7%2Fx", "racks/7/x", false},
        {"/v1/{id}", "^racks/[^/]+$", "/v1/racks/7/x", NULL, false},
        {"/v1/{id}", "^[^/]+$", "/v1/a/b", NULL, false},
        {"/v1/{id}", "^urn:a/[a-z]+$", "/v1/urn:a/b", NULL, false},
        {"/v1/{id=a/*/b/*}:undo", "", "/v1/a/1/b/2:undo", "a/1/b/2", true},
        {"/v1/{id=**}/meta", "", "/v1/a/v1/meta/meta", "a/v1/meta", true},
        {"/files/{id*}", "", "/files/a//b", "a//b", false},
        {"/files/{+id}", "", "/files/a/b", "a/b", true},
        {"/files/{id:.*}", "", "/files/a", "a", true},
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const OpenApiOperation *operation = operation_of(
            arena, V3_0, paths[i].path,
            text_format(arena, "parameters: [{name: id, in: path, schema: {pattern: '%s'}}]",
                        paths[i].pattern));
        const Value *value =
            openapi_decode_parameter(arena, operation, operation->parameters.items,
                                     &(Request){.target = string_of(paths[i].target)});
        assert_string_is(value_as_string(value), paths[i].value ? paths[i].value : "");
        assert_int_equal(openapi_keeps_route(operation->parameters.items, value_as_string(value)),
                         paths[i].keeps_route);
    }
}

TEST(a_range_or_a_malformed_media_type_is_never_sent) {
    static const char *const types[][2] = {
        {"application/json; v=2", "application/json; v=2"},
        {"application/*+json", "application/json"},
        {"text/*", "text/plain"},
        {"text/csv; v={{version}}", "text/csv"},
        {"{{type}}", "application/octet-stream"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *keys = text_format(arena, "requestBody: {content: {'%s': {}}}", types[i][0]);
        assert_string_is(openapi_media_type(operation_of(arena, V3_0, "/a", keys)->body.items),
                         types[i][1]);
    }
}

RUN_TESTS(CASE(a_range_or_a_malformed_media_type_is_never_sent),
          CASE(each_style_is_written_and_read_back), CASE(each_kind_of_body_is_read),
          CASE(xml_is_written_as_its_schema_says_and_read_back),
          CASE(a_path_parameter_takes_the_slashes_that_it_declares))
