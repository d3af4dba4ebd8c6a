/* Loading documents of each version into the one model. */
#include "openapi/specs.h"

/* The parts of an operation that versions spell differently. */
static const char *outline(Arena *arena, const OpenApiOperation *operation) {
    Buffer out = {.arena = arena};
    buffer_format(&out, "%s %s%s", operation->entry->method, operation->base_path, operation->path);
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
        buffer_format(&out, " %s:%s%s:%s", parameter_location_name(parameter->location),
                      parameter->name, parameter->required ? "!" : "",
                      schema_type_name(schema_view(parameter->schema)->type));
    LIST_EACH (const OpenApiMedia, media, &operation->body)
        buffer_format(&out, " <%s%s", media->type, operation->body_required ? "!" : "");
    LIST_EACH (const OpenApiResponse, response, &operation->responses)
        buffer_format(&out, " >%s", response->key);
    return buffer_text(&out);
}

static const char *first_outline(Arena *arena, const char *version, const char *rest) {
    const OpenApi *spec = spec_of(arena, version, rest);
    return outline(arena, openapi_operation(spec, spec->entries.items));
}

static const char *warnings_of(Arena *arena, const OpenApi *spec) {
    Error error = {.arena = arena};
    openapi_warnings(spec, &error);
    Buffer out = {.arena = arena};
    error_render(&out, &error, "");
    return buffer_text(&out);
}

TEST(every_version_gives_the_same_model) {
    const char *expected =
        "PUT /v1/pets/{id} path:id!:integer query:dry:boolean <application/json! >200 >default";
    assert_string_equal(
        first_outline(arena, SWAGGER,
                      "basePath: /v1/, paths: {'/pets/{id}': {parameters: [{name: id, in: path, "
                      "type: integer}], put: {parameters: [{name: dry, in: query, type: boolean}, "
                      "{name: pet, in: body, required: true, schema: {}}], "
                      "responses: {default: {}, 200: {}}}}}"),
        expected);
    const char *const versions[] = {V3_0, V3_1, V3_2, "openapi: 3.0"};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        assert_string_equal(
            first_outline(
                arena, versions[i],
                "servers: [{url: 'https://api.example/{v}', variables: {v: {default: v1}}}],"
                "paths: {'/pets/{id}': {parameters: [{name: id, in: path, schema: {type: "
                "integer}}], put: {parameters: [{name: dry, in: query, schema: {type: "
                "boolean}}], requestBody: {required: true, content: {application/json: "
                "{}}}, responses: {default: {}, 200: {}}}}}"),
            expected);
}

TEST(reads_what_only_one_version_has_and_what_authors_get_wrong) {
    static const struct {
        const char *version, *paths, *expected;
    } rows[] = {
        {SWAGGER,
         "/a: {post: {parameters: [{name: n, in: formData, type: string, required: true}]}}",
         "POST /a <application/x-www-form-urlencoded!"},
        {SWAGGER, "/a: {post: {parameters: [{name: f, in: formData, type: file}]}}",
         "POST /a <multipart/form-data"},
        {V3_2, "/a: {query: {}}", "QUERY /a"},
        {V3_2, "/a: {additionalOperations: {COPY: {}}}", "COPY /a"},
        {V3_2,
         "/a: {get: {parameters: [{name: q, in: querystring, content: "
         "{application/x-www-form-urlencoded: {schema: {properties: {n: {type: integer}}}}}}]}}",
         "GET /a query:n:integer"},
        {V3_0, "'/a/{undeclared}': {get: {}}", "GET /a/{undeclared} path:undeclared!:any"},
        {V3_0, "/a: {get: {parameters: [{name: unused, in: path}]}}", "GET /a"},
        {V3_0, "/a: {get: {parameters: [{name: authorization, in: header}]}}", "GET /a"},
        {V3_0,
         "/a: {parameters: [{name: n, in: query}], get: {parameters: [{name: n, in: query, "
         "required: true}]}}",
         "GET /a query:n!:any"},
        {V3_0, "'/a#List': {get: {responses: {5XX: {}, x-note: 1, 404: {}}}}", "GET /a >404 >5XX"},
        {V3_0, "x-note: 1, a: {get: {}}", "GET /a"},
    };
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        wrong += wrong_if_differs(
            rows[i].version, rows[i].paths,
            first_outline(arena, rows[i].version, text_format(arena, "paths: {%s}", rows[i].paths)),
            rows[i].expected);
    assert_int_equal(wrong, 0);
}

TEST(says_why_a_document_cannot_be_read) {
    static const struct {
        const char *text, *message;
    } rows[] = {
        {"", "not an OpenAPI document"},
        {"[1]", "not an OpenAPI document"},
        {"openapi: 4.0.0", "version \"4.0.0\" is not supported"},
        {"swaggerVersion: '1.2'", "Swagger 1 is not supported"},
        {"openapi: 3.0.0\npaths: []", "test.yaml:2:8"},
        {"{\"openapi\": \"3.0.0\",\n \"paths\": {", "test.yaml:"},
        {"openapi: 3.0.0\npaths: {/a: {$ref: 'https://specs.invalid/a.yaml'}}",
         "--allow-remote-refs"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Error error = {.arena = arena};
        assert_null(openapi_parse(arena, "test.yaml", string_of(rows[i].text), NULL, &error));
        assert_text_contains(error_message(arena, &error), rows[i].message);
    }
}

TEST(a_defect_disables_only_its_operation) {
    static const struct {
        const char *keys, *defect;
    } rows[] = {
        {"{parameters: [{$ref: '#/nowhere'}]}", "points at nothing"},
        {"{parameters: [{name: n}]}", "needs a \"name\" and an \"in\""},
        {"{parameters: {name: n}}", "must be a list"},
        {"{requestBody: {$ref: 'absent.yaml'}}", "cannot be read"},
        {"{responses: {200: {content: {application/json: {schema: " REF("A") "}}}}}", "a cycle"},
        {"text", "must be a mapping"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const OpenApi *spec =
            spec_of(arena, V3_0,
                    text_format(arena,
                                "paths: {/bad: {get: %s}, /good: {get: {}}}, components: {schemas: "
                                "{A: " REF("B") ", B: " REF("A") "}}",
                                rows[i].keys));
        assert_text_contains(openapi_operation(spec, &spec->entries.items[0])->defect,
                             rows[i].defect);
        assert_null(openapi_operation(spec, &spec->entries.items[1])->defect);
        assert_text_contains(warnings_of(arena, spec), "operation \"GET /bad\" is disabled");
    }
}

TEST(an_operation_is_compiled_only_when_used_and_shares_its_references) {
    const OpenApi *spec =
        spec_of(arena, V3_0,
                "paths: {/bad: {get: {parameters: 1}}, /a: {get: {operationId: a, parameters: ["
                "{name: x, in: query, schema: " REF("It") "}, {name: y, in: query, schema: " REF(
                    "It") "}]}}},"
                          "components: {schemas: {It: {type: string}}}");
    const OpenApiOperation *operation = openapi_operation(spec, openapi_find(spec, "a"));
    assert_non_null(operation->parameters.items[0].schema);
    assert_ptr_equal(operation->parameters.items[0].schema, operation->parameters.items[1].schema);
    assert_string_equal(warnings_of(arena, spec), "");
}

TEST(every_operation_gets_a_name_of_its_own) {
    const OpenApi *spec =
        spec_of(arena, V3_0,
                "paths: {'/users/{id}/api-keys': {get: {}, put: {operationId: repos/get.one}},"
                "/: {get: {}, put: {operationId: getRoot}, post: {operationId: getRoot}}}");
    NameList names = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        LIST_PUSH(arena, &names, entry->name);
    assert_string_equal(names_join(arena, &names, " "),
                        "getUsersByIdApiKeys repos_get_one getRoot_2 getRoot postRoot");
    assert_ptr_equal(openapi_find_route(spec, "get", "/users/{user}/api-keys"),
                     spec->entries.items);
}

TEST(unquoted_statuses_words_and_dates_stay_strings) {
    const OpenApiOperation *operation =
        operation_of(arena, V3_0, "/a",
                     "responses: {201: {content: {application/json: {schema: "
                     "{type: string, enum: [on, no], example: 2031-02-03}}}}}");
    assert_string_equal(openapi_response(operation, 201)->key, "201");
    const SchemaView *view = schema_view(openapi_success_schema(operation));
    assert_json_is(view->enumeration, "[\"on\",\"no\"]");
    assert_json_is(view->examples, "[\"2031-02-03\"]");
}

TEST(a_pattern_that_does_not_compile_is_skipped_with_a_warning) {
    const OpenApi *spec = spec_with_schemas(arena, V3_0, "It: {pattern: '(a'}");
    assert_true(
        schema_accepts(arena, answer_schema(spec), value_text(arena, "b"), SCHEMA_EITHER_WAY));
    assert_text_contains(warnings_of(arena, spec), "the pattern is skipped");
}

RUN_TESTS(CASE(every_version_gives_the_same_model),
          CASE(reads_what_only_one_version_has_and_what_authors_get_wrong),
          CASE(says_why_a_document_cannot_be_read), CASE(a_defect_disables_only_its_operation),
          CASE(an_operation_is_compiled_only_when_used_and_shares_its_references),
          CASE(every_operation_gets_a_name_of_its_own),
          CASE(unquoted_statuses_words_and_dates_stay_strings),
          CASE(a_pattern_that_does_not_compile_is_skipped_with_a_warning))
