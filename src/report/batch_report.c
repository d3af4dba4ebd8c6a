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
    BatchRun *entry;  /* it gets an outcome when the run ends */
    const char *name; /* as it is shown */
    const Value *json;
    String held_lines; /* what --quiet prints at the end */
} BatchSlot;

struct BatchReport {
    OutputOptions options;
    const char *id, *directory;
    BatchMetadata metadata;
    Duration started;
    Reporter sink;
    RunSummary summary;

    pthread_mutex_t lock; /* guards the rest */
    Arena *arena;
    BatchConsole console;
    BatchSlot *slots;
    BatchRuns skipped;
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

BatchReport *batch_report_create(Arena *arena, const OutputOptions *output,
                                 const BatchOptions *options) {
    BatchReport *batch = ARENA_NEW(arena, BatchReport);
    Arena *own = arena_create();
    const char *id = archive_new_id(own, "batch"), *root = output->archive_directory;
    *batch = (BatchReport){
        .options = *output,
        .id = id,
        .directory = root ? path_join(own, root, id) : NULL,
        .metadata = options->metadata,
        .started = clock_monotonic(),
        .sink = {on_batch_event, batch},
        .arena = own,
        .console = {.terminal = output_terminal(own, output),
                    .mode = output->mode != OUTPUT_NORMAL ? BATCH_QUIET
                            : options->parallel           ? BATCH_PARALLEL
                                                          : BATCH_SEQUENTIAL,
                    .runs = ARENA_ARRAY(own, RunProgress, options->run_count),
                    .run_count = options->run_count},
        .slots = ARENA_ARRAY(own, BatchSlot, options->run_count),

    };
    batch->metadata.version = ARCHIVE_VERSION;
    batch->metadata.batch_id = id;
    batch->metadata.timestamp = instant_format(own, clock_now()).bytes;
    batch->metadata.tool_version = AAT_VERSION;
    pthread_mutex_init(&batch->lock, NULL);
    arena_defer(arena, destroy, batch);
    return batch;
}

const Reporter *batch_report_sink(BatchReport *batch) {
    return &batch->sink;
}

static void on_run_event(Arena *scratch, void *state, const Tally *tally, const Event *event) {
    BatchSlot *slot = state;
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
    BatchSlot *slot = state;
    BatchReport *batch = slot->batch;
    BatchRun entry = *slot->entry;
    batch_run_conclude(&entry, summary_of(scratch, tally));
    entry.run_id = summary->run_id;
    entry.error = tally->ending.result.error;
    entry.archive_path = summary->archive_path;
    Value *json = record_value(scratch, &batch_run_json_type, &entry);
    run_json_add_fuzzing(scratch, json, tally);
    value_add(scratch, json, "seed", tally_deciding_seed(tally));

    pthread_mutex_lock(&batch->lock);
    slot->entry = record_copy(batch->arena, &batch_run_type, &entry);
    slot->json = value_copy(batch->arena, json);
    bool holds = batch->console.mode == BATCH_QUIET;
    Printout printout = {batch->console.terminal, {.arena = scratch}, .holds_all = holds};
    batch_console_end_run(&printout, &batch->console, slot->index, &entry, tally);
    if (holds)
        slot->held_lines = string_copy(batch->arena, buffer_string(&printout.lines));
    else
        printout_flush(&printout);
    pthread_mutex_unlock(&batch->lock);
    if (batch->options.mode == OUTPUT_QUIET)
        output_warn_of_fuzzing(scratch, batch->console.terminal, tally);
}

RunReport *batch_report_start_run(Arena *arena, BatchReport *batch, size_t index,
                                  const BatchRun *entry) {
    BatchSlot *slot = &batch->slots[index];
    pthread_mutex_lock(&batch->lock);
    *slot = (BatchSlot){batch, index, record_copy(batch->arena, &batch_run_type, entry)};
    slot->name = batch_run_name(batch->arena, entry);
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

void batch_report_skip(BatchReport *batch, const BatchRun *entry, const BatchRun *kept) {
    pthread_mutex_lock(&batch->lock);
    Arena *arena = batch->arena;
    BatchRun *skipped = record_copy(arena, &batch_run_type, entry);
    skipped->outcome = outcome_name(OUTCOME_SKIPPED);
    skipped->skipped = true;
    skipped->duplicate_of = batch_run_name(arena, kept);
    LIST_PUSH(arena, &batch->skipped, *skipped);
    pthread_mutex_unlock(&batch->lock);
}

static void write_batch_file(BatchReport *batch, const BatchDocument *document) {
    Arena *arena = batch->arena;
    Buffer text = {.arena = arena};
    document = redact_record(arena, batch->options.redactor, &batch_document_type, document);
    json_write(&text, record_value(arena, &batch_document_type, document),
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

static void print_closing(BatchReport *batch, const BatchResult *result) {
    Arena *arena = batch->arena;
    Printout printout = {batch->console.terminal, {.arena = arena}};
    const char *totals = batch_totals_text(arena, result);
    if (batch->console.mode == BATCH_QUIET) {
        for (size_t i = 0; i < batch->console.run_count; i++)
            buffer_add(&printout.lines, batch->slots[i].held_lines);
        LIST_EACH (const BatchRun, entry, &batch->skipped)
            batch_console_add_skipped(&printout, entry);
        printout_line(&printout, "Batch: %s", totals);
    } else {
        printout_line(&printout, "\nBatch: %s (%s)", totals,
                      milliseconds_text(arena, result->duration_ms));
    }
    if (batch->summary.archive_path)
        printout_line(&printout, "Archive: %s", batch->summary.archive_path);
    printout_flush(&printout);
}

static void print_json(const BatchReport *batch, const BatchResult *result) {
    Arena *arena = batch->arena;
    Value *runs = value_array(arena), *document = value_object(arena);
    for (size_t i = 0; i < batch->console.run_count; i++)
        if (batch->slots[i].json)
            value_push(arena, runs, batch->slots[i].json);
    LIST_EACH (const BatchRun, entry, &batch->skipped)
        value_push(arena, runs, record_value(arena, &batch_run_json_type, entry));
    value_add_text(arena, document, "outcome", result->outcome);
    value_add_text(arena, document, "error", batch->summary.error);
    value_add_text(arena, document, "batch_id", runs->count > 0 ? batch->id : NULL);
    value_add(arena, document, "runs", runs);
    value_add(arena, document, "summary", record_value(arena, &batch_result_json_type, result));
    value_add_text(arena, document, "archive_path", batch->summary.archive_path);
    value_add(arena, document, "seed", batch->metadata.seed);
    OutputFile out = output_to(arena, stdout);
    json_stream_value(&(JsonStream){.out = &out}, NULL, document);
    output_flush(&out);
}

const RunSummary *batch_report_finish(BatchReport *batch, const char *error) {
    Arena *arena = batch->arena;
    RunSummary *summary = &batch->summary;
    terminal_set_status(batch->console.terminal, STRING(""));
    BatchRuns runs = {0};
    for (size_t i = 0; i < batch->console.run_count; i++)
        if (batch->slots[i].json)
            LIST_PUSH(arena, &runs, *batch->slots[i].entry);
    LIST_EACH (const BatchRun, entry, &batch->skipped)
        LIST_PUSH(arena, &runs, *entry);
    BatchResult result = batch_result(&runs, (clock_monotonic() - batch->started) / MILLISECOND);
    summary->outcome = outcome_find(result.outcome);
    summary->error = text_copy(arena, redact_text(arena, batch->options.redactor, error));
    if (error && summary->outcome != OUTCOME_ABORTED)
        summary->outcome = OUTCOME_ERROR;
    result.outcome = outcome_name(summary->outcome);
    result.error = summary->error;

    /* A shard may have no run of its own, and a merged report must know that it is not lost. */
    if ((runs.count > 0 || !error) && batch->directory)
        write_batch_file(batch, &(BatchDocument){batch->metadata, runs, result});
    if (batch->options.mode == OUTPUT_JSON)
        print_json(batch, &result);
    else if (runs.count > 0 || !error)
        print_closing(batch, &result);
    output_write_reports(arena, &batch->options, "batch", summary);
    return summary;
}
