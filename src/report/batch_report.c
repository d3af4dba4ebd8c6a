#include "report/batch_report.h"

#include "base/file.h"
#include "base/privacy.h"
#include "data/json.h"
#include "report/admit.h"
#include "report/archive/running.h"
#include "report/batch_document.h"
#include "report/console/batch_console.h"
#include "report/run_json.h"
#include "report/run_member.h"

typedef struct {
    BatchReport *batch;
    size_t index;
    const Value *identity;     /* planName, layers and permutation */
    const char *name;          /* as it is shown */
    const Value *entry, *json; /* set when the run ends */
    String held_lines;         /* what --quiet prints at the end */
} Slot;

struct BatchReport {
    OutputOptions options;
    const char *id, *directory;
    Value *metadata;
    Duration started;
    Reporter sink;
    RunSummary summary;

    pthread_mutex_t lock; /* guards the rest */
    Arena *arena;
    BatchConsole console;
    Slot *slots;
    Value *skipped;
};

static void on_batch_event(void *state, const Event *event) {
    BatchReport *batch = state;
    if (event->kind != EVENT_NOTE && event->kind != EVENT_WARNING)
        return;
    Arena *scratch = arena_create();
    Console console = {batch->console.terminal,
                       .shows_notes = batch->options.mode == OUTPUT_NORMAL};
    Event admitted = event_admit(scratch, batch->options.redactor, event);
    admitted.section = SECTION_MAIN;
    console_show(scratch, &console, NULL, &admitted);
    arena_destroy(scratch);
}

static void destroy(void *resource) {
    BatchReport *batch = resource;
    pthread_mutex_destroy(&batch->lock);
    arena_destroy(batch->arena);
}

static Value *make_metadata(Arena *arena, const char *id, const Value *given) {
    Value *metadata = value_object(arena);
    value_add_text(arena, metadata, "version", ARCHIVE_VERSION);
    value_add_text(arena, metadata, "batchId", id);
    value_add_text(arena, metadata, "timestamp", instant_format(arena, clock_now()).bytes);
    value_add_text(arena, metadata, "toolVersion", AAT_VERSION);
    const Value *copy = given ? value_copy(arena, given) : NULL;
    VALUE_EACH_MEMBER (member, copy)
        value_set(arena, metadata, member->key, member->value);
    return metadata;
}

BatchReport *batch_report_create(Arena *arena, const OutputOptions *output,
                                 const BatchOptions *options) {
    BatchReport *batch = ARENA_NEW(arena, BatchReport);
    Arena *own = arena_create();
    const char *id = archive_new_id(own, "batch"), *root = output->archive_directory;
    *batch = (BatchReport){
        .options = *output,
        .id = id,
        .directory = root ? path_join(own, root, id) : NULL,
        .metadata = make_metadata(own, id, options->metadata),
        .started = clock_monotonic(),
        .sink = {on_batch_event, batch},
        .arena = own,
        .console = {.terminal = output_terminal(own, output),
                    .mode = output->mode != OUTPUT_NORMAL ? BATCH_QUIET
                            : options->parallel           ? BATCH_PARALLEL
                                                          : BATCH_SEQUENTIAL,
                    .runs = ARENA_ARRAY(own, RunProgress, options->run_count),
                    .run_count = options->run_count},
        .slots = ARENA_ARRAY(own, Slot, options->run_count),
        .skipped = value_array(own),
    };
    pthread_mutex_init(&batch->lock, NULL);
    arena_defer(arena, destroy, batch);
    return batch;
}

const Reporter *batch_report_sink(BatchReport *batch) {
    return &batch->sink;
}

static const Value *identity_of(Arena *arena, const BatchEntry *entry) {
    Value *identity = value_object(arena);
    value_add_text(arena, identity, "planName", entry->plan_name);
    if (entry->layers.count > 0)
        value_add(arena, identity, "layers", value_names(arena, &entry->layers));
    value_add_text(arena, identity, "permutation", entry->permutation);
    return value_copy(arena, identity);
}

static Value *make_entry(Arena *arena, const Value *identity, const char *run_id,
                         const Value *summary) {
    Value *entry = batch_entry_of_summary(arena, value_get(identity, "planName"), run_id, summary);
    VALUE_EACH_MEMBER (member, identity)
        value_set(arena, entry, member->key, member->value);
    return entry;
}

static void on_run_event(Arena *scratch, void *state, const Tally *tally, const Event *event) {
    Slot *slot = state;
    BatchReport *batch = slot->batch;
    pthread_mutex_lock(&batch->lock);
    if (event->kind == EVENT_RUN_STARTED)
        batch_console_start_run(scratch, &batch->console, slot->index, slot->name, tally);
    else if (event->kind == EVENT_STEP_FINISHED)
        batch_console_advance_run(scratch, &batch->console, slot->index, tally);
    pthread_mutex_unlock(&batch->lock);
}

static void on_run_finish(Arena *scratch, void *state, const Tally *tally,
                          const RunSummary *summary) {
    Slot *slot = state;
    BatchReport *batch = slot->batch;
    Value *entry =
        make_entry(scratch, slot->identity, summary->run_id, tally_summary(scratch, tally));
    field_carry(scratch, entry, "error", tally_result(tally), "error");
    Value *json = batch_entry_json(scratch, entry, summary->archive_path);
    run_json_add_fuzzing(scratch, json, tally);
    value_add(scratch, json, "seed", tally_deciding_seed(tally));

    pthread_mutex_lock(&batch->lock);
    slot->entry = value_copy(batch->arena, entry);
    slot->json = value_copy(batch->arena, json);
    bool holds = batch->console.mode == BATCH_QUIET;
    Printout printout = {batch->console.terminal, {.arena = scratch}, .holds_all = holds};
    batch_console_end_run(&printout, &batch->console, slot->index, entry, tally);
    if (holds)
        slot->held_lines = string_copy(batch->arena, buffer_string(&printout.lines));
    else
        printout_flush(&printout);
    pthread_mutex_unlock(&batch->lock);
    if (batch->options.mode == OUTPUT_QUIET)
        output_warn_of_fuzzing(scratch, batch->console.terminal, tally);
}

RunReport *batch_report_start_run(Arena *arena, BatchReport *batch, size_t index,
                                  const BatchEntry *entry) {
    Slot *slot = &batch->slots[index];
    pthread_mutex_lock(&batch->lock);
    *slot = (Slot){batch, index, identity_of(batch->arena, entry)};
    slot->name = batch_entry_name(batch->arena, slot->identity);
    /* If the directory cannot be made, the run says so. */
    if (batch->directory && !path_exists(batch->directory) &&
        private_directory_create(batch->directory, &(Error){.arena = batch->arena}))
        archive_mark_running(batch->arena, batch->directory);
    pthread_mutex_unlock(&batch->lock);

    OutputOptions options = {.mode = OUTPUT_SILENT,
                             .redactor = batch->options.redactor,
                             .archive_directory = batch->directory};
    bool in_view = batch->console.mode == BATCH_SEQUENTIAL;
    Console console = {batch->console.terminal, .shows_steps = in_view, .shows_progress = in_view,
                       .indent = 2};
    return run_report_create_member(arena, &options, entry->plan_name, console,
                                    (RunListener){on_run_event, on_run_finish, slot});
}

void batch_report_skip(BatchReport *batch, const BatchEntry *entry, const BatchEntry *kept) {
    pthread_mutex_lock(&batch->lock);
    Arena *arena = batch->arena;
    Value *summary = value_object(arena);
    value_add_text(arena, summary, "outcome", outcome_name(OUTCOME_SKIPPED));
    Value *skipped = make_entry(arena, identity_of(arena, entry), NULL, summary);
    value_add_flag(arena, skipped, "skipped", true);
    value_add_text(arena, skipped, "duplicateOf",
                   batch_entry_name(arena, identity_of(arena, kept)));
    value_push(arena, batch->skipped, skipped);
    pthread_mutex_unlock(&batch->lock);
}

static void write_batch_file(BatchReport *batch, const Value *runs, const Value *result) {
    Arena *arena = batch->arena;
    Value *document = value_object(arena);
    value_add(arena, document, "metadata", batch->metadata);
    value_add(arena, document, "runs", runs);
    value_add(arena, document, "result", result);
    Buffer text = {.arena = arena};
    json_write(&text, redact_record(arena, batch->options.redactor, document),
               JSON_INDENTED | JSON_VALID_UTF8);
    buffer_add_byte(&text, '\n');
    Error error = {.arena = arena};
    if (!private_directory_create(batch->directory, &error) ||
        !file_write(path_join(arena, batch->directory, BATCH_FILE), buffer_string(&text),
                    PRIVATE_FILE, &error)) {
        terminal_warn(batch->console.terminal,
                      text_format(arena, "archive not written: %s", error_message(arena, &error)));
        return;
    }
    batch->summary.run_id = batch->id;
    batch->summary.archive_path = batch->directory;
}

static void print_closing(BatchReport *batch, const Value *result) {
    Arena *arena = batch->arena;
    Printout printout = {batch->console.terminal, {.arena = arena}};
    const char *totals = batch_totals_text(arena, result);
    if (batch->console.mode == BATCH_QUIET) {
        for (size_t i = 0; i < batch->console.run_count; i++)
            buffer_add(&printout.lines, batch->slots[i].held_lines);
        VALUE_EACH_ITEM (entry, batch->skipped)
            batch_console_add_skipped(&printout, entry);
        printout_line(&printout, "Batch: %s", totals);
    } else {
        printout_line(&printout, "\nBatch: %s (%s)", totals,
                      milliseconds_text(arena, field_integer(result, "totalDurationMs")));
    }
    if (batch->summary.archive_path)
        printout_line(&printout, "Archive: %s", batch->summary.archive_path);
    printout_flush(&printout);
}

static void print_json(const BatchReport *batch, const Value *result) {
    Arena *arena = batch->arena;
    Value *runs = value_array(arena), *document = value_object(arena);
    for (size_t i = 0; i < batch->console.run_count; i++)
        if (batch->slots[i].json)
            value_push(arena, runs, batch->slots[i].json);
    VALUE_EACH_ITEM (entry, batch->skipped)
        value_push(arena, runs, batch_entry_json(arena, entry, NULL));
    value_add(arena, document, "outcome", value_get(result, "outcome"));
    value_add_text(arena, document, "error", batch->summary.error);
    value_add_text(arena, document, "batch_id", runs->count > 0 ? batch->id : NULL);
    value_add(arena, document, "runs", runs);
    value_add(arena, document, "summary", batch_summary_json(arena, result));
    value_add_text(arena, document, "archive_path", batch->summary.archive_path);
    field_carry(arena, document, "seed", batch->metadata, "seed");
    OutputFile out = output_to(arena, stdout);
    json_stream_value(&(JsonStream){.out = &out}, NULL, document);
    output_flush(&out);
}

const RunSummary *batch_report_finish(BatchReport *batch, const char *error) {
    Arena *arena = batch->arena;
    RunSummary *summary = &batch->summary;
    terminal_set_status(batch->console.terminal, STRING(""));
    Value *runs = value_array(arena);
    for (size_t i = 0; i < batch->console.run_count; i++)
        if (batch->slots[i].entry)
            value_push(arena, runs, batch->slots[i].entry);
    VALUE_EACH_ITEM (entry, batch->skipped)
        value_push(arena, runs, entry);

    Value *result = batch_result(arena, runs, (clock_monotonic() - batch->started) / MILLISECOND);
    outcome_parse(field_string(result, "outcome"), &summary->outcome);
    summary->error = text_copy(arena, redact_text(arena, batch->options.redactor, error));
    if (error && summary->outcome != OUTCOME_ABORTED)
        summary->outcome = OUTCOME_ERROR;
    value_set(arena, result, STRING("outcome"), value_text(arena, outcome_name(summary->outcome)));
    value_add_text(arena, result, "error", summary->error);

    /* A shard may have no run of its own, and a merged report must know that it is not lost. */
    if ((runs->count > 0 || !error) && batch->directory)
        write_batch_file(batch, runs, result);
    if (batch->options.mode == OUTPUT_JSON)
        print_json(batch, result);
    else if (runs->count > 0 || !error)
        print_closing(batch, result);
    output_write_reports(arena, &batch->options, "batch", summary);
    return summary;
}
