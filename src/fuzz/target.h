/* target.h: a step that is being fuzzed.
 *
 * What changes while cases are sent is guarded by the lock of the lanes that send them. */
#ifndef AAT_FUZZ_TARGET_H
#define AAT_FUZZ_TARGET_H

#include "fuzz/families/family.h"
#include "fuzz/plan.h"
#include "operation/answer.h"
#include "project/plan/fuzz_block.h"

typedef struct {
    Case fuzz_case;
    const char *step_id;
    bool taken;
} PlannedCase;

typedef struct Readers Readers;

/* How a target's cases are handled. The AAT format fixes that for a target that has only its
 * declared cases; one with families gets thousands, which calls for other ways. */
typedef struct {
    bool is_counted;  /* its cases are known before the run: each is a step of the archive's plan */
    bool has_causes;  /* findings are examined, grouped, and saved once for each cause */
    bool keeps_parts; /* only what a case changed is replaced, and it is cleaned up at once */
    bool resends_transient; /* see plan_got_past */
    FindingSet failing;     /* by default */
} Handling;

/* What the answers to a target's cases had in common. */
typedef struct {
    size_t cases, untested, positives, refusals;
    int status; /* of every refusal; -1 once two differ */
} Answers;

/* Random cases, drawn for as long as a budget lasts. */
typedef struct {
    const RandomSpace *space; /* NULL if there are none */
    uint64_t drawn;
    size_t fruitless; /* draws in a row that led to no request */
    uint32_t *recent; /* hashes of what was sent, so that little is sent twice */
} Endless;

typedef struct {
    FuzzedPlan *plan;
    const Flow *flow; /* these two are the plan's */
    const Topology *topology;
    const Handling *handling;
    const Step *step;
    const Operation *operation;
    const Layout *layout;
    bool read_only;
    StepSet copies;

    FuzzBlock settings; /* the step's block under the flags, with the defaults filled in */
    bool named;         /* by the flags */
    bool generates;     /* besides its pinned cases */

    LIST(PlannedCase) cases;
    NameList notes;
    bool is_planned;     /* it has its cases: see selection_plan */
    size_t quota;        /* if set, the most cases that are kept */
    size_t beyond_quota; /* how many were not */

    /* Known once the happy path has run the step. */
    const StepResult *happy;
    StepSet resources, followers;
    const Readers *readers;
    bool on_plan; /* its cases run on the plan's own setup, where they can */

    size_t next; /* of `cases` */
    Endless endless;
    size_t lanes;              /* that are working on it */
    size_t requests;           /* sent for it */
    size_t failed_setups;      /* in a row */
    size_t followed_reads;     /* cases of a read that were sent again to be followed */
    atomic_bool followed_well; /* the later steps have all worked after one of its cases */
    bool is_public;            /* it answered without a credential */
    bool is_unguarded;         /* and the spec does not say that it should */
    Map seen;                  /* answers that have been looked into once */
    Answers answers;
    size_t vetoed;           /* cases that the ledger refused, */
    NameList vetoed_through; /* and the fields that were to blame */
} Target;

typedef LIST(Target *) Targets;

/* The step's block, under the flags if they name the step, and with the defaults filled in. Both
 * may be NULL. */
FuzzBlock target_settings(const FuzzBlock *block, const FuzzOptions *flags);

/* NULL if a pinned case cannot be sent. */
Target *target_create(FuzzedPlan *plan, const Step *step, bool named, Error *error);

/* Whether the step's own request, on the happy path, was stopped at the door. */
Door target_happy_door(const Target *target);

static inline bool target_has(const Target *target, Family family) {
    return (target->settings.with & FAMILY_BIT(family)) != 0;
}

static inline bool target_fails_on(const Target *target, Finding finding) {
    return (target->settings.fail & FINDING_BIT(finding)) != 0;
}

#endif
