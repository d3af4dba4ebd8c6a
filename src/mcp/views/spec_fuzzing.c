/* Does what `aat fuzz --manifest` and `aat replay` do, within what the project describes. */
#include "base/file.h"
#include "infer/sync/edits.h"
#include "mcp/views/shared.h"
#include "run/replay.h"
#include "run/spec_run.h"

enum { DEFAULT_SECONDS = 30, MOST_SECONDS = 3600 };

/* An operation may lack a node because its user excluded it, and no plan could send it either. */
static NameList operations_without_node(Arena *arena, const Graph *graph, const OpenApi *spec) {
    Map linked = {0};
    NameList others = {0};
    LIST_EACH (Node *const, node, &graph->nodes)
        if ((*node)->spec == spec)
            map_put_pointer(arena, &linked, (*node)->spec_entry, *node);
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        if (!map_get_pointer(&linked, entry))
            LIST_PUSH(arena, &others, entry->name);
    return others;
}

/* The run sends the plans that were edited, and an assistant can write those. */
static bool check_plans(McpCall *call) {
    PlanFiles files = {0};
    if (!plans_and_drafts(call->arena, call->project, &files, &call->error))
        return false;
    LIST_EACH (const PlanFile, file, &files)
        if (!check_variables(call, file->path))
            return error_wrap(&call->error, 0, NO_LOCATION, "plan %s",
                              text_quote(call->arena, file->name));
    return true;
}

static bool build_request(McpCall *call, SpecRequest *request) {
    const Project *project = call->project;
    const OpenApi *spec = NULL;
    LIST_EACH (Node *const, node, &project->graph->nodes)
        spec = spec ? spec : (*node)->spec;
    if (!spec)
        return error_fail(&call->error, "no node of the project is linked to an OpenAPI operation");
    const FuzzConfig *config = fuzz_config_load(call->arena, project->manifest.environment,
                                                &call->workspace->environment_flags,
                                                project->environment->name, &call->error);
    Project *own =
        config ? project_load(call->arena, &project->manifest, NULL, &call->error) : NULL;
    if (!own)
        return false;
    own->environment = project->environment;
    *request = (SpecRequest){
        .spec = spec->name,
        .project = own,
        .access = {.config = config, .url = config->environment->base_url},
        .selector = {.include = call_names(call, "include"),
                     .exclude = operations_without_node(call->arena, project->graph, spec),
                     .read_only = call_flag(call, "read_only", false)}};
    return true;
}

bool view_spec_fuzzing(McpCall *call) {
    uint64_t seconds = call_number(call, "seconds", DEFAULT_SECONDS);
    SpecRequest request;
    if (seconds == 0 || seconds > MOST_SECONDS)
        return error_fail(&call->error, "\"seconds\" must be from 1 to %d", MOST_SECONDS);
    if (!call->project->environment) {
        error_append(&call->error, &call->workspace->environment_problems);
        return false;
    }
    if (!find_archive_directory(call) || !check_plans(call) || !build_request(call, &request))
        return false;
    const RunOptions options = {.paths.archives = call->project->manifest.archives,
                                .fuzz = {.with = FAMILIES_ALL, .time = (Duration)seconds * SECOND},
                                .output.mode = OUTPUT_SILENT,
                                .hides_variables = true,
                                .seed = call_number(call, "seed", 0)};
    const RunSummary *summary =
        run_spec(session_create(call->arena, &options), &request, &call->error).summary;
    if (error_failed(&call->error) || !summary->archive_path)
        return error_failed(&call->error) ? false
                                          : error_fail(&call->error, "no archive could be written");
    call_say(call, "## Fuzzing: %s", outcome_name(summary->outcome));
    return add_run_summary(call, summary);
}

bool view_replay(McpCall *call) {
    Arena *arena = call->arena;
    const Archive *run = find_run(call, "run_id");
    const char *id = call_text(call, "cause");
    if (!run)
        return false;
    if (id[strspn(id, "0123456789abcdef")] ||
        !path_exists(replay_note_path(arena, run->directory, id)))
        return error_fail(&call->error, "the run has no cause %s to replay", text_quote(arena, id));
    Replay replay = {.cause_id = id, .run = run->directory};
    RunOptions options = {.environment.no_auto_overrides = true,
                          .output.mode = OUTPUT_SILENT,
                          .hides_variables = true};
    if (!replay_note_read(arena, run->directory, id, &replay.note, &call->error) ||
        !replay_prepare(arena, &replay, &options, &call->error))
        return false;
    ReplayResult result = replay_run(session_create(arena, &options), &replay, &call->error);
    if (result.verdict == REPLAY_UNKNOWN)
        return result.text &&
               error_fail(&call->error, "cannot tell whether the fault is there: %s", result.text);
    call_say(call, "## Cause %s is %s", id, result.verdict == REPLAY_GONE ? "gone" : "still there");
    return !result.text || call_say(call, "%s", call_code(call, result.text));
}
