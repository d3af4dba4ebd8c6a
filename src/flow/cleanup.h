/* cleanup.h: undoes what steps made through the graph's cleanup pairings, in the order that the
 * project format sets. Whether it is the run's own, and whether it is gone, is the ledger's to say.
 *
 * Start with `CleanupStack stack = {.arena = arena};`. A stack copies the little that it needs, so
 * results may be freed once tracked. It belongs to one thread at a time. */
#ifndef AAT_FLOW_CLEANUP_H
#define AAT_FLOW_CLEANUP_H

#include "flow/step.h"

#define CLEANUP_RETRIES 3
#define CLEANUP_TOLERATED_INTERRUPTS 1

/* A cleanup that is owed. */
typedef struct {
    const Step *step;  /* the step that made the resource */
    const char *owner; /* its ID in the record */
    Value *known;      /* the inputs of the cleanup and its chain that could be found */
    bool may_search;   /* one of the plan's own: other inputs are looked up when it runs */
    bool when_is_false;
    const char *when_error;
    const char *released_by; /* the ID of a step that has already undone it, or NULL */
    uint64_t resource;       /* its entry in the ledger, or 0 */
} Cleanup;

typedef struct {
    Arena *arena;
    LIST(Cleanup) entries; /* oldest first */
    NameList releasers;    /* the nodes that could release an entry */
} CleanupStack;

/* Call it with every main step, copy and case, after running it in `scope`. It releases the entries
 * that the step has undone, and registers the step's own pairing if it may have made something.
 * A copy's or case's entry never takes another resource's ID. */
void cleanup_track(CleanupStack *stack, const Flow *flow, const Scope *scope,
                   const StepResult *result);

/* Only the first half of that, for further stacks that the step may affect. */
void cleanup_release(CleanupStack *stack, const Scope *scope, const StepResult *result);

/* Sets the entry's `when_is_false` and `when_error`. */
void cleanup_test_when(Arena *arena, const CleanupPairing *pairing, const Value *outputs,
                       Cleanup *entry);

/* Adds the entry's request to what the budget keeps back, or with -1 takes it off. */
void cleanup_owe(const Flow *flow, const Cleanup *entry, int requests);

/* Moves the entries of `from` to the top of `to`. */
void cleanup_move(CleanupStack *to, CleanupStack *from);

typedef struct {
    bool silent;        /* emit no events */
    bool is_routine;    /* the steps that leave nothing behind are recorded `abridged` */
    bool may_fail;      /* the caller will try again, so a failure is no leftover */
    const Step *only;   /* if set, just the entries that this step registered */
    const Scope *scope; /* for entries that may search; else NULL */
} CleanupOptions;

typedef struct {
    size_t ran, failed;
} CleanupTally;

/* Runs entries, newest first and each with its chain, and takes them off the stack. What cannot be
 * removed is noted in the ledger. It survives one interrupt, within 30 s.
 * It is for the middle of a run, so it does not wait to retry a 500.
 * `options` may be NULL. */
CleanupTally cleanup_run(CleanupStack *stack, const Flow *flow, Client *client,
                         const CleanupOptions *options);

/* The end of a run: the plan's own `cleanup` entries, then the stack as their `runOn` allows. */
CleanupTally cleanup_finish(CleanupStack *stack, const Flow *flow, Client *client,
                            const Scope *scope, bool run_passed);

#endif
