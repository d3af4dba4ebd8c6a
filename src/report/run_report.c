#include "report/run_report.h"

#include "base/file.h"
#include "data/json.h"
#include "report/admit.h"
#include "report/archive/writer.h"
#include "report/run_json.h"
#include "report/run_member.h"
#include "report/state_dump.h"

/* Everything here starts afresh when a run is retried. */
typedef struct {
    Arena *arena;
    Tally *tally;
    Journal *journal; /* NULL without an archive */
    RunJson *json;    /* NULL without --json */
    StateDump *dump;  /* NULL without --dump-state */
} AttemptOutput;

struct RunReport {
    OutputOptions options;
    const char *plan_name;
    const char *run_id, *directory; /* set by the first attempt */
    Reporter sink;
    RunListener listener; /* zeroed unless the run is one of a batch */
    Console console;
    RunSummary summary;

    pthread_mutex_t lock;
    Arena *arena, *scratch;
    AttemptOutput attempt;
    int attempts_started;
    bool failed_to_start;
};

static void reset_attempt(RunReport *report) {
    Arena *arena = report->attempt.arena;
    arena_reset(arena);
    report->attempt = (AttemptOutput){
        .arena = arena,
        .tally = tally_create(arena),
        .json = report->options.mode == OUTPUT_JSON ? run_json_create(arena) : NULL,
        .dump = report->options.dump_state ? state_dump_create(arena) : NULL,
    };
}

static void warn_of_archive(RunReport *report, const Error *error) {
    terminal_warn(report->console.terminal, text_format(report->scratch, "archive not written: %s",
                                                        error_message(report->scratch, error)));
}

static void show_retry(RunReport *report) {
    Printout printout = {report->console.terminal, {.arena = report->scratch}};
    if (!report->console.shows_notes || !report->attempt.tally->ending.result.outcome)
        return;
    buffer_add_byte(&printout.lines, '\n');
    console_add_outcome(&printout, report->attempt.tally);
    printout_line(&printout, "aat: retrying (attempt %d of %d)", report->attempts_started + 1,
                  (int)report->attempt.tally->metadata.total_attempts);
    printout_flush(&printout);
}

static void start_attempt(RunReport *report) {
    const char *root = report->options.archive_directory;
    if (report->attempts_started == 0) {
        report->run_id = archive_new_id(report->arena, "run");
        report->directory = root ? path_join(report->arena, root, report->run_id) : NULL;
    } else {
        show_retry(report);
        if (report->summary.archive_path)
            archive_keep_attempt(report->scratch, report->directory, report->attempts_started);
        report->summary = (RunSummary){0};
        reset_attempt(report);
    }
    report->attempts_started++;
    if (!report->directory)
        return;
    Error error = {.arena = report->scratch};
    report->attempt.journal = journal_create(report->attempt.arena, report->directory, &error);
    if (!report->attempt.journal)
        warn_of_archive(report, &error);
}

static const RunMetadata *complete_metadata(const RunReport *report, const RunMetadata *given) {
    Arena *arena = report->scratch;
    RunMetadata *metadata = arena_duplicate(arena, given, sizeof *given);
    metadata->version = ARCHIVE_VERSION;
    metadata->run_id = report->run_id;
    metadata->timestamp = instant_format(arena, clock_now()).bytes;
    metadata->name = redact_text(arena, report->options.redactor, report->plan_name);
    metadata->tool_version = AAT_VERSION;
    return metadata;
}

static void end_attempt(RunReport *report) {
    const AttemptOutput *attempt = &report->attempt;
    Error error = {.arena = report->scratch};
    if (!attempt->journal)
        return;
    if (!archive_write(report->scratch, attempt->journal, attempt->tally, report->options.redactor,
                       &error)) {
        warn_of_archive(report, &error);
        return;
    }
    report->summary.run_id = report->run_id;
    report->summary.archive_path = path_join(report->arena, report->directory, ARCHIVE_FILE);
}

static void distribute(RunReport *report, Event *event) {
    Arena *scratch = report->scratch;
    const AttemptOutput *attempt = &report->attempt;
    event->is_repeat = attempt->journal && archive_record(scratch, attempt->journal, event);
    tally_add(scratch, attempt->tally, event);
    if (attempt->json)
        run_json_add(scratch, attempt->json, event);
    if (report->listener.on_event)
        report->listener.on_event(scratch, report->listener.state, attempt->tally, event);
    reporter_emit(&report->options.observer, event);
    console_show(scratch, &report->console, attempt->tally, event);
}

static void on_event(void *state, const Event *event) {
    RunReport *report = state;
    pthread_mutex_lock(&report->lock);
    Event admitted = event_admit(report->scratch, report->options.redactor, event);
    if (event->kind == EVENT_RUN_STARTED) {
        start_attempt(report);
        admitted.metadata = complete_metadata(report, admitted.metadata);
    }
    /* Deep fuzzing cleans up as it goes, so its cases leave no state to hand over. */
    if (event->kind == EVENT_STEP_FINISHED && report->attempt.dump &&
        !(event->section == SECTION_FUZZ && report->attempt.tally->is_deep))
        state_dump_add(report->attempt.dump, event);
    distribute(report, &admitted);
    if (event->kind == EVENT_RUN_FINISHED)
        end_attempt(report);
    arena_reset(report->scratch);
    pthread_mutex_unlock(&report->lock);
}

static void destroy(void *resource) {
    RunReport *report = resource;
    pthread_mutex_destroy(&report->lock);
    arena_destroy(report->attempt.arena);
    arena_destroy(report->scratch);
    arena_destroy(report->arena);
}

RunReport *run_report_create_member(Arena *arena, const OutputOptions *options,
                                    const char *plan_name, Console console, RunListener listener) {
    RunReport *report = ARENA_NEW(arena, RunReport);
    *report = (RunReport){
        .options = *options,
        .plan_name = text_copy(arena, plan_name),
        .sink = {on_event, report},
        .listener = listener,
        .console = console,
        .arena = arena_create(),
        .scratch = arena_create(),
        .attempt = {.arena = arena_create()},
    };
    pthread_mutex_init(&report->lock, NULL);
    arena_defer(arena, destroy, report);
    reset_attempt(report);
    return report;
}

Terminal *output_terminal(Arena *arena, const OutputOptions *options) {
    if (options->mode == OUTPUT_JSON || options->mode == OUTPUT_SILENT)
        return terminal_create(arena, NULL);
    bool stdout_is_taken = text_equal(options->dump_state, "-");
    LIST_EACH (const ReportRequest, request, &options->reports)
        stdout_is_taken |= text_equal(request->path, "-");
    return terminal_create(arena, stdout_is_taken ? stderr : stdout);
}

RunReport *run_report_create(Arena *arena, const OutputOptions *options, const char *plan_name) {
    bool is_normal = options->mode == OUTPUT_NORMAL;
    Console console = {.terminal = output_terminal(arena, options),
                       .shows_notes = is_normal,
                       .shows_steps = is_normal && !options->hide_steps,
                       .shows_progress = is_normal};
    return run_report_create_member(arena, options, plan_name, console, (RunListener){0});
}

const Reporter *run_report_sink(RunReport *report) {
    return &report->sink;
}

const char *run_report_directory(const RunReport *report) {
    return report->attempt.journal ? report->directory : NULL;
}

void run_report_fail(RunReport *report, Outcome outcome, const char *message) {
    Arena *arena = report->scratch;
    RunEnding ending = {.result = {.outcome = outcome_name(outcome),
                                   .error = redact_text(arena, report->options.redactor, message)}};
    tally_add(arena, report->attempt.tally,
              &(Event){.kind = EVENT_RUN_FINISHED, .ending = &ending});
    report->failed_to_start = report->attempts_started == 0;
}

void output_warn_of_fuzzing(Arena *scratch, Terminal *terminal, const Tally *tally) {
    LIST_EACH (const char *const, warning, &tally->fuzz_warnings)
        terminal_warn(terminal, text_printable(scratch, *warning));
    LIST_EACH (const char *const, leftover, &tally->ending.leftovers)
        terminal_warn(terminal, text_format(scratch, "created and not removed: %s",
                                            text_printable(scratch, *leftover)));
}

void output_write_reports(Arena *scratch, const OutputOptions *options, const char *name,
                          RunSummary *summary) {
    if (options->reports.count == 0)
        return;
    Error error = {.arena = scratch};
    Archive archive;
    if (!summary->archive_path && summary->error && summary->outcome == OUTCOME_ERROR)
        reports_write_failure(&options->reports, name, summary->error, &error);
    else if (!summary->archive_path)
        error_fail(&error, "reports are made from the archive, and there is none");
    else if (archive_open_path(scratch, summary->archive_path, &archive, &error))
        reports_write(&options->reports, &archive, &error);
    summary->reports_failed = error_failed(&error);
    if (summary->reports_failed)
        fprintf(stderr, "aat: report not written: %s\n", error_message(scratch, &error));
}

static void print_closing(RunReport *report) {
    const Tally *tally = report->attempt.tally;
    Printout printout = {report->console.terminal, {.arena = report->scratch}};
    bool is_quiet = report->options.mode == OUTPUT_QUIET;
    if (is_quiet) {
        console_add_quiet_outcome(&printout, tally);
        conclusions_add_failing_findings(&printout, tally);
    } else {
        buffer_add_byte(&printout.lines, '\n');
        console_add_outcome(&printout, tally);
        console_add_summary(&printout, tally);
    }
    if (report->summary.archive_path)
        printout_line(&printout, "Archive: %s", report->summary.archive_path);
    const char *seed = value_printable(report->scratch, tally->metadata.seed);
    if (tally_deciding_seed(tally) && is_quiet)
        printout_line(&printout, "Seed: %s", seed);
    else if (tally_deciding_seed(tally))
        printout_line(&printout, "Seed: %s (replay its picks with --seed %s)", seed, seed);
    conclusions_add_saved_plans(&printout, tally);
    printout_flush(&printout);
    if (is_quiet)
        output_warn_of_fuzzing(report->scratch, report->console.terminal, tally);
}

/* Returns the dump if it belongs in the JSON document. */
static const Value *write_state_dump(RunReport *report) {
    const OutputOptions *options = &report->options;
    Arena *scratch = report->scratch;
    if (!report->attempt.dump || report->failed_to_start)
        return NULL;
    const Value *state =
        state_dump_document(scratch, report->attempt.dump, report->attempt.tally,
                            options->dump_state_secrets ? NULL : options->redactor);
    bool to_stdout = text_equal(options->dump_state, "-");
    if (to_stdout && options->mode == OUTPUT_JSON)
        return state;
    OutputFile out = output_to(scratch, stdout);
    json_write(&out.buffer, state, JSON_INDENTED | JSON_VALID_UTF8);
    buffer_add_byte(&out.buffer, '\n');
    Error error = {.arena = scratch};
    if (to_stdout)
        output_flush(&out);
    else if (!file_write(options->dump_state, buffer_string(&out.buffer), 0600, &error))
        terminal_warn(report->console.terminal,
                      text_format(scratch, "state not dumped: %s", error_message(scratch, &error)));
    return NULL;
}

static void finish_alone(RunReport *report) {
    const AttemptOutput *attempt = &report->attempt;
    if (!report->failed_to_start && report->console.terminal->stream)
        print_closing(report);
    const Value *state = write_state_dump(report);
    if (attempt->json) {
        OutputFile out = output_to(report->scratch, stdout);
        run_json_write(report->scratch, &out, attempt->json, attempt->tally,
                       report->summary.archive_path, state);
        output_flush(&out);
    }
    output_write_reports(report->scratch, &report->options, report->plan_name, &report->summary);
}

const RunSummary *run_report_finish(RunReport *report) {
    Arena *scratch = report->scratch;
    const Tally *tally = report->attempt.tally;
    const char *error = tally->ending.result.error;
    report->summary.outcome = tally_outcome(tally);
    report->summary.error = error ? text_printable(report->arena, error) : NULL;
    if (report->listener.on_finish)
        report->listener.on_finish(scratch, report->listener.state, tally, &report->summary);
    else
        finish_alone(report);
    if (tally->ending.fuzz_save_error)
        terminal_warn(report->console.terminal,
                      text_format(scratch, "fuzz regression plan not written: %s",
                                  text_printable(scratch, tally->ending.fuzz_save_error)));
    return &report->summary;
}
