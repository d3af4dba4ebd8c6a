/* JUnit XML as Jenkins and GitLab read it: a suite for each run, a test for each step and case. */
#include "base/utf8.h"
#include "model/case.h"
#include "report/formats/causes.h"
#include "report/formats/writers.h"

#define BODY_BYTES 2000
#define LONGEST_CURL 8000
/* CI servers refuse a file of tens of megabytes, and one cause may have thousands of cases. */
#define DETAILED_PER_CAUSE 10

typedef struct {
    size_t tests, failures, errors, skipped;
} Counts;

/* An element's counts come before its children, so those wait in a spool. */
typedef struct {
    const Digest *digest;
    const DigestRun *run;
    Spool lines;
    Counts counts;
    Map detailed; /* a cause's ID -> how many of its tests have had details */
} Suite;

/* XML 1.0 has no way to write most control characters, so they become the text of an escape. */
static void add_escaped(Buffer *out, const char *text) {
    String all = string_of(text);
    for (size_t at = 0; at < all.length;) {
        size_t start = at;
        uint32_t point = utf8_next(all, &at);
        const char *entity = point == '&'    ? "&amp;"
                             : point == '<'  ? "&lt;"
                             : point == '>'  ? "&gt;"
                             : point == '"'  ? "&quot;"
                             : point == '\n' ? "&#10;"
                                             : NULL;
        if (entity)
            buffer_add_text(out, entity);
        else if (point < ' ' || point == UTF8_INVALID)
            buffer_format(out, "\\x%02x", (unsigned char)all.bytes[start]);
        else if (point == 0xfffe || point == 0xffff)
            buffer_format(out, "\\u%04x", point);
        else
            buffer_add(out, string_slice(all, start, at));
    }
}

static void add_attribute(Buffer *out, const char *name, const char *value) {
    buffer_format(out, " %s=\"", name);
    add_escaped(out, value);
    buffer_add_byte(out, '"');
}

static void add_time(Buffer *out, int64_t milliseconds) {
    buffer_format(out, " time=\"%.3f\"", (double)milliseconds / 1000);
}

typedef enum { TEST_PASSED, TEST_WARNED, TEST_SKIPPED, TEST_FAILED, TEST_ERRED } TestVerdict;

typedef struct {
    const char *group, *name;
    int64_t milliseconds;
    TestVerdict verdict;
    const char *type, *message, *details;
} Test;

static void add_verdict(Buffer *out, const Test *test) {
    if (test->verdict == TEST_WARNED) {
        buffer_add_text(out, "<system-out>");
        add_escaped(out, text_format(out->arena, "warning: %s\n%s", test->message, test->details));
        buffer_add_text(out, "</system-out>");
    } else if (test->verdict == TEST_SKIPPED) {
        buffer_add_text(out, "<skipped");
        add_attribute(out, "message", test->message);
        buffer_add_text(out, "/>");
    } else {
        const char *element = test->verdict == TEST_FAILED ? "failure" : "error";
        buffer_format(out, "<%s", element);
        add_attribute(out, "type", test->type);
        add_attribute(out, "message", test->message);
        buffer_add_byte(out, '>');
        /* GitLab shows the text and not the message. */
        add_escaped(out, text_format(out->arena, "%s\n%s", test->message, test->details));
        buffer_format(out, "</%s>", element);
    }
}

static void add_test(Arena *scratch, Suite *suite, const Test *test) {
    Buffer line = {.arena = scratch};
    buffer_add_text(&line, "    <testcase");
    add_attribute(&line, "classname", test->group);
    add_attribute(&line, "name", test->name);
    add_time(&line, test->milliseconds);
    buffer_add_text(&line, test->verdict == TEST_PASSED ? "/>" : ">");
    if (test->verdict != TEST_PASSED) {
        add_verdict(&line, test);
        buffer_add_text(&line, "</testcase>");
    }
    spool_add(&suite->lines, buffer_string(&line));
    suite->counts.tests++;
    suite->counts.failures += test->verdict == TEST_FAILED;
    suite->counts.errors += test->verdict == TEST_ERRED;
    suite->counts.skipped += test->verdict == TEST_SKIPPED;
}

static const char *details_of(Arena *arena, Suite *suite, const Event *event) {
    const char *cause_id = step_cause_id(arena, event);
    size_t *detailed =
        MAP_OBTAIN(suite->lines.memory.arena, &suite->detailed, string_of(cause_id), size_t);
    if (++*detailed > DETAILED_PER_CAUSE)
        return "Earlier tests have the same cause, and show its details.";
    const DigestCause *cause = map_get_text(&suite->digest->causes_by_id, cause_id);
    Buffer out = {.arena = arena};
    NameList problems = step_problems(arena, event->step, NULL);
    LIST_EACH (const char *, problem, &problems)
        buffer_format(&out, "%s\n", *problem);
    if (cause && *cause->note)
        buffer_format(&out, "%s\n", cause->note);
    buffer_format(&out, "\n%s", exchange_text(arena, event->step, BODY_BYTES));
    const char *curl = step_curl_line(arena, event->step);
    if (curl && strlen(curl) <= LONGEST_CURL)
        buffer_format(&out, "\nresend: %s\n", curl);
    if (cause && *cause->replay)
        buffer_format(&out, "replay: %s\n", cause->replay);
    return buffer_text(&out);
}

static void judge_case(Arena *arena, const Event *event, Test *test) {
    const FuzzRecord *fuzz = event->step->fuzz;
    String finding = string_of(fuzz->finding);
    test->group = text_format(arena, "%s.%s", test->group, text_printable(arena, fuzz->target));
    test->name = step_with_repeats(arena, fuzz->id, event->step->times);
    if (finding.length == 0)
        return;
    bool untested = string_is(finding, "not-sent") || string_is(finding, "throttled");
    test->verdict = !event->passed ? TEST_FAILED : untested ? TEST_SKIPPED : TEST_WARNED;
    test->type = string_printable(arena, finding);
    test->message = text_format(arena, "%s: %s -> %s", test->type, case_describe(arena, fuzz),
                                case_result_text(arena, event->step, fuzz->finding));
}

static void judge_step(Arena *arena, const Event *event, Test *test) {
    const IssueRecord *issue = &event->step->known_issue;
    if (event->passed)
        return;
    bool erred = event->step->error != NULL;
    test->verdict = erred ? TEST_ERRED : TEST_FAILED;
    test->type = erred ? "error" : "step-failed";
    test->message = string_printable(arena, step_failure(arena, event->step));
    if (event->section == SECTION_CLEANUP) {
        test->verdict = TEST_WARNED;
        test->name = text_format(arena, "cleanup %s", test->name);
    } else if (issue->applied) {
        test->verdict = TEST_SKIPPED;
        test->message =
            text_format(arena, "known issue until %s: %s", text_printable(arena, issue->until),
                        text_printable(arena, issue->reason));
    }
}

static void add_step(Arena *scratch, void *state, const Event *event) {
    Suite *suite = state;
    if (event->step->fuzz_setup ||
        (event->section == SECTION_CLEANUP && !step_cause_id(scratch, event)))
        return;
    Test test = {suite->run->name, text_printable(scratch, step_id(event->step)),
                 event->step->duration_ms};
    if (event->step->fuzz)
        judge_case(scratch, event, &test);
    else
        judge_step(scratch, event, &test);
    if (test.verdict != TEST_PASSED && test.verdict != TEST_SKIPPED)
        test.details = details_of(scratch, suite, event);
    add_test(scratch, suite, &test);
}

/* A run that went wrong must not look green because none of its steps is to blame. */
static void add_run_outcome(Arena *scratch, Suite *suite) {
    const DigestRun *run = suite->run;
    Test test = {run->name,
                 "run",
                 0,
                 TEST_ERRED,
                 outcome_name(run->outcome),
                 *run->error ? run->error : outcome_name(run->outcome),
                 ""};
    if (run->outcome == OUTCOME_SKIPPED) {
        test.verdict = TEST_SKIPPED;
        test.message = text_format(scratch, "duplicate of %s", run->duplicate_of);
    } else if (run->outcome == OUTCOME_PASSED || run->outcome == OUTCOME_STOPPED ||
               suite->counts.failures + suite->counts.errors > 0) {
        return;
    }
    add_test(scratch, suite, &test);
}

static String opening_tag(Arena *arena, const char *start, const char *name, Counts counts,
                          int64_t milliseconds, const char *timestamp) {
    Buffer tag = {.arena = arena};
    buffer_add_text(&tag, start);
    add_attribute(&tag, "name", name);
    buffer_format(&tag, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", counts.tests,
                  counts.failures, counts.errors);
    /* Jenkins's schema allows neither on the root. */
    if (timestamp)
        buffer_format(&tag, " skipped=\"%zu\"", counts.skipped);
    if (timestamp && *timestamp)
        add_attribute(&tag, "timestamp",
                      string_to_text(arena, utf8_truncate(string_of(timestamp),
                                                          sizeof "2000-01-01T00:00:00" - 1)));
    add_time(&tag, milliseconds);
    buffer_add_byte(&tag, '>');
    return buffer_string(&tag);
}

static bool add_suite(Arena *arena, Suite *all, const DigestRun *run, Error *error) {
    Suite suite = {all->digest, run, {.memory = {.arena = arena}}};
    if (!digest_each_step(run, add_step, &suite, error))
        return false;
    add_run_outcome(arena, &suite);
    spool_add(&all->lines, opening_tag(arena, "  <testsuite", run->name, suite.counts,
                                       run->milliseconds, run->timestamp));
    SpoolCursor cursor = spool_read(arena, &suite.lines);
    for (String line; spool_next(&cursor, &line);)
        spool_add(&all->lines, line);
    spool_add(&all->lines, STRING("  </testsuite>"));
    all->counts.tests += suite.counts.tests;
    all->counts.failures += suite.counts.failures;
    all->counts.errors += suite.counts.errors;
    return true;
}

bool junit_write(Arena *arena, OutputFile *out, const Digest *digest, Error *error) {
    Suite all = {digest, NULL, {.memory = {.arena = arena}}};
    LIST_EACH (const DigestRun, run, &digest->runs) {
        Arena *scratch = arena_create();
        bool added = add_suite(scratch, &all, run, error);
        arena_destroy(scratch);
        if (!added)
            return false;
    }
    if (digest->outcome == OUTCOME_ERROR && all.counts.errors + all.counts.failures == 0) {
        DigestRun batch = {.name = "batch",
                           .outcome = OUTCOME_ERROR,
                           .timestamp = "",
                           .error = names_join(arena, &digest->notes, "; ")};
        add_suite(arena, &all, &batch, error);
    }
    buffer_add_text(&out->buffer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    buffer_add(&out->buffer, opening_tag(arena, "<testsuites", digest->title, all.counts,
                                         digest->milliseconds, NULL));
    SpoolCursor cursor = spool_read(arena, &all.lines);
    for (String line; spool_next(&cursor, &line); output_drain(out)) {
        buffer_add_byte(&out->buffer, '\n');
        buffer_add(&out->buffer, line);
    }
    buffer_add_text(&out->buffer, "\n</testsuites>\n");
    return true;
}
