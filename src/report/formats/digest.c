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

static void add_outcome(Digest *digest, Outcome outcome) {
    static const int weights[] = {[OUTCOME_STOPPED] = 1,
                                  [OUTCOME_INCONCLUSIVE] = 2,
                                  [OUTCOME_FAILED] = 3,
                                  [OUTCOME_ERROR] = 4,
                                  [OUTCOME_ABORTED] = 5};
    if (weights[outcome] > weights[digest->outcome])
        digest->outcome = outcome;
}

static void add_run(Digest *digest, const DigestRun *run) {
    add_outcome(digest, run->outcome);
    LIST_PUSH(digest->arena, &digest->runs, *run);
}

static void add_note(Digest *digest, const char *prefix, String text) {
    Arena *arena = digest->arena;
    if (text.length > 0)
        names_add_unique(arena, &digest->notes,
                         text_format(arena, "%s%s", prefix, string_printable(arena, text)));
}

/* Of several runs, one that reached the operation speaks for it. */
static void add_operations(Digest *digest, const Value *operations, const char *state) {
    Arena *arena = digest->arena;
    VALUE_EACH_ITEM (written, value_get(operations, state)) {
        Value *entry =
            value_is(written, VALUE_OBJECT) ? value_copy(arena, written) : value_object(arena);
        if (value_is(written, VALUE_STRING))
            value_add(arena, entry, "operation", value_copy(arena, written));
        value_set(arena, entry, STRING("state"), value_text(arena, state));
        String name = field_string(entry, "operation");
        if (text_equal(state, "reached") || !map_get(&digest->operations, name))
            map_put(arena, &digest->operations, name, entry);
    }
}

static void add_shard(Digest *digest, const Value *metadata) {
    if (value_get(metadata, "shard"))
        names_add_unique(digest->arena, &digest->shards,
                         field_text(digest->arena, metadata, "shard"));
}

static void add_remarks(Digest *digest, const Tally *tally) {
    add_shard(digest, tally->metadata);
    VALUE_EACH_ITEM (warning, tally->fuzz_warnings)
        add_note(digest, "", value_as_string(warning));
    VALUE_EACH_ITEM (leftover, value_get(tally->ending, "leftovers"))
        add_note(digest, "Created and not removed: ", value_as_string(leftover));
    VALUE_EACH_ITEM (fixed, value_get(tally->ending, "fixedCauses"))
        add_note(digest, "Fixed: ", value_as_string(fixed));
    const Value *operations = value_get(tally->ending, "operations");
    add_operations(digest, operations, "reached");
    add_operations(digest, operations, "unreached");
    add_operations(digest, operations, "skipped");
}

static NameList layer_names(Arena *arena, const Value *layers) {
    NameList names = {0};
    VALUE_EACH_ITEM (layer, layers)
        LIST_PUSH(arena, &names, string_printable(arena, value_as_string(layer)));
    return names;
}

static NameList planned_steps(Arena *arena, const Value *plan) {
    NameList ids = {0};
    const Value *execution = value_get(plan, "execution");
    VALUE_EACH_ITEM (step, value_get(execution, "steps"))
        LIST_PUSH(arena, &ids, field_text(arena, step, value_get(step, "id") ? "id" : "node"));
    VALUE_EACH_ITEM (step, value_get(execution, "verification"))
        LIST_PUSH(arena, &ids, text_format(arena, "verify_%s", field_text(arena, step, "node")));
    return ids;
}

static DigestRun run_of_tally(Arena *arena, const Archive *archive, const Tally *tally) {
    const Value *metadata = tally->metadata, *result = tally_result(tally);
    const char *plan = field_text(arena, metadata, "name");
    if (!*plan)
        plan = string_printable(arena, value_as_string(tally_plan_title(tally)));
    const char *id = string_printable(arena, string_of(archive->name));
    DigestRun run =
        blank_run(*plan ? plan : id, tally_outcome(tally), field_text(arena, result, "error"));
    run.archive = arena_duplicate(arena, archive, sizeof *archive);
    run.id = value_get(metadata, "runId") ? field_text(arena, metadata, "runId") : id;
    run.layers = layer_names(arena, value_get(metadata, "layers"));
    if (run.layers.count > 0)
        run.name = text_format(arena, "%s [%s]", run.plan, names_join(arena, &run.layers, ", "));
    if (value_get(metadata, "shard"))
        run.name =
            text_format(arena, "%s (shard %s)", run.name, field_text(arena, metadata, "shard"));
    run.title = field_text(arena, metadata, "title");
    run.planned = planned_steps(arena, value_get(metadata, "plan"));
    run.is_running = archive_is_running(archive);
    run.timestamp = field_text(arena, metadata, "timestamp");
    run.environment = field_text(arena, metadata, "environment");
    run.seed = tally_deciding_seed(tally) ? field_text(arena, metadata, "seed") : "";
    run.fuzz_counts = tally->cases > 0 ? fuzz_counts_text(arena, tally) : "";
    run.milliseconds = field_integer(result, "durationMs");
    run.steps = tally->steps;
    run.passed = tally->passed;
    run.cases = tally->cases;
    return run;
}

static void gather_step(Arena *scratch, void *state, const Event *step) {
    CauseGatherer *gatherer = state;
    causes_add_step(scratch, gatherer, step, gatherer->digest->rows++);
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

static bool read_batch_entry(Digest *digest, const Archive *batch, const Value *entry,
                             Error *error) {
    Arena *arena = digest->arena;
    DigestRun run = blank_run("", OUTCOME_ERROR, field_text(arena, entry, "error"));
    Archive archive;
    if (archive_batch_run(arena, batch, entry, &archive)) {
        if (!read_run(digest, &archive, &run, error))
            return false;
    } else if (field_string(entry, "runId").length > 0) {
        return error_fail(error, "%s is damaged: the archive of its run %s is missing",
                          batch->shown_path, field_text(arena, entry, "runId"));
    } else {
        outcome_parse(field_string(entry, "outcome"), &run.outcome);
    }
    run.plan = field_text(arena, entry, "planName");
    run.name = batch_entry_name(arena, entry);
    run.duplicate_of = field_text(arena, entry, "duplicateOf");
    /* The columns of the matrix: what the batch varied, without a recipe's own layers. */
    const char *permutation = field_text(arena, entry, "permutation");
    run.layers = names_split(arena, text_equal(permutation, "(base)") ? "" : permutation, ',');
    if (!run.archive)
        add_note(digest, text_format(arena, "%s: ", run.name), string_of(run.error));
    add_run(digest, &run);
    return true;
}

static bool read_batch(Digest *digest, const Archive *batch, Error *error) {
    const Value *document = archive_read_batch(digest->arena, batch, error);
    if (!document)
        return false;
    VALUE_EACH_ITEM (entry, value_get(document, "runs"))
        if (!read_batch_entry(digest, batch, entry, error))
            return false;
    const Value *result = value_get(document, "result");
    Outcome outcome;
    if (outcome_parse(field_string(result, "outcome"), &outcome))
        add_outcome(digest, outcome);
    add_note(digest, "", field_string(result, "error"));
    add_shard(digest, value_get(document, "metadata"));
    digest->is_batch = true;
    digest->milliseconds += field_integer(result, "totalDurationMs");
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
    digest->id = seen.count == 1 ? string_printable(arena, string_of(archives->items[0].name))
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
        String note = string_format(digest->arena, "shard %s is missing from this report", shard);
        add_note(digest, "", note);
        error_warn(error, NO_LOCATION, "%s", note.bytes);
        noted++;
    }
}

Digest *digest_of_failure(Arena *arena, const char *plan_name, const char *message) {
    Digest *digest = digest_create(arena);
    digest->title = string_printable(arena, string_of(plan_name));
    DigestRun run =
        blank_run(digest->title, OUTCOME_ERROR, string_printable(arena, string_of(message)));
    add_run(digest, &run);
    return digest;
}
