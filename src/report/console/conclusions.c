#include "report/console/conclusions.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "model/case.h"
#include "model/record.h"

#define LONGEST_CURL_SHOWN 1000
#define ANSWER_WIDTH 160
#define OPERATIONS_NAMED 3
#define OPERATIONS_WIDTH 60
/* With causes in view, the summary has to fit a screen or two. */
#define CAUSES_IN_FULL 10
#define WARNINGS_OF_A_KIND 4
#define WARNING_LINES_SHOWN 10
#define LEFTOVERS_SHOWN 20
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

static const char *cause_summary(Arena *arena, const Value *cause) {
    return text_format(arena, "%s -> %s",
                       column_shorten(arena, case_describe(arena, value_get(cause, "case")), 100),
                       case_result_text(arena, cause, field_string(cause, "finding")));
}

/* Causes that read alike but for their operation, which share an entry. */
typedef struct {
    const Value *first;
    NameList operations;
    size_t causes, cases;
} CauseGroup;

static void add_cause_heading(Printout *printout, const CauseGroup *group) {
    Buffer *out = &printout->lines;
    Arena *arena = out->arena;
    const Value *cause = group->first;
    NameList named = group->operations;
    named.count = named.count > OPERATIONS_NAMED ? OPERATIONS_NAMED : named.count;
    while (named.count > 1 && strlen(names_join(arena, &named, ", ")) > OPERATIONS_WIDTH)
        named.count--;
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

/* What the failing step got back, on one line; of a web page, its title. */
static const char *cause_answer(Arena *arena, const Value *cause) {
    const Value *failed = value_get(cause, "later") ? value_get(cause, "later") : cause;
    String body = string_trim(record_body(arena, value_get(failed, "response"))), title, rest;
    size_t at = string_find(body, STRING("<title>"), 0);
    if (at != NOT_FOUND && string_starts_with(body, STRING("<"))) {
        string_cut(string_slice(body, at + strlen("<title>"), NOT_FOUND), '<', &title, &rest);
        body = string_concat(arena, STRING("a page titled "), string_trim(title));
    }
    const char *answer = body.length > 0
                             ? string_printable(arena, utf8_prefix(body, ANSWER_WIDTH + 1))
                             : field_text(arena, failed, "error");
    return column_shorten(arena, answer, ANSWER_WIDTH);
}

static void add_cause(Printout *printout, const CauseGroup *group, bool in_full) {
    Arena *arena = printout->lines.arena;
    const Value *cause = group->first;
    add_cause_heading(printout, group);
    add_cause_detail(printout, "", cause_note(arena, cause));
    add_cause_detail(printout,
                     "breaks: ", field_text(arena, value_get(cause, "case"), "violation"));
    if (!in_full)
        return;
    const char *curl = field_text(arena, cause, "curl");
    add_cause_detail(printout, "answer: ", cause_answer(arena, cause));
    add_cause_detail(printout, "resend: ",
                     strlen(curl) <= LONGEST_CURL_SHOWN
                         ? curl
                         : "its curl line is long; --json and the HTML report have it");
    add_cause_detail(printout, "replay: ", field_text(arena, cause, "replay"));
}

/* `body.due: ...` and `body[].task.due: ...` are one field of a model that both answers hold. */
static String from_last_key(String violation) {
    String path = string_slice(violation, 0, string_find(violation, STRING(": "), 0));
    size_t dot = string_find_last_byte(path, '.');
    return dot == NOT_FOUND ? violation : string_slice(violation, dot, NOT_FOUND);
}

/* Equal for causes that are likely one mistake, made in a shared model or in the spec. */
static String likeness_of(Arena *arena, const Value *cause) {
    const Value *fuzz = value_get(cause, "case");
    String finding = field_string(cause, "finding");
    const char *result = case_result_text(arena, cause, finding);
    if (string_is(finding, "undocumented-status"))
        return string_of(result);
    if (string_is(finding, "schema-violation") && value_get(fuzz, "violation"))
        return from_last_key(field_string(fuzz, "violation"));
    if (!field_flag(cause, "fails"))
        return string_format(arena, "%s %s", cause_summary(arena, cause), cause_note(arena, cause));
    /* A case of one field has the same ID wherever it does the same to the same field. */
    if (value_get(fuzz, "sequence") || !value_get(fuzz, "field"))
        return field_string(cause, "id");
    return string_format(arena, "%s %s %s %s %s", field_text(arena, fuzz, "id"), result,
                         field_text(arena, fuzz, "later"), cause_note(arena, cause),
                         cause_answer(arena, cause));
}

static Map group_causes(Arena *arena, const Tally *tally, bool failing) {
    Map groups = {0};
    VALUE_EACH_ITEM (cause, tally->causes) {
        if (field_flag(cause, "fails") != failing)
            continue;
        String key = string_concat(arena,
                                   string_format(arena, "%d %s ", field_flag(cause, "known"),
                                                 field_text(arena, cause, "finding")),
                                   likeness_of(arena, cause));
        if (!map_find(&groups, key))
            map_put(arena, &groups, key,
                    arena_duplicate(arena, &(CauseGroup){cause}, sizeof(CauseGroup)));
        CauseGroup *group = map_get(&groups, key);
        names_add_unique(arena, &group->operations, field_text(arena, cause, "operation"));
        group->causes++;
        group->cases += (size_t)field_integer(cause, "count");
    }
    return groups;
}

static void add_failing_causes(Printout *printout, const Tally *tally) {
    Map groups = group_causes(printout->lines.arena, tally, true);
    size_t count = 0;
    for (size_t i = 0; i < groups.count; i++)
        count += ((const CauseGroup *)groups.entries[i].value)->causes;
    if (count == 0)
        return;
    buffer_add_byte(&printout->lines, '\n');
    printout_line(printout, "%zu cause%s the run%s:", count, count == 1 ? " fails" : "s fail",
                  count > groups.count ? ", those alike shown together" : "");
    for (size_t i = 0; i < groups.count; i++) {
        if (i <= CAUSES_IN_FULL)
            buffer_add_byte(&printout->lines, '\n');
        if (i == CAUSES_IN_FULL)
            printout_line(printout, "The rest in short; --json and the HTML report have their "
                                    "answers and commands:");
        add_cause(printout, groups.entries[i].value, i < CAUSES_IN_FULL);
    }
}

/* A few of each finding, so that a common one does not crowd out a rare one. */
static void add_warning_causes(Printout *printout, const Tally *tally) {
    Map groups = group_causes(printout->lines.arena, tally, false);
    if (groups.count == 0)
        return;
    buffer_add_byte(&printout->lines, '\n');
    printout_line(printout, "Findings that do not fail the run:");
    String finding = {0};
    size_t of_kind = 0, left_out = 0;
    for (size_t i = 0; i < groups.count; i++) {
        const CauseGroup *group = groups.entries[i].value;
        of_kind = string_equal(finding, field_string(group->first, "finding")) ? of_kind + 1 : 1;
        finding = field_string(group->first, "finding");
        if (of_kind <= WARNINGS_OF_A_KIND)
            add_cause(printout, group, false);
        else
            left_out++;
    }
    if (left_out > 0)
        printout_line(printout, "  ... and %zu more; --json and the HTML report list them all",
                      left_out);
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
    add_failing_causes(printout, tally);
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
    add_warning_causes(printout, tally);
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
