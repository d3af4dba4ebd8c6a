/* Markdown for a pull request or a CI job summary. Recorded text goes only into code spans and
 * fences, where it can be neither markup nor a mention, and the whole fits in one comment. */
#include <inttypes.h>

#include "base/markdown.h"
#include "report/console/terminal.h"
#include "report/formats/causes.h"
#include "report/formats/writers.h"

#define CAUSES_DETAILED 8
#define ROWS_LISTED 40
#define NOTES_LISTED 10
#define PROBLEMS_LISTED 5
#define SPAN_WIDTH 160
#define BODY_BYTES 600
#define LONGEST_COMMAND 1500

static const char *span(Arena *arena, const char *text) {
    return markdown_span(arena, column_shorten(arena, text, SPAN_WIDTH));
}

static const char *cell(Arena *arena, const char *text) {
    return markdown_cell(arena, span(arena, text));
}

static void add_rest(Buffer *out, size_t count, size_t shown) {
    if (count > shown)
        buffer_format(out, "\n... and %zu more.\n", count - shown);
}

static const char *outcome_word(Arena *arena, Outcome outcome) {
    return string_upper(arena, string_of(outcome_name(outcome))).bytes;
}

static void add_heading(Buffer *out, const Digest *digest) {
    Arena *arena = out->arena;
    buffer_format(out, "## aat: %s %s\n\n", span(arena, digest->title),
                  outcome_word(arena, digest->outcome));
    int64_t steps = 0, passed = 0, cases = 0;
    LIST_EACH (const DigestRun, run, &digest->runs) {
        steps += run->steps;
        passed += run->passed;
        cases += run->cases;
    }
    const DigestRun *only = digest->runs.count == 1 ? digest->runs.items : NULL;
    if (only && *only->error)
        buffer_format(out, "%s\n\n", span(arena, only->error));
    buffer_format(out, "%" PRId64 " of %" PRId64 " steps passed in %s.", passed, steps,
                  milliseconds_text(arena, digest->milliseconds));
    if (only && cases > 0)
        buffer_format(out, " Fuzz: %s", span(arena, only->fuzz_counts));
    else if (cases > 0)
        buffer_format(out, " Fuzz: %" PRId64 " cases.", cases);
    buffer_add_byte(out, '\n');
    for (size_t i = 0; i < digest->notes.count && i < NOTES_LISTED; i++)
        buffer_format(out, "%s- %s\n", i == 0 ? "\n" : "", span(arena, digest->notes.items[i]));
    add_rest(out, digest->notes.count, NOTES_LISTED);
}

static void add_cause_table(Buffer *out, const Digest *digest) {
    Arena *arena = out->arena;
    if (digest->causes.count == 0)
        return;
    buffer_add_text(out, "\n| Finding | Fails | Operation | Sent | Answer | Count |\n"
                         "|---|---|---|---|---|--:|\n");
    for (size_t i = 0; i < digest->causes.count && i < ROWS_LISTED; i++) {
        const DigestCause *cause = digest->causes.items[i];
        buffer_format(out, "| %s | %s | %s | %s | %s | %" PRId64 " |\n",
                      cell(arena, cause->finding), cause->fails ? "**yes**" : "no",
                      cell(arena, cause->operation), cell(arena, cause->sent),
                      cell(arena, cause->result), cause->count);
    }
    add_rest(out, digest->causes.count, ROWS_LISTED);
}

static void add_cause(Buffer *out, const DigestCause *cause) {
    Arena *arena = out->arena;
    buffer_format(out, "\n### %s in %s\n", span(arena, cause->finding),
                  span(arena, cause->operation));
    NameList problems = step_problems(arena, cause->example, cause->recorded);
    if (problems.count > PROBLEMS_LISTED)
        problems.count = PROBLEMS_LISTED;
    if (*cause->note)
        LIST_PUSH(arena, &problems, cause->note);
    LIST_EACH (const char *, problem, &problems)
        buffer_format(out, "%s- %s\n", problem == problems.items ? "\n" : "",
                      span(arena, *problem));
    markdown_add_block(out, "text", exchange_text(arena, cause->example, BODY_BYTES));

    Buffer commands = {.arena = arena};
    const char *curl = step_curl_line(arena, cause->example);
    if (curl && strlen(curl) <= LONGEST_COMMAND)
        buffer_format(&commands, "# Send it again\n%s\n", curl);
    if (*cause->replay && strlen(cause->replay) <= LONGEST_COMMAND)
        buffer_format(&commands, "# Replay it, with its setup\n%s\n", cause->replay);
    markdown_add_block(out, "sh", buffer_text(&commands));
}

static bool went_wrong(const DigestRun *run) {
    return run->outcome != OUTCOME_PASSED && run->outcome != OUTCOME_SKIPPED;
}

static void add_run_rows(Buffer *out, const Digest *digest, bool wrong, size_t *listed) {
    Arena *arena = out->arena;
    LIST_EACH (const DigestRun, run, &digest->runs)
        if (went_wrong(run) == wrong && (*listed)++ < ROWS_LISTED)
            buffer_format(out, "| %s | %s | %" PRId64 "/%" PRId64 " | %s | %s |\n",
                          cell(arena, run->name), outcome_word(arena, run->outcome), run->passed,
                          run->steps, milliseconds_text(arena, run->milliseconds),
                          cell(arena, run->error));
}

static void add_run_table(Buffer *out, const Digest *digest) {
    if (digest->runs.count < 2)
        return;
    buffer_add_text(out, "\n### Runs\n\n| Run | Outcome | Steps passed | Time | Error |\n"
                         "|---|---|--:|--:|---|\n");
    size_t listed = 0;
    add_run_rows(out, digest, true, &listed);
    add_run_rows(out, digest, false, &listed);
    add_rest(out, listed, ROWS_LISTED);
}

bool markdown_write(Arena *arena, OutputFile *out, const Digest *digest, Error *error) {
    (void)error;
    Buffer text = {.arena = arena};
    add_heading(&text, digest);
    add_cause_table(&text, digest);
    for (size_t i = 0; i < digest->causes.count && i < CAUSES_DETAILED; i++)
        if (digest->causes.items[i]->fails)
            add_cause(&text, digest->causes.items[i]);
    add_run_table(&text, digest);
    buffer_add(&out->buffer, buffer_string(&text));
    return true;
}
