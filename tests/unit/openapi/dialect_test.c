/* What OpenAPI adds to JSON Schema, and what violations say. */
#include "openapi/specs.h"

typedef struct {
    const char *schemas, *value, *expected;
    SchemaDirection direction;
} Row;

static void check_rows(Arena *arena, const char *version, const Row *rows, size_t count) {
    int wrong = 0;
    for (const Row *row = rows; row < rows + count; row++) {
        Validation validation = {0};
        schema_validate(arena, schema_among(arena, version, row->schemas),
                        unit_value(arena, row->value), row->direction, "body", &validation);
        wrong += wrong_if_differs(row->schemas, row->value, verdict_of(arena, &validation),
                                  row->expected);
    }
    assert_int_equal(wrong, 0);
}

TEST(nullable_allows_null_wherever_it_is_written) {
    static const Row rows[] = {
        {"It: {type: string}", "null", "body: must be a string, not null"},
        {"It: {type: string, nullable: true}", "null", ""},
        {"It: {type: string, x-nullable: true}", "null", ""},
        {"It: {type: string, nullable: true, enum: [a]}", "null", ""},
        {"It: {anyOf: [{type: integer}, {type: string, nullable: true}]}", "null", ""},
        {"It: {nullable: true, anyOf: [{type: integer}, {type: string}]}", "null", ""},
        {"It: {oneOf: [{type: integer, nullable: true}, {type: string, nullable: true}]}", "null",
         ""},
        {"It: {nullable: true, allOf: [" REF("A") "]}, A: {type: object}", "null", ""},
        {"It: {nullable: true, $ref: '#/components/schemas/A'}, A: {type: object}", "null", ""},
    };
    check_rows(arena, V3_0, rows, COUNT_OF(rows));
}

#define DEVICE                                                                                     \
    "{required: [serial, pin], properties: {serial: {readOnly: true}, pin: {writeOnly: true}}}"

TEST(a_one_way_property_is_required_only_in_its_direction) {
    static const Row rows[] = {
        {"It: " DEVICE, "{}", "body.pin: is required", SCHEMA_IN_REQUEST},
        {"It: " DEVICE, "{}", "body.serial: is required", SCHEMA_IN_RESPONSE},
        {"It: {allOf: [{required: [id]}, {properties: {id: " REF("Id") "}}]}, Id: {readOnly: true}",
         "{}", "", SCHEMA_IN_REQUEST},
    };
    check_rows(arena, V3_0, rows, COUNT_OF(rows));
}

#define CAT_AND_DOG                                                                                \
    "Cat: {properties: {lives: {type: integer}}}, Dog: {properties: {tricks: {type: array}}}"
#define PET                                                                                        \
    "It: {oneOf: [" REF("Cat") ", " REF("Dog") "], discriminator: {propertyName: kind, "           \
                                               "mapping: {cat: Cat}}}, " CAT_AND_DOG
#define BASE                                                                                       \
    "It: {discriminator: {propertyName: kind}}, Cat: {allOf: [" REF("It") ", {required: "          \
                                                                          "[lives]}]}"

TEST(a_discriminator_picks_the_branch) {
    static const Row rows[] = {
        {PET, "{kind: cat, lives: 9}", ""},
        {PET, "{kind: cat, lives: many}", "body.lives: must be an integer, not a string"},
        {PET, "{kind: Dog, lives: many}", ""},
        {PET, "{kind: fish}", "body.kind: must be one of \"cat\", \"Dog\""},
        {PET, "{}", "body.kind: is required"},
        {BASE, "{kind: Cat}", "body.lives: is required"},
        {BASE, "{kind: Fish}", ""},
    };
    check_rows(arena, V3_0, rows, COUNT_OF(rows));
}

TEST(a_violation_names_the_path_and_what_is_wanted) {
    static const Row rows[] = {
        {"It: {properties: {lines: {items: {properties: {sku: {minLength: 3}}}}}}",
         "{lines: [{sku: abc}, {sku: éé}]}", "body.lines[1].sku: must have at least 3 characters"},
        {"It: {additionalProperties: false}", "{a.b: 1}", "body[\"a.b\"]: is not allowed"},
        {"It: {type: integer}", "1.5", "body: must be an integer, not a fraction"},
        {"It: {type: integer}", "1.0", ""},
        {"It: {maximum: 9007199254740993}", "9007199254740993", ""},
        {"It: {maximum: 9007199254740993}", "9007199254740994",
         "body: must be at most 9007199254740993"},
        {"It: {multipleOf: 0.01}", "19.99", ""},
        {"It: {minimum: 0, exclusiveMinimum: true}", "0", "body: must be greater than 0"},
        {"It: {type: string, format: int64}", "'9223372036854775808'",
         "body: must be a 64-bit integer"},
        {"It: {format: made-up}", "anything", ""},
        {"It: {pattern: '^a$'}", "\"a\\n\"", "body: must match the pattern ^a$"},
        {"It: {pattern: '^(a+)+$'}", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab",
         "skipped"},
        {"It: {oneOf: [" REF("Cat") ", " REF("Dog") "]}, " CAT_AND_DOG, "{}",
         "body: must fit exactly one branch of oneOf, but fits Cat and Dog"},
        {"It: {oneOf: [{required: [iban], properties: {by: {enum: [bank]}}}, "
         "{required: [number, expiry], properties: {by: {enum: [card]}}}]}",
         "{by: card, number: 4}", "body.expiry: is required"},
    };
    check_rows(arena, V3_0, rows, COUNT_OF(rows));
}

TEST(common_slips_in_a_schema_raise_no_alarm) {
    static const Row rows[] = {
        {"It: {type: string, enum: [1, 2]}", "'1'", ""},
        {"It: {type: integer, enum: ['1', '2']}", "1", ""},
        {"It: {type: array, enum: [a, b]}", "[a]", ""},
        {"It: {type: integer, enum: ['1 (Plan)', '2 (User)']}", "1", ""},
        {"It: {oneOf: [" REF(
             "Cat") "], discriminator: {propertyName: kind, mapping: {cat: '#/no'}}}, " CAT_AND_DOG,
         "{kind: cat}", "skipped"},
        {"It: {enum: []}", "a", ""},
        {"It: {type: string, pattern: '/^[a-z]+$/i'}", "Abc", ""},
        {"It: {properties: {a: {required: true}}}", "{}", ""},
        {"It: {type: Timestamp}", "1", ""},
        {"It: {properties: {a: " REF("Missing") "}}", "{a: 1}", "skipped"},
    };
    check_rows(arena, V3_0, rows, COUNT_OF(rows));
}

TEST(the_siblings_of_a_reference_count_only_from_3_1) {
    const char *schemas = "It: {$ref: '#/components/schemas/A', maximum: 1}, A: {type: integer}";
    check_rows(arena, V3_0, &(Row){schemas, "2", ""}, 1);
    check_rows(arena, V3_1, &(Row){schemas, "2", "body: must be at most 1"}, 1);
}

RUN_TESTS(CASE(nullable_allows_null_wherever_it_is_written),
          CASE(a_one_way_property_is_required_only_in_its_direction),
          CASE(a_discriminator_picks_the_branch),
          CASE(a_violation_names_the_path_and_what_is_wanted),
          CASE(common_slips_in_a_schema_raise_no_alarm),
          CASE(the_siblings_of_a_reference_count_only_from_3_1))
