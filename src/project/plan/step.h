/* step.h: one call to a node, with what it sends and what it expects.
 *
 * Decoding fills the written half of a Step. Instantiation (instance.h) makes a copy and fills the
 * rest. Steps are copied by assignment; what a copy points to is shared and read-only. */
#ifndef AAT_PROJECT_PLAN_STEP_H
#define AAT_PROJECT_PLAN_STEP_H

#include "project/environment.h"
#include "project/graph.h"

typedef struct FuzzBlock FuzzBlock; /* fuzz_block.h */

typedef enum {
    ASSERTION_UNSET, /* only in a step that did not decode */
    ASSERTION_STATUS,
    ASSERTION_FIELD_EXISTS,
    ASSERTION_FIELD_ABSENT,
    ASSERTION_FIELD_EQUALS,
    ASSERTION_PREDICATE,
    ASSERTION_SCHEMA,
} AssertionType;

/* An operand that is not written is NULL. That fails the assertion when it runs, not the plan. */
typedef struct {
    AssertionType type;
    const Value *expect;
    StatusPattern status; /* `expect`, parsed, for a status assertion */
    BodyPath path;
    Literal value; /* unset stands for null */
    const Predicate *predicate;
    bool raw;
    Location location;
} Assertion;

typedef LIST(Assertion) Assertions;

/* A category, or else (CATEGORY_NONE) one status or gRPC code. */
typedef struct {
    ErrorCategory category;
    StatusPattern status;
} RetryRule;

typedef LIST(RetryRule) RetryRules;

typedef struct {
    int64_t max;
    RetryRules on; /* empty stands for transient, timeout and server */
    RetryRules fail_on;
} Retry;

typedef struct {
    const char *input, *output;
    Location location;
} Cursor;

/* The defaults are filled in. */
typedef struct {
    const Predicate *until; /* or NULL */
    LIST(Cursor) next;
    NameList collect;
    Duration interval;
    int64_t max;
    Duration timeout; /* 0 for none */
    const Value *written;
    Location location;
} Repeat;

typedef struct {
    Date until; /* the last day on which it is in force */
    const char *reason, *url;
    Location location;
} KnownIssue;

/* One entry of `values`, or of a mutation's `set`. */
typedef struct {
    const char *input;
    ValueSource source;
    Location location; /* of the key */
} StepValue;

typedef LIST(StepValue) StepValues;

typedef struct {
    const char *name;
    StepValues set;
    String raw_body;
    ExpectFailure expect; /* from `expectStatus` and `description` */
    Location location;
} Mutation;

typedef enum { MUTATION_SCOPE_UNSET, MUTATION_SCOPE_SHARED, MUTATION_SCOPE_ISOLATED } MutationScope;

typedef struct {
    const char *step;
    Location location;
} Dependency;

typedef LIST(Dependency) Dependencies;

typedef enum {
    STEP_MAIN,         /* written under `steps` */
    STEP_MUTATION,     /* the sibling that a mutation makes */
    STEP_CLONE,        /* a dependency copied for an isolated mutation */
    STEP_VERIFICATION, /* written under `verification` */
} StepRole;

typedef enum {
    REDIRECTS_UNLESS_DOCUMENTED, /* `followRedirects` is unset */
    REDIRECTS_FOLLOWED,
    REDIRECTS_NOT_FOLLOWED,
} Redirects;

typedef enum {
    FEED_NOTHING, /* optional, and nothing mentions it: unset */
    FEED_SOURCE,  /* resolve `source`, which has a literal, a pool or a reference */
    FEED_SKIPPED, /* an empty entry: unset, even if it is required */
    FEED_MISSING, /* an empty entry for a required input that has no default: a step error */
    FEED_BY_NAME, /* verification only: the most recent output of the same name */
} FeedKind;

/* Where one input gets its value, once the step's entry, layers and defaults are weighed. */
typedef struct {
    FeedKind kind;
    const ValueSource *source; /* NULL unless FEED_SOURCE */
} Feed;

typedef struct {
    /* As written. Pointers are NULL where a key is unset. */
    const char *id; /* the node's name unless written; for verification, verify_<node> */
    const char *node_name;
    const char *slot;        /* in a workflow template, in place of the node */
    const char *description; /* for verification, its `purpose` */
    bool is_goal;
    Dependencies depends_on;
    StepValues values;
    Selections selections; /* in name order */
    Assertions assertions;
    const ExpectFailure *expect_failure;
    String raw_body; /* empty for none */
    LIST(Mutation) mutations;
    MutationScope mutation_scope;
    Redirects redirects;
    const Retry *retry;
    const Repeat *repeat;
    const KnownIssue *known_issue;
    const FuzzBlock *fuzz;
    StepRole role;
    Location location, node_location;

    /* Set in an instance. There `values` also holds the defaults taken, `depends_on` the implied
     * dependencies, and `known_issue` the plan's if the step has none; mutations are gone. */
    const Node *node;
    size_t index;           /* in execution order; verification goes on from the last main step */
    const Feed *feeds;      /* one for each input of the node, in the node's order */
    IndexList dependencies; /* the direct ones, by `index`; empty for verification */
    const char *origin_id;  /* of a sibling's parent, or of a clone's original; else NULL */
    Map bound_names;        /* these two serve step_target */
    const Map *clone_ids;
} Step;

typedef LIST(Step) Steps;

/* The ID of the step that `written`, from a {{step.output}} of this step, means: a clone's
 * references go to other clones, and a default may name a node. The steps in `from` and
 * `fromInput` are already the ones meant, and come back unchanged. */
const char *step_target(const Step *step, const char *written);

/* The entry of `values` for that input, or the named selection. NULL if there is none. */
const StepValue *step_value(const Step *step, const char *input);
const Selection *step_selection(const Step *step, const char *name);

/* A copy whose `depends_on`, `values` and `selections` may be changed. */
Step step_copy(Arena *arena, const Step *step);

/* Replaces the entry for the same input, or adds one. */
void step_set_value(Arena *arena, Step *step, StepValue value);

/* Whether it is written for one bad request: it has `expectFailure` or a `rawBody`. */
bool step_is_negative(const Step *step);

/* Whether that input is written with a {{uuid}} or a {{random N}}, and so is new in each request.
 */
bool input_is_fresh(const Step *step, size_t input);

/* `step "id"`, and ` (node)` if that differs. For messages. */
const char *step_label(Arena *arena, const Step *step);

/* As written in a plan; "" for the unset ones. */
const char *assertion_type_name(AssertionType type);
const char *mutation_scope_name(MutationScope scope);

/* Whether it is a status assertion that no failure status can satisfy. */
bool assertion_expects_success(const Assertion *assertion);

/* The days from `today` to the last day; negative once it has expired. */
int64_t known_issue_days_left(const KnownIssue *issue, Date today);

#endif
