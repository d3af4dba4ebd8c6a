/* Reading, checking and saving plans, and listing a step's fuzz cases. */
#include "base/file.h"
#include "data/yaml.h"
#include "fuzz/fuzz.h"
#include "mcp/variables.h"
#include "mcp/views/shared.h"
#include "model/curl_line.h"
#include "project/plan/files.h"
#include "project/plan/recipe.h"
#include "project/plan/secret_uses.h"
#include "project/plan_summary.h"
#include "project/validate/validate.h"

#define PLAN_FILE_MODE 0666

static bool is_within(const McpCall *call, const NameList *directories, const char *path) {
    LIST_EACH (const char *const, directory, directories)
        if (path_is_inside(call->arena, *directory, path))
            return true;
    return false;
}

/* A hidden name is refused with `..`, since no listing or batch would see such a plan. */
static const char *plan_name(McpCall *call, const char *argument) {
    const char *name = call_text(call, argument);
    if (name[0] != '/' && name[0] != '.' && !strstr(name, "/.") &&
        !string_ends_with(string_of(name), STRING("/")))
        return name;
    error_fail(&call->error,
               "%s is no plan name: it must be a path inside the plan directory, "
               "and no part of it may start with a dot",
               text_quote(call->arena, name));
    return NULL;
}

static bool refuse_link(McpCall *call, const char *name) {
    return error_fail(&call->error, "a link leads from %s out of the plan directory",
                      text_quote(call->arena, name));
}

const char *find_plan_file(McpCall *call, const char *argument) {
    const Manifest *manifest = &call->project->manifest;
    NameList directories = {0};
    LIST_EACH (const char *const, directory, &manifest->plans)
        LIST_PUSH(call->arena, &directories, *directory);
    if (manifest->workflows)
        LIST_PUSH(call->arena, &directories, manifest->workflows);
    const char *name = plan_name(call, argument);
    const char *path =
        name ? plan_file_lookup(call->arena, &directories, name, &call->error) : NULL;
    return path && (is_within(call, &directories, path) || refuse_link(call, name)) ? path : NULL;
}

bool view_saved_plans(McpCall *call) {
    const NameList *directories = &call->project->manifest.plans;
    PlanFiles files = {0};
    if (!plan_files_list(call->arena, directories, &files, &call->error))
        return false;
    LIST_EACH (const PlanFile, file, &files) {
        if (!is_within(call, directories, file->path))
            continue;
        if (call->out.length == 0)
            call_add_table(call, "Plan | Size | Goal");
        PlanSummary summary = plan_summarize(call->arena, file->path);
        CALL_ROW(call, file->name, summary.kind, summary.purpose);
    }
    return call->out.length > 0 || call_say(call, "The project has no saved plans.");
}

/* A plan directory may hold the project's other files too, and those are not for an assistant to
 * read or replace. */
static bool check_is_plan(McpCall *call, const Value *document, const char *path) {
    return value_is_empty(document) || value_get(document, "execution") ||
           recipe_is_document(document) ||
           error_fail(&call->error, "%s is not a plan", text_quote(call->arena, path));
}

static void add_secrets(const McpCall *call, const Plan *plan) {
    const Secrets *secrets = redactor_secrets(call->workspace->redactor);
    const PlanInstance *instance =
        plan_instantiate(call->arena, call->project, plan, NULL, &(Error){.arena = call->arena});
    /* Redacting a variable that it may not read would tell whether a guess at it is right. */
    if (call->project->environment &&
        !variables_check_plan(call->project, NULL, plan, &(Error){.arena = call->arena}))
        return;
    secrets_add_auth(secrets, plan->auth);
    if (instance)
        secrets_add_plan(secrets, instance);
}

bool view_plan(McpCall *call) {
    Arena *arena = call->arena;
    const char *path = find_plan_file(call, "name");
    const Value *document = path ? decode_read_file(arena, path, &call->error) : NULL;
    if (!document || !check_is_plan(call, document, path))
        return false;
    const Plan *plan = plan_from_document(arena, call->project->graph, document, &call->error);
    call_say(call, "## Plan %s", call_code(call, call_text(call, "name")));
    if (plan) {
        add_secrets(call, plan);
        call_add_prose(call, plan_title(plan));
    }
    /* The file's own text keeps its comments, for an assistant that saves it again. */
    const Source *source = document->location.source;
    if (source && redact_document(arena, call->workspace->redactor, document) == document)
        markdown_add_block(&call->out, "yaml", string_to_text(arena, source->text));
    else
        call_add_yaml(call, document);
    if (plan)
        add_plan_outline(call, plan);
    return true;
}

static const PlanInstance *check_given_plan(McpCall *call) {
    const Source *source = source_create(call->arena, "plan", string_of(call_text(call, "yaml")));
    const Value *document = yaml_parse(call->arena, source, YAML_STRICT, &call->error);
    return document ? review_plan_document(call->arena, call->project, document, &call->error)
                    : NULL;
}

bool view_plan_validation(McpCall *call) {
    const PlanInstance *instance = check_given_plan(call);
    size_t count = instance ? instance->plan->steps.count : 0;
    return instance && call_say(call, "The plan is valid: %zu step%s.", count, text_plural(count));
}

/* The plan of that name, so that it is not shadowed; else a new file in the first directory. */
static const char *path_for_saving(McpCall *call, const char *name) {
    Arena *arena = call->arena;
    const NameList *directories = &call->project->manifest.plans;
    Error ignored = {.arena = arena};
    const char *path = plan_file_lookup(arena, directories, name, &ignored);
    if (!path)
        path = path_join(arena, directories->items[0],
                         path_is_yaml(name) ? name : text_format(arena, "%s.yaml", name));
    if (!is_within(call, directories, path)) {
        refuse_link(call, name);
        return NULL;
    }
    return check_is_plan(call, decode_read_file(arena, path, &ignored), path) ? path : NULL;
}

bool view_plan_saving(McpCall *call) {
    const Manifest *manifest = &call->project->manifest;
    const char *name = plan_name(call, "name"), *yaml = call_text(call, "yaml");
    if (manifest->plans.count == 0)
        return manifest_lacks(manifest, "plans", NULL, &call->error);
    if (strstr(yaml, REDACTED)) {
        error_fail(&call->error, "the plan holds " REDACTED " in place of a secret");
        return error_hint(&call->error, "refer to the secret with {source: env, var: NAME}");
    }
    const PlanInstance *instance = name ? check_given_plan(call) : NULL;
    const char *path = instance ? path_for_saving(call, name) : NULL;
    bool replaces = path && path_exists(path);
    size_t count = instance ? instance->plan->steps.count : 0;
    return path && file_write(path, string_of(yaml), PLAN_FILE_MODE, &call->error) &&
           call_say(call, "Saved %s (%zu step%s)%s.", call_code(call, path), count,
                    text_plural(count), replaces ? ", in place of the earlier plan" : "");
}

static const Step *find_target(McpCall *call, const PlanInstance *instance) {
    const char *name = call_text(call, "step");
    const Step *named = instance_step(instance, name);
    if (named && named->role != STEP_VERIFICATION)
        return named;
    LIST_EACH (const Step, step, &instance->steps)
        if (text_equal(step->node_name, name))
            return step;
    NameList ids = instance_step_ids(call->arena, instance);
    error_fail(&call->error, "the plan has no step or node %s", text_quote(call->arena, name));
    error_suggest(&call->error, string_of(name), &ids);
    return NULL;
}

static void add_cases(McpCall *call, const Cases *cases) {
    Arena *arena = call->arena;
    Value *pinned = value_array(arena), *block = value_object(arena), *step = value_object(arena);
    call_add_table(call, "Case | Mode | Sends");
    LIST_EACH (const Case, fuzz_case, cases) {
        value_push(arena, pinned, case_encode(arena, fuzz_case));
        CALL_ROW(call, fuzz_case->id, mode_name(fuzz_case->mode),
                 call_code(call, case_describe(arena, case_record(arena, fuzz_case, NULL))));
    }
    value_add(arena, block, "pinned", pinned);
    value_add(arena, step, "fuzz", block);
    call_say(call, "To send them, add this to the step; drop the cases that you do not want.");
    markdown_add_block(&call->out, "yaml", string_to_text(arena, yaml_encode(arena, step)));
}

bool view_fuzz_cases(McpCall *call) {
    Arena *arena = call->arena;
    Error *error = &call->error;
    FuzzOptions options = {.inputs = call_names(call, "inputs"),
                           .cap = (size_t)call_number(call, "count", 0),
                           .has_cap = true};
    NameList modes = call_names(call, "mode");
    LIST_EACH (const char *const, mode, &modes)
        if (!mode_set_add(&options.modes, string_of(*mode), NO_LOCATION, error))
            return false;
    const char *path = find_plan_file(call, "plan");
    const Plan *plan = path ? plan_load(arena, call->project->graph, path, error) : NULL;
    const PlanInstance *instance =
        plan ? plan_instantiate(arena, call->project, plan, &(InstanceOptions){.no_fuzz = true},
                                error)
             : NULL;
    const Step *step = instance ? find_target(call, instance) : NULL;
    Cases cases = {0};
    if (!step || !fuzz_declared_cases(arena, instance, step, &options, call_number(call, "seed", 0),
                                      &cases, error))
        return false;
    error_truncate(error, 0);
    if (cases.count == 0)
        return call_say(call, "No fuzz cases for step %s (%s) with these arguments.", step->id,
                        step->node_name);
    call_say(call, "## %zu fuzz cases for step %s (%s)", cases.count, step->id, step->node_name);
    add_cases(call, &cases);
    return true;
}
