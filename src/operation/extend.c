#include "operation/extend.h"

#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "operation/fields.h"
#include "operation/tree.h"

enum { ADDED_LIMIT = 6 };

static bool has_room_for(const Operation *operation, const char *words, const char *input) {
    size_t added = 0;
    LIST_EACH (const RequestField *const, field, &operation->values) {
        added += (*field)->depth == 1 && !(*field)->schema;
        for (const RequestField *at = *field; at; at = at->parent)
            if (words_equal(at->words, words) || text_equal(at->input, input))
                return false;
    }
    return added < ADDED_LIMIT;
}

const RequestField *operation_add_property(Arena *arena, const Operation *operation, String name) {
    RequestField *body = (RequestField *)operation_body(operation);
    const char *words = words_of(arena, name), *input = words_to_camel_case(arena, words);
    if (!body || body->kind != FIELD_OBJECT || !has_room_for(operation, words, input))
        return NULL;
    /* Nothing says what a bare `id` would pick, or how far a switch would reach. */
    if (!*words_without(arena, words, ID_WORDS) || words_mean_widening(words) ||
        words_use(words, FILTER_WORDS))
        return NULL;
    name = string_copy(arena, name);
    RequestField *field = field_grow(arena, body, FIELD_OBJECT, NULL, &name);
    field->required = false;
    field->input = input;
    /* With no type to tell by, the name of a kind is enough. */
    field->is_reference |= field->names_kind;
    LIST_PUSH(arena, &body->children, field);
    LIST_PUSH(arena, &((Operation *)operation)->values, field);
    return field;
}

bool operation_add_declared(Arena *arena, const Operation *operation, const RequestField *holder,
                            const char *words) {
    while (holder->kind == FIELD_ARRAY)
        holder = holder->children.items[0];
    size_t known = operation->values.count;
    LIST_EACH (const SchemaProperty, property, &schema_view(holder->schema)->properties) {
        if (holder->kind != FIELD_OBJECT || holder->parameter ||
            !words_equal(words_of(arena, property->name), words) ||
            !operation_grow_property(arena, (Operation *)operation, (RequestField *)holder,
                                     property))
            continue;
        operation_name_fields(arena, operation, known);
        operation_mark_fields(arena, operation, known);
        return true;
    }
    return false;
}
