#include "infer/call.h"

#include "base/encoding.h"
#include "data/json.h"
#include "data/json_path.h"

static Call *copy_of(Arena *arena, const Call *call) {
    Call *copy = arena_duplicate(arena, call, sizeof *call);
    copy->fills = (Fills){0};
    copy->after = (Calls){0};
    LIST_EACH (const Fill, fill, &call->fills)
        LIST_PUSH(arena, &copy->fills, *fill);
    LIST_EACH (const Call *const, earlier, &call->after)
        LIST_PUSH(arena, &copy->after, *earlier);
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

const Fill *call_fill(const Call *call, const Slot *slot) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->slot == slot)
            return fill;
    return NULL;
}

static bool is_within(const Slot *slot, const Slot *outer) {
    while (slot && slot != outer)
        slot = slot->parent;
    return slot != NULL;
}

bool call_sends(const Call *call, const Slot *slot) {
    LIST_EACH (const Fill, fill, &call->fills)
        if (is_within(fill->slot, slot))
            return true;
    return false;
}

void call_set(Arena *arena, Call *call, Fill fill) {
    LIST_EACH (Fill, known, &call->fills) {
        if (known->slot == fill.slot) {
            *known = fill;
            return;
        }
    }
    LIST_PUSH(arena, &call->fills, fill);
}

void call_unset(Call *call, const Slot *slot) {
    size_t kept = 0;
    LIST_EACH (const Fill, fill, &call->fills)
        if (!is_within(fill->slot, slot))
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
    return call_fill(call, call->endpoint->subject);
}

bool call_is_scoped(const Call *call, const Slot *slot) {
    LIST_EACH (const Slot *const, key, &call->endpoint->keys) {
        if (*key == slot)
            break;
        const Fill *fill = call_fill(call, *key);
        if (fill && fill->tenure == TENURE_OWNED)
            return true;
    }
    return false;
}

bool call_makes(const Call *call) {
    const Endpoint *endpoint = call->endpoint;
    const Fill *subject = call_subject(call);
    if (endpoint->effect == EFFECT_CREATE)
        return true;
    return endpoint->effect == EFFECT_CHANGE && !endpoint_has_method(endpoint, "PATCH") &&
           endpoint_ends_in_key(endpoint) && subject && subject->tenure == TENURE_INVENTED;
}

static void add_identity(Buffer *out, const Call *call) {
    buffer_format(out, "%zu%s%s ", call->endpoint->index, call->is_twin ? "t" : "",
                  call->is_variant ? "v" : "");
}

const char *call_fingerprint(Arena *arena, const Call *call) {
    Buffer out = {.arena = arena};
    add_identity(&out, call);
    LIST_EACH (const Slot *const, slot, &call->endpoint->values) {
        const Fill *fill = call_fill(call, *slot);
        if (!fill)
            continue;
        buffer_format(&out, "%s=", (*slot)->input);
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

static const Value *last_segment(Arena *arena, String url) {
    url = string_slice(url, 0, string_find_byte(url, '?', 0));
    url.length -= string_ends_with(url, STRING("/"));
    size_t slash = string_find_last_byte(url, '/');
    String segment = string_slice(url, slash == NOT_FOUND ? 0 : slash + 1, NOT_FOUND);
    return value_string(arena, percent_decode(arena, segment, false));
}

const Value *entry_value(const Value *list, const Value *inputs, Locator locator) {
    const Value *sent = value_get(inputs, locator.input);
    VALUE_EACH_ITEM (entry, list)
        if (sent && value_equal(value_get(entry, locator.mark), sent))
            return value_get(entry, locator.field);
    return NULL;
}

const Value *answer_value(Arena *arena, const Answer *answer, Locator locator) {
    const Value *value = NULL;
    if (locator.kind == LOCATOR_SENT) {
        value = value_get(answer->inputs, locator.text);
    } else if (locator.kind == LOCATOR_BODY || locator.kind == LOCATOR_ENTRY) {
        const JsonPath *path =
            json_path_compile(arena, string_of(locator.text), JSON_PATH_REWRITTEN, NO_LOCATION,
                              &(Error){.arena = arena});
        value = path && answer->body ? json_path_get(arena, path, answer->body) : NULL;
        if (locator.kind == LOCATOR_ENTRY)
            value = entry_value(value, answer->of_earlier->inputs, locator);
    } else {
        const Header *header = headers_find(&answer->headers, string_of(locator.text));
        if (header)
            value = locator.kind == LOCATOR_HEADER ? value_string(arena, header->value)
                                                   : last_segment(arena, header->value);
    }
    return value_is(value, VALUE_NUMBER) || value_as_string(value).length > 0 ? value : NULL;
}

const Call *chain_find(const Chain *chain, const Call *call) {
    LIST_EACH (const Call *const, member, chain)
        if ((*member)->endpoint == call->endpoint && (*member)->is_twin == call->is_twin)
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
    Calls variants = {0};
    find_variants(arena, call, &(Map){0}, &variants);
    return graft(arena, chain, call, &variants);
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
