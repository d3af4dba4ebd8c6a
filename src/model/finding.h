/* finding.h: what can be wrong with the answer to a fuzz case. */
#ifndef AAT_MODEL_FINDING_H
#define AAT_MODEL_FINDING_H

#include "base/error.h"

/* In the order in which summaries list them. */
typedef enum {
    FINDING_NONE,
    FINDING_SERVER_ERROR,
    FINDING_NO_RESPONSE,
    FINDING_SCHEMA_VIOLATION,
    FINDING_ACCEPTED_INVALID,
    FINDING_REJECTED_VALID,
    FINDING_UNDOCUMENTED_STATUS,
    FINDING_THROTTLED,
    FINDING_NOT_SENT,
    /* Only deep fuzzing finds the rest. */
    FINDING_LATER_ERROR,
    FINDING_AUTH_BYPASS,
    FINDING_OTHER_USER,
    FINDING_REFUSED_BUT_CHANGED,
    FINDING_VALUE_CHANGED,
    FINDING_RACE,
    FINDING_ALIVE_AFTER_DELETE,
    FINDING_SLOW,
    /* It takes the server's log. */
    FINDING_LOGGED_CRASH,
    FINDING_COUNT,
} Finding;

/* FINDING_BIT of each member. */
typedef unsigned FindingSet;

#define FINDING_BIT(finding) (1U << (finding))

/* What fails a run by default; deep fuzzing adds the second set. */
#define FINDINGS_FAILING                                                                           \
    (FINDING_BIT(FINDING_SERVER_ERROR) | FINDING_BIT(FINDING_NO_RESPONSE) |                        \
     FINDING_BIT(FINDING_SCHEMA_VIOLATION))
#define FINDINGS_FAILING_DEEP (FINDING_BIT(FINDING_LATER_ERROR) | FINDING_BIT(FINDING_AUTH_BYPASS))

/* Whether it means that the operation never got to judge the case. */
static inline bool finding_is_untested(Finding finding) {
    return finding == FINDING_NOT_SENT || finding == FINDING_THROTTLED;
}

/* "" for FINDING_NONE. */
const char *finding_name(Finding finding);

/* From 0 for the worst, to below FINDING_COUNT. */
size_t finding_rank(Finding finding);

/* FINDING_NONE for an unknown name. */
Finding finding_find(String name);

/* Adds the named finding to `set`, or an error with a hint at `location`. */
bool finding_set_add(FindingSet *set, String name, Location location, Error *error);

NameList finding_set_names(Arena *arena, FindingSet set);

#endif
