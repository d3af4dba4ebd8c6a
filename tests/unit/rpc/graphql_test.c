#include "base/random.h"
#include "rpc/error_text.h"
#include "rpc/extensions.h"
#include "rpc/graphql/graphql.h"
#include "unit.h"

static const char rich_schema[] =
    "schema @link(url: \"x\", import: [\"@key\", {a: 1.5e3}]) { query: Root mutation: Acts }\n"
    "directive @key(fields: String = \"id\") repeatable on OBJECT | INTERFACE\n"
    "\"\"\"A \\\"\"\" block\"\"\" interface Node { id: ID! } scalar DateTime # a comment\n"
    "type Cat implements & Node @key { id: ID! size: Int friend: Cat deleteAll: Int\n"
    "  toys(first: Int!, kind: Kind): [Toy!] photo(width: Int!): String }\n"
    "type Toy { id: ID! size: String maker: Maker } type Maker { id: ID! }\n"
    "union Any = | Cat | Toy enum Kind { \"soft\" BALL @deprecated MOUSE }\n"
    "input CatInput { name: String! born: DateTime size: Int! = 3 }\n"
    "type Root { cat(id: ID!): Cat } extend type Root { any: Any }\n"
    "type Acts { addCat(input: CatInput!): Cat }\n";

static const Value *translate(Arena *arena, String sdl, Error *error) {
    const Value *schema = graphql_parse_sdl(arena, source_create(arena, "a.graphql", sdl), error);
    return schema ? graphql_translate(arena, schema, error) : NULL;
}

TEST(writes_a_bounded_document_for_each_field) {
    static const char *const rows[][3] = {
        {"/query/cat", "get",
         "query aat_cat($id: ID!, $toys_first: Int = 5, $toys_kind: Kind) { result: cat(id: $id) "
         "{ id size toys(first: $toys_first, kind: $toys_kind) { id size } } }"},
        {"/query/any", "get",
         "query aat_any($toys_first: Int = 5, $toys_kind: Kind) { result: any { __typename "
         "... on Cat { id size friend { id size } toys(first: $toys_first, kind: $toys_kind) "
         "{ id size } } ... on Toy { id maker { id } } } }"},
        {"/mutation/addCat", "post",
         "mutation aat_addCat($name: String!, $born: DateTime, $size: Int) { result: "
         "addCat(input: { name: $name, born: $born, size: $size }) { id size } }"}};
    Error error = {.arena = arena};
    const Value *paths = value_get(translate(arena, string_of(rich_schema), &error), "paths");
    assert_string_equal(error_message(arena, &error), "");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(
            value_as_string(
                value_get(value_get(value_get(paths, rows[i][0]), rows[i][1]), EXTENSION_GRAPHQL)),
            rows[i][2]);
}

TEST(says_what_is_wrong_with_a_schema) {
    static const char *const rows[][2] = {
        {"type Query { a: }", "1:17: expected a name, not \"}\""},
        {"type Query { a: Int", "expected \"}\", not the end of the file"},
        {"\n\"open", "2:1: this string has no end"},
        {"query { a }", "expected a definition"},
        {"type A { a: Int } enum A { B }", "already a type of another kind"},
        {"type Query { a: [[[[[[[[[[Int]]]]]]]]]] }", "nested deeper than the limit"},
        {"type A { a: Int }", "has no query or mutation"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Error error = {.arena = arena};
        assert_null(translate(arena, string_of(rows[i][0]), &error));
        assert_text_contains(error_message(arena, &error), rows[i][1]);
    }
}

TEST(a_name_from_a_server_cannot_change_a_document) {
    Error error = {.arena = arena};
    const Value *schema = unit_value(
        arena, "{queryType: {name: Q}, types: [{kind: OBJECT, name: Q, fields: [{name: 'a } "
               "mutation { wipe', type: {name: Q}}]}]}");
    assert_null(graphql_translate(arena, schema, &error));
    assert_text_contains(error_message(arena, &error), "is not a GraphQL name");
}

TEST(a_damaged_schema_is_translated_or_refused_with_one_reason) {
    Random random = random_derive(1, STRING("sdl"), 0);
    String whole = string_of(rich_schema);
    for (int i = 0; i < 1000; i++) {
        size_t cut = random_below(&random, whole.length);
        size_t resume = cut + random_below(&random, 12) - (cut > 6 ? 6 : 0);
        Error error = {.arena = arena};
        const Value *document = translate(arena,
                                          string_concat(arena, string_slice(whole, 0, cut),
                                                        string_slice(whole, resume, NOT_FOUND)),
                                          &error);
        assert_int_equal(error.error_count, document ? 0 : 1);
    }
}

TEST(reads_an_answer_as_a_status) {
    static const char query[] = "query aat_a { result: a { id } }",
                      change[] = "mutation aat_a { result: a { id } }",
                      delete[] = "mutation aat_deleteA($id: ID!) { result: deleteA(id: $id) }";
    static const struct {
        const char *document;
        int http, status;
        const char *body;
    } rows[] = {
        {query, 200, 0, "{data: {result: {id: 1}}}"},
        {query, 200, 404, "{data: {result: null}}"},
        {delete, 200, 0, "{data: {result: null}}"},
        {delete, 200, 404, "{data: {result: false}}"},
        {change, 200, 409, "{data: {result: {userErrors: [{message: already there}]}}}"},
        {change, 200, 0, "{data: {result: {userErrors: []}}}"},
        {query, 200, 404, "{data: {result: {__typename: NotFoundError}}}"},
        {query, 500, 400, "{errors: [{message: 'Variable \"$a\" got invalid value panic'}]}"},
        {query, 200, 401, "{errors: [{message: x, extensions: {code: UNAUTHENTICATED}}]}"},
        {query, 200, 400, "{errors: [{message: sold out, path: [result]}]}"},
        {query, 200, 500, "{errors: [{message: x, extensions: {code: INTERNAL_SERVER_ERROR}}]}"},
        {query, 200, 404, "{errors: [{message: not found, extensions: {code: INTERNAL}}]}"},
        {query, 200, 500, "{errors: [{message: Cannot return null for non-nullable field A.b}]}"},
        {query, 200, 500, "{errors: [{message: not found}, {message: division by zero}]}"},
        {change, 200, 0, "{data: null, errors: [{message: forbidden, path: [result, id]}]}"},
        {query, 429, 0, "{errors: [{message: x}]}"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (envelope_read_answer(arena,
                                 string_format(arena, "{\"query\": \"%s\"}", rows[i].document),
                                 rows[i].http, unit_value(arena, rows[i].body))
                .status != rows[i].status)
            fail_msg("%s is not read as %d", rows[i].body, rows[i].status);
}

TEST(tells_a_refusal_from_a_crash_by_its_words) {
    static const struct {
        const char *text;
        int status;
    } rows[] = {{"runtime error: invalid memory address", 500},
                {"invalid page token", 400},
                {"NOT_FOUND", 404},
                {"name \"panic\" is already taken", 409},
                {"could not store \"invalid\"", 0},
                {"", 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(error_text_status(arena, string_of(rows[i].text)), rows[i].status);
}

RUN_TESTS(CASE(writes_a_bounded_document_for_each_field), CASE(says_what_is_wrong_with_a_schema),
          CASE(a_name_from_a_server_cannot_change_a_document),
          CASE(a_damaged_schema_is_translated_or_refused_with_one_reason),
          CASE(reads_an_answer_as_a_status), CASE(tells_a_refusal_from_a_crash_by_its_words))
