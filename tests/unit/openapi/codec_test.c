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
    {"in: query, explode: false", LIST_OF, "color=blue%2Cblack"},
    {"in: query, explode: false", OBJECT, "color=R%2C100%2CG%2C200"},
    {"in: query, style: spaceDelimited", LIST_OF, "color=blue+black"},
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

TEST(each_kind_of_body_is_written_and_read_back) {
    const char *const types[] = {"application/json", "application/x-www-form-urlencoded",
                                 "multipart/form-data"};
    const Value *value =
        unit_value(arena, "{n: 7, text: \"a&b=\\r\\n--c\", ids: [1, 2], at: {x: 1}}");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const OpenApiOperation *operation = operation_of(
            arena, V3_0, "/a",
            text_format(arena,
                        "requestBody: {content: {%s: {schema: {properties: {n: {type: integer}, "
                        "ids: {items: {type: integer}}, at: {type: object}}}}}}",
                        types[i]));
        String type;
        String body = openapi_encode_body(arena, operation->body.items, value, &type);
        Error error = {.arena = arena};
        assert_json_is(openapi_decode_body(arena, operation->body.items, type, body, &error),
                       json_encode(arena, value).bytes);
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
          CASE(each_style_is_written_and_read_back),
          CASE(each_kind_of_body_is_written_and_read_back))
