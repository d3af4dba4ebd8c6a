/* specs.h: small OpenAPI documents for tests, written in YAML's flow style. */
#ifndef AAT_TESTS_OPENAPI_SPECS_H
#define AAT_TESTS_OPENAPI_SPECS_H

#include "openapi/check.h"
#include "unit.h"

#define SWAGGER "swagger: '2.0'"
#define V3_0 "openapi: 3.0.3"
#define V3_1 "openapi: 3.1.0"
#define V3_2 "openapi: 3.2.0"

/* `rest` is the other top-level keys. */
static inline const OpenApi *spec_of(Arena *arena, const char *version, const char *rest) {
    Error error = {.arena = arena};
    const OpenApi *spec = openapi_parse(
        arena, "test.yaml", string_format(arena, "{%s, %s}", version, rest), NULL, &error);
    if (!spec)
        fail_msg("%s: %s", rest, error_message(arena, &error));
    return spec;
}

/* The one operation of a document: POST on `path`, with the keys `keys`. */
static inline const OpenApiOperation *operation_of(Arena *arena, const char *version,
                                                   const char *path, const char *keys) {
    const OpenApi *spec =
        spec_of(arena, version, text_format(arena, "paths: {'%s': {post: {%s}}}", path, keys));
    return openapi_operation(spec, spec->entries.items);
}

#define REF(name) "{$ref: '#/components/schemas/" name "'}"

/* A document whose one operation answers with the component `It` among `schemas`. */
static inline const OpenApi *spec_with_schemas(Arena *arena, const char *version,
                                               const char *schemas) {
    const char *answer = text_equal(version, SWAGGER)
                             ? "schema: " REF("It")
                             : "content: {application/json: {schema: " REF("It") "}}";
    return spec_of(
        arena, version,
        text_format(arena,
                    "paths: {/it: {get: {responses: {200: {%s}}}}}, components: {schemas: {%s}}",
                    answer, schemas));
}

static inline const Schema *answer_schema(const OpenApi *spec) {
    return openapi_success_schema(openapi_operation(spec, spec->entries.items));
}

static inline const Schema *schema_among(Arena *arena, const char *version, const char *schemas) {
    return answer_schema(spec_with_schemas(arena, version, schemas));
}

/* The violations joined by "; ", else "skipped", else "". */
static inline const char *verdict_of(Arena *arena, const Validation *validation) {
    NameList lines = {0};
    LIST_EACH (const Violation, violation, &validation->violations)
        LIST_PUSH(arena, &lines, violation_text(arena, violation));
    return !lines.count && validation->skip_reason ? "skipped" : names_join(arena, &lines, "; ");
}

/* Prints a row that is wrong and counts it, so that one run shows them all. */
static inline int wrong_if_differs(const char *row, const char *input, const char *actual,
                                   const char *expected) {
    if (text_equal(actual, expected))
        return 0;
    print_error("%s\n  given    %s\n  expected %s\n  got      %s\n", row, input, expected, actual);
    return 1;
}

#endif
