#include "report/console/conclusions.h"

#include <inttypes.h>

#include "model/case.h"
#include "model/record.h"

#define LONGEST_CURL_SHOWN 1000
#define ANSWER_WIDTH 160
#define OPERATIONS_NAMED 3
/* With causes in view, the summary has to fit a screen or two. */
#define WARNING_CAUSES_SHOWN 15
#define WARNING_LINES_SHOWN 10
#define LEFTOVERS_SHOWN 20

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

static const char *cause_summary(Arena *arena, const Value *cause) {
    return text_format(arena, "%s -> %s",
                       column_shorten(arena, case_describe(arena, value_get(cause, "case")), 100),
                       case_result_text(arena, cause, field_string(cause, "finding")));
}

/* Causes that read alike but for their operation, which share a line. */
typedef struct {
    const Value *first;
    NameList operations;
    size_t cases;
} CauseGroup;

static void add_cause_heading(Printout *printout, const CauseGroup *group) {
    Buffer *out = &printout->lines;
    Arena *arena = out->arena;
    const Value *cause = group->first;
    NameList named = group->operations;
    named.count = named.count > OPERATIONS_NAMED ? OPERATIONS_NAMED : named.count;
    terminal_paint(printout->terminal, out,
                   field_flag(cause, "fails") ? COLOUR_BAD : COLOUR_WARNING, "%*s  %-16s ",
                   printout->indent, "", field_text(arena, cause, "finding"));
    terminal_paint(printout->terminal, out, COLOUR_STRONG, "%s", names_join(arena, &named, ", "));
    if (named.count < group->operations.count)
        buffer_format(out, " and %zu more", group->operations.count - named.count);
    buffer_format(out, "  %s", cause_summary(arena, cause));
    terminal_paint(printout->terminal, out, COLOUR_FAINT, "  (%zu case%s%s%s%s)", group->cases,
                   text_plural(group->cases), field_flag(cause, "confirmed") ? ", confirmed" : "",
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

static void add_cause(Printout *printout, const CauseGroup *group) {
    Arena *arena = printout->lines.arena;
    const Value *cause = group->first;
    add_cause_heading(printout, group);
    add_cause_detail(printout, "", cause_note(arena, cause));
    if (!field_flag(cause, "fails"))
        return;
    const Value *failed = value_get(cause, "later") ? value_get(cause, "later") : cause;
    String body = string_trim(record_body(arena, value_get(failed, "response")));
    const char *answer = body.length > 0
                             ? string_printable(arena, column_prefix(body, ANSWER_WIDTH + 1))
                             : field_text(arena, failed, "error");
    const char *curl = field_text(arena, cause, "curl");
    add_cause_detail(printout, "answer: ", column_shorten(arena, answer, ANSWER_WIDTH));
    add_cause_detail(printout, "resend: ",
                     strlen(curl) <= LONGEST_CURL_SHOWN
                         ? curl
                         : "its curl line is long; --json and the HTML report have it");
    add_cause_detail(printout, "replay: ", field_text(arena, cause, "replay"));
}

/* Each failing cause is a group of its own, since it has its own commands. */
static Map group_causes(Arena *arena, const Tally *tally, bool failing) {
    Map groups = {0};
    VALUE_EACH_ITEM (cause, tally->causes) {
        if (field_flag(cause, "fails") != failing)
            continue;
        String key = string_format(arena, "%zu %d %s %s %s", failing ? groups.count : 0,
                                   field_flag(cause, "known"), field_text(arena, cause, "finding"),
                                   cause_summary(arena, cause), cause_note(arena, cause));
        if (!map_find(&groups, key))
            map_put(arena, &groups, key,
                    arena_duplicate(arena, &(CauseGroup){cause}, sizeof(CauseGroup)));
        CauseGroup *group = map_get(&groups, key);
        names_add_unique(arena, &group->operations, field_text(arena, cause, "operation"));
        group->cases += (size_t)field_integer(cause, "count");
    }
    return groups;
}

static void add_causes(Printout *printout, const Tally *tally, bool failing) {
    Map groups = group_causes(printout->lines.arena, tally, failing);
    size_t count = groups.count, limit = failing ? SIZE_MAX : WARNING_CAUSES_SHOWN;
    if (count == 0)
        return;
    buffer_add_byte(&printout->lines, '\n');
    if (failing)
        printout_line(printout, "%zu cause%s the run:", count, count == 1 ? " fails" : "s fail");
    else
        printout_line(printout, "Findings that do not fail the run:");
    for (size_t i = 0; i < count && i < limit; i++) {
        if (failing)
            buffer_add_byte(&printout->lines, '\n');
        add_cause(printout, groups.entries[i].value);
    }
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
    add_causes(printout, tally, true);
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
        printout_line(
            printout, "  %s",
            string_printable(printout->lines.arena, value_as_string(value_at(leftovers, i))));
    if (count > LEFTOVERS_SHOWN)
        printout_line(printout, "  ... and %zu more; --json and the archive list them all",
                      count - LEFTOVERS_SHOWN);
}

void conclusions_add_findings(Printout *printout, const Tally *tally) {
    conclusions_add_failing_findings(printout, tally);
    add_causes(printout, tally, false);
    add_finding_lines(printout, tally, &tally->warning_lines,
                      tally->causes->count > 0 ? WARNING_LINES_SHOWN : SIZE_MAX);
    add_texts(printout, "  fixed            ", value_get(tally->ending, "fixedCauses"));
    if (tally->causes->count > 0)
        buffer_add_byte(&printout->lines, '\n');
    add_texts(printout, "warning: ", tally->fuzz_warnings);
    add_leftovers(printout, value_get(tally->ending, "leftovers"));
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
