#include "../openapi/specs.h"
#include "operation/catalog.h"
#include "operation/fields.h"
#include "operation/parts.h"

static const Operation *create_of(Arena *arena, const char *schema) {
    const OpenApi *spec = spec_of(
        arena, V3_0,
        text_format(arena,
                    "paths: {/things: {post: {requestBody: {content: {application/json: {schema: "
                    "{$ref: '#/components/schemas/T'}}}}, responses: {'201': {}}}}}, "
                    "components: {schemas: {T: %s}}",
                    schema));
    return catalog_create(arena, spec, &(Selector){0}, &(Error){.arena = arena})
        ->operations.items[0];
}

static bool is_listed(const Operation *operation, const RequestField *field) {
    LIST_EACH (const RequestField *const, value, &operation->values)
        if (*value == field)
            return true;
    return false;
}

/* `path` has dots between its steps, and a 0 for an element. */
static const char *describe(Arena *arena, const char *schema, const char *path) {
    const Operation *operation = create_of(arena, schema);
    const RequestField *field = field_of_body(arena, operation, operation->media->schema);
    for (String rest = string_of(path), step; string_next_piece(&rest, '.', &step);)
        field = string_is(step, "0") ? field_element(arena, field, 0)
                                     : field_member(arena, field, step);
    return text_format(arena, "%s%s%s%s%s", is_listed(operation, field) ? "listed" : "grown",
                       field->schema ? "" : " undescribed", field->required ? " required" : "",
                       field->is_reference ? " reference" : "",
                       field_is_for_ids(arena, field) ? " for-ids" : "");
}

#define RECURSIVE                                                                                  \
    "{properties: {next: {$ref: '#/components/schemas/T'}, owner: {type: integer}, "               \
    "pages: {type: integer}}, required: [pages]}"

TEST(a_field_means_the_same_in_the_tree_and_beyond_it) {
    static const char *const rows[][3] = {
        {RECURSIVE, "owner", "listed reference for-ids"},
        {RECURSIVE, "next.next.next.next.next.next.next.owner", "grown reference for-ids"},
        {RECURSIVE, "pages", "listed required"},
        {RECURSIVE, "next.next.next.next.next.next.next.pages", "grown required"},
        {RECURSIVE, "cartId", "grown undescribed reference for-ids"},
        {RECURSIVE, "extra.colour", "grown undescribed"},
        {"{properties: {a: {}, id: {type: string, readOnly: true}}, required: [id]}", "id",
         "grown reference for-ids"},
        {"{properties: {tagIds: {type: array, items: {type: string}}}}", "tagIds.0",
         "listed required reference for-ids"},
        {"{properties: {tagIds: {type: array, minItems: 2, items: {type: string}}}}", "tagIds",
         "listed reference for-ids"},
        {"{properties: {tagIds: {type: array, minItems: 2, items: {type: string}}}}", "tagIds.0",
         "grown required reference for-ids"},
        {"{properties: {words: {type: array, minItems: 2, items: {type: string}}}}", "words",
         "listed"},
        {"{properties: {trace: {type: string, format: uuid}}}", "trace", "listed reference"},
        {"{properties: {kindId: {type: string, enum: [a]}}}", "kindId", "listed"},
    };
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        wrong += wrong_if_differs("field", rows[i][1], describe(arena, rows[i][0], rows[i][1]),
                                  rows[i][2]);
    assert_int_equal(wrong, 0);
}

TEST(a_list_of_lists_of_itself_has_an_end) {
    assert_string_equal(describe(arena,
                                 "{type: array, minItems: 2, items: {$ref: "
                                 "'#/components/schemas/T'}}",
                                 "0.0.0"),
                        "grown required");
}

RUN_TESTS(CASE(a_field_means_the_same_in_the_tree_and_beyond_it),
          CASE(a_list_of_lists_of_itself_has_an_end))
