/* Finds what might have to happen to a resource before a call is allowed. */
#include "infer/scout.h"
#include "infer/words.h"

enum { ACTION_LIMIT = 8, SAME_PATH = 8, NAMED = 4, NEARBY = 2, ANY_ACTION = 1 };

/* Whether the innermost thing that the action works on comes from `source`. */
static bool acts_on(const Endpoint *action, const Fill *fill) {
    if (action->subject && action->subject->key && !endpoint_ends_in_key(action))
        return text_equal(action->subject->key, fill->slot->key) ||
               slot_names_kind(action->subject, fill->source->endpoint);
    LIST_EACH (const Slot *const, slot, &action->values)
        if (((*slot)->is_subject || ((*slot)->is_id && (*slot)->required)) &&
            slot_names_kind(*slot, fill->source->endpoint))
            return true;
    return action->keys.count > 1 &&
           text_equal(action->keys.items[action->keys.count - 2]->key, fill->slot->key) &&
           fill->slot->key && endpoint_may_make(action);
}

/* Of the resources in its path, only the innermost counts. */
static bool acts_on_any(const Endpoint *action, const Call *call) {
    bool has_key = false;
    for (size_t i = call->fills.count; i-- > 0;) {
        const Fill *fill = &call->fills.items[i];
        if (!fill->source || fill->tenure != TENURE_OWNED || (has_key && fill->slot->key))
            continue;
        if (acts_on(action, fill))
            return true;
        has_key |= fill->slot->key != NULL;
    }
    return false;
}

/* How many segments two shapes start with alike. */
static size_t common_depth(const char *a, const char *b) {
    size_t depth = 0;
    for (; *a && *a == *b; a++, b++)
        depth += (a[1] == '/' || !a[1]) && (b[1] == '/' || !b[1]);
    return depth;
}

static int rate(const Call *call, const Call *parent, const Endpoint *action,
                const char *complaint) {
    const Endpoint *endpoint = call->endpoint;
    bool is_direct = acts_on_any(action, call);
    /* After one of these the resource is no longer where its ID says. */
    if (words_use(action->segment, "rename move"))
        return 0;
    if (!is_direct && !(parent && acts_on_any(action, parent)))
        return 0;
    int score =
        words_share_stem(action->segment, complaint) ||
                (action->surely_creates && (words_share_stem(action->noun, complaint) ||
                                            words_share_stem(action->noun, endpoint->segment)))
            ? NAMED
            : 0;
    if (!is_direct)
        return score;
    const Slot *key = action->subject && action->subject->key ? action->subject : NULL;
    if (key && common_depth(action->shape, endpoint->shape) > common_depth(key->item, key->item))
        score += NEARBY;
    return score + (text_equal(action->shape, endpoint->shape) ? SAME_PATH : 0) + ANY_ACTION;
}

bool status_is_about_state(int status) {
    return status == 409 || status == 412 || status == 423 || status == 424 || status >= 500;
}

/* How many actions are worth trying with nothing to point to any of them. */
static size_t blind_limit(const Call *call, int status, const char *complaint) {
    bool has_own_values = false;
    LIST_EACH (const Fill, fill, &call->fills)
        has_own_values |= !fill->source;
    if (status_is_about_state(status) ||
        words_use(complaint, "state status first before yet already cannot empty transition"))
        return 2 * (size_t)ACTION_LIMIT;
    return status == 404 || has_own_values ? ACTION_LIMIT / 2 : ACTION_LIMIT;
}

Endpoints prerequisites_of(Scout *scout, const Call *call, const Answer *refusal) {
    Arena *arena = scout->arena;
    const Endpoints *all = &scout->catalog->endpoints;
    const Fill *subject = call_subject(call);
    const char *complaint = words_of(arena, string_of(refusal->complaint));
    Chain chain = chain_of(arena, call);
    Endpoints likeliest = {0};
    int *scores = ARENA_ARRAY(arena, int, all->count);
    size_t candidates = 0;
    LIST_EACH (const Endpoint *const, action, all) {
        if ((*action)->effect == EFFECT_READ || (*action)->effect == EFFECT_DELETE ||
            !endpoint_may_be_sent(*action) || chain_find(&chain, &(Call){*action}))
            continue;
        scores[(*action)->index] = rate(call, subject ? subject->source : NULL, *action, complaint);
        candidates += scores[(*action)->index] > 0;
    }
    int least = candidates > blind_limit(call, refusal->status, complaint) ? NEARBY : ANY_ACTION;
    for (int score = SAME_PATH + NAMED + NEARBY + ANY_ACTION; score >= least; score--)
        LIST_EACH (const Endpoint *const, action, all)
            if (scores[(*action)->index] == score && likeliest.count < ACTION_LIMIT)
                LIST_PUSH(arena, &likeliest, *action);
    return likeliest;
}

const Call *prerequisite_variant(Scout *scout, const Endpoint *maker) {
    Discovery *found = &scout->discoveries[maker->index];
    if (found->variant || !maker->surely_creates)
        return found->variant;
    Call *variant = call_derive(scout->arena, found->call);
    variant->is_variant = true;
    LIST_EACH (const Slot *const, slot, &maker->values)
        if (schema_view((*slot)->schema)->type == SCHEMA_BOOLEAN && (*slot)->depth == 1 &&
            !(*slot)->parameter && !call_fill(variant, *slot) &&
            !words_use((*slot)->words, "force overwrite replace admin default primary"))
            call_set(scout->arena, variant, (Fill){*slot, value_boolean(true)});
    if (variant->fills.count > found->call->fills.count)
        found->variant = variant;
    return found->variant;
}
