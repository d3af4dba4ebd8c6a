/* tested.h: counts the cases that tested something, and notices when the server has stopped letting
 * the run in. A case that only hears "log in" or "slow down" tests nothing. Pure. */
#ifndef AAT_FUZZ_TESTED_H
#define AAT_FUZZ_TESTED_H

#include "operation/answer.h"

typedef struct {
    size_t tested, throttled, unsent, turned_away;
    size_t throttled_lately; /* since the latest case that tested something */

    /* The latest cases, all of which were stopped at the door; and those of them that count as
     * tested, since a refusal may be about the case. */
    size_t streak, streak_tested;
    bool streak_has_refusal; /* of the credential, and not only of the pace */
    const char *lockout; /* what the plain request got once the credential had stopped working */
} Tested;

typedef enum { CASE_ANSWERED, CASE_THROTTLED, CASE_UNSENT, CASE_TURNED_AWAY } CaseFate;

/* `door` is that of the case's answer, or of the setup step that failed. Pass `is_own_credential`
 * false for a case that is meant to be refused for its credential. */
void tested_count(Tested *tested, CaseFate fate, Door door, bool is_own_credential);

/* Whether it is time to send a plain request, to see if the door is shut to that too. */
bool tested_needs_check(const Tested *tested, bool is_last);

/* Whether more cases would only meet the same door. */
bool tested_must_stop(const Tested *tested);

/* The plain request was turned away too. `answer` is borrowed. */
void tested_note_lockout(Tested *tested, const char *answer);

/* Why the cases say too little for a pass, and what to do; NULL if they say enough. `idle` is the
 * reason to give if there was no case at all, and may be NULL if that is as it should be. */
const char *tested_doubt(Arena *arena, const Tested *tested, const char *idle);

#endif
