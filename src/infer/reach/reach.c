#include "infer/reach/reach.h"

#include "base/interrupt.h"
#include "infer/reach/explorer.h"
#include "infer/reach/locate.h"

enum {
    PASS_LIMIT = 5,
    DEPTH_LIMIT = 16,
    FIRST_TRIES = 3,
    TRIES = 40,
    FIRST_REFUSALS = 20,
    REFUSALS = 60
};

bool explorer_must_stop(const Explorer *explorer) {
    const ReachOptions *options = &explorer->options;
    return error_failed(explorer->error) || interrupt_count() > 0 ||
           (options->requests > 0 && explorer->setups->requests >= options->requests) ||
           (options->deadline > 0 && clock_monotonic() >= options->deadline);
}

const Suppliers *explorer_suppliers(Explorer *explorer, const Operation *operation,
                                    const RequestField *field) {
    Suppliers *suppliers = map_get_pointer(&explorer->suppliers, field);
    if (!suppliers) {
        suppliers = ARENA_NEW(explorer->arena, Suppliers);
        *suppliers = suppliers_of(explorer->arena, explorer->catalog, operation, field);
        map_put_pointer(explorer->arena, &explorer->suppliers, field, suppliers);
    }
    return suppliers;
}

const char *explorer_doubt_name(Arena *arena, const Fill *fill) {
    return text_format(arena, "%s %zu %s", fill->field->key, fill->source->operation->index,
                       fill->locator.text);
}

/* Small IDs of different kinds are often equal, so a 200 alone proves nothing. */
static void check_reading(Explorer *explorer, const Call *call, Answer *answer) {
    const Fill *subject = call_subject(call);
    if (call->operation->effect != EFFECT_READ || !operation_ends_in_key(call->operation) ||
        !subject || subject->ownership != OWNERSHIP_OURS || !call_makes(subject->source) ||
        !answer->of_subject)
        return;
    if (answer->succeeded &&
        answers_disagree(explorer->arena, subject->source, answer->of_subject, answer))
        *answer = (Answer){.status = 404,
                           .complaint = "",
                           .excerpt = "it showed another resource than the one just made"};
    if (answer->status == 404)
        map_put_text(explorer->arena, &explorer->doubts,
                     explorer_doubt_name(explorer->arena, subject), call);
}

Answer explorer_send(Explorer *explorer, const Call *call) {
    Answer answer = setups_send(explorer->setups, call);
    if (explorer->setups->unreachable)
        error_fail(explorer->error, "%s%s",
                   explorer->setups->requests > 0 ? "the API went away: " : "",
                   explorer->setups->unreachable);
    credential_watch(explorer, call->operation, &answer);
    check_reading(explorer, call, &answer);
    explorer->refusals_left -= !answer.succeeded && explorer->refusals_left > 0;
    return answer;
}

static void remember_keys(Explorer *explorer, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Fill *known = map_get_text(&explorer->keys, fill->field->key);
        if (fill->field->key && fill->source && !fill->source->is_twin &&
            (!known || (known->ownership != OWNERSHIP_OURS && fill->ownership == OWNERSHIP_OURS)))
            map_put_text(explorer->arena, &explorer->keys, fill->field->key, fill);
    }
}

/* The first pass is quick, so that a budget is not used up on a few hard operations; but not with
 * those that others are waiting for. */
static size_t tries_for(const Explorer *explorer, const Operation *operation) {
    const Discovery *discovery = &explorer->discoveries[operation->index];
    if (explorer->is_first_pass && explorer->depth == 1 && !operation->has_items)
        return FIRST_TRIES;
    return discovery->tries < TRIES - FIRST_TRIES ? TRIES - discovery->tries : FIRST_TRIES;
}

const Discovery *explorer_reach(Explorer *explorer, const Operation *operation) {
    Discovery *discovery = &explorer->discoveries[operation->index];
    Progress *progress = &explorer->progress[operation->index];
    if (*progress == PROGRESS_UNTRIED && operation_may_be_sent(operation) &&
        explorer->depth < DEPTH_LIMIT && !explorer_must_stop(explorer)) {
        *progress = PROGRESS_UNDER_WAY;
        if (explorer->depth++ == 0)
            explorer->refusals_left = explorer->is_first_pass ? FIRST_REFUSALS : REFUSALS;
        Drafter drafter = {explorer, operation};
        const Call *first = draft_first(&drafter);
        Discovery found = {.tries = discovery->tries};
        if (first)
            repair_search(&drafter, first, tries_for(explorer, operation), &found);
        if (found.call)
            *discovery = found;
        else if (!first)
            discovery->answer.excerpt = "the run has no ID of its own to give it";
        if (found.reached)
            remember_keys(explorer, found.call);
        explorer->depth--;
        *progress = PROGRESS_SETTLED;
    }
    return discovery->reached ? discovery : NULL;
}

/* Makers first, outer before inner, so that the rest find their suppliers ready. */
static size_t turn_of(const Operation *operation) {
    size_t depth = operation->keys.count < DEPTH_LIMIT ? operation->keys.count : DEPTH_LIMIT;
    return operation->surely_creates ? depth : DEPTH_LIMIT + 1;
}

static size_t count_reached(const Explorer *explorer) {
    size_t count = 0;
    for (size_t i = 0; i < explorer->catalog->operations.count; i++)
        count += explorer->discoveries[i].reached;
    return count;
}

/* A call that was sent before is not sent again, so a further pass costs only what is new. */
static void make_pass(Explorer *explorer) {
    const Operations *all = &explorer->catalog->operations;
    for (size_t i = 0; i < all->count; i++)
        if (!explorer->discoveries[i].reached)
            explorer->progress[i] = PROGRESS_UNTRIED;
    for (size_t turn = 0; turn <= DEPTH_LIMIT + 1; turn++) {
        LIST_EACH (const Operation *const, operation, all)
            if ((*operation)->chosen && turn_of(*operation) == turn)
                explorer_reach(explorer, *operation);
        undo_pair_makers(explorer);
    }
}

static const Call *find_undo(void *state, const Call *maker) {
    return ((const Explorer *)state)->discoveries[maker->operation->index].undo;
}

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
        if (maker && maker->surely_creates && !explorer->discoveries[maker->index].reached)
            return maker;
    }
    return NULL;
}

/* Some POSTs only compute, and say 200. */
static bool keeps_something(const Discovery *discovery) {
    const Operation *operation = discovery->call->operation;
    return discovery->answer.status == 201 || discovery->undo || operation->has_items ||
           (operation->surely_creates && value_get(discovery->answer.body, "id"));
}

bool reach_run(Setups *setups, const Catalog *catalog, const ReachOptions *options, Reach *reach,
               Error *error) {
    Arena *arena = setups->arena;
    size_t count = catalog->operations.count;
    Explorer explorer = {arena,
                         catalog,
                         setups,
                         *options,
                         error,
                         ARENA_ARRAY(arena, Discovery, count),
                         ARENA_ARRAY(arena, Progress, count)};
    *reach = (Reach){catalog, explorer.discoveries};
    for (size_t pass = 0, before = NOT_FOUND;
         pass < PASS_LIMIT && before != count_reached(&explorer); pass++) {
        explorer.is_first_pass = pass == 0;
        before = explorer.is_first_pass ? NOT_FOUND : count_reached(&explorer);
        make_pass(&explorer);
    }
    enrich_updates(&explorer);
    /* The budget does not cover cleaning up. */
    explorer.options.requests = 0;
    explorer.options.deadline = 0;
    undo_pair_makers(&explorer);
    Calls remaining = setups_clear(setups, find_undo, &explorer);
    LIST_EACH (const Call *const, call, &remaining) {
        Discovery *maker = &explorer.discoveries[(*call)->operation->index];
        maker->leftovers += maker->reached && keeps_something(maker);
    }
    for (Discovery *discovery = explorer.discoveries; discovery < explorer.discoveries + count;
         discovery++)
        if (discovery->call && !discovery->reached)
            discovery->lacks = lacking_maker(&explorer, discovery->call);
    credential_conclude(&explorer);
    return !error_failed(error);
}

bool reach_removes_parent(Arena *arena, const Reach *reach, const Operation *operation) {
    Chain chain = chain_of(arena, reach->discoveries[operation->index].call);
    for (size_t i = 0; i + 1 < chain.count; i++)
        if (reach->discoveries[chain.items[i]->operation->index].undo)
            return true;
    return false;
}

bool reach_leaves_behind(Arena *arena, const Reach *reach, const Operation *operation) {
    const Discovery *discovery = &reach->discoveries[operation->index];
    return discovery->reached && !discovery->undo && call_makes(discovery->call) &&
           keeps_something(discovery) && !reach_removes_parent(arena, reach, operation);
}
