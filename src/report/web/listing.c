#include "report/web/listing.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "report/archive/reader.h"
#include "report/archive/running.h"
#include "report/batch_document.h"
#include "report/step_record.h"

static void describe_batch(Arena *arena, Value *entry, const Value *document) {
    const Value *metadata = value_get(document, "metadata"),
                *result = value_get(document, "result");
    value_add_text(arena, entry, "title",
                   text_format(arena, "batch %s", field_text(arena, metadata, "source")));
    field_carry(arena, entry, "outcome", result, "outcome");
    field_carry(arena, entry, "timestamp", metadata, "timestamp");
    value_add_integer(arena, entry, "durationMs", field_integer(result, "totalDurationMs"));
    value_add_text(arena, entry, "totals",
                   text_format(arena, "%d/%d runs", (int)field_integer(result, "passedRuns"),
                               (int)field_integer(result, "totalRuns")));
}

static void describe_run(Arena *arena, Value *entry, const Value *summary) {
    StepCounts counts = summary_step_counts(summary);
    field_carry(arena, entry, "title", summary,
                value_get(summary, "title")  ? "title"
                : value_get(summary, "name") ? "name"
                                             : "planName");
    field_carry(arena, entry, "outcome", summary, "outcome");
    field_carry(arena, entry, "timestamp", summary, "timestamp");
    value_add_integer(arena, entry, "durationMs", field_integer(summary, "durationMs"));
    value_add_text(arena, entry, "totals",
                   text_format(arena, "%d/%d steps", (int)counts.passed, (int)counts.steps));
    field_carry(arena, entry, "cases", value_get(summary, "fuzz"), "cases");
}

static Value *index_entry(Arena *arena, const Archive *archive) {
    Error damage = {.arena = arena};
    const Value *document = archive->is_batch ? archive_read_batch(arena, archive, &damage)
                                              : archive_read_summary(arena, archive, &damage);
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", archive->name);
    value_add_flag(arena, entry, "batch", archive->is_batch);
    if (!document)
        value_add_text(arena, entry, "outcome", "damaged");
    else if (archive->is_batch)
        describe_batch(arena, entry, document);
    else
        describe_run(arena, entry, document);
    if (!archive_is_running(archive))
        return entry;
    /* Its counts would be out of date at once. */
    Value *running = value_object(arena);
    static const char *const lasting[] = {"name", "batch", "title", "timestamp"};
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        field_carry(arena, running, lasting[i], entry, lasting[i]);
    value_add_text(arena, running, "outcome", "running");
    return running;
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
