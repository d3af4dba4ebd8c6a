#include "infer/reach/call.h"

#include "data/json.h"
#include "data/number.h"

bool fill_is_random(const Fill *fill) {
    String text = value_as_string(fill->value);
    return !fill->source && (string_contains(text, STRING("{{random ")) ||
                             string_contains(text, STRING("{{uuid}}")));
}

const char *fill_member(const Fill *fill) {
    if (!fill->source || fill->locator.kind != LOCATOR_BODY)
        return NULL;
    const char *dot = strrchr(fill->locator.text, '.');
    return dot ? dot + 1 : fill->locator.text;
}

static Call *copy_of(Arena *arena, const Call *call) {
    Call *copy = arena_duplicate(arena, call, sizeof *call);
    const Fills *fills = &call->fills;
    const Calls *after = &call->after;
    copy->fills = (Fills){arena_duplicate(arena, fills->items, fills->count * sizeof(Fill)),
                          fills->count, fills->count};
    copy->after = (Calls){arena_duplicate(arena, after->items, after->count * sizeof(Call *)),
                          after->count, after->count};
    return copy;
}

Call *call_derive(Arena *arena, const Call *call) {
    Call *derived = copy_of(arena, call);
    derived->origin = derived;
    return derived;
}

const Call *call_twin(Arena *arena, const Call *call) {
    Call *twin = copy_of(arena, call);
    twin->is_twin = true;
    return twin;
}

const Fill *call_fill(const Call *call, const RequestField *field) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->field == field)
            return fill;
    return NULL;
}

bool call_sends(const Call *call, const RequestField *field) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (field_is_within(fill->field, field))
            return true;
    return false;
}

void call_set(Arena *arena, Call *call, Fill fill) {
    LIST_EACH (Fill, known, &call->fills) {
        if (known->field == fill.field) {
            *known = fill;
            return;
        }
    }
    LIST_PUSH(arena, &call->fills, fill);
}

void call_unset(Call *call, const RequestField *field) {
    size_t kept = 0;
    LIST_EACH (const Fill, fill, &call->fills)
        if (!field_is_within(fill->field, field))
            call->fills.items[kept++] = *fill;
    call->fills.count = kept;
}

Calls call_needs(Arena *arena, const Call *call) {
    Calls needs = {0};
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->source)
            LIST_PUSH(arena, &needs, fill->source);
    LIST_EACH (const Call *const, earlier, &call->after)
        LIST_PUSH(arena, &needs, *earlier);
    return needs;
}

const Fill *call_subject(const Call *call) {
    return call_fill(call, call->operation->subject);
}

bool call_is_scoped(const Call *call, const RequestField *field) {
    LIST_EACH (const RequestField *const, key, &call->operation->keys) {
        if (*key == field)
            break;
        const Fill *fill = call_fill(call, *key);
        if (fill && fill->ownership == OWNERSHIP_OURS)
            return true;
    }
    return false;
}

bool call_looks_inside(const Call *call) {
    const Fill *last = call_fill(call, operation_last_key(call->operation));
    return call_is_scoped(call, NULL) &&
           (last->source || !number_is_decimal(value_spelling(last->value)));
}

bool call_makes(const Call *call) {
    const Operation *operation = call->operation;
    const Fill *subject = call_subject(call);
    if (operation->effect == EFFECT_CREATE)
        return true;
    return operation->effect == EFFECT_CHANGE && !operation_has_method(operation, "PATCH") &&
           operation_ends_in_key(operation) && subject && subject->ownership == OWNERSHIP_FRESH;
}

const Fill *call_made_up_key(const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        bool names_new = call_makes(call) && text_equal(field->item, call->operation->shape);
        if (field->key && !fill->source && !names_new && !schema_view(field->schema)->enumeration &&
            (fill->ownership == OWNERSHIP_FRESH || call->operation->effect == EFFECT_READ))
            return fill;
    }
    return NULL;
}

int call_early_status(Arena *arena, const Call *call) {
    Calls needs = call_needs(arena, call);
    LIST_EACH (const Call *const, need, &needs)
        if ((*need)->origin->early_status)
            return (*need)->origin->early_status;
    return 0;
}

/* A call may only hand on an ID that it was given. */
static const Fill *first_giver(const Fill *fill) {
    for (size_t i = 0; fill->locator.kind == LOCATOR_SENT && i < fill->source->fills.count; i++) {
        const Fill *sent = &fill->source->fills.items[i];
        if (sent->source && text_equal(sent->field->input, fill->locator.text))
            return first_giver(sent);
    }
    return fill;
}

void call_declare(Ledger *ledger, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Fill *giver = fill->source ? first_giver(fill) : fill;
        /* What a read shows inside a resource of the run's own came with that, and has no entry. */
        bool was_made = giver->source && giver->ownership != OWNERSHIP_OLDER &&
                        (giver->source->operation->effect != EFFECT_READ ||
                         giver->locator.kind == LOCATOR_ENTRY);
        if (was_made && call->operation->effect != EFFECT_READ)
            ledger_link(ledger, fill->field, giver->source->operation, giver->locator);
        ledger_permit_older(ledger, fill->field, !was_made && fill->ownership != OWNERSHIP_FRESH);
    }
}

static void add_identity(Buffer *out, const Call *call) {
    buffer_format(out, "%zu%s%s ", call->operation->index, call->is_twin ? "t" : "",
                  call->is_variant ? "v" : "");
}

const char *call_fingerprint(Arena *arena, const Call *call) {
    Buffer out = {.arena = arena};
    add_identity(&out, call);
    buffer_add_text(&out, call->content_type ? call->content_type : "");
    LIST_EACH (const RequestField *const, field, &call->operation->values) {
        const Fill *fill = call_fill(call, *field);
        if (!fill)
            continue;
        buffer_format(&out, "%s=", (*field)->input);
        if (fill->source) {
            add_identity(&out, fill->source);
            buffer_format(&out, "%d%s %s ", (int)fill->locator.kind, fill->locator.text,
                          fill->locator.field ? fill->locator.field : "");
        } else {
            json_write(&out, fill->value, JSON_COMPACT);
        }
    }
    LIST_EACH (const Call *const, earlier, &call->after)
        add_identity(&out, *earlier);
    return buffer_text(&out);
}

const Call *chain_find(const Chain *chain, const Call *call) {
    LIST_EACH (const Call *const, member, chain)
        if ((*member)->operation == call->operation && (*member)->is_twin == call->is_twin)
            return *member;
    return NULL;
}

static void find_variants(Arena *arena, const Call *call, Map *seen, Calls *variants) {
    if (!map_put_pointer(arena, seen, call, call))
        return;
    if (call->is_variant)
        LIST_PUSH(arena, variants, call);
    Calls needs = call_needs(arena, call);
    LIST_EACH (const Call *const, need, &needs)
        find_variants(arena, *need, seen, variants);
}

static const Call *graft(Arena *arena, Chain *chain, const Call *call, const Calls *variants) {
    const Call *known = chain_find(chain, call), *variant = chain_find(variants, call);
    if (known)
        return known;
    Call *copy = copy_of(arena, variant ? variant : call);
    LIST_EACH (Fill, fill, &copy->fills)
        if (fill->source)
            fill->source = graft(arena, chain, fill->source, variants);
    LIST_EACH (const Call *, earlier, &copy->after)
        *earlier = graft(arena, chain, *earlier, variants);
    LIST_PUSH(arena, chain, copy);
    return copy;
}

const Call *chain_add(Arena *arena, Chain *chain, const Call *call) {
    Arena *scratch = arena_create();
    Calls variants = {0};
    find_variants(scratch, call, &(Map){0}, &variants);
    const Call *copy = graft(arena, chain, call, &variants);
    arena_destroy(scratch);
    return copy;
}

Chain chain_of(Arena *arena, const Call *call) {
    Chain chain = {0};
    chain_add(arena, &chain, call);
    return chain;
}

bool chain_covers(const Chain *chain, const Chain *part) {
    LIST_EACH (const Call *const, call, part) {
        const Call *member = chain_find(chain, *call);
        if (!member || ((*call)->is_variant && !member->is_variant))
            return false;
    }
    return true;
}
