#include "fuzz/campaign.h"

#include "base/file.h"

static void release(void *resource) {
    Campaign *campaign = resource;
    pthread_mutex_destroy(&campaign->lock);
    arena_destroy(campaign->arena);
}

Campaign *campaign_create(Arena *arena, const FuzzOptions *options, size_t runs,
                          Connection *connection, Error *error) {
    Campaign *campaign = ARENA_NEW(arena, Campaign);
    campaign->options = options;
    campaign->runs_left = runs;
    campaign->budget =
        (Budget){.limit = options->requests, .length = options->time, .started = clock_monotonic()};
    connection->budget = &campaign->budget;

    campaign->arena = campaign->baseline.arena = arena_create();
    pthread_mutex_init(&campaign->lock, NULL);
    arena_defer(arena, release, campaign);

    bool reads = options->baseline && (!options->update_baseline || path_exists(options->baseline));
    if (reads && !baseline_read(&campaign->baseline, options->baseline, error))
        return NULL;
    return campaign;
}

Share campaign_next_share(Campaign *campaign, bool is_last_use) {
    pthread_mutex_lock(&campaign->lock);
    Share all = share_of_all(&campaign->budget), share = share_divide(&all, campaign->runs_left);
    if (is_last_use && campaign->runs_left > 0)
        campaign->runs_left--;
    pthread_mutex_unlock(&campaign->lock);
    return share;
}

static void keep_names(Arena *arena, NameList *kept, const NameList *names) {
    LIST_EACH (const char *const, name, names)
        if (!names_contain(kept, *name))
            names_add_unique(arena, kept, text_copy(arena, *name));
}

void campaign_note_names(Campaign *campaign, const FlagNames *matched) {
    pthread_mutex_lock(&campaign->lock);
    keep_names(campaign->arena, &campaign->matched.targets, &matched->targets);
    keep_names(campaign->arena, &campaign->matched.inputs, &matched->inputs);
    keep_names(campaign->arena, &campaign->matched.cases, &matched->cases);
    pthread_mutex_unlock(&campaign->lock);
}

static bool check_flag(const char *flag, const char *what, const NameList *given,
                       const NameList *matched, const NameList *valid, const char *where,
                       Error *error) {
    size_t before = error->error_count;
    LIST_EACH (const char *const, name, given) {
        if (names_contain(matched, *name))
            continue;
        error_fail(error, "%s: %s matches no %s %s", flag, text_quote(error->arena, *name), what,
                   where);
        if (valid->count > 0)
            error_suggest(error, string_of(*name), valid);
    }
    return error->error_count == before;
}

bool flag_names_check(const FuzzOptions *options, const FlagNames *matched, const FlagNames *valid,
                      const char *where, Error *error) {
    return check_flag("--fuzz", "step or node that can be fuzzed", &options->targets,
                      &matched->targets, &valid->targets, where, error) &&
           check_flag("--fuzz-input", "input of a fuzzed step", &options->inputs, &matched->inputs,
                      &valid->inputs, where, error) &&
           check_flag("--fuzz-case", "case of a fuzzed step", &options->only, &matched->cases,
                      &valid->cases, where, error);
}

bool campaign_check_names(Campaign *campaign, Error *error) {
    return flag_names_check(campaign->options, &campaign->matched, &(FlagNames){0}, "in any plan",
                            error);
}

bool campaign_note_cause(Campaign *campaign, const BaselineEntry *cause, bool fails) {
    if (!campaign->options->baseline)
        return false;
    pthread_mutex_lock(&campaign->lock);
    bool listed = baseline_note_cause(&campaign->baseline, cause, fails);
    pthread_mutex_unlock(&campaign->lock);
    return fails && (listed || campaign->options->update_baseline);
}

void campaign_note_case(Campaign *campaign, Arena *scratch, const char *operation,
                        const char *case_id, FindingSet checked) {
    pthread_mutex_lock(&campaign->lock);
    baseline_note_case(&campaign->baseline, scratch, operation, case_id, checked);
    pthread_mutex_unlock(&campaign->lock);
}

bool campaign_note_reach(Campaign *campaign, const char *operation, bool is_reached,
                         bool is_conclusive) {
    bool was_reached = baseline_lists_reached(&campaign->baseline, operation);
    if (is_conclusive || is_reached)
        baseline_set_reached(&campaign->baseline, operation, is_reached);
    return was_reached && !is_reached && !campaign->options->update_baseline;
}

void campaign_note_tested(Campaign *campaign, size_t cases) {
    atomic_fetch_add(&campaign->tested, cases);
}

bool campaign_may_test_elsewhere(Campaign *campaign) {
    pthread_mutex_lock(&campaign->lock);
    bool has_more = campaign->runs_left > 0;
    pthread_mutex_unlock(&campaign->lock);
    return has_more || atomic_load(&campaign->tested) > 0;
}

NameList campaign_fixed_causes(Arena *arena, Campaign *campaign) {
    pthread_mutex_lock(&campaign->lock);
    NameList lines = baseline_fixed(arena, &campaign->baseline);
    pthread_mutex_unlock(&campaign->lock);
    return lines;
}

bool campaign_finish(Campaign *campaign, Error *error) {
    const FuzzOptions *options = campaign->options;
    return !options->update_baseline || options->list ||
           baseline_write(&campaign->baseline, options->baseline, error);
}
