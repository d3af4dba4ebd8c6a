/* Fills a call from a thing of its own kind that a read has shown: that is a body which the server
 * has accepted once. */
#include "data/json_path.h"
#include "infer/reach/literals.h"
#include "infer/reach/search.h"
#include "names/credential_names.h"
#include "names/meaning.h"

enum { ENVELOPE_DEPTH = 3 };

typedef struct {
    Search *search;
    Call *call;
    const Call *read; /* of the call's own subject; NULL if the row is an older thing's */
} Copier;

typedef struct {
    const Value *value;
    const char *path;
    size_t shared_names;
} Row;

/* The object in `value` that has the most of the field's properties. */
static void find_row(Arena *arena, const RequestField *field, Row at, size_t depth, Row *best) {
    at.shared_names = 0;
    LIST_EACH (const RequestField *const, child, &field->children)
        at.shared_names += value_lookup(at.value, (*child)->name) != NULL;
    *best = at.shared_names > best->shared_names ? at : *best;
    if (depth > 0 && value_at(at.value, 0))
        find_row(arena, field,
                 (Row){.value = value_at(at.value, 0),
                       .path = json_path_extend(arena, at.path, STRING("0"))},
                 depth - 1, best);
    VALUE_EACH_MEMBER (member, depth > 0 ? at.value : NULL)
        if (value_count(member->value) > 0)
            find_row(arena, field,
                     (Row){.value = member->value,
                           .path = json_path_extend(arena, at.path, member->key)},
                     depth - 1, best);
}

static void copy_value(Copier *copier, const RequestField *field, Row at) {
    Explorer *explorer = copier->search->drafter->explorer;
    Arena *arena = explorer->arena;
    Fill fill;
    if (copier->read && value_count(at.value) == 0 && !value_is(at.value, VALUE_BOOLEAN))
        fill = (Fill){.field = field,
                      .value = at.value,
                      .source = copier->read,
                      .locator = {.kind = LOCATOR_BODY, .text = at.path}};
    else if (name_is_credential(field->name) || !literal_fill(arena, field, at.value, &fill))
        return;
    /* An older thing's own key would have an upsert overwrite it, or a create clash with it. */
    bool is_own_key = words_mean_key(field->words) || field->is_id;
    bool may_borrow =
        copier->read || pool_is_shared(&explorer->pool, field, at.value) ||
        (!is_own_key && (explorer->catalog->is_disposable || call_is_scoped(copier->call, NULL)));
    if (may_borrow && fill_is_safe(explorer, copier->call, &fill)) {
        draft_include(copier->search->drafter, copier->call, field);
        call_set(arena, copier->call, fill);
    } else if (!field->is_id) {
        draft_include(copier->search->drafter, copier->call, field);
    }
}

static void copy_fields(Copier *copier, const RequestField *field, Row at) {
    Arena *arena = copier->search->arena;
    if (value_is_empty(at.value))
        return;
    if (field->kind == FIELD_VALUE)
        copy_value(copier, field, at);
    else if (field->kind == FIELD_ARRAY)
        copy_fields(copier, field->children.items[0],
                    (Row){.value = value_at(at.value, 0),
                          .path = json_path_extend(arena, at.path, STRING("0"))});
    else if (field->kind == FIELD_OBJECT)
        LIST_EACH (const RequestField *const, child, &field->children)
            copy_fields(copier, *child,
                        (Row){.value = value_lookup(at.value, (*child)->name),
                              .path = json_path_extend(arena, at.path, (*child)->name)});
}

static void try_row_of(Search *search, const Value *shown, const Call *read) {
    const RequestField *body = operation_body(search->drafter->operation);
    if (body->children.count == 1 && body->children.items[0]->kind == FIELD_OBJECT)
        body = body->children.items[0];
    Row row = {0};
    find_row(search->arena, body, (Row){.value = shown, .path = ""}, ENVELOPE_DEPTH, &row);
    Copier copier = {.search = search, .call = search_vary(search), .read = read};
    if (row.value) {
        copy_fields(&copier, body, row);
        search_try(search, copier.call);
    }
}

void search_try_copies(Search *search) {
    Explorer *explorer = search->drafter->explorer;
    const Operation *operation = search->drafter->operation;
    const Fill *subject = call_subject(search->lead.call);
    if (!operation->media)
        return;
    const Operation *reader = operation->at_path ? operation->at_path : operation->reader;
    bool has_own =
        subject && subject->ownership == OWNERSHIP_OURS && operation->effect == EFFECT_CHANGE;
    const Discovery *own = reader && has_own ? explorer_reach(explorer, reader) : NULL;
    if (own)
        try_row_of(search, own->answer.body, own->call);
    const Operation *lister = operation->lister ? operation->lister : operation->at_path;
    try_row_of(search, watch_first_body(explorer->watch, lister), NULL);
}

void search_try_as_made(Search *search) {
    const Operation *operation = search->drafter->operation;
    const Fill *subject = call_subject(search->lead.call);
    if (operation->effect != EFFECT_CHANGE || !subject || subject->ownership != OWNERSHIP_OURS ||
        search_is_over(search))
        return;
    Call *call = search_vary(search);
    LIST_EACH (const Fill, made, &subject->source->fills) {
        const char *name = given_name_of(search->arena, made->field);
        LIST_EACH (const RequestField *const, field, &operation->values) {
            Fill fill = *made;
            fill.field = *field;
            if (made->field->parameter || (*field)->parameter ||
                !string_equal((*field)->name, made->field->name) ||
                !text_equal(given_name_of(search->arena, *field), name) ||
                !(made->source || expression_fill(search->arena, *field, made->value, &fill)))
                continue;
            /* With another name it would be another thing. */
            bool is_key = field_is_own(*field) && words_mean_key((*field)->words);
            if (!(is_key && call_fill(call, *field)) &&
                fill_is_safe(search->drafter->explorer, call, &fill) &&
                draft_include(search->drafter, call, *field))
                call_set(search->arena, call, fill);
        }
    }
    /* These are no guesses, so a refusal of them is no detour. */
    search->is_heeding = true;
    search_try(search, call);
    search->is_heeding = false;
}
