#include "report/formats/digest.h"

#include "base/file.h"
#include "report/archive/running.h"
#include "report/batch_document.h"
#include "report/console/conclusions.h"
#include "report/formats/causes.h"

#define MISSING_SHARDS_NOTED 20

typedef struct {
    Arena *scratch;
    StepVisitor *visit;
    void *state;
} StepWalk;

static void on_event(void *state, const Event *event) {
    StepWalk *walk = state;
    if (event->kind == EVENT_STEP_FINISHED)
        walk->visit(walk->scratch, walk->state, event);
    arena_reset(walk->scratch);
}

bool digest_each_step(const DigestRun *run, StepVisitor *visit, void *state, Error *error) {
    if (!run->archive)
        return true;
    StepWalk walk = {arena_create(), visit, state};
    bool replayed = archive_replay(run->archive, &(Reporter){on_event, &walk}, error);
    arena_destroy(walk.scratch);
    return replayed;
}

static Digest *digest_create(Arena *arena) {
    Digest *digest = ARENA_NEW(arena, Digest);
    *digest = (Digest){.arena = arena, .title = "", .id = ""};
    return digest;
}

static DigestRun blank_run(const char *plan, Outcome outcome, const char *error) {
    return (DigestRun){.id = "",
                       .plan = plan,
                       .name = plan,
                       .title = "",
                       .outcome = outcome,
                       .error = error,
                       .duplicate_of = "",
                       .timestamp = "",
                       .environment = "",
                       .seed = "",
                       .fuzz_counts = ""};
}

static void add_run(Digest *digest, const DigestRun *run) {
    digest->outcome = outcome_worse(digest->outcome, run->outcome);
    LIST_PUSH(digest->arena, &digest->runs, *run);
}

static void add_note(Digest *digest, const char *prefix, const char *text) {
    Arena *arena = digest->arena;
    if (text && *text)
        names_add_unique(arena, &digest->notes,
                         text_format(arena, "%s%s", prefix, text_printable(arena, text)));
}

/* Of several runs, one that reached the operation speaks for it. */
static void add_operations(Digest *digest, const CoverageEntries *entries, const char *state) {
    Arena *arena = digest->arena;
    LIST_EACH (const CoverageEntry, each, entries) {
        Value *entry = value_copy(arena, record_value(arena, &coverage_entry_type, each));
        value_add_text(arena, entry, "state", state);
        String name = string_copy(arena, string_of(each->operation));
        if (text_equal(state, "reached") || !map_get(&digest->operations, name))
            map_put(arena, &digest->operations, name, entry);
    }
}

static void add_shard(Digest *digest, const char *shard) {
    if (shard)
        names_add_unique(digest->arena, &digest->shards, text_printable(digest->arena, shard));
}

static void add_notes(Digest *digest, const char *prefix, const NameList *texts) {
    LIST_EACH (const char *const, text, texts)
        add_note(digest, prefix, *text);
}

static void add_remarks(Digest *digest, const Tally *tally) {
    const CoverageRecord *operations = tally->ending.operations;
    add_shard(digest, tally->metadata.shard);
    add_notes(digest, "", &tally->fuzz_warnings);
    add_notes(digest, "Created and not removed: ", &tally->ending.leftovers);
    add_notes(digest, "Fixed: ", &tally->ending.fixed_causes);
    if (!operations)
        return;
    add_operations(digest, &operations->reached, "reached");
    add_operations(digest, &operations->unreached, "unreached");
    add_operations(digest, &operations->skipped, "skipped");
}

static NameList planned_steps(Arena *arena, const Value *plan) {
    NameList ids = {0};
    const Value *execution = value_get(plan, "execution");
    VALUE_EACH_ITEM (step, value_get(execution, "steps"))
        LIST_PUSH(arena, &ids,
                  value_printable(arena, value_get(step, value_get(step, "id") ? "id" : "node")));
    VALUE_EACH_ITEM (step, value_get(execution, "verification"))
        LIST_PUSH(arena, &ids,
                  text_format(arena, "verify_%s", value_printable(arena, value_get(step, "node"))));
    return ids;
}

static DigestRun run_of_tally(Arena *arena, const Archive *archive, const Tally *tally) {
    const RunMetadata *metadata = &tally->metadata;
    const ResultRecord *result = &tally->ending.result;
    const char *plan = text_printable(arena, metadata->name);
    if (!*plan)
        plan = string_printable(arena, tally_plan_title(tally));
    const char *id = text_printable(arena, archive->name);
    DigestRun run =
        blank_run(*plan ? plan : id, tally_outcome(tally), text_printable(arena, result->error));
    run.archive = arena_duplicate(arena, archive, sizeof *archive);
    run.id = metadata->run_id ? text_printable(arena, metadata->run_id) : id;
    LIST_EACH (const char *const, layer, &metadata->layers)
        LIST_PUSH(arena, &run.layers, text_printable(arena, *layer));
    if (run.layers.count > 0)
        run.name = text_format(arena, "%s [%s]", run.plan, names_join(arena, &run.layers, ", "));
    if (metadata->shard)
        run.name =
            text_format(arena, "%s (shard %s)", run.name, text_printable(arena, metadata->shard));
    run.title = string_printable(arena, metadata->title);
    run.planned = planned_steps(arena, metadata->plan);
    run.is_running = archive_is_running(archive);
    run.timestamp = text_printable(arena, metadata->timestamp);
    run.environment = text_printable(arena, metadata->environment);
    run.seed = tally_deciding_seed(tally) ? value_printable(arena, metadata->seed) : "";
    run.fuzz_counts = tally->cases > 0 ? fuzz_counts_text(arena, tally) : "";
    run.milliseconds = result->duration_ms;
    run.steps = tally->steps;
    run.passed = tally->passed;
    run.cases = tally->cases;
    return run;
}

static void gather_step(Arena *scratch, void *state, const Event *event) {
    CauseGatherer *gatherer = state;
    causes_add_step(scratch, gatherer, event, gatherer->digest->rows++);
}

static bool read_run(Digest *digest, const Archive *archive, DigestRun *run, Error *error) {
    CauseGatherer gatherer = {.digest = digest, .arena = arena_create()};
    StepWalk walk = {arena_create(), gather_step, &gatherer};
    Tally *tally = tally_create(gatherer.arena);
    bool read = archive_tally(archive, tally, &(Reporter){on_event, &walk}, error);
    if (read) {
        *run = run_of_tally(digest->arena, archive, tally);
        causes_end_run(&gatherer, tally);
        add_remarks(digest, tally);
    }
    arena_destroy(walk.scratch);
    arena_destroy(gatherer.arena);
    return read;
}

static bool read_batch_entry(Digest *digest, const Archive *batch, const BatchRun *entry,
                             Error *error) {
    Arena *arena = digest->arena;
    DigestRun run = blank_run("", OUTCOME_ERROR, text_printable(arena, entry->error));
    Archive archive;
    if (archive_batch_run(arena, batch, entry, &archive)) {
        if (!read_run(digest, &archive, &run, error))
            return false;
    } else if (entry->run_id) {
        return error_fail(error, "%s is damaged: the archive of its run %s is missing",
                          batch->shown_path, text_printable(arena, entry->run_id));
    } else {
        run.outcome = outcome_find(entry->outcome);
    }
    run.plan = text_printable(arena, entry->plan_name);
    run.name = batch_run_name(arena, entry);
    run.duplicate_of = text_printable(arena, entry->duplicate_of);
    /* The columns of the matrix: what the batch varied, without a recipe's own layers. */
    const char *permutation = text_printable(arena, entry->permutation);
    run.layers = names_split(arena, text_equal(permutation, "(base)") ? "" : permutation, ',');
    if (!run.archive)
        add_note(digest, text_format(arena, "%s: ", run.name), run.error);
    add_run(digest, &run);
    return true;
}

static bool read_batch(Digest *digest, const Archive *batch, Error *error) {
    const BatchDocument *document = archive_read_batch(digest->arena, batch, error);
    if (!document)
        return false;
    LIST_EACH (const BatchRun, entry, &document->runs)
        if (!read_batch_entry(digest, batch, entry, error))
            return false;
    digest->outcome = outcome_worse(digest->outcome, outcome_find(document->result.outcome));
    add_note(digest, "", document->result.error);
    add_shard(digest, document->metadata.shard);
    digest->is_batch = true;
    digest->milliseconds += document->result.duration_ms;
    return true;
}

static const char *title_of(const Digest *digest) {
    bool has_one_plan = digest->runs.count > 0;
    LIST_EACH (const DigestRun, run, &digest->runs)
        has_one_plan &= text_equal(run->plan, digest->runs.items[0].plan);
    if (has_one_plan && *digest->runs.items[0].title)
        return digest->runs.items[0].title;
    if (has_one_plan)
        return digest->runs.count == 1 ? digest->runs.items[0].name : digest->runs.items[0].plan;
    return text_format(digest->arena, "%s%zu runs", digest->is_batch ? "Batch of " : "",
                       digest->runs.count);
}

Digest *digest_read(Arena *arena, const Archives *archives, Error *error) {
    Digest *digest = digest_create(arena);
    Map seen = {0};
    LIST_EACH (const Archive, archive, archives) {
        DigestRun run;
        if (!map_put_text(arena, &seen, path_absolute(arena, archive->file), archive))
            continue;
        digest->is_running |= archive_is_running(archive);
        if (archive->is_batch ? !read_batch(digest, archive, error)
                              : !read_run(digest, archive, &run, error))
            return NULL;
        if (!archive->is_batch) {
            add_run(digest, &run);
            digest->milliseconds += run.milliseconds;
        }
    }
    causes_sort(digest);
    digest->title = title_of(digest);
    digest->id = seen.count == 1 ? text_printable(arena, archives->items[0].name)
                                 : text_format(arena, "merged from %zu archives", seen.count);
    return digest;
}

void digest_note_missing_shards(Digest *digest, Error *error) {
    String index, total;
    uint64_t count = 0;
    if (digest->shards.count > 0 &&
        string_cut(string_of(digest->shards.items[0]), '/', &index, &total))
        string_to_uint64(total, &count);
    for (size_t i = 1, noted = 0; i <= count && noted < MISSING_SHARDS_NOTED; i++) {
        const char *shard = text_format(digest->arena, "%zu/%zu", i, (size_t)count);
        if (names_contain(&digest->shards, shard))
            continue;
        const char *note =
            text_format(digest->arena, "shard %s is missing from this report", shard);
        add_note(digest, "", note);
        error_warn(error, NO_LOCATION, "%s", note);
        noted++;
    }
}

Digest *digest_of_failure(Arena *arena, const char *plan_name, const char *message) {
    Digest *digest = digest_create(arena);
    digest->title = text_printable(arena, plan_name);
    DigestRun run = blank_run(digest->title, OUTCOME_ERROR, text_printable(arena, message));
    add_run(digest, &run);
    return digest;
}
