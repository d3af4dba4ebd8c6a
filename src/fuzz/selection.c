#include "fuzz/selection.h"

#include <stdlib.h>

#include "base/random.h"
#include "fuzz/declared.h"
#include "fuzz/fields.h"
#include "fuzz/generate.h"

#define REFUSED_TARGET_CAP 30
/* Each answer of a stream is waited for until its sample is full. */
#define STREAM_CAP 10

static bool edits_only_inputs(Arena *arena, const Target *target, const Case *fuzz_case) {
    NameList fields = fields_of_case(arena, target->layout, fuzz_case);
    LIST_EACH (const char *const, field, &fields) {
        bool is_listed = false;
        LIST_EACH (const char *const, input, &target->settings.inputs)
            is_listed |= field_contains(field_of_input(arena, target->layout, *input), *field);
        if (!is_listed)
            return false;
    }
    return true;
}

static bool admits(Arena *arena, const Target *target, const Case *fuzz_case) {
    const FuzzBlock *settings = &target->settings;
    if (!(settings->modes & MODE_BIT(fuzz_case->mode)) ||
        (settings->only.count > 0 && !names_contain(&settings->only, fuzz_case->id)))
        return false;
    if (fuzz_case->input)
        return !names_contain(&settings->skip, fuzz_case->input) &&
               (settings->inputs.count == 0 || names_contain(&settings->inputs, fuzz_case->input));
    return settings->inputs.count == 0 ||
           (fuzz_case->family != FAMILY_DECLARED && edits_only_inputs(arena, target, fuzz_case));
}

void selection_filter(Arena *arena, const Target *target, Cases *cases) {
    size_t kept = 0;
    LIST_EACH (const Case, fuzz_case, cases)
        if (admits(arena, target, fuzz_case))
            cases->items[kept++] = *fuzz_case;
    cases->count = kept;
}

bool selection_cap(Arena *arena, const Target *target, uint64_t seed, Cases *cases) {
    size_t cap = (size_t)target->settings.cap, kept = 0;
    if (cap == 0 || cases->count <= cap)
        return false;
    bool *chosen = ARENA_ARRAY(arena, bool, cases->count);
    memset(chosen, true, cap * sizeof(bool));
    Random random = random_derive(seed, string_of(target->step->id), 0);
    random_shuffle(&random, chosen, cases->count, sizeof(bool));
    for (size_t i = 0; i < cases->count; i++)
        if (chosen[i])
            cases->items[kept++] = cases->items[i];
    cases->count = kept;
    return true;
}

static void add_new(Arena *arena, Cases *cases, Map *ids, const Cases *more) {
    LIST_EACH (const Case, fuzz_case, more)
        if (map_put_text(arena, ids, fuzz_case->id, fuzz_case->id))
            LIST_PUSH(arena, cases, *fuzz_case);
}

/* A plan judges its own steps. A flow that was inferred has no assertions, so what is wrong with
 * its answer is found by sending the same request as a case. */
static bool happy_path_is_flawed(const Target *target) {
    return target->happy && (target->happy->last.status >= 500 || target_happy_breaks_spec(target));
}

/* Declared, pinned, then those of the families. A pinned case takes the place of a namesake. */
static Cases all_cases(Arena *arena, Target *target) {
    const FuzzedPlan *plan = target->plan;
    const Flow *flow = plan->run->flow;
    Cases cases = {0};
    Map ids = {0};
    LIST_EACH (const Case, pinned, &target->settings.pinned)
        map_put_text(arena, &ids, pinned->id, pinned->id);
    if (target->generates) {
        Declaration declaration = {target->step, target->layout, flow->instance->project->domain,
                                   flow_route(flow, target->step->node)->values, plan->started};
        Cases declared = declared_cases(arena, &declaration, &target->settings.inputs);
        add_new(arena, &cases, &ids, &declared);
    }
    LIST_EACH (const Case, pinned, &target->settings.pinned)
        LIST_PUSH(arena, &cases, *pinned);
    if (target->generates && target->settings.with) {
        Cases deep = families_generate(arena, target);
        add_new(arena, &cases, &ids, &deep);
    }
    if (plan->host->is_from_spec && (cases.count == 0 || happy_path_is_flawed(target))) {
        LIST_PUSH(arena, &cases, (Case){0});
        memmove(cases.items + 1, cases.items, (cases.count - 1) * sizeof(Case));
        cases.items[0] = (Case){.id = PLAIN_CASE, .mode = MODE_EDGE};
    }
    return cases;
}

NameList selection_case_ids(const Target *target) {
    Arena *arena = target->plan->arena, *scratch = arena_create();
    Target draft = *target;
    Cases cases = all_cases(scratch, &draft);
    draft.settings.only = (NameList){0};
    selection_filter(scratch, &draft, &cases);
    NameList ids = {0};
    LIST_EACH (const Case, fuzz_case, &cases)
        LIST_PUSH(arena, &ids, text_copy(arena, fuzz_case->id));
    arena_destroy(scratch);
    return ids;
}

/* Drops each case of a family that would send what an earlier case sends. */
static void drop_repeats(const Target *target, Cases *cases) {
    Arena *scratch = arena_create();
    Map sent = {0};
    size_t kept = 0;
    LIST_EACH (const Case, fuzz_case, cases) {
        String edit = case_edit_key(scratch, target->layout, fuzz_case);
        if (map_put(scratch, &sent, edit, target) || fuzz_case->family == FAMILY_DECLARED)
            cases->items[kept++] = *fuzz_case;
    }
    cases->count = kept;
    arena_destroy(scratch);
}

/* For a target that streams, or whose own request was refused. The cases of that mostly meet the
 * same refusal, but one may break what comes before it. */
static void keep_likeliest(Target *target, Cases *cases, int64_t cap) {
    size_t kept = 0;
    LIST_EACH (const Case, fuzz_case, cases)
        if (fuzz_case->rank == RANK_FIRST && fuzz_case->sequence.kind == SEQUENCE_NONE &&
            fuzz_case->family != FAMILY_RANDOM)
            cases->items[kept++] = *fuzz_case;
    cases->count = kept;
    target->endless.is_offered = false;
    if (target->settings.cap == 0 || target->settings.cap > cap)
        target->settings.cap = cap;
}

typedef struct {
    Case fuzz_case;
    size_t turn, place;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->fuzz_case.rank != b->fuzz_case.rank)
        return a->fuzz_case.rank < b->fuzz_case.rank ? -1 : 1;
    if (a->turn != b->turn)
        return a->turn < b->turn ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Likeliest first. Within a rank the fields take turns, so that a short budget reaches them all. */
static void sort_by_promise(const Target *target, Cases *cases) {
    Arena *scratch = arena_create();
    size_t count = cases->count;
    Ranked *ranked = ARENA_ARRAY(scratch, Ranked, count + 1);
    Map turns = {0};
    for (size_t i = 0; i < count; i++) {
        const Case *fuzz_case = &cases->items[i];
        NameList fields = fields_of_case(scratch, target->layout, fuzz_case);
        const char *field = fields.count == 1 ? fields.items[0] : "";
        size_t *taken = map_get_text(&turns, field);
        if (!taken)
            map_put_text(scratch, &turns, field, taken = ARENA_ARRAY(scratch, size_t, RANK_COUNT));
        ranked[i] = (Ranked){*fuzz_case, taken[fuzz_case->rank]++, i};
    }
    qsort(ranked, count, sizeof(Ranked), compare_ranked);
    for (size_t i = 0; i < count; i++)
        cases->items[i] = ranked[i].fuzz_case;
    arena_destroy(scratch);
}

static void add_identifier(Buffer *out, const char *text) {
    bool in_run = false;
    for (; *text; text++) {
        bool is_kept = ascii_is_alphanumeric(*text) || *text == '_';
        if (is_kept || !in_run)
            buffer_add_byte(out, is_kept ? *text : '_');
        in_run = !is_kept;
    }
}

const char *case_step_id(Arena *arena, const Target *target, const Case *fuzz_case) {
    Buffer id = {.arena = arena};
    add_identifier(&id, target->step->id);
    buffer_add_text(&id, "__fuzz_");
    add_identifier(&id, fuzz_case->id);
    return buffer_text(&id);
}

/* 0 if the ID is free, and else the first number that makes it so. */
static uint32_t take_step_id(Arena *arena, Map *taken, const Target *target,
                             const Case *fuzz_case) {
    const char *wanted = case_step_id(arena, target, fuzz_case), *id = wanted;
    uint32_t twin = 0;
    while (instance_step(target->flow->instance, id) || !map_put_text(arena, taken, id, id)) {
        twin = twin > 0 ? twin + 1 : 2;
        id = text_format(arena, "%s_%u", wanted, twin);
    }
    return twin;
}

static bool in_shard(Arena *arena, const Target *target, const Case *fuzz_case) {
    Shard shard = target->plan->campaign->options->shard;
    return shard.count <= 1 ||
           shard_holds(shard, string_format(arena, "%s %s", target->step->id, fuzz_case->id));
}

/* Moves the cases and the notes out of `arena`. */
static void keep(Arena *arena, Target *target, const Cases *cases) {
    FuzzedPlan *plan = target->plan;
    /* The ID of a counted case is a step's in the archive, and no other target may have it. */
    Map own_ids = {0}, *ids = target->handling->is_counted ? &plan->step_ids : &own_ids;
    target->cases.items = ARENA_ARRAY(plan->arena, PlannedCase, cases->count);
    LIST_EACH (const Case, fuzz_case, cases) {
        uint32_t twin = take_step_id(ids == &own_ids ? arena : plan->arena, ids, target, fuzz_case);
        if (in_shard(arena, target, fuzz_case))
            target->cases.items[target->cases.count++] =
                (PlannedCase){.packed = case_pack(arena, plan->store, fuzz_case),
                              .outline = case_outline(fuzz_case),
                              .twin = twin};
    }
    NameList notes = {0};
    LIST_EACH (const char *const, note, &target->notes)
        LIST_PUSH(plan->arena, &notes, text_copy(plan->arena, *note));
    target->notes = notes;
}

void selection_plan(Target *target) {
    FuzzedPlan *plan = target->plan;
    Arena *arena = arena_create();
    Cases cases = all_cases(arena, target);
    selection_filter(arena, target, &cases);
    if (target->handling->drops_repeats)
        drop_repeats(target, &cases);
    if (target->happy && target->happy->last.response && !target->happy->has_outputs)
        keep_likeliest(target, &cases, REFUSED_TARGET_CAP);
    else if (target->happy && target->happy->last.response &&
             target->happy->last.response->is_sample && target->settings.only.count == 0)
        keep_likeliest(target, &cases, STREAM_CAP);
    if (selection_cap(arena, target, plan->run->flow->seed, &cases))
        flow_note_seed_used(plan->run->flow);
    if (budget_is_set(&plan->campaign->budget))
        sort_by_promise(target, &cases);
    if (target->quota > 0 && cases.count > target->quota) {
        target->beyond_quota = cases.count - target->quota;
        target->endless.is_offered = false;
        cases.count = target->quota;
    }
    keep(arena, target, &cases);
    arena_destroy(arena);
    target->is_planned = true;
}

bool selection_admits_drawn(Arena *arena, const Target *target, const Case *drawn) {
    return admits(arena, target, drawn) && in_shard(arena, target, drawn);
}
