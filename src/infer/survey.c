#include "infer/survey.h"

#include "base/interrupt.h"
#include "infer/locate.h"
#include "infer/scout.h"

enum {
    PASS_LIMIT = 5,
    DEPTH_LIMIT = 16,
    FIRST_TRIES = 3,
    TRIES = 40,
    FIRST_REFUSALS = 20,
    REFUSALS = 60
};

bool scout_must_stop(const Scout *scout) {
    const SurveyOptions *options = &scout->options;
    return error_failed(scout->error) || interrupt_count() > 0 ||
           (options->requests > 0 && scout->stage->requests >= options->requests) ||
           (options->deadline > 0 && clock_monotonic() >= options->deadline);
}

const Suppliers *scout_suppliers(Scout *scout, const Endpoint *endpoint, const Slot *slot) {
    Suppliers *suppliers = map_get_pointer(&scout->suppliers, slot);
    if (!suppliers) {
        suppliers = ARENA_NEW(scout->arena, Suppliers);
        *suppliers = suppliers_of(scout->arena, scout->catalog, endpoint, slot);
        map_put_pointer(scout->arena, &scout->suppliers, slot, suppliers);
    }
    return suppliers;
}

const char *scout_doubt_name(Arena *arena, const Fill *fill) {
    return text_format(arena, "%s %zu %s", fill->slot->key, fill->source->endpoint->index,
                       fill->locator.text);
}

/* Small IDs of different kinds are often equal, so a 200 alone proves nothing. */
static void check_reading(Scout *scout, const Call *call, Answer *answer) {
    const Fill *subject = call_subject(call);
    if (call->endpoint->effect != EFFECT_READ || !endpoint_ends_in_key(call->endpoint) ||
        !subject || subject->tenure != TENURE_OWNED || !call_makes(subject->source) ||
        !answer->of_subject)
        return;
    if (answer->succeeded &&
        answers_disagree(scout->arena, subject->source, answer->of_subject, answer))
        *answer = (Answer){.status = 404,
                           .complaint = "",
                           .excerpt = "it showed another resource than the one just made"};
    if (answer->status == 404)
        map_put_text(scout->arena, &scout->doubts, scout_doubt_name(scout->arena, subject), call);
}

Answer scout_send(Scout *scout, const Call *call) {
    Answer answer = stage_send(scout->stage, call);
    if (scout->stage->unreachable)
        error_fail(scout->error, "%s%s", scout->stage->requests > 0 ? "the API went away: " : "",
                   scout->stage->unreachable);
    credential_watch(scout, call->endpoint, &answer);
    check_reading(scout, call, &answer);
    scout->refusals_left -= !answer.succeeded && scout->refusals_left > 0;
    return answer;
}

static void remember_keys(Scout *scout, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Fill *known = map_get_text(&scout->keys, fill->slot->key);
        if (fill->slot->key && fill->source && !fill->source->is_twin &&
            (!known || (known->tenure != TENURE_OWNED && fill->tenure == TENURE_OWNED)))
            map_put_text(scout->arena, &scout->keys, fill->slot->key, fill);
    }
}

/* The first pass is quick, so that a budget is not used up on a few hard operations; but not with
 * those that others are waiting for. */
static size_t tries_for(const Scout *scout, const Endpoint *endpoint) {
    const Discovery *discovery = &scout->discoveries[endpoint->index];
    if (scout->is_first_pass && scout->depth == 1 && !endpoint->has_items)
        return FIRST_TRIES;
    return discovery->tries < TRIES - FIRST_TRIES ? TRIES - discovery->tries : FIRST_TRIES;
}

const Discovery *scout_reach(Scout *scout, const Endpoint *endpoint) {
    Discovery *discovery = &scout->discoveries[endpoint->index];
    Progress *progress = &scout->progress[endpoint->index];
    if (*progress == PROGRESS_UNTRIED && endpoint_may_be_sent(endpoint) &&
        scout->depth < DEPTH_LIMIT && !scout_must_stop(scout)) {
        *progress = PROGRESS_UNDER_WAY;
        if (scout->depth++ == 0)
            scout->refusals_left = scout->is_first_pass ? FIRST_REFUSALS : REFUSALS;
        Drafter drafter = {scout, endpoint};
        const Call *first = draft_first(&drafter);
        Discovery found = {.tries = discovery->tries};
        if (first)
            repair_search(&drafter, first, tries_for(scout, endpoint), &found);
        if (found.call)
            *discovery = found;
        else if (!first)
            discovery->answer.excerpt = "the run has no ID of its own to give it";
        if (found.reached)
            remember_keys(scout, found.call);
        scout->depth--;
        *progress = PROGRESS_SETTLED;
    }
    return discovery->reached ? discovery : NULL;
}

/* Makers first, outer before inner, so that the rest find their suppliers ready. */
static size_t turn_of(const Endpoint *endpoint) {
    size_t depth = endpoint->keys.count < DEPTH_LIMIT ? endpoint->keys.count : DEPTH_LIMIT;
    return endpoint->surely_creates ? depth : DEPTH_LIMIT + 1;
}

static size_t count_reached(const Scout *scout) {
    size_t count = 0;
    for (size_t i = 0; i < scout->catalog->endpoints.count; i++)
        count += scout->discoveries[i].reached;
    return count;
}

/* A call that was sent before is not sent again, so a further pass costs only what is new. */
static void make_pass(Scout *scout) {
    const Endpoints *all = &scout->catalog->endpoints;
    for (size_t i = 0; i < all->count; i++)
        if (!scout->discoveries[i].reached)
            scout->progress[i] = PROGRESS_UNTRIED;
    for (size_t turn = 0; turn <= DEPTH_LIMIT + 1; turn++) {
        LIST_EACH (const Endpoint *const, endpoint, all)
            if ((*endpoint)->chosen && turn_of(*endpoint) == turn)
                scout_reach(scout, *endpoint);
        undo_pair_makers(scout);
    }
}

static const Call *find_undo(void *state, const Call *maker) {
    return ((const Scout *)state)->discoveries[maker->endpoint->index].undo;
}

static const Endpoint *lacking_maker(Scout *scout, const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const Slot *slot = fill->slot;
        if (fill->source || !(slot->key || slot->is_id))
            continue;
        const Suppliers *suppliers = scout_suppliers(scout, call->endpoint, slot);
        const Endpoint *maker = suppliers->count > 0 && suppliers->items[0].kinship >= KINSHIP_KIND
                                    ? suppliers->items[0].endpoint
                                    : NULL;
        if (maker && maker->surely_creates && !scout->discoveries[maker->index].reached)
            return maker;
    }
    return NULL;
}

/* Some POSTs only compute, and say 200. */
static bool keeps_something(const Discovery *discovery) {
    const Endpoint *endpoint = discovery->call->endpoint;
    return discovery->answer.status == 201 || discovery->undo || endpoint->has_items ||
           (endpoint->surely_creates && value_get(discovery->answer.body, "id"));
}

bool survey_run(Stage *stage, const Catalog *catalog, const SurveyOptions *options, Survey *survey,
                Error *error) {
    Arena *arena = stage->arena;
    size_t count = catalog->endpoints.count;
    Scout scout = {arena,
                   catalog,
                   stage,
                   *options,
                   error,
                   ARENA_ARRAY(arena, Discovery, count),
                   ARENA_ARRAY(arena, Progress, count)};
    *survey = (Survey){catalog, scout.discoveries};
    for (size_t pass = 0, before = NOT_FOUND; pass < PASS_LIMIT && before != count_reached(&scout);
         pass++) {
        scout.is_first_pass = pass == 0;
        before = scout.is_first_pass ? NOT_FOUND : count_reached(&scout);
        make_pass(&scout);
    }
    enrich_updates(&scout);
    /* The budget does not cover cleaning up. */
    scout.options.requests = 0;
    scout.options.deadline = 0;
    undo_pair_makers(&scout);
    Calls remaining = stage_clear(stage, find_undo, &scout);
    LIST_EACH (const Call *const, call, &remaining) {
        Discovery *maker = &scout.discoveries[(*call)->endpoint->index];
        maker->leftovers += maker->reached && keeps_something(maker);
    }
    for (Discovery *discovery = scout.discoveries; discovery < scout.discoveries + count;
         discovery++)
        if (discovery->call && !discovery->reached)
            discovery->lacks = lacking_maker(&scout, discovery->call);
    credential_conclude(&scout);
    return !error_failed(error);
}

bool survey_removes_parent(Arena *arena, const Survey *survey, const Endpoint *endpoint) {
    Chain chain = chain_of(arena, survey->discoveries[endpoint->index].call);
    for (size_t i = 0; i + 1 < chain.count; i++)
        if (survey->discoveries[chain.items[i]->endpoint->index].undo)
            return true;
    return false;
}

bool survey_leaves_behind(Arena *arena, const Survey *survey, const Endpoint *endpoint) {
    const Discovery *discovery = &survey->discoveries[endpoint->index];
    return discovery->reached && !discovery->undo && call_makes(discovery->call) &&
           keeps_something(discovery) && !survey_removes_parent(arena, survey, endpoint);
}
