#include "run/schedule.h"

#include <stdlib.h>

#include "base/random.h"
#include "project/plan/files.h"

enum { PERMUTATION_LIMIT = 100000, COST_OF_UNNAMED_LAYER = 100 };

/* One layer, or none, from each group. */
typedef struct {
    NameList layers;
    const char *label;
} Permutation;

typedef LIST(Permutation) Permutations;

static NameList names_extended(Arena *arena, const NameList *names, const NameList *more) {
    NameList all = {0};
    LIST_EACH (const char *const, name, names)
        names_add_unique(arena, &all, *name);
    LIST_EACH (const char *const, name, more)
        names_add_unique(arena, &all, *name);
    return all;
}

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const Permutation *)a)->label, ((const Permutation *)b)->label);
}

static bool check_layers(const Session *session, const NameList *names, Error *error) {
    LayerStack stack = {0};
    return project_layers(session->arena, session->project, names, &stack, error);
}

static bool permute(const Session *session, const NameList *groups, Permutations *all,
                    Error *error) {
    Arena *arena = session->arena;
    LIST_PUSH(arena, all, (Permutation){0});
    LIST_EACH (const char *const, text, groups) {
        NameList group = names_split(arena, *text, ',');
        if (!check_layers(session, &group, error))
            return false;
        size_t before = all->count;
        if (before * (group.count + 1) > PERMUTATION_LIMIT)
            return error_fail(error, "the layer groups make more than the limit of %d combinations",
                              PERMUTATION_LIMIT);
        for (size_t i = 0; i < before * group.count; i++) {
            NameList choice = {&group.items[i / before], 1, 1};
            Permutation next = {names_extended(arena, &all->items[i % before].layers, &choice)};
            LIST_PUSH(arena, all, next);
        }
    }
    LIST_EACH (Permutation, permutation, all) {
        NameList sorted = names_extended(arena, &permutation->layers, &(NameList){0});
        names_sort(&sorted);
        permutation->label = sorted.count > 0 ? names_join(arena, &sorted, ", ") : "(base)";
    }
    qsort(all->items, all->count, sizeof *all->items, compare_labels);
    return true;
}

static String run_key(Arena *arena, const ScheduledRun *run) {
    const char *label = run->entry.permutation;
    return string_format(arena, "%s [%s]", run->job.name, label ? label : "(base)");
}

static ScheduledRun make_run(const Session *session, const BatchRequest *request,
                             const PlanFile *file, const Permutation *permutation) {
    Arena *arena = session->arena;
    NameList layers =
        names_extended(arena, &session->options.instance.layers, &permutation->layers);
    ScheduledRun run = {
        .job = {.path = file->path, .name = file->name, .layers = layers, .in_batch = true},
        .entry = {.plan_name = file->name,
                  .layers = layers,
                  .permutation = request->groups.count > 0 ? permutation->label : NULL},
    };
    Random random = random_derive(session->options.seed, run_key(arena, &run), 0);
    run.job.seed = seed_from_bits(random_next(&random));
    return run;
}

/* Of runs that are the same, the one to keep is the one whose label says most about it. */
static size_t cost_of(const PlanInstance *instance, const Permutation *permutation) {
    size_t cost = instance->layers.count;
    LIST_EACH (const char *const, layer, &instance->plan->layers)
        cost += names_contain(&permutation->layers, *layer) ? 0 : COST_OF_UNNAMED_LAYER;
    return cost;
}

typedef struct {
    ScheduledRun *kept;
    size_t cost;
} Twin;

/* `runs` are those of one plan file, one for each permutation. */
static void mark_duplicates(const Session *session, const Permutations *permutations,
                            ScheduledRun *runs) {
    Arena *arena = arena_create(), *scratch = arena_create();
    Twin **likeness = ARENA_ARRAY(arena, Twin *, permutations->count);
    Map by_fingerprint = {0};
    for (size_t i = 0; i < permutations->count; i++) {
        arena_reset(scratch);
        Error ignored = {.arena = scratch};
        const PlanInstance *instance =
            job_instantiate(scratch, session, &runs[i].job, NULL, &ignored);
        if (!instance)
            continue;
        String fingerprint = instance_fingerprint(scratch, instance);
        Twin own = {&runs[i], cost_of(instance, &permutations->items[i])};
        likeness[i] = map_get(&by_fingerprint, fingerprint);
        if (!likeness[i]) {
            likeness[i] = arena_duplicate(arena, &own, sizeof own);
            map_put(arena, &by_fingerprint, string_copy(arena, fingerprint), likeness[i]);
        } else if (own.cost < likeness[i]->cost) {
            *likeness[i] = own;
        }
    }
    for (size_t i = 0; i < permutations->count; i++)
        if (likeness[i] && likeness[i]->kept != &runs[i])
            runs[i].duplicate_of = likeness[i]->kept;
    arena_destroy(scratch);
    arena_destroy(arena);
}

static void schedule_plan(const Session *session, const BatchRequest *request, const PlanFile *file,
                          const Permutations *permutations, Schedule *schedule) {
    Arena *arena = session->arena;
    ScheduledRun *runs = ARENA_ARRAY(arena, ScheduledRun, permutations->count);
    for (size_t i = 0; i < permutations->count; i++)
        runs[i] = make_run(session, request, file, &permutations->items[i]);
    if (request->groups.count > 0 && !request->no_dedup)
        mark_duplicates(session, permutations, runs);
    for (const ScheduledRun *run = runs; run < runs + permutations->count; run++) {
        if (!shard_holds(request->shard,
                         run_key(arena, run->duplicate_of ? run->duplicate_of : run)))
            continue;
        ScheduledRuns *list = run->duplicate_of ? &schedule->skipped : &schedule->runs;
        LIST_PUSH(arena, list, run);
    }
}

bool schedule_batch(const Session *session, const BatchRequest *request, Schedule *schedule,
                    Error *error) {
    PlanFiles files = {0};
    Permutations permutations = {0};
    if (!plan_files_select(session->arena, &session->project->manifest.plans, request->filter,
                           &files, error) ||
        !check_layers(session, &session->options.instance.layers, error) ||
        !permute(session, &request->groups, &permutations, error))
        return false;
    LIST_EACH (const PlanFile, file, &files)
        schedule_plan(session, request, file, &permutations, schedule);
    if (request->shuffle) {
        Random random = random_derive(session->options.seed, STRING("shuffle"), 0);
        random_shuffle(&random, schedule->runs.items, schedule->runs.count,
                       sizeof(const ScheduledRun *));
    }
    return true;
}
