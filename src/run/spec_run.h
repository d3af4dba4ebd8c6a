/* spec_run.h: fuzzes an API from its spec alone, start to end: finds flows that work, builds a
 * project of them in memory, and runs that with the fuzzer that plans use. */
#ifndef AAT_RUN_SPEC_RUN_H
#define AAT_RUN_SPEC_RUN_H

#include "infer/access.h"
#include "operation/catalog.h"
#include "run/session.h"

typedef struct {
    const char *spec; /* a path or URL */
    Access access;
    NameList settings, other_settings; /* --set and --other-set, as written */
    NameList recordings;               /* --learn-from */
    /* Whose flows the search starts from; or NULL. The run ties it to the session's environment
     * and spec, so it must not outlive the session. */
    Project *project;
    Selector selector;
    double min_reached; /* the percentage of operations below which the run is inconclusive */
    const char *project_directory; /* where to save the project, or NULL */
} SpecRequest;

typedef struct {
    const RunSummary *summary;
    const char *advice; /* the next thing to do, for people; NULL if the run could not start */
} SpecOutcome;

/* The session must have no project. What keeps the run from starting is in the summary and also in
 * `error`, for the caller to show. */
SpecOutcome run_spec(Session *session, const SpecRequest *request, Error *error);

#endif
