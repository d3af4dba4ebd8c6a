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

static void add_label(Buffer *out, const StepRecord *step, size_t width) {
    Arena *arena = out->arena;
    String id = string_of(text_printable(arena, step_id(step)));
    String label = id;
    if (utf8_length(id) > width) {
        label = string_concat(arena, utf8_prefix(id, width - 1), STRING("~"));
    } else if (!text_equal(step_id(step), step->node)) {
        String both = string_format(arena, "%s (%s)", id.bytes, text_printable(arena, step->node));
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
    const StepRecord *step = event->step;
    Colour colour = event->passed ? COLOUR_GOOD : COLOUR_BAD;
    if (step->error) {
        terminal_paint(layout->terminal, out, event->passed ? COLOUR_WARNING : COLOUR_BAD,
                       "ERROR: %s", text_printable(arena, step->error));
        return;
    }
    terminal_paint(layout->terminal, out, colour, "%-*s",
                   layout->wide_status ? GRPC_STATUS_WIDTH : 3, step_status_text(arena, step));
    buffer_add_text(out, "  ");
    buffer_add_text(out, milliseconds_text(arena, step->duration_ms));
}

static void add_fuzz_mark(Buffer *out, const Terminal *terminal, const FuzzRecord *fuzz) {
    Arena *arena = out->arena;
    const char *judged = text_printable(arena, fuzz->judged_as);
    bool rebuilt = text_equal(fuzz->setup, "rebuilt");
    buffer_format(out, "  fuzz %s (%s%s%s)%s", text_printable(arena, fuzz->id),
                  text_printable(arena, fuzz->mode), *judged ? "→" : "", judged,
                  rebuilt ? ", setup rebuilt" : "");
    const char *finding = text_printable(arena, fuzz->finding);
    if (fuzz->fails)
        terminal_paint(terminal, out, COLOUR_BAD, " %s",
                       string_upper(arena, string_of(finding)).bytes);
    else if (*finding)
        terminal_paint(terminal, out, COLOUR_WARNING, " %s", finding);
}

static void add_repeat_mark(Buffer *out, const StepRecord *step) {
    size_t requests = step->iterations.count;
    if (requests == 0)
        return;
    buffer_format(out, "  %zu request%s", requests, text_plural(requests));
    const char *stop = text_printable(out->arena, step->repeat_stop);
    if (*stop && !text_equal(stop, "until") && !text_equal(stop, "exhausted"))
        buffer_format(out, ", stopped: %s", stop);
}

static void add_retry_mark(Buffer *out, const Terminal *terminal, const StepRecord *step) {
    Arena *arena = out->arena;
    int64_t retries = step->retry_count;
    if (retries == 0)
        return;
    NameList categories = {0};
    LIST_EACH (const char *const, category, &step->retried_on)
        names_add_unique(arena, &categories, text_printable(arena, *category));
    terminal_paint(terminal, out, COLOUR_WARNING, "  retried %dx%s%s", (int)retries,
                   categories.count ? ": " : "", names_join(arena, &categories, ", "));
}

static void add_known_issue_mark(Buffer *out, const Terminal *terminal, const IssueRecord *issue) {
    const char *until = issue->until ? text_printable(out->arena, issue->until) : "";
    if (issue->resolved)
        terminal_paint(terminal, out, COLOUR_GOOD, "  known issue passing again");
    else if (issue->expired)
        terminal_paint(terminal, out, COLOUR_BAD, "  known issue EXPIRED %s", until);
    else if (issue->applied)
        terminal_paint(terminal, out, COLOUR_WARNING, "  known issue until %s", until);
}

static void add_spec_marks(Buffer *out, const Terminal *terminal, const StepRecord *step) {
    int64_t violations = step_violation_count(step);
    if (violations > 0)
        terminal_paint(terminal, out, COLOUR_WARNING, "  OAS: %d warning(s)", (int)violations);
    const SpecCheckRecord *check = &step->oas_validation;
    bool request = check->request && check->request->skipped;
    bool response = check->response && check->response->skipped;
    if (request || response || check->skipped)
        terminal_paint(terminal, out, COLOUR_FAINT, "  OAS: %snot validated",
                       request == response ? ""
                       : request           ? "request "
                                           : "response ");
}

static void add_marks(Buffer *out, const Terminal *terminal, const StepRecord *step) {
    if (step->fuzz)
        add_fuzz_mark(out, terminal, step->fuzz);
    add_repeat_mark(out, step);
    add_retry_mark(out, terminal, step);
    if (validation_failed(&step->validation))
        terminal_paint(terminal, out, COLOUR_BAD, "  ASSERTIONS FAILED");
    add_known_issue_mark(out, terminal, &step->known_issue);
    add_spec_marks(out, terminal, step);
}

static void add_details(Buffer *out, const Terminal *terminal, const StepRecord *step, int indent) {
    Arena *arena = out->arena;
    if (!step->fuzz)
        LIST_EACH (const DisplayOutput, output, &step->display_outputs)
            buffer_format(out, "%*s%s: %s\n", indent, "", text_printable(arena, output->label),
                          value_printable(arena, output->value));
    StringList failures = step_failed_assertions(arena, step);
    LIST_EACH (const String, failure, &failures)
        terminal_paint(terminal, out, COLOUR_BAD, "%*s%s\n", indent, "",
                       string_printable(arena, *failure));
    LIST_EACH (const char *const, warning, &step->warnings)
        terminal_paint(terminal, out, COLOUR_WARNING, "%*swarning: %s\n", indent, "",
                       text_printable(arena, *warning));
    if (step->when_error)
        terminal_paint(terminal, out, COLOUR_WARNING,
                       "%*swarning: its condition could not be evaluated: %s\n", indent, "",
                       text_printable(arena, step->when_error));
}

void step_lines_add(Buffer *out, const StepLayout *layout, const Event *event) {
    const Terminal *terminal = layout->terminal;
    bool skipped = event->kind == EVENT_CLEANUP_SKIPPED;
    size_t margin = skipped || event->section == SECTION_CLEANUP ? CLEANUP_MARGIN : STEP_MARGIN;
    size_t label_column = add_counter(out, layout, event);
    const StepRecord *step = skipped ? &(StepRecord){.node = event->skip->node} : event->step;
    add_label(out, step, label_width(terminal, margin));
    if (skipped) {
        terminal_paint(terminal, out, COLOUR_FAINT, "%s", skip_text(out->arena, event->skip));
    } else {
        add_result(out, layout, event);
        add_marks(out, terminal, step);
    }
    buffer_add_byte(out, '\n');
    add_details(out, terminal, step, (int)label_column);
}
