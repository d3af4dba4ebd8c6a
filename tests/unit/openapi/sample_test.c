/* Sample values: valid for every size and seed, bounded, and harmless. */
#include "base/utf8.h"
#include "openapi/sample.h"
#include "openapi/specs.h"

enum { SEEDS = 12 };

static const char *const satisfiable[] = {
    "It: {type: integer, minimum: 9007199254740993, maximum: 9007199254740993}",
    "It: {type: integer, exclusiveMinimum: -3, exclusiveMaximum: -1}",
    "It: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.001}",
    "It: {type: integer, multipleOf: 2.5, minimum: 6}",
    "It: {allOf: [{multipleOf: 4}, {multipleOf: 6}, {type: integer, minimum: 1, maximum: 30}]}",
    "It: {type: string, minLength: 40, format: email}",
    "It: {type: string, format: int64}",
    "It: {type: string, format: byte, maxLength: 6}",
    "It: {type: string, format: date-time}",
    "It: {type: string, format: uri, pattern: '^https://'}",
    "It: {type: string, pattern: '^[A-Z]{2}\\d{2}(-[a-f]{3}){2}$'}",
    "It: {type: string, pattern: '^(?!admin)(?=.*\\d)[a-z0-9]+$', minLength: 12, maxLength: 12}",
    "It: {type: string, pattern: '^\\p{Lu}\\p{Ll}+$'}",
    "It: {type: array, minItems: 3, uniqueItems: true, items: {enum: [a, b, c]}}",
    "It: {type: array, prefixItems: [{type: boolean}], contains: {const: 5}}",
    "It: {type: object, minProperties: 2, additionalProperties: {type: integer}}",
    "It: {properties: {a: {}, b: {}}, required: [a], dependentRequired: {a: [b]}}",
    "It: {required: [a], properties: {a: {const: 1}}, if: {required: [a]}, then: {required: [b]}}",
    "It: {oneOf: [{required: [a]}, {required: [b]}], properties: {a: {}, b: {}}}",
    "It: {allOf: [{properties: {n: {minimum: 5}}}, {required: [n], properties: {n: {maximum: "
    "5}}}]}",
    "It: {type: string, not: {const: ''}}",
    "It: {required: [name], properties: {name: {type: string}, parent: " REF("It") "}}",
    "It: {required: [children], properties: {children: {type: array, items: " REF("It") "}}}",
    "It: {oneOf: [{type: object, required: [not], properties: {not: " REF(
        "It") "}}, {type: string}]}",
    "It: {oneOf: [" REF("A") ", " REF("B") "], discriminator: {propertyName: kind}}, "
                                           "A: {type: object}, B: {type: object}",
};

TEST(a_sample_of_every_size_is_valid_and_harmless) {
    for (size_t i = 0; i < COUNT_OF(satisfiable); i++) {
        const Schema *schema = schema_among(arena, V3_1, satisfiable[i]);
        for (uint64_t draw = 0; draw < SAMPLE_RANDOM + SEEDS; draw++) {
            Random random = random_create(draw);
            SampleOptions options = {draw < SAMPLE_RANDOM ? (SampleSize)draw : SAMPLE_RANDOM,
                                     SCHEMA_IN_REQUEST, &random};
            const Value *sample = schema_sample(arena, schema, &options);
            if (!sample || !schema_accepts(arena, schema, sample, SCHEMA_IN_REQUEST) ||
                !sample_is_harmless(sample))
                fail_msg("%s, draw %d: %s", satisfiable[i], (int)draw,
                         json_encode(arena, sample).bytes);
        }
    }
}

static const Value *sample_of(Arena *arena, const char *schemas, SampleOptions options) {
    return schema_sample(arena, schema_among(arena, V3_0, schemas), &options);
}

TEST(a_schema_that_contradicts_itself_has_no_sample) {
    assert_null(
        sample_of(arena, "It: {type: integer, minimum: 2, maximum: 1}", (SampleOptions){0}));
    assert_null(
        sample_of(arena, "It: {allOf: [{type: string}, {type: array}]}", (SampleOptions){0}));
    assert_null(sample_of(arena,
                          "It: {type: object, required: [me], properties: {me: " REF("It") "}}",
                          (SampleOptions){0}));
}

TEST(size_and_direction_choose_the_properties) {
    const char *schemas = "It: {required: [id, a], properties: {id: {readOnly: true, enum: [1]}, "
                          "a: {enum: [2]}, b: {enum: [3]}, c: {properties: {d: {enum: [4]}}}}}";
    assert_json_is(sample_of(arena, schemas, (SampleOptions){SAMPLE_MINIMAL, SCHEMA_IN_REQUEST}),
                   "{\"a\":2}");
    assert_json_is(sample_of(arena, schemas, (SampleOptions){SAMPLE_TYPICAL, SCHEMA_IN_REQUEST}),
                   "{\"a\":2,\"b\":3}");
    assert_json_is(sample_of(arena, schemas, (SampleOptions){SAMPLE_FULL, SCHEMA_IN_RESPONSE}),
                   "{\"id\":1,\"a\":2,\"b\":3,\"c\":{\"d\":4}}");
}

TEST(an_example_is_used_only_if_valid_and_harmless) {
    SampleOptions options = {.use_examples = true};
    assert_json_is(sample_of(arena, "It: {type: integer, example: 42}", options), "42");
    assert_json_is(sample_of(arena, "It: {type: integer, maximum: 1, example: 42}", options), "1");
    const Value *address =
        sample_of(arena, "It: {type: string, format: email, example: ann@example.com}", options);
    assert_true(string_ends_with(value_as_string(address), STRING(".example")));
}

TEST(a_sample_can_be_given_any_length) {
    const Schema *schema = schema_among(arena, V3_0, "It: {pattern: '^[a-c]+$', maxLength: 5}");
    const Value *sample = schema_sample_of_size(arena, schema, &(SampleOptions){0}, 6);
    assert_int_equal(utf8_length(value_as_string(sample)), 6);
    assert_int_equal(strspn(string_to_text(arena, sample->text), "abc"), 6);
}

/* Thirty schemas that each refer twice to the next have a billion paths. */
static const Schema *doubling_chain(Arena *arena, const char *opening, const char *middle,
                                    const char *closing) {
    Buffer schemas = {.arena = arena};
    buffer_add_text(&schemas, "It: " REF("S0") ", S30: {type: integer}");
    for (int i = 0; i < 30; i++)
        buffer_format(&schemas, ", S%d: {%s" REF("S%d") "%s" REF("S%d") "%s}", i, opening, i + 1,
                      middle, i + 1, closing);
    return schema_among(arena, V3_0, buffer_text(&schemas));
}

TEST(shared_schemas_do_not_multiply_the_work) {
    const Schema *schemas[] = {
        doubling_chain(arena, "properties: {a: ", ", b: ", "}"),
        doubling_chain(arena, "allOf: [", ", ", "]"),
        doubling_chain(arena, "anyOf: [", ", ", "]"),
    };
    Arena *scratch = arena_create();
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        assert_non_null(schema_sample(scratch, schemas[i], &(SampleOptions){SAMPLE_FULL}));
        Validation validation = {0};
        schema_validate(scratch, schemas[i], value_text(arena, "x"), SCHEMA_EITHER_WAY, "",
                        &validation);
        assert_int_equal(validation.violations.count, i > 0);
    }
    assert_true(arena_size(scratch) < 16 * MEGABYTE);
    arena_destroy(scratch);
}

RUN_TESTS(CASE(a_sample_of_every_size_is_valid_and_harmless),
          CASE(a_schema_that_contradicts_itself_has_no_sample),
          CASE(size_and_direction_choose_the_properties),
          CASE(an_example_is_used_only_if_valid_and_harmless),
          CASE(a_sample_can_be_given_any_length), CASE(shared_schemas_do_not_multiply_the_work))
