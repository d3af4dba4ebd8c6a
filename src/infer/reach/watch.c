#include "infer/reach/watch.h"

#include "base/interrupt.h"
#include "flow/sweep.h"
#include "infer/reach/compare.h"
#include "ledger/guessable.h"
#include "ledger/resources.h"
#include "names/meaning.h"

/* All reads are repeated after a write if there are so few; else the nearest ones. */
enum { FEW_SNAPSHOTS = 6, NEAREST_SNAPSHOTS = 3, BURST = 3 };
#define SLOW_READ SECOND
#define USUAL_PAUSE SECOND
#define LONGEST_PAUSE (3 * SECOND)

struct Snapshot {
    const Call *read;
    Answer first;
    const Value *latest; /* as it read after the last write that was looked at */
    NameList moving;
    const Operation *filled_by; /* the write after which it first answered */
    bool is_slow;

    bool is_concluded, shows_additions;
    const char *difference; /* at the end; or NULL */
};

static bool is_mark(void *ledger, String text) {
    return ledger_is_mark(ledger, text) || string_starts_with(text, STRING(FRESH_PREFIX));
}

static Comparison compare_with(Arena *arena, const Watch *watch, const Snapshot *snapshot,
                               const Value *before, const Value *after, bool is_final) {
    Comparison comparison = {.arena = arena,
                             .moving = &snapshot->moving,
                             .is_final = is_final,
                             .is_mark = is_mark,
                             .state = watch->setups->caller.ledger};
    compare_readings(&comparison, before, after);
    return comparison;
}

static Answer read_again(Arena *arena, Watch *watch, const Snapshot *snapshot) {
    return setups_look(arena, watch->setups, snapshot->read, snapshot->first.inputs);
}

/* What differs between two reads with no write between them is not the run's doing. */
static void learn_moving(Arena *scratch, Watch *watch, Snapshot *snapshot, const Value *body) {
    Arena *arena = watch->setups->arena;
    Answer again = read_again(scratch, watch, snapshot);
    Comparison comparison = compare_with(scratch, watch, snapshot, body, again.body, true);
    for (size_t i = 0; again.succeeded && i < comparison.changed.count; i++)
        LIST_PUSH(arena, &snapshot->moving, text_copy(arena, comparison.changed.items[i]));
}

void watch_add(Watch *watch, const Call *read, const Answer *answer, Duration took) {
    /* Some servers answer 404 for a list that is empty. */
    if (!answer->succeeded && !(answer->status == 404 && read->operation->has_items))
        return;
    Snapshot *snapshot = ARENA_NEW(watch->setups->arena, Snapshot);
    *snapshot = (Snapshot){.read = read, .first = *answer, .is_slow = took > SLOW_READ};
    snapshot->first.body = answer->succeeded && !answer->is_sample ? answer->body : NULL;
    snapshot->latest = snapshot->first.body;
    snapshot->is_slow |= answer->is_sample;
    LIST_PUSH(watch->setups->arena, &watch->snapshots, snapshot);
}

static Snapshot *snapshot_of(const Watch *watch, const Operation *read) {
    LIST_EACH (Snapshot *const, snapshot, &watch->snapshots)
        if ((*snapshot)->read->operation == read)
            return *snapshot;
    return NULL;
}

const Value *watch_first_body(const Watch *watch, const Operation *read) {
    const Snapshot *snapshot = snapshot_of(watch, read);
    return snapshot ? snapshot->first.body : NULL;
}

const Operation *watch_filler_of(const Watch *watch, const Operation *read) {
    const Snapshot *snapshot = snapshot_of(watch, read);
    return snapshot ? snapshot->filled_by : NULL;
}

bool watch_shows_additions(const Watch *watch, const Operation *read) {
    const Snapshot *snapshot = snapshot_of(watch, read);
    return snapshot && snapshot->shows_additions;
}

const Value *watch_read_now(Arena *arena, Watch *watch, const Operation *read) {
    watch->was_read_since = true;
    return read_again(arena, watch, snapshot_of(watch, read)).body;
}

static bool is_turned_away(const Answer *answer) {
    return answer->door != DOOR_PASSED || (answer->status == 0 && !answer->setup_failed);
}

/* The path of the first difference that a second read bears out; or NULL. */
static const char *find_change(Arena *scratch, Watch *watch, Snapshot *snapshot,
                               const Value *before, const Answer *answer, bool is_final) {
    const Value *body = answer->succeeded ? answer->body : NULL;
    /* A read that breaks is a fault for the fuzzer to find. */
    if (!before || (!answer->succeeded && answer->status != 404) ||
        compare_with(scratch, watch, snapshot, before, body, is_final).changed.count == 0)
        return NULL;
    learn_moving(scratch, watch, snapshot, body);
    Comparison comparison = compare_with(scratch, watch, snapshot, before, body, is_final);
    /* Where much moves, what stood still for a moment proves nothing. */
    bool is_restless = snapshot->moving.count > 0 && !snapshot->read->operation->has_items;
    return comparison.changed.count > 0 && !is_restless ? comparison.changed.items[0] : NULL;
}

static int nearness(const Snapshot *snapshot, const Operation *write) {
    const Operation *read = snapshot->read->operation;
    int score = read->declared->needs_credentials + read->has_items;
    for (size_t i = 0; read->shape[i] && read->shape[i] == write->shape[i]; i++)
        score += 3 * (read->shape[i + 1] == '/' || !read->shape[i + 1]);
    LIST_EACH (const RequestField *const, field, &write->values)
        score += 3 * ((*field)->is_reference && text_equal((*field)->noun, read->noun));
    return snapshot->is_slow ? -1 : score;
}

static IndexList nearest_snapshots(Arena *arena, const Watch *watch, const Operation *write) {
    size_t count = watch->snapshots.count;
    int *scores = ARENA_ARRAY(arena, int, count + 1);
    for (size_t i = 0; i < count; i++)
        scores[i] = nearness(watch->snapshots.items[i], write);
    IndexList nearest = {0};
    while (nearest.count < (count <= FEW_SNAPSHOTS ? count : NEAREST_SNAPSHOTS)) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (scores[best] < 0)
            break;
        LIST_PUSH(arena, &nearest, best);
        scores[best] = -1;
    }
    return nearest;
}

/* The first of a few reads that is turned away, or else the last. */
static Answer read_in_burst(Arena *scratch, Watch *watch, const Snapshot *snapshot) {
    Answer answer = read_again(scratch, watch, snapshot);
    for (size_t i = 1; i < BURST && !is_turned_away(&answer); i++)
        answer = read_again(scratch, watch, snapshot);
    return answer;
}

/* A limit that the server always had lets a few requests through after a pause. */
static bool still_turns_away(Arena *scratch, Watch *watch, const Snapshot *snapshot,
                             const Answer *refusal) {
    Duration pause = refusal->retry_after > 0 ? refusal->retry_after : USUAL_PAUSE;
    if (refusal->door == DOOR_THROTTLED)
        setups_pause(watch->setups, pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE);
    Answer answer = read_in_burst(scratch, watch, snapshot);
    return is_turned_away(&answer) && interrupt_count() == 0;
}

/* What a change did may go when its subject does. Returns whether anything was removed. */
static bool undo(Watch *watch, const char *write, const Answer *answer) {
    Setups *setups = watch->setups;
    SweepTally tally = sweep(&setups->caller, &(SweepOptions){.maker = write});
    if (answer && !answer->resource && answer->of_subject && answer->of_subject->resource)
        tally = sweep(&setups->caller, &(SweepOptions){.only = answer->of_subject->resource});
    setups->requests += tally.requests;
    setups_forget(setups);
    return tally.removed > 0;
}

static const char *ban(Watch *watch, Harm harm) {
    Arena *arena = watch->setups->arena;
    harm.reason = text_copy(arena, harm.reason);
    LIST_PUSH(arena, &watch->harms, harm);
    ledger_ban(watch->setups->caller.ledger, harm.operation);
    return harm.reason;
}

static const char *refusal_text(Arena *arena, const Snapshot *snapshot, const Answer *refusal) {
    return text_format(arena, "after it, %s got %s", snapshot->read->operation->name,
                       refusal->excerpt);
}

static const char *look_at(Arena *scratch, Watch *watch, Snapshot *snapshot, const Operation *write,
                           const Answer *made) {
    Answer answer = read_again(scratch, watch, snapshot);
    if (is_turned_away(&answer)) {
        if (watch->setups->unreachable || !still_turns_away(scratch, watch, snapshot, &answer))
            return NULL;
        bool was_removed = undo(watch, write->name, made);
        bool is_undone = was_removed && !still_turns_away(scratch, watch, snapshot, &answer);
        /* It is gone and the server is no better, so the server is just slow or strict. */
        if (was_removed && !is_undone && answer.door != DOOR_LOGIN &&
            answer.door != DOOR_FORBIDDEN) {
            snapshot->is_slow = true;
            return NULL;
        }
        return ban(watch, (Harm){.operation = write,
                                 .reason = refusal_text(scratch, snapshot, &answer),
                                 .is_undone = is_undone,
                                 .turns_away = true});
    }
    if (answer.succeeded && !snapshot->first.succeeded && !snapshot->filled_by)
        snapshot->filled_by = write;
    const Value *before = snapshot->latest;
    const char *change = watch->is_disposable || write->is_named
                             ? NULL
                             : find_change(scratch, watch, snapshot, before, &answer, false);
    bool is_undone = false;
    if (change && undo(watch, write->name, made)) {
        answer = read_again(scratch, watch, snapshot);
        is_undone = !find_change(scratch, watch, snapshot, before, &answer, false);
    }
    if (before && answer.succeeded && !value_equal(before, answer.body) &&
        (change || write->is_named))
        snapshot->latest = value_copy(watch->setups->arena, answer.body);
    if (!change)
        return NULL;
    return ban(watch, (Harm){.operation = write,
                             .reason = text_format(scratch, "after it, %s read differently at %s",
                                                   snapshot->read->operation->name, change),
                             .is_undone = is_undone});
}

const char *watch_after_write(Watch *watch, const Call *write, const Answer *answer) {
    Arena *scratch = arena_create();
    IndexList nearest = nearest_snapshots(scratch, watch, write->operation);
    /* A write inside the run's own resource is the least likely to reach far. */
    if (call_is_scoped(write, NULL) && watch->snapshots.count > FEW_SNAPSHOTS && nearest.count > 1)
        nearest.count = 1;
    const char *harm = NULL;
    /* A limit on the rate shows only to a second request. */
    if (nearest.count == 1 && words_mean_barrier(write->operation->noun)) {
        size_t only = nearest.items[0];
        LIST_PUSH(scratch, &nearest, only);
    }
    for (size_t i = 0; i < nearest.count && !harm && interrupt_count() == 0; i++)
        harm = look_at(scratch, watch, watch->snapshots.items[nearest.items[i]], write->operation,
                       answer);
    arena_destroy(scratch);
    return harm;
}

static bool may_be_barrier(const Operation *write) {
    bool may_be = words_mean_barrier(write->noun);
    LIST_EACH (const RequestField *const, field, &write->values)
        may_be |= words_mean_barrier((*field)->words);
    return may_be && operation_may_make(write);
}

bool watch_recover(Watch *watch, const Catalog *catalog, Client *client) {
    Arena *scratch = arena_create();
    Client *own = watch->setups->caller.client;
    watch->setups->caller.client = client;
    bool has_recovered = false;
    LIST_EACH (const Operation *const, write, &catalog->operations) {
        IndexList nearest = may_be_barrier(*write) && !has_recovered
                                ? nearest_snapshots(scratch, watch, *write)
                                : (IndexList){0};
        if (nearest.count == 0 || !ledger_holds_any(watch->setups->caller.ledger, *write))
            continue;
        const Snapshot *snapshot = watch->snapshots.items[nearest.items[0]];
        Answer answer = read_in_burst(scratch, watch, snapshot);
        has_recovered = is_turned_away(&answer) && undo(watch, (*write)->name, NULL) &&
                        !still_turns_away(scratch, watch, snapshot, &answer);
        if (has_recovered)
            ban(watch, (Harm){.operation = *write,
                              .reason = refusal_text(scratch, snapshot, &answer),
                              .is_undone = true,
                              .turns_away = true});
    }
    watch->setups->caller.client = own;
    arena_destroy(scratch);
    return has_recovered;
}

bool watch_clear_way(Watch *watch, const Call *call, const Answer *refusal) {
    if (!strstr(refusal->complaint, FRESH_PREFIX))
        return false;
    Arena *scratch = arena_create();
    const Value *complaint = value_text(scratch, refusal->complaint);
    Resources resources = ledger_resources(scratch, watch->setups->caller.ledger, 0);
    Chain chain = chain_of(scratch, call);
    NameList needed = {0};
    LIST_EACH (const Call *const, member, &chain)
        LIST_PUSH(scratch, &needed, (*member)->operation->name);
    const char *blamed = NULL;
    LIST_EACH (const Resource, resource, &resources)
        if (!names_contain(&needed, resource->maker) &&
            value_shows_mark(complaint, &resource->marks, 0))
            blamed = resource->maker;
    bool was_removed = blamed && undo(watch, blamed, NULL);
    arena_destroy(scratch);
    return was_removed;
}

static const char *final_difference(Arena *scratch, Watch *watch, Snapshot *snapshot) {
    Answer answer = read_again(scratch, watch, snapshot);
    watch->compared += !answer.setup_failed && !snapshot->is_concluded;
    if (!watch->lockout && (answer.door == DOOR_LOGIN || answer.door == DOOR_FORBIDDEN))
        watch->lockout = text_format(watch->setups->arena, "%s got %s",
                                     snapshot->read->operation->name, answer.excerpt);
    if (is_turned_away(&answer) || answer.status >= 500)
        return answer.door == DOOR_THROTTLED && !still_turns_away(scratch, watch, snapshot, &answer)
                   ? NULL
                   : text_format(scratch, "gets %s", answer.excerpt);
    const Value *first = snapshot->first.body;
    size_t added = answer.succeeded
                       ? compare_with(scratch, watch, snapshot, first, answer.body, true).added
                       : 0;
    snapshot->shows_additions = added > 0;
    const char *change = find_change(scratch, watch, snapshot, first, &answer, true);
    if (change)
        return text_format(scratch, "reads differently at %s", change);
    return added > 0 ? text_format(scratch, "shows %zu of the run's entries", added) : NULL;
}

NameList watch_conclude(Watch *watch) {
    Arena *arena = watch->setups->arena, *scratch = arena_create();
    NameList lines = {0};
    LIST_EACH (Snapshot *const, snapshot, &watch->snapshots) {
        if ((*snapshot)->is_slow || interrupt_count() > 0)
            continue;
        if (!(*snapshot)->is_concluded || ((*snapshot)->shows_additions && watch->was_read_since))
            (*snapshot)->difference = text_copy(arena, final_difference(scratch, watch, *snapshot));
        (*snapshot)->is_concluded = true;
        const char *difference = (*snapshot)->difference;
        if (difference)
            LIST_PUSH(arena, &lines,
                      text_format(arena, "%s %s", (*snapshot)->read->operation->name, difference));
        arena_reset(scratch);
        if (watch->setups->unreachable)
            break;
    }
    arena_destroy(scratch);
    return lines;
}
