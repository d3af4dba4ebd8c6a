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

static bool has_cause(const Tally *tally, String line) {
    String finding, rest;
    string_cut(line, ' ', &finding, &rest);
    VALUE_EACH_ITEM (cause, tally->causes)
        if (string_equal(field_string(cause, "finding"), finding))
            return true;
    return false;
}

static void add_finding_lines(Printout *printout, const Tally *tally, const Spool *lines,
                              size_t limit) {
    Colour colour = lines == &tally->failing_lines ? COLOUR_BAD : COLOUR_WARNING;
    SpoolCursor cursor = spool_read(printout->lines.arena, lines);
    size_t count = 0;
    for (String line; spool_next(&cursor, &line);) {
        if (has_cause(tally, line) || count++ >= limit)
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

static void add_texts(Printout *printout, const char *prefix, const Value *texts) {
    VALUE_EACH_ITEM (text, texts)
        printout_line(printout, "%s%s", prefix,
                      string_printable(printout->lines.arena, value_as_string(text)));
}

static void add_leftovers(Printout *printout, const Value *leftovers) {
    size_t count = value_count(leftovers);
    if (count > 0)
        printout_line(printout, "Created and not removed:");
    for (size_t i = 0; i < count && i < LEFTOVERS_SHOWN; i++)
        printout_line(printout, "  %s",
                      column_shorten(printout->lines.arena,
                                     string_printable(printout->lines.arena,
                                                      value_as_string(value_at(leftovers, i))),
                                     LEFTOVER_WIDTH));
    if (count > LEFTOVERS_SHOWN)
        printout_line(printout, "  ... and %zu more; --json and the archive list them all",
                      count - LEFTOVERS_SHOWN);
}

void conclusions_add_findings(Printout *printout, const Tally *tally) {
    conclusions_add_failing_findings(printout, tally);
    cause_lines_add_warnings(printout, tally);
    add_finding_lines(printout, tally, &tally->warning_lines,
                      tally->causes->count > 0 ? WARNING_LINES_SHOWN : SIZE_MAX);
    add_texts(printout, "  fixed            ", value_get(tally->ending, "fixedCauses"));
    if (tally->causes->count > 0)
        buffer_add_byte(&printout->lines, '\n');
    add_texts(printout, "warning: ", tally->fuzz_warnings);
    add_leftovers(printout, value_get(tally->ending, "leftovers"));
}

void conclusions_add_server(Printout *printout, const Tally *tally) {
    Arena *arena = printout->lines.arena;
    const Value *ending = tally->ending, *differences = value_get(ending, "differences");
    size_t reads = (size_t)field_integer(ending, "readsCompared");
    if (!value_get(ending, "leftAsFound"))
        return;
    if (!field_flag(ending, "leftAsFound"))
        printout_line(printout, "Server: not left as found%s",
                      value_get(ending, "leftovers") ? "; aat clean tries again" : "");
    else if (reads > 0)
        printout_line(printout, "Server: left as found, as far as %zu read%s show%s", reads,
                      text_plural(reads), reads == 1 ? "s" : "");
    else
        printout_line(printout,
                      "Server: left as found, as far as is known: no read could be compared");
    VALUE_EACH_ITEM (harm, value_get(ending, "harm"))
        printout_line(printout, "  %s did harm, %s, and was not sent again: %s",
                      field_text(arena, harm, "operation"),
                      field_flag(harm, "undone") ? "was undone" : "could not be undone",
                      field_text(arena, harm, "reason"));
    for (size_t i = 0; i < value_count(differences) && i < DIFFERENCES_SHOWN; i++)
        printout_line(printout, "  %s",
                      string_printable(arena, value_as_string(value_at(differences, i))));
    if (value_count(differences) > DIFFERENCES_SHOWN)
        printout_line(printout, "  ... and %zu more; --json and the archive list them all",
                      value_count(differences) - DIFFERENCES_SHOWN);
}

static void add_issues(Printout *printout, const char *heading, const Value *issues) {
    Arena *arena = printout->lines.arena;
    if (value_count(issues) > 0)
        printout_line(printout, "%s", heading);
    VALUE_EACH_ITEM (issue, issues) {
        const char *url = field_text(arena, issue, "url");
        printout_line(printout, "  %s: %s (%s %s)%s%s", field_text(arena, issue, "stepId"),
                      field_text(arena, issue, "reason"),
                      field_flag(issue, "expired") ? "EXPIRED" : "until",
                      field_text(arena, issue, "until"), *url ? " " : "", url);
    }
}

void conclusions_add_known_issues(Printout *printout, const Tally *tally) {
    add_issues(printout, "Known issues:", value_get(tally->ending, "knownIssues"));
    if (field_flag(tally_result(tally), "endedEarly"))
        printout_line(printout, "  The plan ended early, at a known issue.");
    add_issues(printout, "Known issues passing again, whose entries can go:",
               value_get(tally->ending, "knownIssuesResolved"));
}

void conclusions_add_saved_plans(Printout *printout, const Tally *tally) {
    add_texts(printout, "Saved fuzz regression plan: ", value_get(tally->ending, "fuzzSaved"));
}
