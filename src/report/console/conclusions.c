#include "report/console/conclusions.h"

#include <inttypes.h>

#include "report/console/cause_lines.h"

/* With causes in view, the summary has to fit a screen or two. */
#define WARNING_LINES_SHOWN 10
#define LEFTOVERS_SHOWN 10
#define LEFTOVER_WIDTH 200
#define DIFFERENCES_SHOWN 5

static void add_counts(Buffer *out, const char *separator, const NamedCounts *counts) {
    LIST_EACH (const NamedCount, entry, counts) {
        buffer_format(out, "%s%" PRId64 " %s", separator, entry->count, entry->name);
        separator = ", ";
    }
}

const char *fuzz_counts_text(Arena *arena, const Tally *tally) {
    Buffer out = {.arena = arena};
    int64_t as_expected = tally->cases - tally->cases_with_finding;
    buffer_format(&out, "%" PRId64 " case%s", tally->cases, text_plural((size_t)tally->cases));
    if (as_expected > 0)
        buffer_format(&out, ": %" PRId64 " as expected", as_expected);
    add_counts(&out, as_expected > 0 ? ", " : ": ", &tally->findings);
    add_counts(&out, " · setup: ", &tally->setups);
    return buffer_text(&out);
}

static void add_finding_lines(Printout *printout, const Tally *tally, const Spool *lines,
                              size_t limit) {
    Colour colour = lines == &tally->failing_lines ? COLOUR_BAD : COLOUR_WARNING;
    SpoolCursor cursor = spool_read(printout->lines.arena, lines);
    size_t count = 0;
    for (String line; spool_next(&cursor, &line);) {
        String finding = string_slice(line, 0, string_find_byte(line, ' ', 0));
        if (tally_has_cause_of(tally, finding) || count++ >= limit)
            continue;
        terminal_paint(printout->terminal, &printout->lines, colour, "%*s  %.*s", printout->indent,
                       "", (int)line.length, line.bytes);
        printout_end_line(printout);
    }
    if (count > limit)
        printout_line(printout, "  ... and %zu more in the archive", count - limit);
}

void conclusions_add_failing_findings(Printout *printout, const Tally *tally) {
    cause_lines_add_failing(printout, tally);
    add_finding_lines(printout, tally, &tally->failing_lines, SIZE_MAX);
}

static void add_texts(Printout *printout, const char *prefix, const NameList *texts) {
    LIST_EACH (const char *const, text, texts)
        printout_line(printout, "%s%s", prefix, text_printable(printout->lines.arena, *text));
}

static void add_first_texts(Printout *printout, const NameList *texts, size_t limit, size_t width) {
    Arena *arena = printout->lines.arena;
    for (size_t i = 0; i < texts->count && i < limit; i++)
        printout_line(printout, "  %s",
                      column_shorten(arena, text_printable(arena, texts->items[i]), width));
    if (texts->count > limit)
        printout_line(printout, "  ... and %zu more; --json and the archive list them all",
                      texts->count - limit);
}

void conclusions_add_findings(Printout *printout, const Tally *tally) {
    conclusions_add_failing_findings(printout, tally);
    cause_lines_add_warnings(printout, tally);
    add_finding_lines(printout, tally, &tally->warning_lines,
                      tally->causes.count > 0 ? WARNING_LINES_SHOWN : SIZE_MAX);
    add_texts(printout, "  fixed            ", &tally->ending.fixed_causes);
    if (tally->causes.count > 0)
        buffer_add_byte(&printout->lines, '\n');
    add_texts(printout, "warning: ", &tally->fuzz_warnings);
    if (tally->ending.leftovers.count > 0)
        printout_line(printout, "Created and not removed:");
    add_first_texts(printout, &tally->ending.leftovers, LEFTOVERS_SHOWN, LEFTOVER_WIDTH);
}

void conclusions_add_server(Printout *printout, const Tally *tally) {
    Arena *arena = printout->lines.arena;
    const RunEnding *ending = &tally->ending;
    size_t reads = (size_t)ending->reads_compared;
    if (!ending->was_watched)
        return;
    if (!ending->left_as_found)
        printout_line(printout, "Server: not left as found%s",
                      ending->leftovers.count > 0 ? "; aat clean tries again" : "");
    else if (reads > 0)
        printout_line(printout, "Server: left as found, as far as %zu read%s show%s", reads,
                      text_plural(reads), reads == 1 ? "s" : "");
    else
        printout_line(printout,
                      "Server: left as found, as far as is known: no read could be compared");
    LIST_EACH (const HarmRecord, harm, &ending->harm)
        printout_line(printout, "  %s did harm, %s, and was not sent again: %s",
                      text_printable(arena, harm->operation),
                      harm->undone ? "was undone" : "could not be undone",
                      text_printable(arena, harm->reason));
    add_first_texts(printout, &ending->differences, DIFFERENCES_SHOWN, SIZE_MAX);
}

static void add_issues(Printout *printout, const char *heading, const IssueRecords *issues) {
    Arena *arena = printout->lines.arena;
    if (issues->count > 0)
        printout_line(printout, "%s", heading);
    LIST_EACH (const IssueRecord, issue, issues) {
        const char *url = text_printable(arena, issue->url);
        printout_line(printout, "  %s: %s (%s %s)%s%s", text_printable(arena, issue->step_id),
                      text_printable(arena, issue->reason), issue->expired ? "EXPIRED" : "until",
                      text_printable(arena, issue->until), *url ? " " : "", url);
    }
}

void conclusions_add_known_issues(Printout *printout, const Tally *tally) {
    add_issues(printout, "Known issues:", &tally->ending.known_issues);
    if (tally->ending.result.ended_early)
        printout_line(printout, "  The plan ended early, at a known issue.");
    add_issues(printout, "Known issues passing again, whose entries can go:",
               &tally->ending.known_issues_resolved);
}

void conclusions_add_saved_plans(Printout *printout, const Tally *tally) {
    add_texts(printout, "Saved fuzz regression plan: ", &tally->ending.fuzz_saved);
}
