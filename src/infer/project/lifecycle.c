#include "infer/project/lifecycle.h"

#include "names/words.h"

/* Each read in a lifecycle is sent after every case that the API accepts. */
enum { VIEW_LIMIT = 4 };

typedef struct {
    Arena *arena;
    const Reach *reach;
    Chain *chains; /* these two by Operation.index; the chain is empty unless it was reached */
    bool *placed;
    Lifecycles lifecycles;
} Planner;

static bool is_read(const Call *call) {
    return call->operation->effect == EFFECT_READ;
}

/* The call whose resource this one works on or shows, or NULL. */
static const Call *focus_of(const Call *call) {
    if (is_read(call) && call->after.count > 0 && !call->after.items[0]->is_variant)
        return call->after.items[0];
    const Fill *subject = call_subject(call);
    if (subject)
        return subject->source;
    LIST_EACH (const Fill, fill, &call->fills)
        if (fill->ownership == OWNERSHIP_OURS)
            return fill->source;
    return NULL;
}

static bool has_only_writes_of(const Chain *chain, size_t end, const Chain *allowed) {
    for (size_t i = 0; i < end; i++) {
        const Call *call = chain->items[i], *same = chain_find(allowed, call);
        if (!is_read(call) && (!same || same->is_variant != call->is_variant))
            return false;
    }
    return true;
}

/* Adds to the targets each write, not yet placed, that the chain sets up with nothing to spare. */
static void claim_writes(Planner *planner, Lifecycle *lifecycle) {
    for (size_t i = 0; i < lifecycle->chain.count; i++) {
        const Call *call = lifecycle->chain.items[i];
        size_t index = call->operation->index;
        if (planner->placed[index] || is_read(call) || call->is_twin ||
            !has_only_writes_of(&lifecycle->chain, i + 1, &planner->chains[index]))
            continue;
        planner->placed[index] = true;
        LIST_PUSH(planner->arena, &lifecycle->targets, call);
    }
}

static size_t count_states(const Chain *chain) {
    size_t count = 0;
    LIST_EACH (const Call *const, call, chain)
        count += (*call)->is_variant ? 0 : (*call)->after.count;
    return count;
}

static bool can_follow(const Chain *chain, const Chain *series) {
    LIST_EACH (const Call *const, call, series) {
        const Call *present = chain_find(chain, *call);
        if ((*call)->operation->effect == EFFECT_DELETE ||
            ((*call)->is_variant && present && !present->is_variant))
            return false;
    }
    return !is_read(chain_last(series));
}

static void add_longest_series(Planner *planner, Chain *chain) {
    const Call *target = chain_last(chain), *focus = focus_of(target);
    const Chain *best = NULL;
    if (!focus || (target->operation->effect == EFFECT_DELETE && !focus_of(focus)))
        return;
    if (target->operation->effect == EFFECT_DELETE && operation_ends_in_key(target->operation))
        return;
    for (size_t i = 0; i < planner->reach->catalog->operations.count; i++) {
        const Chain *series = &planner->chains[i];
        if (count_states(series) > (best ? count_states(best) : 0) && chain_find(series, focus) &&
            !chain_covers(chain, series) && can_follow(chain, series))
            best = series;
    }
    if (best)
        chain_add(planner->arena, chain, chain_last(best));
}

/* Whether the read shows that very resource, or the list that it is in. */
static bool is_observer(const Call *read) {
    const Operation *operation = read->operation;
    return focus_of(read) && (read->after.count > 0 || operation_ends_in_key(operation) ||
                              (operation->subject && !operation->subject->key));
}

/* Whether the read works something out from a resource of the run's: /orders/{id}/invoice. That is
 * where a value that was stored unchecked does its damage. */
static bool is_view(Arena *arena, const Call *read) {
    const Fill *subject = call_subject(read);
    String path = string_of(read->operation->declared->path);
    path.length -= string_ends_with(path, STRING("/"));
    return subject && subject->ownership == OWNERSHIP_OURS && subject->source &&
           !name_is_plural(arena, path);
}

static void add_read(Planner *planner, Lifecycle *lifecycle, const Call *read) {
    const Call *member = chain_add(planner->arena, &lifecycle->chain, read);
    if (!planner->placed[read->operation->index])
        LIST_PUSH(planner->arena, &lifecycle->targets, member);
    planner->placed[read->operation->index] = true;
}

static bool has_setup(const Chain *chain, const Chain *own) {
    Chain writes = {own->items, own->count - 1, own->count - 1};
    return chain_covers(chain, &writes);
}

static void add_observers(Planner *planner, Lifecycle *lifecycle) {
    const Call *target = lifecycle->targets.items[lifecycle->targets.count - 1];
    const Call *focus = focus_of(target);
    Chain outer = focus ? chain_of(planner->arena, focus) : (Chain){0};
    bool is_alone = lifecycle->targets.count == 1;
    if (chain_last(&lifecycle->chain)->operation->effect == EFFECT_DELETE)
        return;
    for (size_t i = 0, views = 0; i < planner->reach->catalog->operations.count; i++) {
        const Chain *own = &planner->chains[i];
        const Call *read = own->count > 0 ? chain_last(own) : NULL;
        if (!read || !is_read(read) || !has_setup(&lifecycle->chain, own))
            continue;
        if (!is_observer(read) && !is_view(planner->arena, read))
            continue;
        const Call *shown = focus_of(read);
        if (is_alone && chain_find(&outer, shown) && shown->operation != focus->operation)
            continue;
        if (is_observer(read) || views++ < VIEW_LIMIT)
            add_read(planner, lifecycle, read);
    }
}

static Lifecycle lifecycle_of(Arena *arena, const Call *call) {
    return (Lifecycle){call->operation->name, chain_of(arena, call)};
}

static Lifecycle bare_lifecycle(Arena *arena, const Call *call) {
    Lifecycle lifecycle = lifecycle_of(arena, call);
    LIST_PUSH(arena, &lifecycle.targets, chain_last(&lifecycle.chain));
    return lifecycle;
}

/* The write not yet placed that has the longest setup; deletes last, since nothing follows them. */
static const Call *next_write(const Planner *planner) {
    const Chain *best = NULL;
    size_t best_length = 0;
    for (size_t i = 0; i < planner->reach->catalog->operations.count; i++) {
        const Chain *own = &planner->chains[i];
        if (planner->placed[i] || is_read(chain_last(own)))
            continue;
        size_t length = chain_last(own)->operation->effect == EFFECT_DELETE ? 1 : own->count + 1;
        if (length > best_length) {
            best = own;
            best_length = length;
        }
    }
    return best ? chain_last(best) : NULL;
}

/* Reads that need the same setup share one. */
static void place_reads(Planner *planner) {
    size_t count = planner->reach->catalog->operations.count;
    for (size_t i = 0; i < count; i++) {
        const Chain *own = &planner->chains[i];
        if (planner->placed[i])
            continue;
        Lifecycle lifecycle = lifecycle_of(planner->arena, chain_last(own));
        for (size_t j = i; j < count; j++) {
            const Chain *other = &planner->chains[j];
            if (!planner->placed[j] && has_only_writes_of(own, own->count, other) &&
                has_only_writes_of(other, other->count, own))
                add_read(planner, &lifecycle, chain_last(other));
        }
        LIST_PUSH(planner->arena, &planner->lifecycles, lifecycle);
    }
}

/* An operation that answered, and was not stopped at the door, may still mishandle a value. */
static bool is_worth_fuzzing(const Discovery *discovery) {
    int status = discovery->answer.status;
    return discovery->call && status >= 400 && status != 401 && status != 405 && status != 429 &&
           status != 501;
}

Lifecycles lifecycles_of(Arena *arena, const Reach *reach) {
    const Operations *all = &reach->catalog->operations;
    Planner planner = {arena, reach, ARENA_ARRAY(arena, Chain, all->count),
                       ARENA_ARRAY(arena, bool, all->count)};
    for (size_t i = 0; i < all->count; i++) {
        const Discovery *discovery = &reach->discoveries[i];
        planner.placed[i] = !discovery->reached || !all->items[i]->chosen;
        if (discovery->reached)
            planner.chains[i] = chain_of(arena, discovery->call);
    }
    for (const Call *write; (write = next_write(&planner));) {
        Lifecycle lifecycle = lifecycle_of(arena, write);
        claim_writes(&planner, &lifecycle);
        add_longest_series(&planner, &lifecycle.chain);
        add_observers(&planner, &lifecycle);
        LIST_PUSH(arena, &planner.lifecycles, lifecycle);
    }
    place_reads(&planner);
    for (size_t i = 0; i < all->count; i++) {
        const Discovery *discovery = &reach->discoveries[i];
        if (discovery->reached || !all->items[i]->chosen || !is_worth_fuzzing(discovery))
            continue;
        Lifecycle lifecycle = bare_lifecycle(arena, discovery->call);
        lifecycle.is_refused = true;
        LIST_PUSH(arena, &planner.lifecycles, lifecycle);
    }
    return planner.lifecycles;
}

const char *lifecycle_title(Arena *arena, const Lifecycle *lifecycle) {
    NameList names = {0};
    LIST_EACH (const Call *const, target, &lifecycle->targets)
        LIST_PUSH(arena, &names, (*target)->operation->name);
    return text_format(arena,
                       lifecycle->is_refused ? "Tries %s, which the API refused" : "Reaches %s",
                       names_join(arena, &names, ", "));
}

Lifecycles lifecycle_drop(Arena *arena, const Reach *reach, Lifecycle *lifecycle,
                          const Call *failed) {
    Lifecycle whole = *lifecycle;
    Lifecycles spares = {0};
    lifecycle->chain = (Chain){0};
    lifecycle->targets = (Calls){0};
    LIST_EACH (const Call *const, call, &whole.chain) {
        Chain own = chain_of(arena, *call);
        if (!chain_find(&own, failed))
            LIST_PUSH(arena, &lifecycle->chain, *call);
    }
    LIST_EACH (const Call *const, target, &whole.targets) {
        Lifecycle spare =
            bare_lifecycle(arena, reach->discoveries[(*target)->operation->index].call);
        Chain tried = whole.chain;
        while (chain_last(&tried) != failed)
            tried.count--;
        if (chain_find(&lifecycle->chain, *target))
            LIST_PUSH(arena, &lifecycle->targets, *target);
        else if (!has_only_writes_of(&tried, tried.count, &spare.chain))
            LIST_PUSH(arena, &spares, spare);
    }
    return spares;
}
