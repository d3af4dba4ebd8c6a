#include "report/console/step_lines.h"

#include "base/utf8.h"
#include "report/tally.h"

#define STEP_MARGIN 60
#define CLEANUP_MARGIN 58
#define NARROWEST_LABEL 15
#define WIDEST_LABEL 40
#define GRPC_STATUS_WIDTH ((int)sizeof("FAILED_PRECONDITION") - 1)

static size_t label_width(const Terminal *terminal, size_t margin) {
    size_t width = terminal->width > margin ? terminal->width - margin : 0;
    return width < NARROWEST_LABEL ? NARROWEST_LABEL : width > WIDEST_LABEL ? WIDEST_LABEL : width;
}

static void add_label(Buffer *out, const Value *step, size_t width) {
    Arena *arena = out->arena;
    String id = string_of(string_printable(arena, value_as_string(step_id(step))));
    String label = id;
    if (utf8_length(id) > width) {
        label = string_concat(arena, utf8_prefix(id, width - 1), STRING("~"));
    } else if (!value_equal(step_id(step), value_get(step, "node"))) {
        String both = string_format(arena, "%s (%s)", id.bytes, field_text(arena, step, "node"));
        if (utf8_length(both) <= width)
            label = both;
    }
    column_add(out, label, width);
    buffer_add_byte(out, ' ');
}

/* Returns the column at which the label starts. */
static size_t add_counter(Buffer *out, const StepLayout *layout, const Event *event) {
    size_t start = out->length;
    buffer_add_repeated(out, ' ', layout->indent + 2);
    if (event->section == SECTION_CLEANUP || event->kind == EVENT_CLEANUP_SKIPPED) {
        buffer_add_text(out, "  ");
    } else {
        size_t total = event->total > event->position ? event->total : event->position;
        int digits = 1;
        for (size_t rest = total; rest >= 10; rest /= 10)
            digits++;
        buffer_format(out, "[%*zu/%zu] ", digits, event->position, total);
    }
    return out->length - start;
}

static void add_result(Buffer *out, const StepLayout *layout, const Event *event) {
    Arena *arena = out->arena;
    const Value *step = event->data;
    Colour colour = event->passed ? COLOUR_GOOD : COLOUR_BAD;
    if (field_string(step, "error").length > 0) {
        terminal_paint(layout->terminal, out, event->passed ? COLOUR_WARNING : COLOUR_BAD,
                       "ERROR: %s", field_text(arena, step, "error"));
        return;
    }
    terminal_paint(layout->terminal, out, colour, "%-*s",
                   layout->wide_status ? GRPC_STATUS_WIDTH : 3, step_status_text(arena, step));
    buffer_add_text(out, "  ");
    buffer_add_text(out, milliseconds_text(arena, step_milliseconds(step)));
}

static void add_fuzz_mark(Buffer *out, const Terminal *terminal, const Value *fuzz) {
    Arena *arena = out->arena;
    const char *judged = field_text(arena, fuzz, "judgedAs");
    bool rebuilt = string_is(field_string(fuzz, "setup"), "rebuilt");
    buffer_format(out, "  fuzz %s (%s%s%s)%s", field_text(arena, fuzz, "id"),
                  field_text(arena, fuzz, "mode"), *judged ? "→" : "", judged,
                  rebuilt ? ", setup rebuilt" : "");
    const char *finding = field_text(arena, fuzz, "finding");
    if (field_flag(fuzz, "fails"))
        terminal_paint(terminal, out, COLOUR_BAD, " %s",
                       string_upper(arena, string_of(finding)).bytes);
    else if (*finding)
        terminal_paint(terminal, out, COLOUR_WARNING, " %s", finding);
}

static void add_repeat_mark(Buffer *out, const Value *step) {
    size_t requests = value_count(value_get(step, "iterations"));
    if (requests == 0)
        return;
    buffer_format(out, "  %zu request%s", requests, text_plural(requests));
    const char *stop = field_text(out->arena, step, "repeatStop");
    if (*stop && !text_equal(stop, "until") && !text_equal(stop, "exhausted"))
        buffer_format(out, ", stopped: %s", stop);
}

static void add_retry_mark(Buffer *out, const Terminal *terminal, const Value *step) {
    Arena *arena = out->arena;
    int64_t retries = field_integer(step, "retryCount");
    if (retries == 0)
        return;
    NameList categories = {0};
    VALUE_EACH_ITEM (category, value_get(step, "retriedOn"))
        names_add_unique(arena, &categories, string_printable(arena, value_as_string(category)));
    terminal_paint(terminal, out, COLOUR_WARNING, "  retried %dx%s%s", (int)retries,
                   categories.count ? ": " : "", names_join(arena, &categories, ", "));
}

static void add_known_issue_mark(Buffer *out, const Terminal *terminal, const Value *issue) {
    const char *until = issue ? field_text(out->arena, issue, "until") : "";
    if (field_flag(issue, "resolved"))
        terminal_paint(terminal, out, COLOUR_GOOD, "  known issue passing again");
    else if (field_flag(issue, "expired"))
        terminal_paint(terminal, out, COLOUR_BAD, "  known issue EXPIRED %s", until);
    else if (field_flag(issue, "applied"))
        terminal_paint(terminal, out, COLOUR_WARNING, "  known issue until %s", until);
}

static void add_spec_marks(Buffer *out, const Terminal *terminal, const Value *step) {
    int64_t violations = step_violation_count(step);
    if (violations > 0)
        terminal_paint(terminal, out, COLOUR_WARNING, "  OAS: %d warning(s)", (int)violations);
    const Value *validation = value_get(step, "oasValidation");
    bool request = field_flag(value_get(validation, "request"), "skipped");
    bool response = field_flag(value_get(validation, "response"), "skipped");
    if (request || response || field_flag(validation, "skipped"))
        terminal_paint(terminal, out, COLOUR_FAINT, "  OAS: %snot validated",
                       request == response ? ""
                       : request           ? "request "
                                           : "response ");
}

static void add_marks(Buffer *out, const Terminal *terminal, const Value *step) {
    if (value_get(step, "fuzz"))
        add_fuzz_mark(out, terminal, value_get(step, "fuzz"));
    add_repeat_mark(out, step);
    add_retry_mark(out, terminal, step);
    const Value *validation = value_get(step, "validation");
    if (validation && !field_flag(validation, "passed"))
        terminal_paint(terminal, out, COLOUR_BAD, "  ASSERTIONS FAILED");
    add_known_issue_mark(out, terminal, value_get(step, "knownIssue"));
    add_spec_marks(out, terminal, step);
}

static void add_details(Buffer *out, const Terminal *terminal, const Value *step, int indent) {
    Arena *arena = out->arena;
    if (!value_get(step, "fuzz"))
        VALUE_EACH_ITEM (output, value_get(step, "displayOutputs"))
            buffer_format(out, "%*s%s: %s\n", indent, "", field_text(arena, output, "label"),
                          field_text(arena, output, "value"));
    StringList failures = step_failed_assertions(arena, step);
    LIST_EACH (const String, failure, &failures)
        terminal_paint(terminal, out, COLOUR_BAD, "%*s%s\n", indent, "",
                       string_printable(arena, *failure));
    VALUE_EACH_ITEM (warning, value_get(step, "warnings"))
        terminal_paint(terminal, out, COLOUR_WARNING, "%*swarning: %s\n", indent, "",
                       string_printable(arena, value_as_string(warning)));
    if (value_get(step, "whenError"))
        terminal_paint(terminal, out, COLOUR_WARNING,
                       "%*swarning: its condition could not be evaluated: %s\n", indent, "",
                       field_text(arena, step, "whenError"));
}

void step_lines_add(Buffer *out, const StepLayout *layout, const Event *event) {
    const Terminal *terminal = layout->terminal;
    bool skipped = event->kind == EVENT_CLEANUP_SKIPPED;
    size_t margin = skipped || event->section == SECTION_CLEANUP ? CLEANUP_MARGIN : STEP_MARGIN;
    size_t label_column = add_counter(out, layout, event);
    add_label(out, event->data, label_width(terminal, margin));
    if (skipped) {
        terminal_paint(terminal, out, COLOUR_FAINT, "%s", skip_text(out->arena, event->data));
    } else {
        add_result(out, layout, event);
        add_marks(out, terminal, event->data);
    }
    buffer_add_byte(out, '\n');
    add_details(out, terminal, event->data, (int)label_column);
}
