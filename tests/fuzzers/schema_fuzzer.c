/* A JSON Schema and a value. The input's length picks the dialect. */
#include "fuzzer.h"
#include "openapi/sample.h"

static void check_validation(Arena *arena, const Schema *schema, const Value *value) {
    Validation validation = {0};
    bool valid = schema_validate(arena, schema, value, SCHEMA_IN_REQUEST, "body", &validation);
    REQUIRE(valid == (validation.violations.count == 0));
    if (!validation.skip_reason)
        REQUIRE(valid == schema_accepts(arena, schema, value, SCHEMA_IN_REQUEST));
}

static void check_sample(Arena *arena, const Schema *schema, SampleSize size, uint64_t seed) {
    Random random = random_create(seed);
    SampleOptions options = {.size = size,
                             .direction = SCHEMA_IN_REQUEST,
                             .random = &random,
                             .use_examples = seed & 1,
                             .use_names = seed & 2};
    const Value *sample = schema_sample(arena, schema, &options);
    if (!sample)
        return;
    const Value *sent = json_parse(arena, json_encode(arena, sample), NULL);
    REQUIRE(sent && schema_accepts(arena, schema, sent, SCHEMA_IN_REQUEST));
}

void fuzz(Arena *arena, String input) {
    uint64_t seed = string_hash(input);
    SchemaOptions options = {.dialect = input.length % (SCHEMA_OPENAPI_3_1 + 1)};
    const Value *document = json_parse(arena, next_part(arena, &input), NULL);
    const Value *value = json_parse(arena, next_part(arena, &input), NULL);
    /* A reference to a file would be followed. */
    if (!document || string_contains_fold(json_encode(arena, document), STRING("file:")))
        return;
    Error error = {.arena = arena};
    const Schema *schema = schema_compile(arena, document, &options, &error);
    require_explained(schema, &error);
    if (value)
        check_validation(arena, schema, value);
    check_sample(arena, schema, (seed >> 2) % (SAMPLE_RANDOM + 1), seed);
}
