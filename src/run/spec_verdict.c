#include "run/spec_verdict.h"

#include "infer/reach/strays.h"
#include "ledger/resources.h"

enum { LOST_SHOWN = 5 };

static const char *advice_on_reach(Arena *arena, const Reach *reach, const Value *unreached,
                                   bool has_reached_any, const char *url) {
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
    const Value *first = value_at(unreached, 0);
    const char *example =
        text_format(arena, "%s: %s", value_as_string(value_get(first, "operation")).bytes,
                    value_as_string(value_get(first, "reason")).bytes);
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

const char *verdict_on_reach(Arena *arena, const Reach *reach, const Value *operations,
                             double least, const char *url) {
    const char *harm = lasting_harm(arena, reach);
    if (harm)
        return harm;
    const Value *unreached = value_get(operations, "unreached");
    size_t reached = value_count(value_get(operations, "reached"));
    size_t due = reached + value_count(unreached);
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
        bool is_reached =
            reach->discoveries[operation->index].reached && !reach_skip_reason(reach, operation);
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

void verdict_on_server(Arena *arena, const Reach *reach, Ledger *ledger, Value *record) {
    watch_conclude(reach->watch);
    strays_remove(reach);
    NameList differences = watch_conclude(reach->watch);
    Value *leftovers = ledger_leftovers(arena, ledger), *harms = value_array(arena);
    bool is_as_found = !leftovers && differences.count == 0;
    LIST_EACH (const Harm, harm, &reach->watch->harms) {
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "operation", harm->operation->name);
        value_add_text(arena, entry, "reason", harm->reason);
        value_add(arena, entry, "undone", value_boolean(harm->is_undone));
        value_push(arena, harms, entry);
        is_as_found &= harm->is_undone;
    }
    value_add(arena, record, "leftovers", leftovers);
    value_add(arena, record, "leftAsFound", value_boolean(is_as_found));
    value_add_integer(arena, record, "readsCompared", (int64_t)reach->watch->compared);
    value_add(arena, record, "harm", harms->count > 0 ? harms : NULL);
    value_add(arena, record, "differences",
              differences.count > 0 ? value_names(arena, &differences) : NULL);
}
