/* Fills the objects whose spec lists no properties, as a refusal suggests. Until one does, such an
 * object has one stand-in member. */
#include "infer/reach/complaint.h"
#include "infer/reach/literals.h"
#include "infer/reach/search.h"
#include "ledger/guessable.h"
#include "names/words.h"

static bool try_member(Search *search, const Fill *object, String name, const Value *value) {
    Value *members = value_copy_shallow(search->arena, object->value);
    value_set(search->arena, members, name, value);
    return search_try_fill(search, &(Fill){.field = object->field, .value = members});
}

/* Its members, less the one that only stood in for those that the refusal now names. In a map of
 * one type they take over its value, which may have been mended. */
static Value *with_members(Arena *arena, const Fill *object, const StringList *names) {
    Value *members = value_copy_shallow(arena, object->value);
    const Value *stand_in = value_get(members, FRESH_PREFIX);
    bool is_typed = schema_view(object->field->schema)->additional != NULL;
    LIST_EACH (const String, name, names) {
        if (value_lookup(members, *name) || string_equal_fold(*name, object->field->name))
            continue;
        value_set(arena, members, STRING(FRESH_PREFIX), NULL);
        value_add_member(arena, members, *name,
                         stand_in && is_typed
                             ? stand_in
                             : member_values(arena, object->field, *name, STRING("")).items[0]);
    }
    return members;
}

/* Gives an object whose spec lists no properties the ones that the refusal asks for. `object` gets
 * the result, whether or not that helps. */
static bool try_members(Search *search, const RequestField *field, Fill *object) {
    Arena *arena = search->arena;
    const Fill *current = call_fill(search->lead.call, field);
    if (!current && field->depth > 0)
        current = &literal_fills(arena, search->drafter->operation, field).items[0];
    const Value *before =
        current && value_is(current->value, VALUE_OBJECT) ? current->value : value_object(arena);
    StringList names = complaint_missing_names(arena, search->lead.answer.complaint, false);
    *object = (Fill){.field = field, .value = before};
    object->value = with_members(arena, object, &names);
    return !value_equal(object->value, before) && search_try_fill(search, object);
}

/* Then mends the members that it names. If it names nothing, it may be about the stand-in. */
static bool fill_free_form(Search *search, const RequestField *field, bool names_nothing) {
    Arena *arena = search->arena;
    Fill object;
    if (try_members(search, field, &object))
        return true;
    for (String rest = string_of(search->lead.answer.complaint), line;
         string_next_piece(&rest, '\n', &line);) {
        VALUE_EACH_MEMBER (member, object.value) {
            bool may_be_meant = names_nothing && string_is(member->key, FRESH_PREFIX);
            if (!may_be_meant &&
                !words_contain(words_of(arena, line), words_of(arena, member->key)))
                continue;
            PoolValues values = member_values(arena, field, member->key, line);
            for (size_t i = 0; i < values.count - may_be_meant; i++)
                if (try_member(search, &object, member->key, values.items[i]))
                    return true;
        }
    }
    return false;
}

static bool is_free_form(const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    return !field->parameter && view->properties.count == 0 &&
           (view->type == SCHEMA_OBJECT || (view->type == SCHEMA_ANY_TYPE && field->depth == 0));
}

bool search_try_free_forms(Search *search, bool names_nothing) {
    LIST_EACH (const RequestField *const, field, &search->drafter->operation->values)
        if (is_free_form(*field) && search->lead.answer.status != 404 &&
            ((*field)->depth == 0 || call_fill(search->lead.call, *field)) &&
            fill_free_form(search, *field, names_nothing))
            return true;
    return false;
}

bool search_try_keys(Search *search, const Mentions *mentions) {
    Fill object;
    LIST_EACH (const Mention, mention, mentions) {
        if (!mention->inner || !call_sends(search->lead.call, mention->field))
            continue;
        if (is_free_form(mention->field) && try_members(search, mention->field, &object))
            return true;
        LIST_EACH (const RequestField *const, part, &mention->field->children)
            if ((*part)->kind == FIELD_VALUE && is_free_form(*part) &&
                try_members(search, *part, &object))
                return true;
    }
    return false;
}
