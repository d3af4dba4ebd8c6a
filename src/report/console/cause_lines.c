#include "report/console/cause_lines.h"

#include "base/utf8.h"
#include "model/case.h"
#include "model/records/message.h"

#define LONGEST_CURL_SHOWN 500
#define ANSWER_WIDTH 140
#define SENT_WIDTH 70
#define PATH_WIDTH 60
#define PLACES_WIDTH 100

#define CAUSES_IN_FULL 5
#define CAUSES_IN_SHORT 10
#define WARNINGS_OF_A_KIND 2
#define WARNINGS_SHOWN 8

static void add_heading(Printout *printout, const CauseRecord *cause, bool with_id) {
    Buffer *out = &printout->lines;
    Arena *arena = out->arena;
    size_t operations = cause->operations.count;
    size_t cases = (size_t)cause->count;
    terminal_paint(printout->terminal, out, cause->fails ? COLOUR_BAD : COLOUR_WARNING,
                   "%*s  %-16s ", printout->indent, "", text_printable(arena, cause->finding));
    terminal_paint(printout->terminal, out, COLOUR_STRONG, "%s",
                   text_printable(arena, cause->operation));
    if (operations > 1)
        buffer_format(out, " and %zu more", operations - 1);
    buffer_format(
        out, "  %s -> %s",
        cause->plain
            ? "the plain request too"
            : column_shorten(arena, case_describe(arena, step_case(&cause->example)), SENT_WIDTH),
        case_result_text(arena, &cause->example, cause->finding));
    terminal_paint(printout->terminal, out, COLOUR_FAINT, "  (%zu case%s%s%s%s)%s%s", cases,
                   text_plural(cases), cause->confirmed ? ", confirmed" : "",
                   cause->flaky ? ", flaky" : "", cause->known ? ", known" : "",
                   with_id ? "  " : "", with_id ? text_printable(arena, cause->id) : "");
    buffer_add_byte(out, '\n');
}

static void add_detail(Printout *printout, const char *label, const char *text) {
    if (!*text)
        return;
    terminal_paint(printout->terminal, &printout->lines, COLOUR_FAINT, "%*s    %s",
                   printout->indent, "", label);
    buffer_format(&printout->lines, "%s\n", text);
}

/* What the failing step got back, on one line; of a web page, its title. */
static const char *cause_answer(Arena *arena, const CauseRecord *cause) {
    const StepRecord *failed = cause->example.later ? cause->example.later : &cause->example;
    String body = string_trim(message_body(arena, failed->response)), title, rest;
    size_t at = string_find(body, STRING("<title>"), 0);
    if (at != NOT_FOUND && string_starts_with(body, STRING("<"))) {
        string_cut(string_slice(body, at + strlen("<title>"), NOT_FOUND), '<', &title, &rest);
        body = string_concat(arena, STRING("a page titled "), string_trim(title));
    }
    const char *answer = body.length > 0
                             ? string_printable(arena, utf8_prefix(body, ANSWER_WIDTH + 1))
                             : text_printable(arena, failed->error);
    return column_shorten(arena, answer, ANSWER_WIDTH);
}

static const char *trace_line(Arena *arena, const CauseRecord *cause) {
    return column_shorten(arena, cause_trace_text(arena, cause, PATH_WIDTH), ANSWER_WIDTH);
}

static const char *violation_line(Arena *arena, const CauseRecord *cause) {
    return column_shorten(arena, text_printable(arena, step_case(&cause->example)->violation),
                          ANSWER_WIDTH);
}

static void add_in_full(Printout *printout, const CauseRecord *cause) {
    Arena *arena = printout->lines.arena;
    const char *curl = text_printable(arena, cause->curl);
    add_heading(printout, cause, false);
    add_detail(printout, "",
               cause->plain ? "the spec and the API disagree, whatever the case"
                            : cause_note(arena, cause));
    add_detail(printout, "raised: ", trace_line(arena, cause));
    add_detail(printout, "breaks: ", violation_line(arena, cause));
    add_detail(printout, "places: ", cause_places_text(arena, cause, PLACES_WIDTH));
    add_detail(printout, "answer: ", cause_answer(arena, cause));
    add_detail(printout, "resend: ",
               strlen(curl) <= LONGEST_CURL_SHOWN
                   ? curl
                   : "its curl line is long; --json and the HTML report have it");
    add_detail(printout, "replay: ", text_printable(arena, cause->replay));
}

/* The heading, and the one line that says most. */
static void add_in_short(Printout *printout, const CauseRecord *cause) {
    Arena *arena = printout->lines.arena;
    add_heading(printout, cause, cause->fails);
    if (cause->trace)
        add_detail(printout, "raised: ", trace_line(arena, cause));
    else if (*violation_line(arena, cause))
        add_detail(printout, "breaks: ", violation_line(arena, cause));
    else if (cause->fails && *cause_answer(arena, cause) && !cause->example.later)
        add_detail(printout, "answer: ", cause_answer(arena, cause));
    else
        add_detail(printout, "", column_shorten(arena, cause_note(arena, cause), ANSWER_WIDTH));
}

static void add_rest(Printout *printout, size_t count) {
    if (count > 0)
        printout_line(printout, "  ... and %zu more; --json and the HTML report list them all",
                      count);
}

void cause_lines_add_failing(Printout *printout, const Tally *tally) {
    size_t count = 0;
    LIST_EACH (const CauseRecord, cause, &tally->causes)
        count += cause->fails;
    if (count == 0)
        return;
    buffer_add_byte(&printout->lines, '\n');
    printout_line(printout, "%zu cause%s the run:", count, count == 1 ? " fails" : "s fail");
    size_t shown = 0;
    for (; shown < count && shown < CAUSES_IN_FULL + CAUSES_IN_SHORT; shown++) {
        if (shown <= CAUSES_IN_FULL)
            buffer_add_byte(&printout->lines, '\n');
        if (shown == CAUSES_IN_FULL)
            printout_line(printout, "The rest in short, each with its ID for aat replay:");
        (shown < CAUSES_IN_FULL ? add_in_full : add_in_short)(printout,
                                                              &tally->causes.items[shown]);
    }
    add_rest(printout, count - shown);
}

/* A few of each finding, so that a common one does not crowd out a rare one. */
void cause_lines_add_warnings(Printout *printout, const Tally *tally) {
    const char *finding = NULL;
    size_t of_kind = 0, shown = 0, left_out = 0;
    LIST_EACH (const CauseRecord, cause, &tally->causes) {
        if (cause->fails)
            continue;
        if (shown == 0) {
            buffer_add_byte(&printout->lines, '\n');
            printout_line(printout, "Findings that do not fail the run:");
        }
        of_kind = text_equal(finding, cause->finding) ? of_kind + 1 : 1;
        finding = cause->finding;
        if (of_kind > WARNINGS_OF_A_KIND || shown == WARNINGS_SHOWN) {
            left_out++;
            continue;
        }
        add_in_short(printout, cause);
        shown++;
    }
    add_rest(printout, left_out);
}
