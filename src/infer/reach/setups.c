#include "infer/reach/setups.h"

#include "base/interrupt.h"
#include "flow/sweep.h"
#include "infer/reach/complaint.h"
#include "infer/reach/given.h"
#include "lang/expression.h"
#include "ledger/guessable.h"
#include "ledger/resources.h"

enum { VAIN_WAITS = 4, VAIN_SWEEPS = 8 };

/* How long a new resource may take to become ready. A flow's three retries cover as much. */
#define SETTLING_TIME (2500 * MILLISECOND)
#define FIRST_PAUSE (100 * MILLISECOND)

typedef LIST(Performed *) PerformedList;

/* A call that has succeeded. */
struct Performed {
    const Call *call;
    PerformedList needs; /* in the order of call_needs */
    Answer answer;
    Operations touched; /* the writes that have been sent to it, or to something inside it */
    Duration finished;
    bool is_root; /* it is inside nothing that was made */
};

static String read_variable(void *state, const char *key) {
    const Caller *caller = &((const Setups *)state)->caller;
    if (caller->connection->on_variable)
        caller->connection->on_variable(caller->connection->state, key);
    return string_of(environment_value(caller->environment, key));
}

static Answer fill_and_send(Setups *setups, const Call *call, const PerformedList *needs) {
    Arena *arena = setups->arena;
    Value *inputs = value_object(arena);
    StepOptions options = {.inputs = inputs};
    size_t next = 0;
    LIST_EACH (const Fill, fill, &call->fills) {
        const Value *value = fill->source
                                 ? answer_value(arena, &needs->items[next++]->answer, fill->locator)
                                 : expression_expand(arena, fill->value,
                                                     &(ExpressionScope){.inputs = inputs,
                                                                        .now = clock_now(),
                                                                        .state = setups,
                                                                        .env = read_variable},
                                                     &(Error){.arena = arena});
        if (!value)
            return (Answer){.setup_failed = true,
                            .complaint = "",
                            .excerpt = text_format(arena, "its setup gave no value for %s",
                                                   fill->field->input)};
        value_add(arena, inputs, fill->field->input, field_as_declared(arena, fill->field, value));
        if (fill_is_random(fill) && text_is_unguessable(value_as_string(value)))
            LIST_PUSH(arena, &options.marks, value->text);
    }
    return setups_call(arena, setups, call, options);
}

bool setups_pause(const Setups *setups, Duration pause) {
    const Budget *budget = setups->caller.connection->budget;
    return (!budget || budget_allows(budget, SPEND_ON_WORK, clock_monotonic() + pause)) &&
           interrupt_sleep(pause, 0);
}

void setups_forget(Setups *setups) {
    setups->performed.count = 0;
}

static bool has_operation(const Operations *operations, const Operation *operation) {
    LIST_EACH (const Operation *const, known, operations)
        if (*known == operation)
            return true;
    return false;
}

static bool is_write(const Performed *done) {
    return done->call->operation->effect != EFFECT_READ;
}

/* A root is costly to replace, so only a write straight to it counts. */
static void touch(Setups *setups, const PerformedList *needs, const Operation *by,
                  bool spare_roots) {
    LIST_EACH (Performed *const, need, needs) {
        Performed *done = *need;
        if (!is_write(done)) {
            touch(setups, &done->needs, by, spare_roots);
        } else if (!(spare_roots && done->is_root) && !has_operation(&done->touched, by)) {
            LIST_PUSH(setups->arena, &done->touched, by);
            touch(setups, &done->needs, by, true);
        }
    }
}

/* Whether the refusal may only be because `made` is not ready yet. */
static bool may_be_unready(Setups *setups, const Performed *made, const Call *call,
                           const Answer *refusal) {
    if (!is_write(made) || refusal->status < 400 || refusal->is_unimplemented ||
        clock_monotonic() >= made->finished + SETTLING_TIME)
        return false;
    if (made->call->origin->early_status)
        return refusal->status == made->call->origin->early_status || refusal->status == 404 ||
               refusal->status == 409;
    if (setups->awaited_in_vain.count >= VAIN_WAITS ||
        map_get_pointer(&setups->awaited_in_vain, made->call->operation))
        return false;
    const Fill *subject = call_subject(call);
    bool is_not_found_yet = refusal->status == 404 &&
                            call->operation == made->call->operation->reader && subject &&
                            subject->ownership == OWNERSHIP_OURS && !subject->is_guess;
    bool is_under_way =
        made->answer.status == 202 || answer_is_pending(setups->arena, made->answer.body);
    return is_not_found_yet || refusal_asks_to_wait(setups->arena, refusal) ||
           (is_under_way && (refusal->status == 409 || refusal->status == 423 ||
                             (made->answer.status == 202 && refusal->status == 404)));
}

static Answer send_when_ready(Setups *setups, const Call *call, const PerformedList *needs) {
    Answer first = fill_and_send(setups, call, needs), answer = first;
    const Performed *awaited = NULL;
    LIST_EACH (Performed *const, need, needs)
        awaited = may_be_unready(setups, *need, call, &first) ? *need : awaited;
    if (!awaited)
        return first;
    for (Duration pause = FIRST_PAUSE; text_equal(answer.gist, first.gist); pause += pause / 2) {
        if (clock_monotonic() + pause > awaited->finished + SETTLING_TIME ||
            !setups_pause(setups, pause)) {
            map_put_pointer(setups->arena, &setups->awaited_in_vain, awaited->call->operation,
                            awaited);
            return answer;
        }
        answer = fill_and_send(setups, call, needs);
    }
    ((Call *)awaited->call->origin)->early_status = first.status;
    return answer;
}

static Performed *perform(Setups *setups, const Call *call, PerformedList needs) {
    Performed *done = ARENA_NEW(setups->arena, Performed);
    *done = (Performed){.call = call,
                        .needs = needs,
                        .answer = send_when_ready(setups, call, &needs),
                        .is_root = true};
    done->finished = clock_monotonic();
    const Fill *subject = call_subject(call);
    size_t sources = needs.count - call->after.count;
    bool is_deep = false;
    for (size_t i = 0; i < sources; i++) {
        const Performed *source = needs.items[i];
        done->is_root &= !is_write(source);
        is_deep |= is_write(source) && !source->is_root;
        if (subject && subject->source && subject->source->operation == source->call->operation &&
            !source->call->is_twin)
            done->answer.of_subject = &source->answer;
    }
    done->answer.of_earlier = call->after.count > 0 ? &needs.items[sources]->answer : NULL;
    if (is_write(done) && !done->answer.setup_failed && done->answer.status / 100 != 4)
        touch(setups, &needs, call->operation, is_deep);
    if (done->answer.succeeded)
        LIST_PUSH(setups->arena, &setups->performed, done);
    return done;
}

/* `setup` is what may have been sent to it; NULL for anything but a delete. */
static bool can_stand_in(const Performed *done, const Call *call, const PerformedList *needs,
                         const Operations *setup) {
    if (done->call->origin != call->origin || done->call->is_twin != call->is_twin)
        return false;
    for (size_t i = 0; i < needs->count; i++)
        if (done->needs.items[i] != needs->items[i])
            return false;
    LIST_EACH (const Operation *const, operation, &done->touched)
        if (setup ? !has_operation(setup, *operation) : (*operation)->effect == EFFECT_DELETE)
            return false;
    return true;
}

/* The one that has the most of the setup in it already. */
static Performed *find_stand_in(const Setups *setups, const Call *call, const PerformedList *needs,
                                const Operations *setup) {
    Performed *best = NULL;
    LIST_EACH (Performed *const, done, &setups->performed)
        if (can_stand_in(*done, call, needs, setup) &&
            (!best || (*done)->touched.count >= best->touched.count))
            best = *done;
    return best;
}

typedef enum { REUSE_NOTHING, REUSE_UNTOUCHED, REUSE_ANYTHING } SetupReuse;

/* One sending of a chain. */
typedef struct {
    Answer answer;
    bool has_reused;
    const Performed *failed; /* the part of its setup that did; or NULL */
} ChainResult;

static ChainResult send_chain(Setups *setups, const Chain *chain, SetupReuse reuse) {
    Arena *arena = setups->arena;
    ChainResult sending = {0};
    Operations setup = {0};
    Map performed = {0};
    for (size_t i = 0; i + 1 < chain->count; i++)
        LIST_PUSH(arena, &setup, chain->items[i]->operation);
    for (size_t i = 0;; i++) {
        const Call *call = chain->items[i];
        Calls needed = call_needs(arena, call);
        PerformedList needs = {0};
        LIST_EACH (const Call *const, need, &needed)
            LIST_PUSH(arena, &needs, map_get_pointer(&performed, *need));
        if (i + 1 == chain->count) {
            sending.answer = perform(setups, call, needs)->answer;
            return sending;
        }
        Performed *done =
            reuse == REUSE_NOTHING
                ? NULL
                : find_stand_in(setups, call, &needs, reuse == REUSE_ANYTHING ? NULL : &setup);
        sending.has_reused |= done != NULL;
        done = done ? done : perform(setups, call, needs);
        if (!done->answer.succeeded) {
            sending.failed = done;
            sending.answer =
                (Answer){.setup_failed = true,
                         .complaint = "",
                         .excerpt = text_format(arena, "its setup failed at %s: %s",
                                                call->operation->name, done->answer.excerpt)};
            return sending;
        }
        map_put_pointer(arena, &performed, call, done);
    }
}

static void forget_removed(Setups *setups) {
    Arena *scratch = arena_create();
    size_t kept = 0;
    LIST_EACH (Performed *const, done, &setups->performed) {
        uint64_t resource = (*done)->answer.resource;
        if (resource && ledger_resources(scratch, setups->caller.ledger, resource).count > 0)
            setups->performed.items[kept++] = *done;
    }
    setups->performed.count = kept;
    arena_destroy(scratch);
}

/* A create that has worked and is now refused has most likely met a quota, or a rule that there be
 * only one. So what the search has made is removed; failing that, it is used as it is. */
static ChainResult send_with_room(Setups *setups, const Chain *chain) {
    if (setups->vain_sweeps < VAIN_SWEEPS) {
        setups->requests += sweep(&setups->caller, &(SweepOptions){0}).requests;
        forget_removed(setups);
    }
    ChainResult sending = send_chain(setups, chain, REUSE_ANYTHING);
    setups->vain_sweeps += sending.failed != NULL;
    return sending;
}

Answer setups_send(Setups *setups, const Call *call) {
    Chain chain = chain_of(setups->arena, call);
    ChainResult sending = send_chain(setups, &chain, REUSE_UNTOUCHED);
    if (sending.answer.setup_failed && sending.has_reused && !setups->unreachable)
        sending = send_chain(setups, &chain, REUSE_NOTHING);
    const Performed *failed = sending.failed;
    if (failed && call_makes(failed->call) && failed->answer.status >= 400 &&
        failed->answer.status != 404 && failed->answer.door != DOOR_LOGIN &&
        failed->answer.door != DOOR_THROTTLED)
        sending = send_with_room(setups, &chain);
    return sending.answer;
}
