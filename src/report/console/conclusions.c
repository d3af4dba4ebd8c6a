#include "report/console/conclusions.h"

#include <inttypes.h>

#include "model/case.h"
#include "model/record.h"

#define LONGEST_CURL_SHOWN 1000
#define ANSWER_WIDTH 160
/* With causes in view, the summary has to fit a screen or two. */
#define WARNING_CAUSES_SHOWN 15
#define WARNING_LINES_SHOWN 10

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

static void add_cause_heading(Printout *printout, const Value *cause) {
    Buffer *out = &printout->lines;
    Arena *arena = out->arena;
    size_t count = (size_t)field_integer(cause, "count");
    terminal_paint(printout->terminal, out,
                   field_flag(cause, "fails") ? COLOUR_BAD : COLOUR_WARNING, "%*s  %-16s ",
                   printout->indent, "", field_text(arena, cause, "finding"));
    terminal_paint(printout->terminal, out, COLOUR_STRONG, "%s",
                   field_text(arena, cause, "operation"));
    buffer_format(out, "  %s -> %s",
                  column_shorten(arena, case_describe(arena, value_get(cause, "case")), 100),
                  case_result_text(arena, cause, field_string(cause, "finding")));
    terminal_paint(printout->terminal, out, COLOUR_FAINT, "  (%zu case%s%s%s%s)", count,
                   text_plural(count), field_flag(cause, "confirmed") ? ", confirmed" : "",
                   field_flag(cause, "flaky") ? ", flaky" : "",
                   field_flag(cause, "known") ? ", known" : "");
    buffer_add_byte(out, '\n');
}

static void add_cause_detail(Printout *printout, const char *label, const char *text) {
    if (!*text)
        return;
    terminal_paint(printout->terminal, &printout->lines, COLOUR_FAINT, "%*s    %s",
                   printout->indent, "", label);
    buffer_format(&printout->lines, "%s\n", text);
}

static void add_cause(Printout *printout, const Value *cause) {
    Arena *arena = printout->lines.arena;
    add_cause_heading(printout, cause);
    add_cause_detail(printout, "", cause_note(arena, cause));
    if (!field_flag(cause, "fails"))
        return;
    String body = string_trim(record_body(arena, value_get(cause, "response")));
    const char *answer = body.length > 0
                             ? string_printable(arena, column_prefix(body, ANSWER_WIDTH + 1))
                             : field_text(arena, cause, "error");
    const char *curl = field_text(arena, cause, "curl");
    add_cause_detail(printout, "answer: ", column_shorten(arena, answer, ANSWER_WIDTH));
    add_cause_detail(printout, "resend: ",
                     strlen(curl) <= LONGEST_CURL_SHOWN
                         ? curl
                         : "its curl line is long; --json and the HTML report have it");
    add_cause_detail(printout, "replay: ", field_text(arena, cause, "replay"));
}

static void add_causes(Printout *printout, const Tally *tally, bool failing, size_t limit) {
    size_t count = 0;
    VALUE_EACH_ITEM (cause, tally->causes)
        if (field_flag(cause, "fails") == failing && count++ < limit)
            add_cause(printout, cause);
    if (count > limit)
        printout_line(printout, "  ... and %zu more; --json and the HTML report list them all",
                      count - limit);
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
    add_causes(printout, tally, true, SIZE_MAX);
    add_finding_lines(printout, tally, &tally->failing_lines, SIZE_MAX);
}

static void add_texts(Printout *printout, const char *prefix, const Value *texts) {
    VALUE_EACH_ITEM (text, texts)
        printout_line(printout, "%s%s", prefix,
                      string_printable(printout->lines.arena, value_as_string(text)));
}

void conclusions_add_findings(Printout *printout, const Tally *tally) {
    conclusions_add_failing_findings(printout, tally);
    add_causes(printout, tally, false, WARNING_CAUSES_SHOWN);
    add_finding_lines(printout, tally, &tally->warning_lines,
                      tally->causes->count > 0 ? WARNING_LINES_SHOWN : SIZE_MAX);
    add_texts(printout, "  fixed            ", value_get(tally->ending, "fixedCauses"));
    add_texts(printout, "warning: ", tally->fuzz_warnings);
    const Value *leftovers = value_get(tally->ending, "leftovers");
    if (value_count(leftovers) > 0)
        printout_line(printout, "Created and not removed:");
    add_texts(printout, "  ", leftovers);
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
