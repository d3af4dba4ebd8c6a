#include "report/console/batch_console.h"

#include <inttypes.h>

#include "report/console/console.h"

#define BAR_WIDTH 20
#define BARS_SHOWN 12
#define REDRAW_INTERVAL (50 * MILLISECOND)

static void add_bar(Buffer *out, int64_t done, int64_t planned, const char *name) {
    planned = planned > done ? planned : done;
    int64_t filled = planned > 0 ? BAR_WIDTH * done / planned : 0;
    buffer_add_text(out, "  ");
    for (int64_t i = 0; i < BAR_WIDTH; i++)
        buffer_add_text(out, i < filled ? "█" : "░");
    buffer_format(out, " %3" PRId64 "/%-3" PRId64 " %s\n", done, planned, name);
}

static void draw_bars(Arena *scratch, BatchConsole *console) {
    if (console->mode != BATCH_PARALLEL || !console->terminal->is_live)
        return;
    Buffer out = {.arena = scratch};
    for (size_t i = 0, shown = 0; i < console->run_count && shown < BARS_SHOWN; i++) {
        const RunProgress *run = &console->runs[i];
        if (run->name) {
            add_bar(&out, run->done, run->planned, run->name);
            shown++;
        }
    }
    if (console->ended < console->run_count)
        add_bar(&out, (int64_t)console->ended, (int64_t)console->run_count, "runs in all");
    terminal_set_status(console->terminal, buffer_string(&out));
    console->drawn_at = clock_monotonic();
}

void batch_console_start_run(Arena *scratch, BatchConsole *console, size_t index, const char *name,
                             const Tally *tally) {
    console->runs[index] = (RunProgress){name, 0, tally->planned};
    draw_bars(scratch, console);
    if (console->mode != BATCH_SEQUENTIAL)
        return;
    Printout printout = {console->terminal, {.arena = scratch}};
    int64_t attempt = tally->metadata.attempt;
    printout_line(&printout, "\n  ── %s (%" PRId64 " steps) [plan %zu/%zu] ──%s", name,
                  tally->planned, index + 1, console->run_count,
                  attempt > 1 ? text_format(scratch, "  attempt %" PRId64, attempt) : "");
    printout_flush(&printout);
}

void batch_console_advance_run(Arena *scratch, BatchConsole *console, size_t index,
                               const Tally *tally) {
    console->runs[index].done = tally->steps;
    console->runs[index].planned = tally->planned;
    /* Only cases come quickly enough to be worth skipping. */
    if (tally->cases == 0 || clock_monotonic() - console->drawn_at >= REDRAW_INTERVAL)
        draw_bars(scratch, console);
}

static void add_size_and_time(Buffer *out, const Tally *tally, bool with_size) {
    const char *time = milliseconds_text(out->arena, tally->ending.result.duration_ms);
    if (with_size)
        buffer_format(out, " (%" PRId64 " steps, %s)", tally->steps, time);
    else
        buffer_format(out, " (%s)", time);
}

/* Returns whether the outcome's line gave the run's error. */
static bool add_outcome_line(Printout *printout, const BatchConsole *console, size_t index,
                             const char *name, const Tally *tally) {
    Buffer *out = &printout->lines;
    Outcome outcome = tally_outcome(tally);
    const char *error = text_printable(out->arena, tally->ending.result.error);
    bool gives_error = console->mode == BATCH_QUIET
                           ? outcome == OUTCOME_ERROR || outcome == OUTCOME_FAILED ||
                                 outcome == OUTCOME_INCONCLUSIVE
                           : console->mode == BATCH_PARALLEL &&
                                 (outcome == OUTCOME_ERROR || outcome == OUTCOME_INCONCLUSIVE);
    if (console->mode == BATCH_PARALLEL)
        buffer_format(out, "[%zu/%zu]  %s  ", console->ended, console->run_count, name);
    else
        buffer_format(out, "%s%s: ", console->mode == BATCH_SEQUENTIAL ? "  ── " : "", name);
    printout_outcome(printout, outcome);
    if (gives_error)
        buffer_format(out, ": %s", error);
    else if (console->mode != BATCH_QUIET)
        add_size_and_time(out, tally, outcome == OUTCOME_PASSED || console->mode == BATCH_PARALLEL);
    if (console->mode == BATCH_SEQUENTIAL)
        buffer_format(out, " [plan %zu/%zu] ──", index + 1, console->run_count);
    buffer_add_byte(out, '\n');
    return gives_error;
}

void batch_console_end_run(Printout *printout, BatchConsole *console, size_t index,
                           const BatchRun *entry, const Tally *tally) {
    Arena *arena = printout->lines.arena;
    console->ended++;
    console->runs[index].name = NULL;
    draw_bars(arena, console);
    bool gave_error =
        add_outcome_line(printout, console, index, batch_run_name(arena, entry), tally);
    if (console->mode == BATCH_QUIET) {
        conclusions_add_failing_findings(printout, tally);
    } else {
        printout->indent = console->mode == BATCH_SEQUENTIAL ? 5 : 2;
        if (!gave_error && entry->error)
            printout_line(printout, "%s", text_printable(arena, entry->error));
        console_add_summary(printout, tally);
    }
    printout->indent = 0;
    conclusions_add_saved_plans(printout, tally);
}

void batch_console_add_skipped(Printout *printout, const BatchRun *entry) {
    Arena *arena = printout->lines.arena;
    printout_line(printout, "%s: SKIPPED (duplicate of %s)", batch_run_name(arena, entry),
                  text_printable(arena, entry->duplicate_of));
}
