#include "run/execute.h"

#include "base/interrupt.h"
#include "ledger/resources.h"
#include "model/replay_note.h"
#include "project/plan/encode.h"
#include "project/plan/fuzz_block.h"
#include "run/clean.h"
#include "run/replay.h"

#define PAUSE_BETWEEN_ATTEMPTS (2 * SECOND)

typedef enum { ATTEMPT_NOT_STARTED, ATTEMPT_FINAL, ATTEMPT_WORTH_REPEATING } AttemptEnd;

typedef struct {
    const Session *session;
    Campaign *campaign;
    const PlanJob *job;
    RunReport *report;
    const PlanInstance *instance;
    Client *client;
    Ledger *ledger; /* for all attempts, since they share a directory */
    Error *error;
} Execution;

static void emit_warnings(const Reporter *reporter, const Error *problems) {
    LIST_EACH (const Problem, problem, &problems->problems)
        reporter_warn(reporter, problem_message(problems->arena, problem));
}

/* The warnings of instantiation are advice, and showing those is the job of `aat validate`. */
static void keep_errors(Error *error, const Error *problems) {
    Error errors = {.arena = problems->arena};
    LIST_EACH (const Problem, problem, &problems->problems)
        if (problem->severity == SEVERITY_ERROR)
            LIST_PUSH(errors.arena, &errors.problems, *problem);
    error_append(error, &errors);
}

const PlanInstance *job_instantiate(Arena *arena, const Session *session, const PlanJob *job,
                                    const Reporter *reporter, Error *error) {
    Error problems = {.arena = arena};
    const Plan *plan = plan_load(arena, session->project->graph, job->path, &problems);
    const PlanInstance *instance = NULL;
    if (plan) {
        secrets_add_auth(session_secrets(session), plan->auth);
        emit_warnings(reporter, &problems);
        InstanceOptions options = session->options.instance;
        options.layers = job->layers;
        instance = plan_instantiate(arena, session->project, plan, &options, &problems);
    }
    if (instance)
        secrets_add_plan(session_secrets(session), instance);
    keep_errors(error, &problems);
    return instance;
}

static bool check_checkpoint(const PlanInstance *instance, const char *id, Error *error) {
    const Step *step = id ? instance_step(instance, id) : NULL;
    if (!id || (step && step->role != STEP_VERIFICATION))
        return true;
    NameList ids = instance_step_ids(error->arena, instance);
    error_fail(error, "--stop-after: %s is not a main step of the plan",
               text_quote(error->arena, id));
    return error_suggest(error, string_of(id), &ids);
}

/* Only the operations that the plan uses are compiled, so only their flaws are known. */
static void warn_of_spec_flaws(Arena *arena, const PlanInstance *instance,
                               const Reporter *reporter) {
    Error flaws = {.arena = arena};
    LIST_EACH (const Step, step, &instance->steps)
        if (node_operation(step->node))
            openapi_warnings(step->node->spec, &flaws);
    emit_spec_flaws(reporter, &flaws);
}

static bool has_grpc_step(const Steps *steps) {
    LIST_EACH (const Step, step, steps)
        if (step->node->template && step->node->template->protocol == PROTOCOL_GRPC)
            return true;
    return false;
}

/* What follows `aat run plan` to run this job again; reports make replay commands from it. */
static NameList replay_arguments(Arena *arena, const Session *session, const PlanJob *job) {
    NameList words = {0}, flags = replay_flags(arena, session, false);
    LIST_PUSH(arena, &words, job->path);
    LIST_EACH (const char *const, flag, &flags)
        LIST_PUSH(arena, &words, *flag);
    if (job->layers.count > 0) {
        LIST_PUSH(arena, &words, "--layer");
        LIST_PUSH(arena, &words, names_join(arena, &job->layers, ","));
    }
    return words;
}

static void announce(const Session *session, const PlanJob *job, const PlanRun *run,
                     size_t attempt) {
    Arena *arena = run->arena;
    const PlanInstance *instance = run->flow->instance;
    const Project *project = instance->project;
    size_t retries = session->options.retries;
    Shard shard = session->options.fuzz.shard;
    RunMetadata metadata = {
        .plan = plan_encode(arena, instance->plan, PLAN_FORM_ARCHIVE),
        .instantiated_plan = instance_encode(arena, instance),
        .environment = project->environment->name,
        .graph_version = project->graph->version,
        .oas_validation =
            project_has_openapi(project) ? oas_mode_name(session->connection.oas_mode) : NULL,
        .shard = shard.count > 1 ? text_format(arena, "%zu/%zu", shard.index, shard.count) : NULL,
        .attempt = retries > 0 ? (int64_t)attempt : 0,
        .total_attempts = retries > 0 ? (int64_t)retries + 1 : 0,
        .layers = instance->layers,
        .seed = value_unsigned(arena, run->flow->seed),
        .replay_arguments = replay_arguments(arena, session, job)};
    reporter_emit(run->flow->reporter,
                  &(Event){.kind = EVENT_RUN_STARTED,
                           .metadata = &metadata,
                           .total = run->total,
                           .has_grpc = has_grpc_step(&instance->steps) ||
                                       has_grpc_step(&instance->verification)});
}

static bool needs_other_user(const Execution *execution) {
    const FuzzOptions *options = &execution->session->options.fuzz;
    return !options->no_fuzz &&
           (plan_families(execution->instance, options) & FAMILY_BIT(FAMILY_AUTH));
}

static bool prepare(const Execution *execution, const Flow *flow) {
    return flow_prepare(flow, execution->client, execution->error) &&
           (!needs_other_user(execution) ||
            flow_authenticate_other(flow, execution->client, execution->error));
}

static AttemptEnd run_attempt(Arena *arena, const Execution *execution, size_t attempt) {
    const Session *session = execution->session;
    const PlanJob *job = execution->job;
    const Reporter *reporter = run_report_sink(execution->report);
    Flow *flow = flow_create(arena, execution->instance, &session->connection, execution->ledger,
                             job->seed, reporter);
    PlanRun *run = plan_run_create(arena, flow, execution->client);
    run->stop_after = session->options.stop_after;
    FuzzHost host = {.plan_name = job->name,
                     .one_of_many = job->in_batch,
                     .refused_targets = session->options.is_replay,
                     .replay_arguments = replay_flags(arena, session, true)};
    Fuzzer *fuzzer = fuzzer_create(execution->campaign, run, &host, execution->error);
    if (!fuzzer || (attempt == 1 && !prepare(execution, flow)))
        return ATTEMPT_NOT_STARTED;

    announce(session, job, run, attempt);
    const char *directory = run_report_directory(execution->report);
    host.replay_directory = directory ? path_join(arena, directory, REPLAY_DIRECTORY) : NULL;
    if (directory && attempt == 1)
        ledger_keep_journal(execution->ledger, directory,
                            clean_heading_of_plan(arena, session, job, flow));
    plan_run_steps(run);
    fuzzer_send(&fuzzer, 1);
    plan_run_cleanup(run);
    RunEnding ending = plan_run_ending(run);
    fuzzer_finish(&fuzzer, 1, &ending);
    reporter_emit(reporter, &(Event){.kind = EVENT_RUN_FINISHED, .ending = &ending});

    bool went_wrong = run->outcome == OUTCOME_FAILED || run->outcome == OUTCOME_ERROR;
    return went_wrong && !fuzzer_found_failure(fuzzer) ? ATTEMPT_WORTH_REPEATING : ATTEMPT_FINAL;
}

static bool run_attempts(Execution *execution) {
    const Session *session = execution->session;
    execution->client = client_create(&session->connection.client);
    Arena *lasting = arena_create();
    execution->ledger = ledger_create(lasting, false);
    AttemptEnd end;
    size_t attempt = 0;
    do {
        Arena *arena = arena_create();
        end = run_attempt(arena, execution, ++attempt);
        arena_destroy(arena);
    } while (end == ATTEMPT_WORTH_REPEATING && attempt <= session->options.retries &&
             interrupt_sleep(PAUSE_BETWEEN_ATTEMPTS, 0));
    arena_destroy(lasting);
    client_destroy(execution->client);
    return end != ATTEMPT_NOT_STARTED;
}

bool job_execute(const Session *session, Campaign *campaign, const PlanJob *job, RunReport *report,
                 Error *error) {
    /* The plan shares the error's arena, because an error points into the plan's file. */
    const Reporter *reporter = run_report_sink(report);
    Execution execution = {session, campaign, job, report, .error = error};
    execution.instance = job_instantiate(error->arena, session, job, reporter, error);
    if (execution.instance &&
        check_checkpoint(execution.instance, session->options.stop_after, error)) {
        warn_of_spec_flaws(error->arena, execution.instance, reporter);
        if (run_attempts(&execution))
            return true;
    }
    if (interrupt_count() > 0) {
        error_truncate(error, 0);
        run_report_fail(report, OUTCOME_ABORTED, NULL);
    } else {
        run_report_fail(report, OUTCOME_ERROR, session_redact_error(session, error));
    }
    return false;
}
