/* crashes.h: what is known of each crash site in the server's log. Not thread-safe. */
#ifndef AAT_FUZZ_CAUSES_CRASHES_H
#define AAT_FUZZ_CAUSES_CRASHES_H

#include "base/map.h"
#include "serverlog/server_log.h"

typedef struct {
    const Trace *trace;
    const char *cause_id; /* once a case is known to bring it about */
    bool is_explained;    /* by a cause, or as part of another crash */
    bool is_fresh;        /* it has come since the first case, and the last search for it */
    bool is_claimed;      /* a case that it came with is waiting to be examined */
    bool is_hidden;       /* a case that got no 5xx is known to bring it about */
    size_t false_leads;   /* cases that it came with, and then did not come with again */
    size_t searches;      /* among the latest cases, for the one that brings it about */
} Crash;

typedef struct {
    Arena *arena;
    Map by_key;
    LogMark read; /* how far the log has been gone through for crashes that no case has */
    bool has_started;
    Duration searched_in_vain;
} Crashes;

/* Adds it if it is new. Past a limit, all new sites are one that needs nothing more. */
Crash *crashes_get(Crashes *crashes, const Trace *trace);

/* Whether a case that got no 5xx, and that it came with, is worth suspecting. Beside other lanes it
 * is seldom the one. */
bool crash_is_worth_a_look(const Crash *crash, bool was_alone);

/* "2 crashes in the server's log ...", or NULL if there is none that is unexplained. */
const char *crashes_unexplained(Arena *arena, const Crashes *crashes);

#endif
