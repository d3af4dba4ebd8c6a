/* Finds what might have to happen to a resource before a call is allowed. */
#include "infer/reach/explorer.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { ACTION_LIMIT = 8, SAME_PATH = 8, NAMED = 4, NEARBY = 2, ANY_ACTION = 1 };

/* Whether the innermost thing that the action works on comes from `source`. */
static bool acts_on(const Operation *action, const Fill *fill) {
    if (action->subject && action->subject->key && !operation_ends_in_key(action))
        return text_equal(action->subject->key, fill->field->key) ||
               field_names_kind(action->subject, fill->source->operation);
    LIST_EACH (const RequestField *const, field, &action->values)
        if (((*field)->is_subject || ((*field)->is_id && (*field)->required)) &&
            field_names_kind(*field, fill->source->operation))
            return true;
    return action->keys.count > 1 &&
           text_equal(action->keys.items[action->keys.count - 2]->key, fill->field->key) &&
           fill->field->key && operation_may_make(action);
}

/* Of the resources in its path, only the innermost counts. */
static bool acts_on_any(const Operation *action, const Call *call) {
    bool has_key = false;
    for (size_t i = call->fills.count; i-- > 0;) {
        const Fill *fill = &call->fills.items[i];
        if (!fill->source || fill->ownership != OWNERSHIP_OURS || (has_key && fill->field->key))
            continue;
        if (acts_on(action, fill))
            return true;
        has_key |= fill->field->key != NULL;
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

static int rate(const Call *call, const Call *parent, const Operation *action,
                const char *complaint) {
    const Operation *operation = call->operation;
    bool is_direct = acts_on_any(action, call);
    if (words_use(action->segment, MOVE_VERBS))
        return 0;
    if (!is_direct && !(parent && acts_on_any(action, parent)))
        return 0;
    int score =
        words_share_stem(action->segment, complaint) ||
                (action->surely_creates && (words_share_stem(action->noun, complaint) ||
                                            words_share_stem(action->noun, operation->segment)))
            ? NAMED
            : 0;
    if (!is_direct)
        return score;
    const RequestField *key = action->subject && action->subject->key ? action->subject : NULL;
    if (key && common_depth(action->shape, operation->shape) > common_depth(key->item, key->item))
        score += NEARBY;
    return score + (text_equal(action->shape, operation->shape) ? SAME_PATH : 0) + ANY_ACTION;
}

bool status_is_about_state(int status) {
    return status == 409 || status == 412 || status == 423 || status == 424 || status >= 500;
}

/* How many actions are worth trying with nothing to point to any of them. */
static size_t blind_limit(const Call *call, int status, const char *complaint) {
    bool has_own_values = false;
    LIST_EACH (const Fill, fill, &call->fills)
        has_own_values |= !fill->source;
    if (status_is_about_state(status) || words_use(complaint, ORDER_WORDS))
        return 2 * (size_t)ACTION_LIMIT;
    return status == 404 || has_own_values ? ACTION_LIMIT / 2 : ACTION_LIMIT;
}

/* An order may be returned only once its shipment is delivered: an action on what another made. */
static bool acts_on_outcome(const Operation *action, const Operations *others) {
    LIST_EACH (const Operation *const, other, others)
        if (action->subject && action->subject->key && !operation_ends_in_key(action) &&
            action->effect != EFFECT_READ && action->effect != EFFECT_DELETE &&
            operation_may_be_sent(action) && field_names_kind(action->subject, *other))
            return true;
    return false;
}

Operations prerequisites_of(Explorer *explorer, const Call *call, const Answer *refusal) {
    Arena *arena = explorer->arena;
    const Operations *all = &explorer->catalog->operations;
    const Fill *subject = call_subject(call);
    const char *complaint = words_of(arena, string_of(refusal->complaint));
    Chain chain = chain_of(arena, call);
    Operations likeliest = {0};
    int *scores = ARENA_ARRAY(arena, int, all->count);
    size_t candidates = 0;
    LIST_EACH (const Operation *const, action, all) {
        if ((*action)->effect == EFFECT_READ || (*action)->effect == EFFECT_DELETE ||
            !operation_may_be_sent(*action) || chain_find(&chain, &(Call){*action}))
            continue;
        scores[(*action)->index] = rate(call, subject ? subject->source : NULL, *action, complaint);
        candidates += scores[(*action)->index] > 0;
    }
    int least = candidates > blind_limit(call, refusal->status, complaint) ? NEARBY : ANY_ACTION;
    for (int score = SAME_PATH + NAMED + NEARBY + ANY_ACTION; score >= least; score--)
        LIST_EACH (const Operation *const, action, all)
            if (scores[(*action)->index] == score && likeliest.count < ACTION_LIMIT)
                LIST_PUSH(arena, &likeliest, *action);
    const Operations direct = likeliest;
    LIST_EACH (const Operation *const, action, all)
        if (refusal->status == 409 && likeliest.count < ACTION_LIMIT &&
            scores[(*action)->index] == 0 && !chain_find(&chain, &(Call){*action}) &&
            acts_on_outcome(*action, &direct))
            LIST_PUSH(arena, &likeliest, *action);
    return likeliest;
}

const Call *prerequisite_variant(Explorer *explorer, const Operation *maker) {
    Discovery *found = &explorer->discoveries[maker->index];
    if (found->variant || !maker->surely_creates)
        return found->variant;
    Call *variant = call_derive(explorer->arena, found->call);
    variant->is_variant = true;
    LIST_EACH (const RequestField *const, field, &maker->values)
        if (schema_view((*field)->schema)->type == SCHEMA_BOOLEAN && (*field)->depth == 1 &&
            !(*field)->parameter && !call_fill(variant, *field) && !(*field)->widens &&
            !words_use((*field)->words, "admin") &&
            (!(*field)->may_widen || words_use((*field)->words, FURNISHING_WORDS) ||
             switch_is_harmless(explorer, maker, *field)))
            call_set(explorer->arena, variant, (Fill){*field, value_boolean(true)});
    if (variant->fills.count > found->call->fills.count)
        found->variant = variant;
    return found->variant;
}
