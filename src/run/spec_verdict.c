#include "run/spec_verdict.h"

#include "infer/reach/strays.h"
#include "ledger/resources.h"

enum { LOST_SHOWN = 5 };

static const char *advice_on_reach(Arena *arena, const Reach *reach,
                                   const CoverageEntries *unreached, bool has_reached_any,
                                   const char *url) {
    const char *base = reach->catalog->spec->base_path;
    size_t untried = 0;
    LIST_EACH (const Operation *const, operation, &reach->catalog->operations)
        untried += (*operation)->chosen && !reach_skip_reason(reach, *operation) &&
                   !reach_was_tried(reach, *operation);
    if (reach->door)
        return reach->door;
    if (2 * untried > unreached->count)
        return "the budget ended before the rest were tried; raise --fuzz-time or "
               "--fuzz-requests, or choose fewer with --include";
    const char *example =
        text_format(arena, "%s: %s", unreached->items[0].operation, unreached->items[0].reason);
    if (has_reached_any)
        return text_format(arena,
                           "%s; see why the rest were refused, leave them out with --exclude, or "
                           "lower --min-reached",
                           example);
    if (*base && !string_contains(string_of(url), string_of(base)))
        return text_format(arena,
                           "%s; --url is the whole base, its path included; the spec's ends in %s",
                           example, text_quote(arena, base));
    return example;
}

static const char *lasting_harm(Arena *arena, const Reach *reach) {
    LIST_EACH (const Harm, harm, &reach->watch->harms)
        if (!harm->is_undone && harm->turns_away)
            return text_format(
                arena,
                "%s did harm that could not be undone: %s; mend the server, and --exclude it",
                harm->operation->name, harm->reason);
    return NULL;
}

const char *verdict_on_reach(Arena *arena, const Reach *reach, const CoverageRecord *operations,
                             double least, const char *url) {
    const char *harm = lasting_harm(arena, reach);
    if (harm)
        return harm;
    const CoverageEntries *unreached = &operations->unreached;
    size_t reached = operations->reached.count, due = reached + unreached->count;
    if (reach->is_locked_out)
        return reach->door;
    if (due == 0)
        return "no operation was reached: each one that was chosen is skipped";
    if (reached > 0 && 100.0 * (double)reached >= least * (double)due)
        return NULL;
    const char *advice = advice_on_reach(arena, reach, unreached, reached > 0, url);
    if (reached == 0)
        return text_format(arena, "no operation was reached; %s", advice);
    return text_format(arena, "fewer than %g%% of the operations were reached; %s", least, advice);
}

const char *verdict_on_baseline(Arena *arena, const Reach *reach, Campaign *campaign,
                                bool is_conclusive) {
    NameList lost = {0};
    LIST_EACH (const Operation *const, each, &reach->catalog->operations) {
        const Operation *operation = *each;
        const Discovery *discovery = &reach->discoveries[operation->index];
        bool is_reached =
            discovery->is_planned || (discovery->reached && !reach_skip_reason(reach, operation));
        /* What the budget never came to is not known to be lost. */
        if (operation->chosen && (reach_was_tried(reach, operation) || operation->skipped) &&
            campaign_note_reach(campaign, operation->name, is_reached, is_conclusive))
            LIST_PUSH(arena, &lost, operation->name);
    }
    size_t count = lost.count;
    lost.count = count < LOST_SHOWN ? count : LOST_SHOWN;
    return count == 0
               ? NULL
               : text_format(arena, "%zu operation%s that the baseline lists %s not reached: %s%s",
                             count, text_plural(count), count == 1 ? "was" : "were",
                             names_join(arena, &lost, ", "), count > lost.count ? ", ..." : "");
}

void verdict_on_server(Arena *arena, const Reach *reach, Ledger *ledger, RunEnding *ending) {
    watch_conclude(reach->watch);
    strays_remove(reach);
    ending->differences = watch_conclude(reach->watch);
    ending->leftovers = ledger_leftovers(arena, ledger);
    ending->reads_compared = (int64_t)reach->watch->compared;
    ending->was_watched = true;
    ending->left_as_found = ending->leftovers.count + ending->differences.count == 0;
    LIST_EACH (const Harm, harm, &reach->watch->harms) {
        LIST_PUSH(arena, &ending->harm,
                  (HarmRecord){.operation = harm->operation->name,
                               .reason = harm->reason,
                               .undone = harm->is_undone});
        ending->left_as_found &= harm->is_undone;
    }
}
