/* campaign.h: the inside of a Campaign, for this folder. */
#ifndef AAT_FUZZ_CAMPAIGN_H
#define AAT_FUZZ_CAMPAIGN_H

#include <pthread.h>

#include "fuzz/budget.h"
#include "fuzz/causes/baseline.h"
#include "fuzz/fuzz.h"

/* The names in --fuzz, --fuzz-input and --fuzz-case that have matched, or that could have. */
typedef struct {
    NameList targets, inputs, cases;
} FlagNames;

struct Campaign {
    const FuzzOptions *options;
    Budget budget;
    atomic_size_t spent, tested;
    atomic_bool auth_enforced; /* some operation has refused a request for its credential */

    pthread_mutex_t lock; /* for the rest */
    Arena *arena;
    size_t runs_left;
    FlagNames matched;
    Baseline baseline;
};

/* The budget of the next run. */
Budget campaign_next_share(Campaign *campaign, bool is_last_use);

void campaign_note_names(Campaign *campaign, const FlagNames *matched);

/* Fails for each name in the options that `matched` lacks. `where` ends the message, and `valid`
 * feeds the hints. */
bool flag_names_check(const FuzzOptions *options, const FlagNames *matched, const FlagNames *valid,
                      const char *where, Error *error);

/* Returns whether the cause is known, and so does not fail the run as it otherwise would. */
bool campaign_note_cause(Campaign *campaign, const BaselineEntry *cause, bool fails);
/* Notes that a case was tested and passed. `checked` are the findings that it was looked at for. */
void campaign_note_case(Campaign *campaign, Arena *scratch, const char *operation,
                        const char *case_id, FindingSet checked);

void campaign_note_tested(Campaign *campaign, size_t cases);

/* Whether another plan has tested a case, or is still to come. */
bool campaign_may_test_elsewhere(Campaign *campaign);

#endif
