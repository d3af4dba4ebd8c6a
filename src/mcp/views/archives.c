/* Recorded runs: finding them, listing them and showing one. */
#include "mcp/views/shared.h"
#include "report/console/terminal.h"
#include "report/formats/writers.h"
#include "report/show/show.h"

#define RUNS_LISTED 10
#define STEPS_DETAILED 40
#define OVERVIEW_CHARACTERS 20000
#define BODY_BYTES 2000

const char *find_archive_directory(McpCall *call) {
    const Manifest *manifest = &call->project->manifest;
    if (!manifest->archives)
        manifest_lacks(manifest, "archives", NULL, &call->error);
    return manifest->archives;
}

const Archive *find_archive(McpCall *call, const char *argument) {
    const char *root = find_archive_directory(call);
    Archive *archive = ARENA_NEW(call->arena, Archive);
    return root && archive_find(call->arena, root, call_text(call, argument), archive, &call->error)
               ? archive
               : NULL;
}

const Archive *find_run(McpCall *call, const char *argument) {
    const Archive *archive = find_archive(call, argument);
    if (!archive || !archive->is_batch)
        return archive;
    error_fail(&call->error, "%s is a batch", archive->name);
    error_hint(&call->error, "name one of its runs, as in %s/PLAN", archive->name);
    return NULL;
}

const Digest *read_digest(McpCall *call, const Archive *archive) {
    Archives *archives = ARENA_NEW(call->arena, Archives);
    LIST_PUSH(call->arena, archives, *archive);
    return digest_read(call->arena, archives, &call->error);
}

const char *run_name(const McpCall *call, const Archive *run) {
    return run->batch_name ? text_format(call->arena, "%s/%s", run->batch_name, run->name)
                           : run->name;
}

static bool list_runs(McpCall *call, bool with_passed) {
    Arena *arena = call->arena;
    const char *root = find_archive_directory(call);
    if (!root)
        return false;
    uint64_t limit = call_number(call, "limit", 0), listed = 0;
    Archives runs = archive_list_runs(arena, root);
    for (size_t i = 0; i < runs.count && listed < (limit ? limit : RUNS_LISTED); i++) {
        static const Summary unreadable = {.outcome = "(unreadable)"};
        const Summary *summary = archive_read_summary(arena, &runs.items[i], &(Error){arena});
        summary = summary ? summary : &unreadable;
        if (!with_passed && text_equal(summary->outcome, "passed"))
            continue;
        if (listed++ == 0)
            call_add_table(call, "Run | Time | Outcome | Duration | Plan");
        CALL_ROW(call, run_name(call, &runs.items[i]), text_printable(arena, summary->timestamp),
                 text_printable(arena, summary->outcome),
                 milliseconds_text(arena, summary->duration_ms),
                 string_printable(arena, summary->plan_name));
    }
    return listed > 0 || call_say(call, "No %sruns are recorded.", with_passed ? "" : "failed ");
}

bool view_archives(McpCall *call) {
    return list_runs(call, true);
}

bool view_failed_archives(McpCall *call) {
    return list_runs(call, false);
}

typedef struct {
    McpCall *call;
    const char *wanted; /* or NULL */
    size_t count;
} StepDetails;

/* Fuzz cases that went as expected, and their setup, may run to thousands. */
static bool is_worth_detail(const StepDetails *details, const Event *event) {
    if (details->wanted)
        return step_is_called(event->step, details->wanted);
    return event->section != SECTION_FUZZ || step_case(event->step)->finding || !event->passed;
}

static void add_step_detail(void *state, const Event *event) {
    static const char *const keys[] = {
        "error",      "fuzz",          "resolutions",       "selections",   "outputs",
        "validation", "expectFailure", "responseBodyError", "oasValidation"};
    StepDetails *details = state;
    McpCall *call = details->call;
    Arena *arena = call->arena;
    const StepRecord *step = event->step;
    if (event->kind != EVENT_STEP_FINISHED || !is_worth_detail(details, event) ||
        details->count++ >= STEPS_DETAILED)
        return;
    call_say(call, "### %s %s: %s", event->section == SECTION_CLEANUP ? "Cleanup" : "Step",
             call_code(call, step_id(step)), step_passed(step) ? "passed" : "FAILED");
    markdown_add_block(&call->out, "text",
                       exchange_text(arena, step, details->wanted ? PART_BYTES : BODY_BYTES));
    Value *facts = value_object(arena), *record = record_value(arena, &step_record_type, step);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        value_add_filled(arena, facts, keys[i], value_get(record, keys[i]));
    if (facts->count > 0)
        call_add_yaml(call, facts);
}

bool view_archive(McpCall *call) {
    const Archive *archive = find_archive(call, "run_id");
    if (!archive)
        return false;
    StepDetails details = {call, call_text(call, "step")};
    const char *overview = archive_show_text(call->arena, archive,
                                             &(ShowOptions){.step = details.wanted}, &call->error);
    if (!overview)
        return false;
    call_say(call, "## %s %s", archive->is_batch ? "Batch" : "Run", call_code(call, archive->name));
    markdown_add_block(&call->out, "text",
                       column_shorten(call->arena, overview, OVERVIEW_CHARACTERS));
    if (!archive->is_batch &&
        !archive_replay(archive, &(Reporter){add_step_detail, &details}, &call->error))
        return false;
    if (details.count > STEPS_DETAILED)
        call_say(call, "%zu more steps are left out. Ask for one with `step`.",
                 details.count - STEPS_DETAILED);
    return true;
}
