/* fuzz.h: the fuzzer, as a run sees it. A command has one Campaign, and each attempt at a plan one
 * Fuzzer:
 *
 *     Campaign *campaign = campaign_create(arena, &options, 1, &connection, &error);
 *     PlanRun *run = plan_run_create(arena, flow, client);
 *     Fuzzer *fuzzer = fuzzer_create(campaign, run, &host, &error);
 *     ...EVENT_RUN_STARTED, with run->total...
 *     plan_run_steps(run);
 *     fuzzer_send(&fuzzer, 1);
 *     plan_run_cleanup(run);
 *     RunEnding ending = plan_run_ending(run);
 *     fuzzer_finish(&fuzzer, 1, &ending);
 *     ...EVENT_RUN_FINISHED...
 *     campaign_finish(campaign, &error);
 *
 * A plan with nothing to fuzz passes through all of this at no cost. */
#ifndef AAT_FUZZ_FUZZ_H
#define AAT_FUZZ_FUZZ_H

#include "flow/plan_run.h"
#include "fuzz/campaign.h"
#include "fuzz/host.h"

typedef struct Fuzzer Fuzzer;

/* Finds the targets and their declared cases, adds those to `run->total`, and takes
 * `run->after_step` for the cases that go straight after their target. Set `run->stop_after` first.
 * Sends and emits nothing. Borrows `host`, and lasts as long as `run->arena`.
 * NULL for a name that matches nothing, or a step that cannot be fuzzed. */
Fuzzer *fuzzer_create(Campaign *campaign, PlanRun *run, const FuzzHost *host, Error *error);

/* Sends the remaining cases of the targets that ran; call it whatever plan_run_steps came to. Given
 * several plans of one campaign, it takes their likeliest cases first, under all that is left of
 * the budget. It ends each run as failed, error, inconclusive or aborted where that is due. */
void fuzzer_send(Fuzzer *const *fuzzers, size_t count);

/* Saves plans and emits each cause once, through the first run's reporter. Tells `ending` what
 * was saved, what is fixed and which fields were tried, in the first run's arena. In a run
 * from a spec it may send a read once more: see blame_other_flows. */
void fuzzer_finish(Fuzzer *const *fuzzers, size_t count, RunEnding *ending);

/* "fuzzing found 2 server-error, 1 no-response", over all of them; "" if no finding fails. */
const char *fuzzer_failures(Arena *arena, const Fuzzer *const *fuzzers, size_t count);

/* How many cases of the plans that were sent together with this one tested something. */
size_t fuzzer_cases_tested(const Fuzzer *fuzzer);

/* Whether a finding failed the run, which --retries then leaves alone. */
bool fuzzer_found_failure(const Fuzzer *fuzzer);

/* The cases that a target would get. */
typedef struct {
    const Step *step;
    Cases cases;
    NameList notes; /* what was left out */
} TargetCases;

typedef LIST(TargetCases) CaseListing;

/* Lists the cases without sending anything, in place of plan_run_steps; the run needs no client.
 * What depends on the happy path's answers is made from stand-ins. Lives as long as the fuzzer. */
CaseListing fuzzer_list(Fuzzer *fuzzer);

/* For --fuzz-list: a table for each target; and [{target, node, cases, notes?}] with the cases in
 * their pinned form. */
String case_listing_text(Arena *arena, const CaseListing *listing);
Value *case_listing_value(Arena *arena, const CaseListing *listing);

/* The declared cases of one main step, under the options' modes, inputs and cap, and ignoring the
 * step's block. Needs no environment. False for an unknown input or a step that cannot be fuzzed.
 */
bool fuzz_declared_cases(Arena *arena, const PlanInstance *instance, const Step *step,
                         const FuzzOptions *options, uint64_t seed, Cases *cases, Error *error);

#endif
