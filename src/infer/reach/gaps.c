/* Explains why an operation was not reached. */
#include "infer/reach/explorer.h"
#include "infer/reach/mentions.h"

static const Operation *lacking_maker(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        if (fill->source || !(field->key || field->is_id))
            continue;
        const Suppliers *suppliers = explorer_suppliers(explorer, call->operation, field);
        const Operation *maker =
            suppliers->count > 0 && suppliers->items[0].likeness >= LIKENESS_KIND
                ? suppliers->items[0].operation
                : NULL;
        if (maker &&
            (maker->surely_creates ||
             (operation_may_make(maker) && operation_has_method(maker, "POST") &&
              suppliers->items[0].likeness == LIKENESS_COLLECTION)) &&
            !explorer->discoveries[maker->index].reached)
            return maker;
    }
    return NULL;
}

/* Whether the call names something that does not exist, where only older data would. */
static bool lacks_only_older_data(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        if (fill->source || !field->is_reference || !field->required ||
            field_has_maker(explorer, call->operation, field))
            continue;
        const Suppliers *suppliers = explorer_suppliers(explorer, call->operation, field);
        if (field->is_subject ||
            (suppliers->count > 0 && suppliers->items[0].likeness >= LIKENESS_KIND))
            return true;
    }
    return false;
}

static const RequestField *wanted_field(Arena *arena, const Discovery *discovery) {
    const Fill *key = call_made_up_key(discovery->call);
    if (key && discovery->answer.status == 404)
        return key->field;
    Mentions mentions = mentions_in(arena, discovery->call, &discovery->answer);
    LIST_EACH (const Mention, mention, &mentions) {
        const Fill *fill = call_fill(discovery->call, mention->field);
        if (mention->field->kind == FIELD_VALUE && mention->score >= MENTION_EXACT &&
            !(fill && (fill->is_given || fill->ownership == OWNERSHIP_OURS)))
            return mention->field;
    }
    return NULL;
}

/* A write that could be tried only on what does not exist was not failed by the search. */
void gap_explain(Explorer *explorer, const Operation *operation, Discovery *discovery) {
    discovery->lacks = discovery->call ? lacking_maker(explorer, discovery->call) : NULL;
    discovery->wanted = discovery->call ? wanted_field(explorer->arena, discovery) : NULL;
    if (operation->effect == EFFECT_READ || explorer->catalog->is_disposable || discovery->lacks)
        return;
    bool needs_older =
        discovery->call
            ? discovery->answer.status == 404 && lacks_only_older_data(explorer, discovery->call)
            : discovery->answer.excerpt &&
                  (!operation->subject ||
                   !field_has_maker(explorer, operation, operation->subject));
    if (needs_older)
        discovery->skipped = "nothing creates what it works on, so it could only change older data";
}
