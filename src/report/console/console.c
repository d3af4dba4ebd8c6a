#include "report/console/console.h"

#include <inttypes.h>

#include "report/console/step_lines.h"

#define LIVE_PROGRESS_INTERVAL (100 * MILLISECOND)
#define LOGGED_PROGRESS_INTERVAL (10 * SECOND)

static bool is_cleanup(const Event *event) {
    return event->kind == EVENT_CLEANUP_SKIPPED || event->section == SECTION_CLEANUP;
}

static bool shows_step(const Console *console, const Tally *tally, const Event *event) {
    /* Deep fuzzing may clean a copy up before it first reports progress. */
    bool is_deep = console->condensed || (is_cleanup(event) && tally->cases == 0);
    if (!console->shows_steps || (is_deep && tally_is_from_fuzzing(tally, event)))
        return false;
    return !event->passed || !event->step || !event->step->fuzz_setup;
}

static void show_step(Buffer *out, Console *console, const Event *event) {
    if (is_cleanup(event) && !console->in_cleanup)
        buffer_format(out, "\n%*s  cleanup:\n", (int)console->indent, "");
    console->in_cleanup = is_cleanup(event);
    StepLayout layout = {console->terminal, console->indent, console->wide_status};
    step_lines_add(out, &layout, event);
    if (event->section == SECTION_FUZZ && event->passed)
        terminal_print_unhurried(console->terminal, buffer_string(out));
    else
        terminal_print(console->terminal, buffer_string(out));
}

/* What matters most comes first, since a narrow terminal cuts the line. */
static void add_progress(Buffer *out, const Tally *tally, const FuzzProgress *progress,
                         Duration elapsed) {
    int64_t planned = (int64_t)progress->planned;
    buffer_format(out, "  fuzzing: %" PRId64, tally->cases);
    if (planned >= tally->cases && planned > 0)
        buffer_format(out, "/%" PRId64, planned);
    buffer_format(out, " cases, %zu cause%s", progress->causes, text_plural(progress->causes));
    if (tally->failing_cases > 0)
        buffer_format(out, " (%" PRId64 " failing case%s)", tally->failing_cases,
                      text_plural((size_t)tally->failing_cases));
    if (progress->has_deadline)
        buffer_format(out, ", %" PRId64 "s left", (progress->remaining + SECOND - 1) / SECOND);
    if (progress->steps > 1)
        buffer_format(out, ", %zu/%zu operations", progress->steps_begun, progress->steps);
    buffer_format(out, ", last news %" PRId64 "s ago", progress->quiet / SECOND);
    buffer_format(out, ", %.0f requests/s\n",
                  (double)(tally->cases + tally->copies) * (double)SECOND / (double)elapsed);
}

/* A log gets a line now and then, so that a CI job is seen to be alive. */
static void show_progress(Buffer *out, Console *console, const Tally *tally,
                          const FuzzProgress *progress) {
    Duration now = clock_monotonic();
    if (!console->condensed) {
        console->condensed = true;
        console->fuzzing_since = console->progress_at = now;
    }
    bool is_live = console->terminal->is_live;
    Duration interval = is_live ? LIVE_PROGRESS_INTERVAL : LOGGED_PROGRESS_INTERVAL;
    if (!console->shows_progress || now - console->progress_at < interval)
        return;
    console->progress_at = now;
    buffer_add_repeated(out, ' ', console->indent);
    add_progress(out, tally, progress, now - console->fuzzing_since);
    if (is_live)
        terminal_set_status(console->terminal, buffer_string(out));
    else
        terminal_print(console->terminal, buffer_string(out));
}

static void show_start(Buffer *out, Console *console, const Event *event) {
    console->wide_status = event->has_grpc;
    console->in_cleanup = console->condensed = false;
    if (console->shows_notes && console->shows_steps) {
        buffer_format(out, "aat: executing plan (%zu steps)...\n\n", event->total);
        terminal_print(console->terminal, buffer_string(out));
    }
}

void console_show(Arena *scratch, Console *console, const Tally *tally, const Event *event) {
    Buffer out = {.arena = scratch};
    switch (event->kind) {
    case EVENT_NOTE:
        if (console->shows_notes)
            terminal_print(console->terminal, string_format(scratch, "aat: %s\n",
                                                            text_printable(scratch, event->text)));
        break;
    case EVENT_WARNING:
        if (event->section != SECTION_FUZZ)
            terminal_warn(console->terminal, event->text);
        break;
    case EVENT_RUN_STARTED:
        show_start(&out, console, event);
        break;
    case EVENT_STEP_FINISHED:
    case EVENT_CLEANUP_SKIPPED:
        if (shows_step(console, tally, event))
            show_step(&out, console, event);
        break;
    case EVENT_FUZZ_PROGRESS:
        show_progress(&out, console, tally, event->progress);
        break;
    case EVENT_RUN_FINISHED:
        if (console->condensed && console->shows_progress)
            terminal_set_status(console->terminal, STRING(""));
        break;
    case EVENT_FUZZ_CAUSE:
        break;
    }
}

/* A run from a spec has no steps of the user's to count. */
static void add_reach(Buffer *out, const Tally *tally) {
    const CoverageRecord *operations = tally->ending.operations;
    size_t reached = operations->reached.count, skipped = operations->skipped.count;
    size_t all = reached + skipped + operations->unreached.count;
    size_t cases = (size_t)tally->ending.cases_tested;
    buffer_format(out, " (reached %zu of %zu operation%s", reached, all, text_plural(all));
    if (skipped > 0)
        buffer_format(out, ", %zu skipped", skipped);
    buffer_format(out, "; %zu case%s tested)", cases, text_plural(cases));
}

/* Returns false for the outcomes that show the count of steps instead. */
static bool add_outcome_with_error(Printout *printout, const Tally *tally) {
    Outcome outcome = tally_outcome(tally);
    bool has_error =
        outcome == OUTCOME_FAILED || outcome == OUTCOME_ERROR || outcome == OUTCOME_INCONCLUSIVE;
    bool has_reach = tally->ending.operations != NULL;
    printout_outcome(printout, outcome);
    if (has_error)
        buffer_format(&printout->lines, ": %s",
                      text_printable(printout->lines.arena, tally->ending.result.error));
    if (has_reach)
        add_reach(&printout->lines, tally);
    return has_error || has_reach;
}

void console_add_outcome(Printout *printout, const Tally *tally) {
    Buffer *out = &printout->lines;
    const ResultRecord *result = &tally->ending.result;
    if (!add_outcome_with_error(printout, tally)) {
        int64_t ran = tally->steps;
        if (tally_outcome(tally) == OUTCOME_STOPPED)
            buffer_format(out, " at %s", text_quote(out->arena, tally->ending.stopped_at));
        buffer_format(out, " (%" PRId64 "/%" PRId64 " steps, %s)", ran,
                      tally->planned > ran ? tally->planned : ran,
                      milliseconds_text(out->arena, result->duration_ms));
        size_t issues = (size_t)result->known_issues;
        if (issues > 0)
            terminal_paint(printout->terminal, out, COLOUR_WARNING, "  %zu known issue%s", issues,
                           text_plural(issues));
    }
    buffer_add_byte(out, '\n');
}

void console_add_quiet_outcome(Printout *printout, const Tally *tally) {
    Buffer *out = &printout->lines;
    if (!add_outcome_with_error(printout, tally))
        buffer_format(out, " (%" PRId64 "/%" PRId64 " steps)", tally->passed, tally->steps);
    int64_t attempts = tally->metadata.attempt;
    if (attempts > 1)
        buffer_format(out, " (%" PRId64 " attempts)", attempts);
    buffer_add_byte(out, '\n');
    if (!tally->ending.left_as_found)
        conclusions_add_server(printout, tally);
}

void console_add_summary(Printout *printout, const Tally *tally) {
    if (tally->spec.violations > 0)
        printout_line(printout, "OAS: %" PRId64 " warning(s)", tally->spec.violations);
    if (tally->cases > 0)
        printout_line(printout, "Fuzz: %s", fuzz_counts_text(printout->lines.arena, tally));
    conclusions_add_findings(printout, tally);
    conclusions_add_server(printout, tally);
    conclusions_add_known_issues(printout, tally);
}
