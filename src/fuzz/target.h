/* target.h: a step that is being fuzzed, and the Fuzzer that holds it. For this folder.
 *
 * What changes while cases are sent is guarded by the lock of the session that sends them. */
#ifndef AAT_FUZZ_TARGET_H
#define AAT_FUZZ_TARGET_H

#include "fuzz/campaign.h"
#include "fuzz/families/family.h"
#include "fuzz/tested.h"
#include "fuzz/topology.h"
#include "project/plan/fuzz_block.h"

typedef struct {
    Case fuzz_case;
    const char *step_id;
    bool taken;
} PlannedCase;

typedef struct Readers Readers;
typedef struct Causes Causes;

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
    Fuzzer *fuzzer;
    const Step *step;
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
    Map seen;                  /* answers that have been looked into once */
    Answers answers;
    size_t vetoed;           /* cases that the ledger refused, */
    NameList vetoed_through; /* and the fields that were to blame */
} Target;

/* A case to be saved as a plan. */
typedef struct {
    const Target *target;
    Case fuzz_case; /* with `found` set */
} Regression;

struct Fuzzer {
    Campaign *campaign;
    PlanRun *run;
    const FuzzHost *host;
    Arena *arena;
    Instant started;
    Topology topology;
    LIST(Target *) targets;
    Map step_ids;      /* those that cases have taken */
    bool plan_is_over; /* none of its own steps will run any more */

    /* Plans that are sent together share these three. */
    Tested *tested;
    Map *servers;   /* see servers.h */
    Causes *causes; /* NULL unless findings are grouped */

    LIST(Regression) regressions;
    size_t failing[FINDING_COUNT];
    NameList unguarded; /* nodes that took a request without a good credential */
    bool auth_probed;
};

/* Finds the targets of the fuzzer's plan, and checks the names in the flags and the blocks. */
bool targets_find(Fuzzer *fuzzer, Error *error);

/* What the happy path got for a step; NULL if it never ran. For one that is still to come, a
 * success about which nothing else is known. */
const StepResult *fuzzer_happy_result(const Fuzzer *fuzzer, size_t step);

/* Adds a warning to the fuzz summary. */
void fuzzer_warn(const Fuzzer *fuzzer, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool target_has(const Target *target, Family family) {
    return (target->settings.with & FAMILY_BIT(family)) != 0;
}

static inline bool target_is_deep(const Target *target) {
    return target->settings.with != 0;
}

static inline bool target_fails_on(const Target *target, Finding finding) {
    return (target->settings.fail & FINDING_BIT(finding)) != 0;
}

#endif
