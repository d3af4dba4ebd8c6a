/* campaign.h: what the plans of one command share: the options, the budget and the baseline.
 * Runs may use it from several threads. */
#ifndef AAT_FUZZ_CAMPAIGN_H
#define AAT_FUZZ_CAMPAIGN_H

#include <pthread.h>

#include "flow/flow.h"
#include "fuzz/causes/baseline.h"
#include "fuzz/options.h"

/* The names in --fuzz, --fuzz-input and --fuzz-case that have matched, or that could have. */
typedef struct {
    NameList targets, inputs, cases;
} FlagNames;

typedef struct {
    const FuzzOptions *options;
    Budget budget;
    atomic_size_t tested;
    atomic_bool auth_enforced; /* some operation has refused a request for its credential */

    pthread_mutex_t lock; /* for the rest */
    Arena *arena;
    size_t runs_left;
    FlagNames matched;
    Baseline baseline;
} Campaign;

/* `runs` is how many plans will be fuzzed one after another; each gets its share of what is left of
 * a budget. It holds `connection` to that. Borrows `options`, lasts
 * as long as `arena`, and does not use it again. NULL if the baseline cannot be read. */
Campaign *campaign_create(Arena *arena, const FuzzOptions *options, size_t runs,
                          Connection *connection, Error *error);

/* Fails for each name in the options that matched in no plan. For a batch, once all have run. */
bool campaign_check_names(Campaign *campaign, Error *error);

/* A line for each known cause that was tried again and did not occur. fuzzer_finish reports these
 * itself unless the plan is `one_of_many`. */
NameList campaign_fixed_causes(Arena *arena, Campaign *campaign);

/* Notes whether an operation of a spec was reached. Returns true if it was not, and the baseline
 * holds the run to it. Only a conclusive run changes what an update writes. */
bool campaign_note_reach(Campaign *campaign, const char *operation, bool is_reached,
                         bool is_conclusive);

/* Writes the baseline, if the options ask for that. */
bool campaign_finish(Campaign *campaign, Error *error);

/* The rest is for this folder. */

/* The budget of the next run. */
Share campaign_next_share(Campaign *campaign, bool is_last_use);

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
