/* target.h: a step that is being fuzzed.
 *
 * What changes while cases are sent is guarded by the lock of the lanes that send them. */
#ifndef AAT_FUZZ_TARGET_H
#define AAT_FUZZ_TARGET_H

#include "fuzz/families/family.h"
#include "fuzz/hazards.h"
#include "fuzz/plan.h"
#include "fuzz/promise.h"
#include "operation/answer.h"
#include "project/plan/fuzz_block.h"

/* Under a budget a case is first sent without its probes, which cost many times as much. */
typedef enum {
    CASE_IS_NEW,
    CASE_WAS_ACCEPTED,
    CASE_WAS_HALF_PROBED, /* only beside other values, or it was refused and nothing read back */
    CASE_IS_DONE,
} CaseState;

typedef struct {
    size_t sent, refused;
} AuthTries;

typedef struct {
    size_t sent, accepted;
} Acceptance;

/* What a target's cases on one field share. Those on none or on several have one with no name. */
typedef struct {
    const char *name;
    size_t refusals; /* of forbidden values */
} FieldHistory;

/* A large API has very many, so it is kept small. */
typedef struct {
    const PackedCase *packed;
    CaseOutline outline;
    uint32_t twin; /* from 2 if an earlier record has taken its ID; else 0 */

    /* The scheduler's. */
    uint8_t sendings; /* alone, under its own ID */
    CaseState state : 2;
    bool is_out : 1; /* a lane has it */
    bool is_mergeable : 1;
    bool goes_alone : 1; /* next time, since a merged request with it was refused */
    bool has_several_fields : 1;
    bool was_recorded : 1; /* alone */
    bool was_merged : 1;   /* into a request that was accepted */
    bool stops_early : 1;  /* see Trial */
    bool is_forbidden : 1; /* by the spec, whatever its mode says */
    KindHistory *kind;
    Namesakes *namesakes;
    FieldHistory *field;
} PlannedCase;

/* Whether the target still works on a setup on which it has succeeded: an edit does, a payment does
 * not. `sequence.twice` shows it. */
typedef enum { REUSE_NO, REUSE_HOPED, REUSE_PROVED } Reuse;

/* Whether its copies may stand inside the plan's own outer resources: a new ticket, in the project
 * that is there. */
typedef enum { BORROWING_NO, BORROWING_HOPED, BORROWING_PROVED } Borrowing;

typedef struct Readers Readers;

/* How a target's cases are handled. The AAT format fixes that for a target that has only its
 * declared cases; one with families gets thousands, which calls for other ways. */
typedef struct {
    bool is_counted; /* its cases are known before the run: each is a step of the archive's plan */
    bool has_causes; /* findings are examined, grouped, and saved once for each cause */
    bool reads_refusals;    /* one in a 2xx is a server error if its words are those of a crash */
    bool keeps_parts;       /* only what a case changed is replaced, and it is cleaned up at once */
    bool drops_repeats;     /* a case is left out if an earlier one sends the same */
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
    bool is_offered; /* the target has any */

    /* See draws.h. */
    Arena *arena;             /* NULL while `space` is not there */
    const RandomSpace *space; /* NULL if there is nothing to vary */
    bool has_begun, is_kept;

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
    _Atomic StepSet resources; /* what a case may change: see target_widen */
    StepSet followers;
    const Readers *readers;
    bool may_use_plan;            /* the plan's own setup is not needed as it is any more */
    atomic_bool on_plan;          /* its cases run on the plan's own setup, where they can */
    atomic_bool doubts_plan;      /* that may do, but it has been changed or used since */
    atomic_size_t state_refusals; /* that its cases have met there */
    atomic_bool adds_in_plan;     /* its quick cases make their things there */

    _Atomic StepSet inner_copies; /* those that are left to make if it borrows */
    atomic_bool *is_stuck;        /* by step: what a copy of it made could not be removed */
    atomic_bool has_just_worked;  /* its latest answer that was no refusal */
    _Atomic Borrowing borrowing;
    _Atomic Reuse reuse;
    struct Setup *parked; /* a copy that a lane has left for the next; or NULL */

    _Atomic Duration slowest;      /* of its cases that were answered */
    atomic_bool is_awaited, hangs; /* one case has had the whole timeout; and used it up */

    /* The scheduler's. */
    size_t next; /* of `cases`, without a budget */
    Endless endless;
    size_t lanes; /* that are working on it */
    size_t jobs;  /* handed out */
    size_t dry;   /* jobs since it last gave a new answer */
    size_t merge_size, mergeable_fields;
    Acceptance acceptance[2]; /* by PlannedCase.is_forbidden */
    double opening_cost;      /* of its first setup and `sequence.twice`, in requests */
    bool is_opened;           /* a case of it has been sent */
    bool is_set_up;           /* a case that takes them has been handed out */
    double promise;           /* of its best case, when that was last worked out */
    Hazards hazards;

    Map signatures;            /* a hash, to the number of answers that had it */
    size_t failed_setups;      /* in a row */
    size_t followed_reads;     /* cases of a read that were sent again to be followed */
    atomic_bool followed_well; /* the later steps have all worked after one of its cases */
    atomic_bool has_slow_jobs; /* one was waited for in vain, so the rest are not */
    bool is_public;            /* it answered without a credential */
    bool is_unguarded;         /* and the spec does not say that it should */
    AuthTries auth_tries[CASE_AUTH_NO_CSRF + 1]; /* by CaseAuth */
    Map seen;                                    /* answers that have been looked into once */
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

/* Adds to the target's `resources` those that `step` works on, and sets `inner_copies` from them.
 * That is due when a step cannot be done twice on what was kept, as a job has but one invoice.
 * Returns whether any was new. Hold the lanes' lock. */
bool target_widen(Target *target, size_t step);

/* The steps that would notice the target, of those that worked on the happy path. */
StepSet target_find_followers(Arena *arena, const Target *target);

/* Whether that step reads the collection that the target writes to. */
bool target_is_listed_by(const Target *target, size_t step);

/* Whether the case edits a field that an earlier step feeds. */
bool target_edits_link(Arena *arena, const Target *target, const Case *fuzz_case);

/* Whether requests are scarce, so that it must not spend one that it can do without. */
bool target_is_thrifty(const Target *target);

/* Whether the step's own request, on the happy path, was stopped at the door. */
Door target_happy_door(const Target *target);

/* Whether its answer there was documented, and did not fit. */
bool target_happy_breaks_spec(const Target *target);

static inline bool target_has(const Target *target, Family family) {
    return (target->settings.with & FAMILY_BIT(family)) != 0;
}

static inline bool target_fails_on(const Target *target, Finding finding) {
    return (target->settings.fail & FINDING_BIT(finding)) != 0;
}

#endif
