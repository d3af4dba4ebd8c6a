#include "flow/sweep.h"

#include "base/interrupt.h"
#include "data/json.h"
#include "flow/cleanup.h"
#include "flow/door.h"
#include "ledger/guessable.h"
#include "ledger/resources.h"

enum {
    /* A parent may have to wait for a child that is older than itself, or for a later page. */
    PASS_LIMIT = 20,
    FREE_PASSES = 3,
    FAILURES_A_REMOVAL = 10,
    LIST_DEPTH = 5,
    /* A listing with fewer entries than this has no further page. */
    SMALLEST_PAGE = 10,
};

/* Under a time limit. Creates that hung are often followed by deletes that do, and the reads that
 * find strays are still to come. */
#define TIME_FOR_UNSURE (3 * SECOND)

typedef struct {
    const Caller *caller;
    const SweepOptions *options;
    Arena *arena;   /* for one pass */
    Arena *scratch; /* for one resource */
    Map listings;   /* by target, to the Attempt that read it */
    Map taken;      /* the entries of those that have had their turn */
    Duration deadline;
    bool is_server_away;
    bool is_overloaded; /* even after its retries; so further requests get none */
    size_t silences;    /* requests in a row that timed out */
    Duration spent_on_unsure;
    SweepTally tally;
} Sweeper;

static bool must_stop(Sweeper *sweeper) {
    if (interrupt_count() > 0 && sweeper->deadline == 0)
        sweeper->deadline = clock_monotonic() + CLEANUP_TIME_AFTER_INTERRUPT;
    return sweeper->is_server_away || interrupt_count() > CLEANUP_TOLERATED_INTERRUPTS ||
           (sweeper->deadline != 0 && clock_monotonic() >= sweeper->deadline);
}

static const Attempt *send_errand(Sweeper *sweeper, Arena *arena, const char *name,
                                  const Value *request, const Value *inputs) {
    static RetryRule transient = {.category = CATEGORY_TRANSIENT};
    static const Retry retry = {.max = CLEANUP_RETRIES, .on = {&transient, 1, 1}};
    Errand errand = {
        .name = name,
        .request = request,
        .retry = &retry,
        .options = {.inputs = inputs,
                    .no_retries = sweeper->is_overloaded || sweeper->options->only_unsure,
                    .as_cleanup = true,
                    .is_fuzzing = true,
                    .is_vouched = true,
                    .tolerated_interrupts = CLEANUP_TOLERATED_INTERRUPTS,
                    .deadline = sweeper->deadline}};
    const StepResult *result = errand_send(arena, sweeper->caller, &errand);
    sweeper->tally.requests += result->requests;
    sweeper->silences = result->last.category == CATEGORY_TIMEOUT ? sweeper->silences + 1 : 0;
    sweeper->is_server_away = result->last.failure == WIRE_CANNOT_CONNECT || sweeper->silences > 1;
    sweeper->is_overloaded |= result->last.category == CATEGORY_TRANSIENT;
    return &result->last;
}

static bool worked(const Attempt *attempt) {
    return attempt->status / 100 == 2 && !body_refusal_rule(attempt->body) &&
           attempt->response->moved_to.length == 0;
}

static const Attempt *get(Sweeper *sweeper, Arena *arena, const char *name, const Value *path,
                          const Value *inputs) {
    Value *request = value_object(arena), *headers = value_object(arena);
    value_add_text(arena, headers, "Accept", "application/json");
    value_add_text(arena, request, "method", "GET");
    value_add(arena, request, "path", path);
    value_add(arena, request, "headers", headers);
    return send_errand(sweeper, arena, name, request, inputs);
}

static Value *inputs_with(Sweeper *sweeper, const Resource *resource, const Value *key) {
    Value *inputs = value_copy_shallow(sweeper->scratch, resource->inputs);
    value_set(sweeper->scratch, inputs, string_of(resource->removal->key), key);
    return inputs;
}

static const Attempt *read_resource(Sweeper *sweeper, const Resource *resource, const Value *key) {
    return get(sweeper, sweeper->scratch, resource->removal->remover,
               value_get(resource->removal->request, "path"), inputs_with(sweeper, resource, key));
}

static const Value *key_of_entry(Sweeper *sweeper, const Resource *resource, const Value *entry) {
    const Removal *removal = resource->removal;
    const Value *key =
        value_is(entry, VALUE_OBJECT) ? removal_key_in(sweeper->scratch, removal, entry) : NULL;
    bool is_ours =
        key && value_shows_mark(entry, &resource->marks, 2) &&
        (resource->parent != 0 ||
         !ledger_has_seen(sweeper->caller->ledger, removal->kind, key->text, resource->serial));
    return is_ours && map_put_pointer(sweeper->arena, &sweeper->taken, entry, entry) ? key : NULL;
}

/* `longest` gets the length of the longest list. */
static const Value *find_key(Sweeper *sweeper, const Resource *resource, const Value *value,
                             size_t depth, size_t *longest) {
    if (value_is(value, VALUE_ARRAY) && value->count > *longest)
        *longest = value->count;
    const Value *key = NULL;
    for (size_t i = 0; !key && depth < LIST_DEPTH && i < value_count(value); i++) {
        const Value *child = value_child(value, i);
        bool is_row = removal_key_in(sweeper->scratch, resource->removal, child) != NULL;
        key = is_row ? key_of_entry(sweeper, resource, child)
                     : find_key(sweeper, resource, child, depth + 1, longest);
    }
    return key;
}

/* `is_absent` is set if the listing would have shown it. */
static const Value *key_from_listing(Sweeper *sweeper, const Resource *resource, bool *is_absent) {
    if (!resource->listing || resource->marks.count == 0)
        return NULL;
    const Attempt *listing = map_get_text(&sweeper->listings, resource->listing);
    if (!listing) {
        Arena *arena = sweeper->arena;
        const Value *request = json_parse(arena, string_of(resource->listing), NULL);
        listing = request
                      ? send_errand(sweeper, arena, resource->maker, request, value_object(arena))
                      : get(sweeper, arena, resource->maker, value_text(arena, resource->listing),
                            value_object(arena));
        map_put_text(sweeper->arena, &sweeper->listings, resource->listing, listing);
    }
    size_t longest = 0;
    const Value *key =
        worked(listing) ? find_key(sweeper, resource, listing->body, 0, &longest) : NULL;
    /* What was surely made may be on a later page, unless new rows have been seen to come first. */
    bool may_show_it = resource->state != RESOURCE_MADE || resource->removal->is_proven;
    *is_absent = status_is_missing(listing->status) ||
                 (worked(listing) && longest < (may_show_it ? SMALLEST_PAGE : 1));
    return key;
}

/* Updates replace its marks with others, but all of the run's free text starts alike. */
static bool was_given_away(Sweeper *sweeper, const Resource *resource, const Value *key) {
    if (!sweeper->options->is_late || !resource->removal->can_read || resource->marks.count == 0 ||
        text_is_unguessable(key->text))
        return false;
    const Attempt *read = read_resource(sweeper, resource, key);
    return worked(read) && value_count(read->body) > 0 &&
           !value_shows_mark(read->body, &resource->marks, LIST_DEPTH) &&
           !value_shows_fresh(read->body, LIST_DEPTH);
}

static bool reads_as_ours(Sweeper *sweeper, const Resource *resource, const Value *key) {
    const Attempt *read = read_resource(sweeper, resource, key);
    return worked(read) && value_shows_mark(read->body, &resource->marks, LIST_DEPTH);
}

static const Value *sure_key(Sweeper *sweeper, const Resource *resource, bool *is_absent) {
    const Value *key = value_get(resource->inputs, resource->removal->key);
    if (key && resource->is_key_sure)
        return key;
    bool can_read = resource->removal->can_read;
    if (key && can_read && reads_as_ours(sweeper, resource, key))
        return key;
    key = key_from_listing(sweeper, resource, is_absent);
    /* An entry may have several numbers, and the path may take another than it seems to. */
    bool needs_reading =
        key && can_read && !resource->removal->is_proven && id_is_guessable(key->text, false);
    return !needs_reading || reads_as_ours(sweeper, resource, key) ? key : NULL;
}

static const char *describe_failure(Arena *arena, const Resource *resource,
                                    const Attempt *attempt) {
    if (attempt->response && attempt->request)
        return text_format(arena, "%s %s (%s) returned status %d", attempt->request->method,
                           string_printable(arena, attempt->request->target),
                           resource->removal->remover, attempt->status);
    return text_format(arena, "%s %s failed: %s", resource->removal->remover,
                       string_printable(arena, json_encode(arena, resource->inputs)),
                       attempt->error);
}

/* Returns why it is still there, or NULL. `is_absent` is set if it was not there to remove. */
static const char *remove_by_key(Sweeper *sweeper, const Resource *resource, const Value *key,
                                 bool *is_absent) {
    const Removal *removal = resource->removal;
    const char *failure = NULL;
    for (size_t left = resource->aliases.count + 1; left-- > 0;) {
        const Value *name =
            left > 0 ? value_string(sweeper->scratch, resource->aliases.items[left - 1]) : key;
        const Attempt *attempt =
            send_errand(sweeper, sweeper->scratch, removal->remover, removal->request,
                        inputs_with(sweeper, resource, name));
        *is_absent = !worked(attempt);
        if (worked(attempt))
            return NULL;
        /* A name that was never taken may be refused in any way. */
        bool may_not_exist = left > 0 || resource->state != RESOURCE_MADE;
        if (!status_is_missing(attempt->status) &&
            !(may_not_exist && attempt->status / 100 == 4 && attempt->status != 401 &&
              attempt->status != 429))
            failure = describe_failure(sweeper->scratch, resource, attempt);
    }
    return failure;
}

static void sweep_resource(Sweeper *sweeper, const Resource *resource) {
    Ledger *ledger = sweeper->caller->ledger;
    bool is_absent = false;
    const Value *key = sure_key(sweeper, resource, &is_absent);
    const char *failure = NULL;
    if (key && was_given_away(sweeper, resource, key))
        failure = text_format(sweeper->scratch, "%s is left, since it no longer reads as the run's",
                              string_quote(sweeper->scratch, key->text));
    else if (key)
        failure = remove_by_key(sweeper, resource, key, &is_absent);
    else if (!is_absent && resource->state == RESOURCE_MADE)
        failure = "neither its answer nor a listing tells which one it is";
    bool may_yet_come = resource->state == RESOURCE_SENT && (!key || is_absent) &&
                        !(is_absent && sweeper->options->is_late);
    if (failure)
        ledger_note_failure(ledger, resource->serial, NULL, failure);
    else if (!may_yet_come)
        ledger_close(ledger, resource->serial);
    sweeper->tally.failed += failure || may_yet_come;
    sweeper->tally.removed += key && !failure && !is_absent;
}

static bool is_due(const Sweeper *sweeper, const Resource *resource) {
    const SweepOptions *options = sweeper->options;
    return resource->removal && resource->removal->request &&
           (!options->maker || text_equal(options->maker, resource->maker)) &&
           (!options->only_unsure || resource->state == RESOURCE_UNSURE);
}

static void take_turn(Sweeper *sweeper, const Resource *resource) {
    const Budget *budget = sweeper->caller->connection->budget;
    bool is_sure = resource->state == RESOURCE_MADE;
    if (!must_stop(sweeper) &&
        (is_sure || !budget || budget->length == 0 || sweeper->spent_on_unsure < TIME_FOR_UNSURE)) {
        Duration started = clock_monotonic();
        sweep_resource(sweeper, resource);
        sweeper->spent_on_unsure += is_sure ? 0 : clock_monotonic() - started;
        return;
    }
    sweeper->tally.failed++;
    if (resource->state != RESOURCE_SENT)
        ledger_note_failure(
            sweeper->caller->ledger, resource->serial, NULL,
            text_format(
                sweeper->scratch, "%s %s was not sent: %s", resource->removal->remover,
                string_printable(sweeper->scratch, json_encode(sweeper->scratch, resource->inputs)),
                sweeper->is_server_away ? "the server is away"
                : must_stop(sweeper)    ? "interrupted"
                                        : "the time was up"));
}

/* What is surely there goes before what only may be. */
static void make_pass(Sweeper *sweeper) {
    arena_reset(sweeper->arena);
    sweeper->listings = sweeper->taken = (Map){0};
    sweeper->tally.failed = 0;
    for (int is_sure = 1; is_sure >= 0; is_sure--) {
        Resources resources =
            ledger_resources(sweeper->arena, sweeper->caller->ledger, sweeper->options->only);
        for (size_t i = resources.count; i-- > 0; arena_reset(sweeper->scratch))
            if (is_due(sweeper, &resources.items[i]) &&
                (resources.items[i].state == RESOURCE_MADE) == is_sure)
                take_turn(sweeper, &resources.items[i]);
    }
}

/* Where deletes fail for good, a lucky one among them is no reason to send them all again. */
static bool is_worth_another_pass(const SweepTally *tally, size_t passes, size_t just_removed) {
    return tally->failed > 0 && just_removed > 0 && passes < PASS_LIMIT &&
           (passes < FREE_PASSES || just_removed * FAILURES_A_REMOVAL >= tally->failed);
}

SweepTally sweep(const Caller *caller, const SweepOptions *options) {
    Sweeper sweeper = {
        .caller = caller, .options = options, .arena = arena_create(), .scratch = arena_create()};
    size_t passes = 0, before;
    do {
        before = sweeper.tally.removed;
        make_pass(&sweeper);
    } while (is_worth_another_pass(&sweeper.tally, ++passes, sweeper.tally.removed - before));
    arena_destroy(sweeper.scratch);
    arena_destroy(sweeper.arena);
    return sweeper.tally;
}
