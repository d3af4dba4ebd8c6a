#include "report/web/listing.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "report/archive/reader.h"
#include "report/archive/running.h"
#include "report/batch_document.h"

/* What is known of an archive, whether it is a run or a batch. */
typedef struct {
    const char *outcome, *timestamp, *totals;
    String title;
    int64_t duration_ms, cases;
} Facts;

static Facts facts_of_batch(Arena *arena, const BatchDocument *document) {
    const BatchResult *result = &document->result;
    return (Facts){
        .outcome = result->outcome,
        .timestamp = document->metadata.timestamp,
        .totals = text_format(arena, "%d/%d runs", (int)result->passed, (int)result->total),
        .title = string_format(arena, "batch %s", text_printable(arena, document->metadata.source)),
        .duration_ms = result->duration_ms};
}

static Facts facts_of_run(Arena *arena, const Summary *summary) {
    return (Facts){.outcome = summary->outcome,
                   .timestamp = summary->timestamp,
                   .totals = text_format(arena, "%d/%d steps",
                                         (int)(summary->passed_count - summary->passed_copy_count),
                                         (int)(summary->step_count - summary->copy_count)),
                   .title = summary->title.length > 0 ? summary->title
                            : summary->name           ? string_of(summary->name)
                                                      : summary->plan_name,
                   .duration_ms = summary->duration_ms,
                   .cases = summary->fuzz.cases};
}

static Value *index_entry(Arena *arena, const Archive *archive) {
    Error damage = {.arena = arena};
    const BatchDocument *batch =
        archive->is_batch ? archive_read_batch(arena, archive, &damage) : NULL;
    const Summary *run = archive->is_batch ? NULL : archive_read_summary(arena, archive, &damage);
    Facts facts = batch ? facts_of_batch(arena, batch)
                  : run ? facts_of_run(arena, run)
                        : (Facts){.outcome = "damaged"};
    bool is_running = archive_is_running(archive);
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", archive->name);
    value_add_flag(arena, entry, "batch", archive->is_batch);
    value_add_string(arena, entry, "title", facts.title);
    value_add_text(arena, entry, "outcome", is_running ? "running" : facts.outcome);
    value_add_text(arena, entry, "timestamp", facts.timestamp);
    /* The counts of one that is running would be out of date at once. */
    if (facts.totals && !is_running) {
        value_add_integer(arena, entry, "durationMs", facts.duration_ms);
        value_add_text(arena, entry, "totals", facts.totals);
        value_add_count(arena, entry, "cases", facts.cases);
    }
    return entry;
}

Value *listing_state(Arena *arena, const Archives *archives) {
    Buffer facts = {.arena = arena};
    bool any_runs = false;
    LIST_EACH (const Archive, archive, archives) {
        struct stat status = {0};
        bool is_running = archive_is_running(archive);
        if (!is_running)
            stat(archive->file, &status);
        any_runs |= is_running;
        buffer_format(&facts, "%s %d %" PRId64 " %" PRId64 "\n", archive->file, is_running,
                      (int64_t)status.st_size, (int64_t)status.st_mtime);
    }
    Value *state = value_object(arena);
    value_add_text(arena, state, "mark",
                   text_format(arena, "%016" PRIx64, string_hash(buffer_string(&facts))));
    value_add(arena, state, "running", value_boolean(any_runs));
    return state;
}

/* The mark is taken first, so that a change during the reading is noticed by the next look. */
Value *listing_of(Arena *arena, const Archives *archives) {
    Value *listing = listing_state(arena, archives), *entries = value_array(arena);
    LIST_EACH (const Archive, archive, archives)
        value_push(arena, entries, index_entry(arena, archive));
    value_add(arena, listing, "archives", entries);
    return listing;
}
