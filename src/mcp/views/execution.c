/* Runs a plan as `aat run plan` does, and tells of it from its archive. */
#include "mcp/variables.h"
#include "mcp/views/shared.h"
#include "run/single.h"

#define FINDINGS_LISTED 40
#define CLEANUPS_LISTED 20 /* fuzzing cleans up after every copy */

typedef struct {
    McpCall *call;
    bool lists_cleanup;
    size_t count;
} StepTable;

static void add_step_row(Arena *scratch, void *state, const Event *event) {
    StepTable *table = state;
    McpCall *call = table->call;
    const StepRecord *step = event->step;
    if (event->section == SECTION_FUZZ ||
        (event->section == SECTION_CLEANUP) != table->lists_cleanup)
        return;
    if (table->count++ == 0) {
        call_say(call, table->lists_cleanup ? "### Cleanup" : "### Steps");
        call_add_table(call, "# | Step | Node | Status | Duration");
    }
    if (table->lists_cleanup && table->count > CLEANUPS_LISTED && step_passed(step))
        return;
    const char *status = step_status_text(scratch, step);
    CALL_ROW(call, call_count(call, table->count), step_id(step),
             text_printable(scratch, step->node),
             step_passed(step) ? status : text_format(scratch, "%s FAILED", status),
             milliseconds_text(scratch, step->duration_ms));
}

static void add_findings(McpCall *call, const Digest *digest) {
    size_t count = 0;
    LIST_EACH (DigestCause *const, entry, &digest->causes) {
        const DigestCause *cause = *entry;
        if (!cause->example->fuzz || count++ >= FINDINGS_LISTED)
            continue;
        if (count == 1)
            call_add_table(call,
                           "Finding | Fails the run | Case | Sent | Answer | Cases alike | Cause");
        CALL_ROW(call, cause->finding, cause->fails ? "yes" : "no",
                 text_printable(call->arena, cause->example->fuzz->id),
                 call_code(call, cause->sent), call_code(call, cause->result),
                 call_count(call, (size_t)cause->count), cause->id);
    }
    if (count > FINDINGS_LISTED)
        call_say(call, "There are %zu more.", count - FINDINGS_LISTED);
}

/* Whoever exported the variable in a shell would not guess why the server lacks it. */
static void explain_unset_variable(McpCall *call, const char *failure) {
    if (failure && strstr(failure, " is not set"))
        error_note(&call->error, NO_LOCATION,
                   "an MCP client does not pass its own variables on to a server: set this one "
                   "under \"env\" in the client's configuration, and restart the server");
}

bool add_run_summary(McpCall *call, const RunSummary *summary) {
    Archive *archive = ARENA_NEW(call->arena, Archive);
    const Digest *digest =
        archive_open_path(call->arena, summary->archive_path, archive, &call->error)
            ? read_digest(call, archive)
            : NULL;
    if (!digest)
        return false;
    const DigestRun *run = digest->runs.items;
    call_say(call, "Run ID: %s", call_code(call, summary->run_id));
    if (*run->seed)
        call_say(call, "Seed: %s", run->seed);
    if (summary->error)
        call_say(call, "Error: %s", call_code(call, summary->error));
    explain_unset_variable(call, summary->error);
    digest_each_step(run, add_step_row, &(StepTable){call}, &call->error);
    if (run->cases > 0) {
        call_say(call, "### Fuzz\n\n%s", run->fuzz_counts);
        add_findings(call, digest);
    }
    StepTable cleanup = {call, .lists_cleanup = true};
    digest_each_step(run, add_step_row, &cleanup, &call->error);
    if (cleanup.count > CLEANUPS_LISTED)
        call_say(call, "%zu cleanup steps ran; those that are not listed passed.", cleanup.count);
    LIST_EACH (const char *const, note, &digest->notes)
        call_say(call, "Note: %s", call_code(call, *note));
    return true;
}

bool check_variables(McpCall *call, const char *path) {
    Error ignored = {.arena = call->arena};
    const Value *document = decode_read_file(call->arena, path, &ignored);
    const Plan *plan =
        document ? plan_from_document(call->arena, call->project->graph, document, &ignored) : NULL;
    return !plan || variables_check_plan(call->project, document, plan, &call->error);
}

bool view_execution(McpCall *call) {
    const Workspace *workspace = call->workspace;
    if (!call->project->environment) {
        error_append(&call->error, &workspace->environment_problems);
        return false;
    }
    const char *path = find_archive_directory(call) ? find_plan_file(call, "name") : NULL;
    if (!path || !check_variables(call, path))
        return false;
    const RunOptions options = {.paths.manifest = call->project->manifest.path,
                                .environment = workspace->environment_flags,
                                .output.mode = OUTPUT_SILENT,
                                .hides_variables = true,
                                .seed = call_number(call, "seed", 0)};
    Session *session = session_create(call->arena, &options);
    /* The session gives its project an environment that lasts only as long as the call. */
    Project *project = arena_duplicate(call->arena, workspace->project, sizeof *project);
    if (!session_use(session, project, &call->error)) {
        explain_unset_variable(call, error_message(call->arena, &call->error));
        error_append(&call->error, &workspace->spec_problems);
        return false;
    }
    const RunSummary *summary = run_single(session, path, &call->error);
    if (error_failed(&call->error)) {
        explain_unset_variable(call, error_message(call->arena, &call->error));
        return false;
    }
    call_say(call, "## Execution: %s", outcome_name(summary->outcome));
    if (summary->archive_path)
        return add_run_summary(call, summary);
    return call_say(call, "No archive could be written. %s", call_code(call, summary->error));
}
