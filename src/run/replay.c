#include "run/replay.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "flow/plan_run.h"
#include "model/curl_line.h"
#include "report/step_record.h"
#include "run/execute.h"
#include "run/single.h"
#include "run/spec_session.h"

#define SAVE_DIRECTORY "regressions"
#define FILE_SIZE_LIMIT (256 * MEGABYTE)

static const char *plan_path(Arena *arena, const Replay *replay, const ReplayPlace *place) {
    return path_join(arena, path_join(arena, replay->run, REPLAY_DIRECTORY), place->plan);
}

/* What one place's plan came to. */
typedef struct {
    Arena *arena;
    bool is_tested;
    Finding finding;
    bool fails;
    const char *failed_step; /* the first of the plan's own */
    int failed_status;
} Observed;

static void observe(void *state, const Event *event) {
    Observed *observed = state;
    if (!event->step)
        return;
    const FuzzRecord *fuzz = event->step->fuzz;
    if (event->section == SECTION_MAIN && !event->passed && !observed->failed_step) {
        observed->failed_step = text_printable(observed->arena, event->step->node);
        observed->failed_status = step_status(event->step);
    }
    if (!fuzz || observed->fails)
        return;
    observed->finding = finding_find(string_of(fuzz->finding));
    observed->fails = fuzz->fails;
    observed->is_tested = !finding_is_untested(observed->finding);
}

static ReplayResult result_of(ReplayVerdict verdict, const char *text) {
    return (ReplayResult){.verdict = verdict, .text = text};
}

static ReplayResult judge(Arena *arena, const ReplayPlace *place, const Observed *observed,
                          const RunSummary *summary) {
    const char *operation = text_printable(arena, place->operation);
    bool is_own_step = text_equal(observed->failed_step, operation);
    if (observed->fails)
        return result_of(REPLAY_STILL_THERE,
                         text_format(arena, "%s%s on %s",
                                     observed->finding == place->finding ? "" : "it is now ",
                                     finding_name(observed->finding), operation));
    /* What the case stored the last time may be breaking the plan before the case's turn comes. */
    if (observed->failed_status >= 500 && (is_own_step || place->finding == FINDING_LATER_ERROR))
        return result_of(REPLAY_STILL_THERE,
                         text_format(arena, "%s gets %d even without the case",
                                     observed->failed_step, observed->failed_status));
    bool is_shut_out = observed->failed_status == 401 || observed->failed_status == 403;
    bool could_show = !observed->failed_step || place->finding != FINDING_LATER_ERROR;
    if (observed->is_tested && !is_shut_out && could_show &&
        (summary->outcome == OUTCOME_PASSED || summary->outcome == OUTCOME_FAILED))
        return result_of(REPLAY_GONE, NULL);
    return result_of(REPLAY_UNKNOWN,
                     text_format(arena, "%s%s",
                                 summary->error ? summary->error : "its case was not sent",
                                 is_shut_out ? "; check the credential" : ""));
}

/* Some faults show only against the spec, or only in the log. */
static bool can_show(const Session *session, const ReplayPlace *place, Error *error) {
    const Node *node = graph_node(session->project->graph, place->operation);
    if (place->finding == FINDING_LOGGED_CRASH && !session->options.fuzz.log) {
        error_fail(error, "this crash shows only in the server's log");
        return error_hint(error, "give that with --server-log FILE");
    }
    if ((place->finding == FINDING_SCHEMA_VIOLATION ||
         place->finding == FINDING_UNDOCUMENTED_STATUS) &&
        node && !node_operation(node))
        return error_fail(error, "this fault shows only against the spec, which was not loaded%s%s",
                          session->warnings.count > 0 ? ": " : "",
                          session->warnings.count > 0 ? session->warnings.items[0] : "");
    return true;
}

static ReplayResult run_places(Session *session, const Replay *replay, Error *error) {
    Arena *arena = session->arena;
    OutputOptions *output = &session->options.output;
    output->archive_directory = NULL;
    size_t tried = 0;
    LIST_EACH (const ReplayPlace, place, &replay->note.places) {
        if (place->finding == FINDING_LOGGED_CRASH && !session->options.fuzz.log)
            continue;
        Observed observed = {.arena = arena_create()};
        arena_adopt(arena, observed.arena);
        output->observer = (Reporter){.on_event = observe, .state = &observed};
        const RunSummary *summary = run_single(session, plan_path(arena, replay, place), error);
        output->observer = (Reporter){0};
        ReplayResult result = judge(arena, place, &observed, summary);
        if (result.verdict != REPLAY_GONE || interrupt_count() > 0)
            return result;
        output->mode = OUTPUT_SILENT;
        tried++;
    }
    return result_of(REPLAY_GONE, tried > 1 ? text_format(arena, "%zu tries passed", tried) : NULL);
}

static bool shows_alone(Session *session, const Replay *replay) {
    OutputMode mode = session->options.output.mode;
    Replay first = *replay;
    first.note.places.count = 1;
    session->options.output.mode = OUTPUT_SILENT;
    ReplayResult result = run_places(session, &first, &(Error){.arena = session->arena});
    session->options.output.mode = mode;
    return result.verdict != REPLAY_GONE;
}

typedef LIST(PlanRun *) PlanRuns;

/* The steps of each flow that the run found, without their cleanup. */
static PlanRuns start_flows(Session *session, const Replay *replay, Client *client) {
    Arena *arena = session->arena;
    Error ignored = {.arena = arena};
    const char *directory = path_join(arena, replay->run, REPLAY_PROJECT "/plans");
    NameList names = {0};
    PlanRuns runs = {0};
    directory_list(arena, directory, &names, &ignored);
    for (size_t i = 0; i < names.count && interrupt_count() == 0; i++) {
        PlanJob job = {.path = path_join(arena, directory, names.items[i])};
        const PlanInstance *instance = job_instantiate(arena, session, &job, NULL, &ignored);
        if (!instance)
            continue;
        PlanRun *run =
            plan_run_create(arena,
                            flow_create(arena, instance, &session->connection,
                                        ledger_create(arena, false), replay->note.seed, NULL),
                            client);
        plan_run_steps(run);
        LIST_PUSH(arena, &runs, run);
    }
    return runs;
}

ReplayResult replay_run(Session *session, const Replay *replay, Error *error) {
    if (!session_load(session, error) || !can_show(session, replay->note.places.items, error)) {
        session_redact_error(session, error);
        return result_of(REPLAY_UNKNOWN, NULL);
    }
    if (path_is_directory(path_join(session->arena, replay->run, REPLAY_PROJECT)))
        spec_session_limit_client(session);
    Client *client = client_create(&session->connection.client);
    bool needs_flows = replay->note.needs_flows && !shows_alone(session, replay);
    PlanRuns flows = needs_flows ? start_flows(session, replay, client) : (PlanRuns){0};
    ReplayResult result = run_places(session, replay, error);
    for (size_t i = flows.count; i-- > 0;)
        plan_run_cleanup(flows.items[i]);
    client_destroy(client);
    return result;
}

static bool copy_file(Arena *arena, const char *from, const char *to, Error *error) {
    String contents;
    return file_read(arena, from, FILE_SIZE_LIMIT, &contents, error) &&
           file_write(to, contents, 0666, error);
}

static bool copy_files(Arena *arena, const char *from, const char *to, Error *error) {
    NameList names = {0};
    if (!directory_list(arena, from, &names, error))
        return false;
    LIST_EACH (const char *const, name, &names) {
        const char *path = path_join(arena, from, *name);
        if (!path_is_directory(path) && !copy_file(arena, path, path_join(arena, to, *name), error))
            return false;
    }
    return true;
}

/* Each run works out a graph of its own, so the plan takes that along. */
static const char *save_with_project(Arena *arena, const Replay *replay, const char *project,
                                     const char *directory, Error *error) {
    const ReplayPlace *place = replay->note.places.items;
    if (path_exists(path_join(arena, directory, MANIFEST_FILE_NAME))) {
        error_fail(error, "%s already holds a project", text_quote(arena, directory));
        error_hint(error, "name a new directory with --save-to, so that no edits are lost");
        return NULL;
    }
    const char *plan = path_join(arena, path_join(arena, directory, "plans"), place->plan);
    return copy_files(arena, project, directory, error) &&
                   copy_files(arena, path_join(arena, project, "templates"),
                              path_join(arena, directory, "templates"), error) &&
                   copy_file(arena, plan_path(arena, replay, place), plan, error)
               ? plan
               : NULL;
}

const char *replay_save(Session *session, const Replay *replay, const char *directory,
                        Error *error) {
    Arena *arena = session->arena;
    const Manifest *manifest = &session->project->manifest;
    const ReplayPlace *place = replay->note.places.items;
    bool has_own_project = path_is_inside(arena, replay->run, manifest->directory);
    const char *plan;
    if (has_own_project) {
        directory = directory ? directory : path_join(arena, SAVE_DIRECTORY, replay->cause_id);
        plan = save_with_project(arena, replay, manifest->directory, directory, error);
    } else {
        const char *plans = manifest->plans.count > 0 ? manifest->plans.items[0] : ".";
        plan = path_join(arena, directory ? directory : path_join(arena, plans, SAVE_DIRECTORY),
                         place->plan);
        plan = copy_file(arena, plan_path(arena, replay, place), plan, error) ? plan : NULL;
    }
    if (!plan)
        return NULL;
    Buffer command = {.arena = arena};
    buffer_add_text(&command, "aat run plan");
    shell_add_word(&command, string_of(path_relative(arena, ".", plan)));
    NameList flags = replay_flags(arena, session, false);
    for (size_t i = 0; i < flags.count; i++)
        shell_add_word(&command, string_of(has_own_project && i == 1 ? directory : flags.items[i]));
    LIST_EACH (const char *const, layer, &replay->note.layers) {
        buffer_add_text(&command, " --layer");
        shell_add_word(&command, string_of(*layer));
    }
    buffer_format(&command, " --seed %" PRIu64 "%s", replay->note.seed,
                  place->finding == FINDING_LOGGED_CRASH ? " --server-log FILE" : "");
    return buffer_text(&command);
}
