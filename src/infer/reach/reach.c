#include "infer/reach/reach.h"

#include "infer/reach/explorer.h"

enum { PASS_LIMIT = 5, OVERRUN_SHARE = 5, LEAST_OVERRUN_REQUESTS = 10, PATIENCE_FACTOR = 4 };

#define TIME_FOR_SLOW (20 * SECOND)

/* Makers first, outer before inner, so that the rest find their suppliers ready. */
static size_t turn_of(const Operation *operation) {
    size_t depth = operation->keys.count < DEPTH_LIMIT ? operation->keys.count : DEPTH_LIMIT;
    return operation->surely_creates ||
                   (operation->effect == EFFECT_CHANGE && operation_has_method(operation, "POST") &&
                    operation_ends_in_key(operation))
               ? depth
               : DEPTH_LIMIT + 1;
}

static size_t count_reached(const Explorer *explorer) {
    size_t count = 0;
    for (size_t i = 0; i < explorer->catalog->operations.count; i++)
        count += explorer->discoveries[i].reached;
    return count;
}

/* A setup that failed may work now, so those calls count as never sent. */
static void forget_unsent(Explorer *explorer) {
    Map sent = {0};
    MAP_EACH (entry, &explorer->answers)
        if (!((const Answer *)entry->value)->setup_failed)
            map_put(explorer->arena, &sent, entry->key, entry->value);
    explorer->answers = sent;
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

/* An operation that was given up may only be slow. Those share a part of the time that is left,
 * after all the others have had their tries. Returns whether one has answered. */
static bool wait_for_slow(Explorer *explorer) {
    Duration left = explorer->options.deadline - clock_monotonic();
    left = explorer->options.deadline == 0 || left / 2 > TIME_FOR_SLOW ? TIME_FOR_SLOW : left / 2;
    bool has_answered = false;
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations) {
        const Discovery *discovery = &explorer->discoveries[(*operation)->index];
        if (discovery->reached || !discovery->answer.is_late || explorer->setups->patience > 0 ||
            left < 2 * discovery->answer.took || explorer_must_stop(explorer))
            continue;
        Duration started = clock_monotonic(), most = PATIENCE_FACTOR * discovery->answer.took;
        explorer_wait_longer(explorer, *operation, left < most ? left : most);
        left -= clock_monotonic() - started;
        has_answered |= !discovery->blocks;
    }
    return has_answered;
}

bool reach_run(Setups *setups, const Catalog *catalog, const ReachOptions *options, Reach *reach,
               Error *error) {
    Arena *arena = setups->arena;
    size_t count = catalog->operations.count;
    Duration started = clock_monotonic();
    Explorer *explorer = ARENA_NEW(arena, Explorer);
    *explorer = (Explorer){.arena = arena,
                           .catalog = catalog,
                           .setups = setups,
                           .watch = ARENA_NEW(arena, Watch),
                           .options = *options,
                           .pool = {.arena = arena},
                           .error = error,
                           .discoveries = ARENA_ARRAY(arena, Discovery, count),
                           .progress = ARENA_ARRAY(arena, Progress, count)};
    *explorer->watch = (Watch){.setups = setups, .is_disposable = catalog->is_disposable};
    /* A user who has set a timeout knows how slow the API is. */
    Duration timeout = setups->caller.connection->client.timeout;
    setups->patience = timeout == DEFAULT_REQUEST_TIMEOUT ? 0 : timeout;
    inventory_take(explorer);
    for (size_t pass = 0, before = NOT_FOUND;
         pass < PASS_LIMIT && before != count_reached(explorer); pass++) {
        explorer->is_first_pass = pass == 0;
        before = explorer->is_first_pass ? NOT_FOUND : count_reached(explorer);
        if (pass == 1) {
            inventory_refresh(explorer);
            forget_unsent(explorer);
        }
        make_pass(explorer);
    }
    if (wait_for_slow(explorer))
        make_pass(explorer);
    enrich_updates(explorer);
    /* What was made must have a way to go, so that search gets a little more. */
    explorer->options.requests +=
        options->requests / OVERRUN_SHARE + (options->requests > 0 ? LEAST_OVERRUN_REQUESTS : 0);
    if (options->deadline > 0)
        explorer->options.deadline += (options->deadline - started) / OVERRUN_SHARE + SECOND;
    undo_pair_makers(explorer);
    LIST_EACH (const Operation *const, operation, &catalog->operations) {
        Discovery *discovery = &explorer->discoveries[(*operation)->index];
        if (!discovery->reached && discovery->look) {
            discovery->reached = true;
            discovery->call = discovery->look;
            discovery->answer = *explorer_answer(explorer, discovery->look);
        }
        if (!discovery->reached && !discovery->skipped)
            gap_explain(explorer, *operation, discovery);
    }
    *reach = (Reach){.catalog = catalog,
                     .discoveries = explorer->discoveries,
                     .watch = explorer->watch,
                     .explorer = explorer};
    reach->door = credential_conclude(explorer);
    reach->is_locked_out = explorer->is_locked_out;
    return !error_failed(error);
}

static void send_held(Reach *reach, Peril peril) {
    Explorer *explorer = reach->explorer;
    explorer->peril = peril;
    LIST_EACH (const Operation *const, each, &reach->catalog->operations) {
        const Operation *operation = *each;
        bool was_held = operation->peril > PERIL_NONE || operation->effect == EFFECT_DELETE ||
                        (operation->effect != EFFECT_READ && operation->subject &&
                         !field_has_maker(explorer, operation, operation->subject));
        bool is_due =
            operation->peril == peril || (operation->peril < peril && peril == PERIL_DATA);
        if (!operation->chosen || !was_held || !is_due ||
            reach->discoveries[operation->index].reached)
            continue;
        setups_forget(explorer->setups);
        explorer->progress[operation->index] = PROGRESS_UNTRIED;
        explorer_reach(explorer, operation);
    }
}

void reach_run_last(Reach *reach) {
    Explorer *explorer = reach->explorer;
    /* That the server goes away is to be expected now. */
    explorer->error =
        arena_duplicate(explorer->arena, &(Error){.arena = explorer->arena}, sizeof(Error));
    explorer->is_first_pass = explorer->has_warned = true;
    /* The search's own share of the budget ended long ago. */
    explorer->options.requests = 0;
    explorer->options.deadline = 0;
    send_held(reach, PERIL_DATA);
    send_held(reach, PERIL_SESSION);
    explorer->may_lock_out = true;
    send_held(reach, PERIL_DATA);
    send_held(reach, PERIL_SERVER);
}

const char *reach_skip_reason(const Reach *reach, const Operation *operation) {
    return operation->skipped ? operation->skipped : reach->discoveries[operation->index].skipped;
}
