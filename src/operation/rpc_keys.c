#include "operation/rpc_keys.h"

#include "names/meaning.h"
#include "names/words.h"
#include "rpc/extensions.h"

static const RequestField *field_at(const RequestField *field, String path) {
    for (String name; field && string_next_piece(&path, '.', &name);) {
        const RequestField *holder = field;
        field = NULL;
        LIST_EACH (const RequestField *const, child, &holder->children)
            if (holder->kind == FIELD_OBJECT && string_equal((*child)->name, name))
                field = *child;
    }
    return field && field->kind == FIELD_VALUE ? field : NULL;
}

void field_require(const RequestField *field) {
    for (; field; field = field->parent)
        ((RequestField *)field)->required = true;
}

const RequestField *operation_mark_rpc_keys(Arena *arena, Operation *operation) {
    const RequestField *innermost = NULL, *innermost_id = NULL;
    VALUE_EACH_MEMBER (key, entry_extension(operation->declared->entry, EXTENSION_KEYS)) {
        const RequestFields *roots = &operation->roots;
        RequestField *field = (RequestField *)field_at(
            roots->count > 0 ? roots->items[roots->count - 1] : NULL, key->key);
        field_require(field);
        if (!field || schema_view(field->schema)->enumeration)
            continue;
        /* `name` and `parent` say nothing of their kind, but workflowId does. */
        if (!*field->noun || text_equal(field->noun, "parent"))
            field->noun = words_of(arena, value_as_string(key->value));
        field->is_reference = true;
        /* Only the innermost may be a new name; the others pick what holds it. */
        if (innermost)
            ((RequestField *)innermost)->is_id = true;
        innermost = field;
        innermost_id = words_mean_id(words_last(field->words)) ? field : innermost_id;
    }
    if (innermost && operation->effect == EFFECT_CREATE &&
        entry_extension(operation->declared->entry, EXTENSION_ENDS_IN_KEY))
        operation->answer_noun = innermost->noun;
    /* POST /jobs/{job_id}/signal/{signal_name} changes the job. */
    return innermost_id && operation->effect == EFFECT_CHANGE ? innermost_id : innermost;
}
