/* Pairs each call that makes something with the delete that removes it. */
#include "data/json.h"
#include "infer/project/template_text.h"
#include "infer/reach/explorer.h"
#include "infer/reach/locate.h"
#include "ledger/resources.h"
#include "names/words.h"
#include "openapi/codec.h"
#include "rpc/extensions.h"

/* What a listing requires is mostly a constant, such as ?list=true. NULL if it is not. */
static const char *listing_query(Arena *arena, const Operation *maker) {
    const Operation *lister = maker->lister;
    if (!lister || !operation_may_be_sent(lister) || lister->effect != EFFECT_READ)
        return NULL;
    if (entry_is_rpc(lister->declared->entry))
        return "";
    Buffer query = {.arena = arena};
    LIST_EACH (const RequestField *const, root, &lister->roots) {
        if (!(*root)->required || (*root)->key)
            continue;
        const Value *value = value_at(schema_view((*root)->schema)->enumeration, 0);
        if (!value || !(*root)->parameter || (*root)->parameter->location != PARAMETER_IN_QUERY)
            return NULL;
        buffer_add_byte(&query, query.length > 0 ? '&' : '?');
        buffer_add(&query, openapi_encode_parameter(arena, (*root)->parameter, value));
    }
    return buffer_text(&query);
}

static const char *listing_path(Arena *arena, const Operation *maker) {
    const Operation *lister = maker->lister;
    if (lister && entry_is_rpc(lister->declared->entry))
        return json_encode(arena, call_request_template(arena, &(Call){.operation = lister})).bytes;
    return lister && lister != maker->at_path ? lister->declared->path : NULL;
}

/* `member` is the key's name in an answer, if a delete has shown that; else NULL. A fill of `undo`
 * without a source is one that only a listing can give. */
static void plan_removal(Explorer *explorer, const Operation *maker, const Call *undo,
                         const char *member) {
    Arena *arena = explorer->arena;
    const Operation *delete = undo->operation;
    const RequestField *subject = delete->subject;
    Removal removal = {
        .remover = delete->name,
        .request = call_request_template(arena, undo),
        .key = subject->input,
        .kind = maker->noun,
        .listing_query = listing_query(arena, maker),
        .listing_path = listing_path(arena, maker),
        .is_proven = member != NULL,
        .can_read = subject->key && delete->at_path && delete->at_path->effect == EFFECT_READ &&
                    operation_may_be_sent(delete->at_path),
        .is_inside = subject->key && !text_equal(delete->keys.items[0]->item, subject->item),
        .operation = delete};
    LIST_PUSH(arena, &removal.key_members,
              member ? words_of(arena, string_of(member)) : subject->words);
    if (!member && !subject->is_id)
        LIST_PUSH(arena, &removal.key_members, words_last(subject->words));
    if (!member && subject->is_id) {
        LIST_PUSH(arena, &removal.key_members, "id");
        LIST_PUSH(arena, &removal.key_members, words_join(arena, maker->noun, "id"));
    }
    LIST_EACH (const Fill, fill, &undo->fills)
        if (fill->locator.text)
            LIST_PUSH(arena, &removal.inputs, (RemovalInput){fill->field->input, fill->locator});
    /* The answer may only echo a name that was sent, and a create that breaks gives no answer. */
    const Fill *key = call_subject(undo);
    const Answer *made = &explorer->discoveries[maker->index].answer;
    VALUE_EACH_MEMBER (input, key->source ? made->inputs : NULL)
        if (value_is(input->value, VALUE_STRING) && value_equal(input->value, key->value))
            LIST_PUSH(
                arena, &removal.inputs,
                (RemovalInput){subject->input, {LOCATOR_SENT, string_to_text(arena, input->key)}});
    ledger_plan_removal(explorer->setups->caller.ledger, maker, &removal);
}

/* The field of the maker that gives a key of the delete's path its value; or NULL. */
static const RequestField *field_for_key(const Operation *maker, const RequestField *key) {
    LIST_EACH (const RequestField *const, field, &maker->values)
        if ((*field)->key ? text_equal((*field)->key, key->key)
                          : key->is_subject && !key->is_id && (*field)->depth == 1 &&
                                (words_equal((*field)->words, key->words) ||
                                 words_equal((*field)->words, words_last(key->words))))
            return *field;
    return NULL;
}

static void plan_by_paths(Explorer *explorer, const Operation *maker, const char *member) {
    const Operation *delete = maker->remover;
    if (!delete || !operation_may_be_sent(delete) || !operation_removes_subject(delete) ||
        !operation_may_make(maker))
        return;
    Call *undo = call_derive(explorer->arena, &(Call){.operation = delete});
    LIST_EACH (const RequestField *const, each, &delete->values) {
        const RequestField *field = *each;
        bool is_needed = field->key || field == delete->subject;
        const RequestField *given = is_needed ? field_for_key(maker, field) : NULL;
        if (!given && field->required && field->parameter && field != delete->subject)
            return;
        if (is_needed)
            call_set(
                explorer->arena, undo,
                (Fill){.field = field,
                       .value = value_text(explorer->arena, ""),
                       .locator = {.kind = LOCATOR_SENT, .text = given ? given->input : NULL}});
    }
    plan_removal(explorer, maker, undo, member);
}

void undo_guess(Explorer *explorer, const Operation *maker) {
    plan_by_paths(explorer, maker, NULL);
}

/* Whether the maker is told every parent that the delete's path goes through. */
static bool shares_parents(const Operation *delete, const Operation *maker) {
    LIST_EACH (const RequestField *const, key, &delete->keys)
        if (!text_equal((*key)->item, delete->subject->item) &&
            !string_starts_with(string_of(maker->shape), string_of((*key)->item)))
            return false;
    return true;
}

static const Supplier *as_supplier(Explorer *explorer, const Operation *delete,
                                   const Operation *maker) {
    const RequestField *subject = delete->subject;
    const char *noun = subject->key ? subject->path_noun : delete->noun;
    bool is_kind = (words_equal(noun, maker->noun) || words_equal(noun, maker->answer_noun)) &&
                   shares_parents(delete, maker);
    LIST_EACH (const Supplier, supplier, explorer_suppliers(explorer, delete, subject)) {
        if (supplier->operation == maker)
            return supplier->likeness == LIKENESS_COLLECTION || supplier->link.text || is_kind
                       ? supplier
                       : NULL;
        /* Unless it answers alike, what it makes is not in that collection. */
        if (supplier->likeness == LIKENESS_COLLECTION && operation_may_make(supplier->operation) &&
            (!maker->answer || supplier->operation->answer != maker->answer))
            is_kind = false;
    }
    return NULL;
}

/* The maker's own way to the value that `known`, of the delete's call, got from another source. */
static bool find_in_maker(Arena *arena, const Discovery *maker, const Supplier *supplier,
                          const Fill *known, Fill *fill) {
    const RequestField *field = known->field;
    LIST_EACH (const Fill, sent, &maker->call->fills) {
        if (field->key && !field->is_subject && text_equal(sent->field->key, field->key)) {
            *fill = (Fill){
                field, NULL, maker->call, {LOCATOR_SENT, sent->field->input}, sent->ownership};
            fill->value = answer_value(arena, &maker->answer, fill->locator);
            return fill->value != NULL;
        }
    }
    if (!known->source || (!field->key && !field->is_subject))
        return false;
    *fill = *known;
    if (known->source->operation == supplier->operation)
        return !field->is_subject || known->ownership == OWNERSHIP_OURS;
    Fills located = locate_fills(arena, field, supplier, maker->call, &maker->answer);
    LIST_EACH (const Fill, candidate, &located) {
        *fill = *candidate;
        if ((!fill->is_guess || locator_equal(fill->locator, known->locator)) &&
            (!field->is_subject || fill->ownership == OWNERSHIP_OURS))
            return true;
    }
    return false;
}

static bool parent_is_removed(Explorer *explorer, const Call *maker) {
    Chain chain = chain_of(explorer->arena, maker);
    for (size_t i = 0; i + 1 < chain.count; i++)
        if (explorer->discoveries[chain.items[i]->operation->index].undo)
            return true;
    return false;
}

static const Call *undo_through(Explorer *explorer, const Discovery *maker,
                                const Operation *delete) {
    const Supplier *supplier = as_supplier(explorer, delete, maker->call->operation);
    if (!supplier)
        return NULL;
    /* Mere setup goes when its parent does. */
    bool is_needless = !maker->call->operation->chosen && delete->keys.count > 1 &&
                       !text_equal(delete->keys.items[0]->item, delete->subject->item) &&
                       parent_is_removed(explorer, maker->call);
    const Discovery *found = is_needless ? NULL : explorer_reach(explorer, delete);
    if (!found)
        return NULL;
    const Fill *proven = call_subject(found->call);
    if (proven && proven->locator.kind == LOCATOR_ENTRY &&
        delete == maker->call->operation->remover) {
        plan_by_paths(explorer, maker->call->operation, proven->locator.field);
        return NULL;
    }
    Call *undo = ARENA_NEW(explorer->arena, Call);
    *undo = (Call){delete, .origin = found->call};
    LIST_EACH (const Fill, known, &found->call->fills) {
        Fill fill;
        if (!find_in_maker(explorer->arena, maker, supplier, known, &fill))
            return NULL;
        LIST_PUSH(explorer->arena, &undo->fills, fill);
    }
    const Fill *subject = call_subject(undo);
    if (!subject || !fill_is_safe(explorer, undo, subject))
        return NULL;
    call_declare(explorer->setups->caller.ledger, undo);
    const char *member = fill_member(subject);
    plan_removal(explorer, maker->call->operation, undo, member ? member : subject->field->words);
    return undo;
}

void undo_pair_makers(Explorer *explorer) {
    const Operations *all = &explorer->catalog->operations;
    Operations deletes = {0};
    LIST_EACH (const Operation *const, operation, all)
        if (operation_removes_subject(*operation) && operation_may_be_sent(*operation))
            LIST_PUSH(explorer->arena, &deletes, *operation);
    LIST_EACH (const Operation *const, operation, all) {
        Discovery *maker = &explorer->discoveries[(*operation)->index];
        for (size_t i = 0; i < deletes.count && !maker->undo && maker->reached &&
                           operation_may_make(*operation) &&
                           (call_makes(maker->call) || !operation_ends_in_key(*operation));
             i++)
            maker->undo = undo_through(explorer, maker, deletes.items[i]);
    }
}
